"""Runs of neighbouring rows. LOESS gives nearly the same weight to every row of a run."""

from functools import cached_property

import numpy as np

from lib import kernels
from lib._inputs.arrays import Floats, Integers
from lib.inference.rows import Rows

REACHES = 4, 0.6, 0.3, 0.15, 0.07, 0.03  # shares of the rows, on each side


class Bins:
    """About `count` runs of rows. If x has no more values than that, each has a bin of its own."""

    def __init__(self, rows: Rows, count: int) -> None:
        self.rows = rows
        self.starts = np.flatnonzero(np.diff(rows.x, prepend=-np.inf))
        self.exact = len(self.starts) <= count
        if not self.exact:
            self.starts = _merge(rows.x[self.starts], self.starts / len(rows), self.starts, count)
        self.count = np.diff(self.starts, append=len(rows))
        self.weight = self.total(rows.weight)
        self.share = rows.weight / self.per_row(self.weight)  # each row's part in its bin's mean
        first = rows.x[self.starts]
        self.x = first + self.mean(rows.x - self.per_row(first))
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


def _merge(levels: Floats, rank: Floats, starts: Integers, count: int) -> Integers:
    """Cut at even steps of rank and distance together, so that sparse rows are not lumped."""
    distance = np.sqrt(np.diff(levels, prepend=levels[0])).cumsum()
    number = np.floor((rank + distance / distance[-1]) / 2 * (count - 1e-6))
    return starts[np.flatnonzero(np.diff(number, prepend=-1))]
