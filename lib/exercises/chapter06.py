"""The checks of chapter 6's exercises."""

from typing import Any

import numpy as np

import lib

check_loo = lib.Check(
    lambda y: np.var(y) / (1 - 1 / len(y)) ** 2,
    cases=[(np.array([1.0, 5, 6, 12]),), (np.array([3.0, 8]),), (np.array([-4.0, 2, 2, -9, 0]),)],
    slips={
        "That is the training MSE. Leave each row out of its own mean.": lambda y: np.var(y),
        "Only n - 1 rows are left, so divide their total by n - 1.": (
            lambda y: np.mean((y - (y.sum() - y) / len(y)) ** 2)
        ),
        "Average the squared misses. That is their sum.": (
            lambda y: len(y) * np.var(y) / (1 - 1 / len(y)) ** 2
        ),
    },
    hint="For each row, y.sum() - y is the total of the other rows.",
)


def score(model: Any, x: Any, y: Any, fitted: Any, scored: Any) -> Any:
    predicted = model.fit(x[fitted], y[fitted]).predict(x[scored], extrapolate=True)
    return np.mean((y[scored] - predicted) ** 2)


xs = np.array([3.0, -2, 0, 5, 1, 1, -4, 8, 2])
ys = np.array([4.0, -1, 2, 11, -3, 0, 6, 9, 2])
check_fold = lib.Check(
    lambda model, x, y, out: score(model, x, y, ~out, out),
    cases=[
        (lib.Linear(), xs[:7], ys[:7], np.arange(7) % 2 == 0),
        (lib.Polynomial(2), xs, -ys, np.arange(9) % 3 == 1),
    ],
    slips={
        "That fit has seen the rows that it is scored on. Fit to x[~out] and y[~out].": (
            lambda model, x, y, out: score(model, x, y, out | ~out, out)
        ),
        "That is the training error. Score the rows that were left out.": (
            lambda model, x, y, out: score(model, x, y, ~out, ~out)
        ),
        "Fit to the rows where out is false, and score those where it is true.": (
            lambda model, x, y, out: score(model, x, y, out, ~out)
        ),
        "A row that is left out may lie beyond the others. Pass extrapolate=True.": (
            lambda model, x, y, out: np.nan
        ),
    },
)

# Rows that are equally far are all in or all out, so any way to break a tie is right.
check_nearest = lib.Check(
    lambda x, y, x0, k: y[np.argsort(abs(x - x0))[:k]].mean(),
    cases=[
        (np.array([7.0, 1, 4, 12, 2]), np.array([5.0, 30, 8, 1, 14]), 5, 2),
        (np.array([7.0, 1, 4, 12, 2]), np.array([5.0, 30, 8, 1, 14]), 9, 3),
        (np.array([-1.0, 3, -5, -1, 2, -3.5]), np.array([-8.0, 2, 7, -3, 20, -9]), -2, 4),
        (np.array([2.0, 0, 6]), np.array([1.0, -4, 9]), 0.5, 1),
    ],
    slips={
        "Those are the leftmost rows. A distance needs np.abs.": (
            lambda x, y, x0, k: y[np.argsort(x - x0)[:k]].mean()
        ),
        "Those are the farthest rows. argsort puts the smallest first.": (
            lambda x, y, x0, k: y[np.argsort(abs(x - x0))[-k:]].mean()
        ),
        "That is the mean of x. Choose the rows by x, but average y.": (
            lambda x, y, x0, k: x[np.argsort(abs(x - x0))[:k]].mean()
        ),
    },
)
