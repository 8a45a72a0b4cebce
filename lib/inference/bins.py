"""Runs of neighbouring rows, and the weights that LOESS gives to their means.

LOESS weighs the rows of a short run almost equally. So a matrix with a column per bin can stand in
for one with a column per row, however many rows there are (Fan and Marron).
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lib import _fast, kernels
from lib._fast.totals import chunks
from lib._inputs.arrays import Floats, Integers
from lib.inference.rows import Rows
from lib.loess import Loess

FEWEST_IN_WINDOW = 8  # rows; and also bins, where a bin holds several values of x


class Side(NamedTuple):
    """The stretch of x that one curve covers: all of it, or one side of a cutoff."""

    rows: slice
    bins: slice


class Bins:
    """About `count` runs of rows. If x has no more values than that, each has a bin of its own."""

    def __init__(self, rows: Rows, count: int, cutoff: int | None = None) -> None:
        ends = [0, len(rows)] if cutoff is None else [0, cutoff, len(rows)]
        levels = np.flatnonzero(np.diff(rows.x, prepend=-np.inf))
        self.rows, self.exact = rows, len(levels) <= count
        starts = [levels[(levels >= low) & (levels < high)] for low, high in pairwise(ends)]
        if not self.exact:
            starts = [first[_runs(rows.x[first], count)] for first in starts]
        self.starts = np.concatenate(starts)
        self.sides = [
            Side(slice(*part), slice(*self.starts.searchsorted(part))) for part in pairwise(ends)
        ]
        self.count = np.diff(self.starts, append=len(rows))
        self.of_row = np.repeat(np.arange(len(self)), self.count)
        self.weight = self.total(rows.weight)
        self.share = rows.weight / self.weight[self.of_row]  # each row's part in its bin's mean
        first = rows.x[self.starts]
        self.x = first + self.mean(rows.x - first[self.of_row])
        self.variance = self.total(self.share**2)  # of the mean, were each row's variance 1

    def __len__(self) -> int:
        return len(self.starts)

    def total(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts, axis=-1)

    def mean(self, values: Floats) -> Floats:
        return self.total(self.share * values)

    def smallest_span(self, side: Side) -> float:
        """The span at which a window holds enough to show both a curve and its noise."""
        held = self.rows.x[side.rows] if self.exact else self.x[side.bins]
        return FEWEST_IN_WINDOW / len(held)

    def radius(self, side: Side, at: Floats, span: float) -> Floats:
        """The radius of `Loess(span)` at each point. It counts rows, not bins."""
        return _fast.radii(Loess(span), self.rows.x[side.rows], at)

    def window(self, side: Side, at: Floats, radius: Floats) -> tuple[Floats, Floats]:
        """Each bin's offset from each point (a row), in radii, and the kernel's weight there."""
        offset = self.x[side.bins] - at[:, None]
        distance = np.abs(offset)
        radius = np.maximum(radius, distance.min(axis=1))[:, None]
        kernel = kernels.weigh(distance, radius, _fast.quickened(Loess().kernel))
        return np.divide(
            offset, radius, out=np.zeros_like(offset), where=kernel * radius > 0
        ), kernel

    def weights(self, side: Side, at: Floats, radius: Floats, degree: int = 2) -> Floats:
        """A row of smoother weights for each point: the local fit is ``weights @ means``.

        Each term is uncorrelated with those before it (Forsythe's recurrence), so it is a
        regression on its own, and no equations need solving.
        """
        u, kernel = self.window(side, at, radius)
        weight, levels = kernel * self.weight[side.bins], np.count_nonzero(kernel, axis=1)[:, None]
        u = np.column_stack([u, np.zeros(len(at))])  # the last column follows the point itself
        weight = np.column_stack([weight, np.zeros(len(at))])
        term, before, size = np.ones_like(u), np.zeros_like(u), weight.sum(axis=1, keepdims=True)
        weighted, back, shares = weight, np.zeros_like(size), weight / size
        for power in range(1, degree + 1):
            shift = np.vecdot(weighted, u * term)[:, None] / size
            term, before = (u - shift) * term - back * before, term
            weighted = weight * term
            squares = np.vecdot(weighted, term)[:, None]
            possible = (levels > power) & (squares > 0)  # k values of x fit only k terms
            back, size = squares / size, np.where(possible, squares, np.inf)
            shares += weighted * (term[:, -1:] / size)
        everywhere = np.zeros((len(at), len(self)))
        everywhere[:, side.bins] = shares[:, :-1]
        return everywhere

    def smoother(self, spans: list[float], degree: int = 2) -> Floats:
        """The smoother matrix, from the bins' means to the curve at the bins."""
        blocks = []
        for side, span in zip(self.sides, spans, strict=True):
            at = self.x[side.bins]
            radius = self.radius(side, at, span)
            for part in chunks(len(at), len(self)):
                blocks.append(self.weights(side, at[part], radius[part], degree))
        return np.vstack(blocks)

    def polynomials(self, degree: int) -> Floats:
        """Columns for a separate polynomial on each side, at the bins."""
        table = np.zeros((len(self), len(self.sides), degree + 1))
        for i, side in enumerate(self.sides):
            x = self.x[side.bins]
            table[side.bins, i] = np.vander((x - x[0]) / np.ptp(x), degree + 1)
        return table.reshape(len(self), -1)

    def to_rows(self, curve: Floats) -> Floats:
        """A curve at the bins, carried to each row along its tangent."""
        heights = curve[self.of_row]
        for side in () if self.exact else self.sides:
            x, own = self.x[side.bins], self.of_row[side.rows]
            slope = np.gradient(curve[side.bins]) / np.gradient(x)
            heights[side.rows] += slope[own - own[0]] * (self.rows.x[side.rows] - self.x[own])
        return heights


def _runs(levels: Floats, count: int) -> Integers:
    """Where each run starts. All hold as many values of x, but are split where x is sparse."""
    run = np.arange(len(levels)) // -(-len(levels) // count)
    place = (levels - levels[0]) / np.ptp(levels) * count / 3  # in steps of three even runs
    starts = np.diff(run, prepend=-1) > 0
    long = np.maximum.reduceat(place, np.flatnonzero(starts)) - place[starts] > 1
    return np.flatnonzero(starts | (long[run] & (np.diff(place // 1, prepend=0) > 0)))
