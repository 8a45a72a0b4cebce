"""The checks of chapter 3's exercises."""

from typing import Any

import numpy as np

import lib

check_listed = lib.Check(
    2**0.5,
    slips={
        "That is the variance of the four means. Take its square root.": 2,
        "Count (4, 8) and (8, 4) both. The four are all there are, so divide by 4, not 3.": (
            (8 / 3) ** 0.5
        ),
    },
    within=0.02,
)


def widths_of(x: Any, y: Any, at: Any, n_boot: int, seed: int) -> Any:
    fit = lib.Loess(span=4).fit(x, y)
    return lib.bootstrap_band(fit, at=at, n_boot=n_boot, rng=seed).width


levels = np.repeat(np.arange(5.0, 18), 4)
scattered = 4 * np.cos(np.arange(30))
check_width = lib.Check(
    lambda *given: widths_of(*given).mean(),
    cases=[
        (levels, levels + 3 * np.sin(np.arange(52)), range(8, 16), 99, 1),
        (scattered, np.sin(np.arange(30) ** 2) - scattered, np.array([-3.0, 0.5, 2]), 59, 7),
    ],
    slips={
        "That covers the whole range of x. Pass at on to bootstrap_band.": (
            lambda x, y, at, n_boot, seed: widths_of(x, y, None, n_boot, seed).mean()
        ),
        "Pass n_boot on to bootstrap_band.": (
            lambda x, y, at, n_boot, seed: widths_of(x, y, at, 399, seed).mean()
        ),
        "Pass the seed on, as rng=seed.": (
            lambda x, y, at, n_boot, seed: widths_of(x, y, at, n_boot, 1).mean()
        ),
    },
    hint="Give bootstrap_band the options at, n_boot and rng. A band has a width at each point.",
)


def ends(values: Any, tail: float = 2.5) -> tuple[float, float]:
    return float(np.percentile(values, tail)), float(np.percentile(values, 100 - tail))


def paired(count: int, first: float, second: float) -> tuple[Any, Any]:
    """Correlated draws, rounded so that every way to define a percentile agrees."""
    shared, own = np.random.default_rng(count).normal(size=(2, count))
    return first + np.round(3 * shared), second + np.round(3 * shared) + np.round(4 * own)


check_difference = lib.Check(
    lambda first, second: ends(second - first),
    cases=[paired(2000, 5, 8), paired(3001, 1, -12), paired(2500, -6, 20)],
    slips={
        "Subtract within each resample first, and then take percentiles.": (
            lambda first, second: tuple(np.subtract(ends(second), ends(first)))
        ),
        "The two estimates are seldom at opposite extremes together. Subtract first.": (
            lambda first, second: tuple(np.subtract(ends(second), ends(first)[::-1]))
        ),
        "That is a 90% interval. Leave 2.5% in each tail.": (
            lambda first, second: ends(second - first, 5)
        ),
        "np.percentile counts from 0 to 100, not from 0 to 1.": (
            lambda first, second: ends(second - first, 0.025)[:1] + ends(second - first, 0.975)[:1]
        ),
        "That is first minus second.": lambda first, second: ends(first - second),
    },
)


def medians_of(y: Any, rows: Any) -> Any:
    return np.median(y[rows], axis=1)


check_median = lib.Check(
    lambda y, rows: medians_of(y, rows).std(ddof=1),
    also=[lambda y, rows: medians_of(y, rows).std()],
    cases=[
        (
            np.array([1.0, 2, 2.5, 3, 4, 6, 9, 15, 40]),
            np.random.default_rng(1).integers(9, size=(99, 9)),
        ),
        (np.array([3.0, -8, 3, -1, 0.5, -20]), np.random.default_rng(2).integers(6, size=(40, 6))),
    ],
    slips={
        "That is the standard error of the mean. Take medians.": (
            lambda y, rows: y[rows].mean(axis=1).std()
        ),
        "Take one median for each resample, with axis=1.": (
            lambda y, rows: np.median(y[rows], axis=0).std()
        ),
        "That is the variance. Take its square root.": lambda y, rows: medians_of(y, rows).var(),
        "The medians' standard deviation is already the standard error. Do not divide.": (
            lambda y, rows: medians_of(y, rows).std() / np.sqrt(len(rows))
        ),
    },
    hint="Take the median of each row of y[rows], and then their standard deviation.",
)
