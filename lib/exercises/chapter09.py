"""The checks for chapter 9's exercises."""

import numpy as np

import lib


def means(y: np.ndarray, group: np.ndarray) -> np.ndarray:
    return np.array([y[group == g].mean() for g in np.unique(group)])


def own_mean(y: np.ndarray, group: np.ndarray) -> np.ndarray:
    return np.array([y[group == g].mean() for g in group])


check_worth = lib.Check(
    (5.95, 3000 / 5.95),
    slips={
        "The design effect has m - 1 in it, which is 99.": (6, 500),
        "m is the number of households in a village, not of villages.": (2.45, 3000 / 2.45),
        "Divide all 3,000 households by the design effect.": (5.95, 100 / 5.95),
    },
    also=[(5.95, 504), (5.95, 504.2)],
)

check_se = lib.Check(
    lambda y, g: means(y, g).std(ddof=1) / np.sqrt(len(set(g))),
    cases=[
        (np.array([1.0, 6, 2, 9, 8, 4, 3, 12]), np.array(list("abacbdcd"))),
        (np.array([-4.0, 2, 2, -1, 7, 0, -9, 2, 5]), np.array([3, -3, 3, 1, -3, 1, 3, 1, -3])),
    ],
    slips={
        "Divide by the root of the number of clusters, not of rows.": (
            lambda y, g: means(y, g).std(ddof=1) / np.sqrt(len(y))
        ),
        "Pass ddof=1 to std.": lambda y, g: means(y, g).std() / np.sqrt(len(set(g))),
        "That is the usual formula. Use the clusters' means in place of y.": (
            lambda y, g: y.std(ddof=1) / np.sqrt(len(y))
        ),
    },
    hint="y[cluster == g].mean() is the mean of cluster g.",
)

swing = np.array([2.0, 1, 1, -1, -3, -2, 0, 2])

check_lag = lib.Check(
    lambda e, lag: np.sum(e[lag:] * e[:-lag]) / np.sum(e**2),
    cases=[(swing, 1), (swing, 3), (np.array([3.0, -2, 4, -1, 0.5]), 2)],
    slips={
        "That pairs neighbours whatever the lag. Use lag in both slices.": (
            lambda e, lag: np.sum(e[1:] * e[:-1]) / np.sum(e**2)
        ),
        "That wraps round, and pairs the last years with the first.": (
            lambda e, lag: np.sum(e * np.roll(e, lag)) / np.sum(e**2)
        ),
        "Divide by the sum of all the squares.": lambda e, lag: np.sum(e[lag:] * e[:-lag]),
    },
    hint="e[lag:] holds the later year of each pair, and e[:-lag] the earlier.",
)

check_adjusted = lib.Check(
    lambda y, trend, month: y - own_mean(y - trend, month),
    cases=[
        (np.array([3.0, 0, 6, 2, 7, 5]), np.arange(6.0), np.arange(6) % 2),
        (
            np.array([4.0, -2, -2, 1, -9, -3, 8, -7, -6]),
            np.linspace(2, -6, 9),
            np.array([1, -1, 0] * 3),
        ),
    ],
    slips={
        "That is the remainder. Subtract the season, but leave the trend in.": (
            lambda y, trend, month: y - trend - own_mean(y - trend, month)
        ),
        "Take the trend out before you average each month.": (
            lambda y, trend, month: y - own_mean(y, month)
        ),
        "That is the season. Subtract it from y.": (
            lambda y, trend, month: own_mean(y - trend, month)
        ),
    },
    hint="detrended[month == m].mean() is the season in month m.",
)
