"""The checks of chapter 13's exercises. They hold the answers."""

from typing import Any

import numpy as np

import lib


def shrunk(x: Any, y: Any, penalty: float) -> Any:
    return np.cov(x, y, ddof=0)[0, 1] / (x.var() + penalty / len(x))


check_ridge = lib.Check(
    shrunk,
    cases=[
        (np.array([4.0, -1, 0, 9]), np.array([-2.0, 5, 1, -7]), 3),
        (np.array([2.0, 2, 7, 3, 11]), np.array([1.0, 4, 6, -3, 20]), 40),
        (np.array([1.0, 5, 6]), np.array([2.0, 2, 9]), 0),
    ],
    slips={
        "That is the least-squares slope. The invented row adds to the bottom.": (
            lambda x, y, penalty: shrunk(x, y, 0)
        ),
        "The invented x is the square root of the penalty, and it gets squared.": (
            lambda x, y, penalty: shrunk(x, y, penalty**0.5)
        ),
        "Add the penalty once, to a sum of squares: not to each square, or to their mean.": (
            lambda x, y, penalty: shrunk(x, y, penalty * len(x))
        ),
        "Subtract the means from x and y first.": lambda x, y, penalty: x @ y / (x @ x + penalty),
    },
)


def misses(y: Any, left: Any) -> Any:
    return y - np.where(left, y[left].mean(), y[~left].mean())


check_cut = lib.Check(
    lambda x, y, cut: np.sum(misses(y, x <= cut) ** 2),
    cases=[
        (np.array([3.0, 1, 2, 2, 8, 5, 4]), np.array([9.0, -1, 4, 0, 2, 15, 3]), 2),
        (np.array([-4.0, 6, -2, 0, -7]), np.array([1.0, -8, 3, -2, 11]), -1.5),
    ],
    slips={
        "Rows exactly at the cut go left.": lambda x, y, cut: np.sum(misses(y, x < cut) ** 2),
        "That is the mean of the squared misses. Give their sum.": (
            lambda x, y, cut: np.mean(misses(y, x <= cut) ** 2)
        ),
        "That adds two variances, so a small side counts as much as a large one. Use sums.": (
            lambda x, y, cut: y[x <= cut].var() + y[x > cut].var()
        ),
        "Each side is predicted by its own mean.": lambda x, y, cut: len(y) * y.var(),
    },
    hint="y[x <= cut] holds the outcomes on the left.",
)


def correlations(table: Any, y: Any) -> Any:
    return np.corrcoef(y, table.T)[0, 1:]


def noise(seed: int, rows: int) -> tuple[Any, Any, Any]:
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, 30)), rng.normal(size=rows), rng.permutation(rows) < 10


check_column = lib.Check(
    lambda table, y, training: np.abs(correlations(table[training], y[training])).argmax(),
    cases=[noise(seed, 20 + seed) for seed in range(5)],
    slips={
        "The choice still sees every row. Which rows may it use?": (
            lambda table, y, training: np.abs(correlations(table, y)).argmax()
        ),
        "That chooses on the held-out rows alone, which is the worst leak of all.": (
            lambda table, y, training: np.abs(correlations(table[~training], y[~training])).argmax()
        ),
        "A strong negative correlation predicts as well as a positive one. Keep np.abs.": (
            lambda table, y, training: correlations(table[training], y[training]).argmax()
        ),
    },
)
