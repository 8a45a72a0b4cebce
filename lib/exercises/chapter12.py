"""The checks of chapter 12's exercises. They hold the answers."""

from typing import Any

import numpy as np

import lib

check_rows = lib.Check(
    lambda neighbours, side, p: neighbours / side**p,
    cases=[(20, 0.5, 3), (7, 0.25, 1), (12, 0.1, 4), (5, 1, 6)],
    slips={
        "That is how many of so many rows the box holds. Divide by its share instead.": (
            lambda neighbours, side, p: neighbours * side**p
        ),
        "The share in the box is the side to the power p, not the side times p.": (
            lambda neighbours, side, p: neighbours / (side * p)
        ),
        "The power 1/p turns a share into a side. Here you have the side, and want the share.": (
            lambda neighbours, side, p: neighbours / side ** (1 / p)
        ),
    },
)


def distances(table: Any, target: Any, scale: Any) -> Any:
    return np.linalg.norm((table - target) / scale, axis=1)


check_distances = lib.Check(
    lambda table, target: distances(table, target, table.std(axis=0)),
    also=[lambda table, target: distances(table, target, table.std(axis=0, ddof=1))],
    cases=[
        (np.array([[1.0, 40], [-3, 10], [1, 90], [6, -20]]), np.array([2.0, -5])),
        (np.array([[0.0, 5, -1], [2, 5, 7], [9, -4, 3]]), np.array([-1.0, 5, 2])),
    ],
    slips={
        "Divide each column by its standard deviation first.": (
            lambda table, target: distances(table, target, 1)
        ),
        "Each column needs its own standard deviation: use axis=0.": (
            lambda table, target: distances(table, target, table.std())
        ),
        "Divide by the standard deviation, not the variance.": (
            lambda table, target: distances(table, target, table.var(axis=0))
        ),
        "Those are the squared distances. Take their square roots.": (
            lambda table, target: distances(table, target, table.std(axis=0)) ** 2
        ),
    },
    hint="Add up the squares within each row, with axis=1.",
)


def margins(means: Any) -> Any:
    return np.add.outer(means.mean(axis=1), means.mean(axis=0))


check_additive = lib.Check(
    lambda means: margins(means) - means.mean(),
    cases=[
        (np.array([[1.0, 4], [3, 12]]),),
        (np.array([[5.0, -2, 9], [0, 0, -6], [1, 7, 20]]),),
        (np.array([[3.0, -8, 1], [-4, -4, 0]]),),
    ],
    slips={
        "That counts the overall mean twice. A term is a mean less the overall mean.": margins,
        "Those are the two terms alone. Add the overall mean, as the intercept.": (
            lambda means: margins(means) - 2 * means.mean()
        ),
        "Subtract the overall mean from each term, before you add it back once.": (
            lambda means: margins(means) + means.mean()
        ),
    },
    hint="means.mean(axis=1) has one mean for each row, and axis=0 one for each column.",
)
