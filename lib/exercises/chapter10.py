"""The checks for chapter 10's exercises."""

import numpy as np

import lib


def sums_above(x: np.ndarray, levels: np.ndarray) -> np.ndarray:
    return np.array([np.sum(x[x > k] - x.mean()) for k in levels])


def scaled(weights: np.ndarray) -> np.ndarray:
    return np.asarray(weights / weights.sum())


check_slope = lib.Check(
    lambda f, x0, step: (f(x0 + step) - f(x0 - step)) / (2 * step),
    cases=[(np.exp, -1.0, 0.25), (np.sqrt, 9.0, 3.0), (np.cos, 2.0, 1.5)],
    slips={
        "The run is two steps long.": lambda f, x0, step: (f(x0 + step) - f(x0 - step)) / step,
        "That is the rise. Divide it by the run.": lambda f, x0, step: f(x0 + step) - f(x0 - step),
        "That looks only to the right. Start at x0 - step.": (
            lambda f, x0, step: (f(x0 + step) - f(x0)) / step
        ),
    },
)

draws = np.array([1.0, 4, 2, 7, 3, 5, 2, 1, 6])

check_p = lib.Check(
    lambda ours, null: (1 + np.sum(null >= ours)) / (1 + len(null)),
    cases=[(5, draws), (9, draws), (-0.5, np.array([0.2, -3, -0.5, 1, -0.5, -2]))],
    slips={
        "Count our own data set too: add 1 above and below.": (
            lambda ours, null: np.mean(null >= ours)
        ),
        "An equal bend counts. Use >=.": (
            lambda ours, null: (1 + np.sum(null > ours)) / (1 + len(null))
        ),
        "That counts the smaller bends. Count the larger ones.": (
            lambda ours, null: (1 + np.sum(null <= ours)) / (1 + len(null))
        ),
    },
)

check_steps = lib.Check(
    lambda x: scaled(sums_above(x, np.unique(x)[:-1])),
    cases=[(np.array([2, 1, 4, 2, 3, 2, 1]),), (np.array([0, -2, 1, 2, 2, -1, 2, 0, 2]),)],
    slips={
        "Scale the weights, so that they add up to 1.": lambda x: sums_above(x, np.unique(x)[:-1]),
        "Sum over the rows with more than k, and leave out those at k.": (
            lambda x: scaled(sums_above(x, np.unique(x)[:-1] - 1))
        ),
    },
    hint="centred[x > k].sum() is the weight of the step from k.",
)
