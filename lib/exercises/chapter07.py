"""The checks for chapter 7's exercises."""

import numpy as np

import lib


def line(x: np.ndarray, y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return np.polyfit(x[rows], y[rows], 1)


def shares(covered: np.ndarray) -> tuple[float, float]:
    return covered.mean(), covered.all(axis=1).mean()


rng = np.random.default_rng(1)
on_the_limit = np.array([1.0, -1, 0, 2, -3, 0.5, 0])

check_among = lib.Check(
    lambda x, y, z, reach: line(x, y, abs(z) <= reach)[0],
    cases=[
        (*rng.normal(size=(3, 30)), 0.8),
        (*rng.normal(size=(3, 21)), 1.5),
        (np.array([3.0, -1, 3, 0, 5, -2, 1]), np.array([-4.0, 2, -1, 7, 7, 5, 0]), on_the_limit, 1),
    ],
    also=[lambda x, y, z, reach: line(x, y, abs(z) < reach)[0]],
    slips={
        "That keeps every row with a very low z. Use np.abs.": (
            lambda x, y, z, reach: line(x, y, z <= reach)[0]
        ),
        "That is the intercept. polyfit lists the slope first.": (
            lambda x, y, z, reach: line(x, y, abs(z) <= reach)[1]
        ),
        "That is the slope of x on y. polyfit takes x first.": (
            lambda x, y, z, reach: line(y, x, abs(z) <= reach)[0]
        ),
        "That is the slope for everyone. Keep only the rows that are alike.": (
            lambda x, y, z, reach: np.polyfit(x, y, 1)[0]
        ),
    },
)

floors = rng.normal(-1, 0.7, size=(20, 4))
on_the_edges = np.array([[-1, 2], [-3, 0], [0, 1], [-2, 1], [-1, 0]])

check_coverages = lib.Check(
    lambda low, high, f: shares((low <= f) & (f <= high)),
    cases=[
        (floors, floors + 2, np.array([0, 0.2, -0.2, 0.1])),
        (on_the_edges, on_the_edges + 2, np.array([-1, 2])),
        (floors[:7, :3] - 4, floors[:7, :3] - 2.2, np.array([-4.1, -3.8, -4.3])),
    ],
    slips={
        "A sample is a row, so look along it with axis=1.": (
            lambda low, high, f: shares(((low <= f) & (f <= high)).T)
        ),
        "A band can miss on either side. Test both of its edges.": (
            lambda low, high, f: shares(low <= f)
        ),
        "Both edges must be right. Join the tests with &, not |.": (
            lambda low, high, f: shares((low <= f) | (f <= high))
        ),
        "A truth on the very edge is covered. Use <=.": (
            lambda low, high, f: shares((low < f) & (f < high))
        ),
    },
    hint="covered.all(axis=1) says which rows are True from end to end.",
)
