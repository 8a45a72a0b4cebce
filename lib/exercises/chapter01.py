"""The checks of chapter 1's exercises."""

from typing import Any

import numpy as np

import lib

# x, y, the target and the bandwidth: rows on the edge, unsorted and tied x, and negative values.
WINDOWS = [
    (np.arange(1.0, 8), np.array([2.0, 4, 9, 5, 10, 3, 12]), 4, 2),
    (np.array([8.0, 1, 3, 0, 3]), np.array([20.0, 1, 5, 6, -17]), 2.5, 1.5),
    (np.array([-3.0, -1.5, -1, -1, 0.5, 2]), np.array([7.0, -4, -9, -4, 1, 30]), -1.25, 0.5),
    (np.array([0.0, 1, 3, 8]), np.array([6.0, 1, 5, 20]), -1, 4.5),
]

check_three = lib.Check(
    (5, 6, 6.42),
    slips={
        "In (a), the target 3 is in the first bin, [1, 3].": (7.5, 6, 6.42),
        "In (b), rows exactly one bandwidth away are in the window.": (5, 9, 6.42),
        "In (c), divide by the sum of the weights.": (5, 6, 15.03),
        "In (c), cube twice: the weight is (1 - u³)³.": (5, 6, 6.14),
    },
    within=0.011,
)

check_moving_mean = lib.Check(
    lambda x, y, x0, h: y[np.abs(x - x0) <= h].mean(),
    cases=WINDOWS,
    slips={
        "A row exactly h away belongs in the window. Use <=, not <.": (
            lambda x, y, x0, h: y[np.abs(x - x0) < h].mean()
        ),
        "Every row to the left gets in. A distance needs np.abs.": (
            lambda x, y, x0, h: y[x - x0 <= h].mean()
        ),
        "The window reaches h to each side, not half of h.": (
            lambda x, y, x0, h: y[np.abs(x - x0) <= h / 2].mean()
        ),
        "That is the mean of x. Choose the rows by x, but average y.": (
            lambda x, y, x0, h: x[np.abs(x - x0) <= h].mean()
        ),
    },
)


def triangle(u: Any) -> Any:
    return np.maximum(1 - u, 0)


check_triangular = lib.Check(
    lambda x, y, x0, h: np.average(y, weights=triangle(abs(x - x0) / h)),
    cases=WINDOWS,
    slips={
        "Rows outside the window get negative weights. Give them 0.": (
            lambda x, y, x0, h: np.average(y, weights=1 - abs(x - x0) / h)
        ),
        "Rows to the left get weights above 1. A distance needs np.abs.": (
            lambda x, y, x0, h: np.average(y, weights=triangle((x - x0) / h))
        ),
        "Divide by the sum of the weights, not by the number of rows.": (
            lambda x, y, x0, h: np.mean(y * triangle(abs(x - x0) / h))
        ),
    },
    hint="np.maximum(a, 0) turns the negative entries of a into 0.",
)
