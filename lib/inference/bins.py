"""Runs of neighbouring rows. LOESS gives nearly the same weight to every row of a run."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from lib import kernels
from lib._inputs.arrays import Floats, Integers
from lib.inference.rows import Rows

BIN_COUNTS = 120, 400, 1200  # finer bins are tried only if the span calls for them
REACHES = 4, 0.6, 0.3, 0.15, 0.07, 0.03  # shares of the rows, on each side


class Bins:
    """About `count` runs of rows. If x has no more values than that, each has a bin of its own."""

    def __init__(self, rows: Rows, count: int) -> None:
        self.rows = rows
        self.starts = np.flatnonzero(np.diff(rows.x, prepend=-np.inf))
        self.values = len(self.starts)  # of x
        self.exact = self.values <= count
        if not self.exact:
            levels, rank = rows.x[self.starts], self.starts / len(rows)
            cuts = _equal_runs(levels, count) if rows.serial else _mixed_runs(levels, rank, count)
            self.starts = self.starts[cuts]
        self.count = np.diff(self.starts, append=len(rows))
        self.weight = self.total(rows.weight)
        self.share = rows.weight / self.per_row(self.weight)  # each row's part in its bin's mean
        first = rows.x[self.starts]
        self.x = first + self.mean(rows.x - self.per_row(first))
        self.extent = float(self.x[-1] - self.x[0])
        self.variance = self.total(self.share**2)  # of the mean, were each row's variance 1
        self.rank = (self.starts + self.count / 2) / len(rows)

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def neighbours(self) -> list[Floats]:
        """Weights for a local mean at each bin: over all the rows, then over fewer and fewer."""
        apart = np.abs(self.rank - self.rank[:, None])
        reaches = [reach for reach in REACHES if reach * len(self.rows) >= 15]
        return [kernels.tricube(np.minimum(apart / reach, 1)) for reach in reaches]

    def total(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts)

    def mean(self, values: Floats) -> Floats:
        return self.total(self.share * values)

    def per_row(self, values: Floats) -> Floats:
        return np.repeat(values, self.count)

    def by_group(self, group: Integers, values: Floats) -> Floats:
        """The total of `values` in each group (a row) and bin (a column)."""
        cell = group * len(self) + np.repeat(np.arange(len(self)), self.count)
        totals = np.bincount(cell, values, minlength=(group.max() + 1) * len(self))
        return totals.reshape(-1, len(self)).astype(float, copy=False)


def _mixed_runs(levels: Floats, rank: Floats, count: int) -> Integers:
    """Cut at even steps of rank and distance together, so that sparse rows are not lumped."""
    distance = np.sqrt(np.diff(levels, prepend=levels[0])).cumsum()
    number = np.floor((rank + distance / distance[-1]) / 2 * (count - 1e-6))
    return np.flatnonzero(np.diff(number, prepend=-1))


def _equal_runs(levels: Floats, count: int) -> Integers:
    """Give each bin as many times as the next, so that they form a series. Cut at long breaks."""
    length = -(-len(levels) // count)
    gaps = np.diff(levels)
    long_break = max(np.quantile(gaps, 1 - 20 / len(gaps)), 3 * length * np.median(gaps))
    edges = [0, *np.flatnonzero(gaps > long_break) + 1, len(levels)]
    return np.concatenate([np.arange(start, stop, length) for start, stop in pairwise(edges)])
