"""All that a fit needs to know about a sample: a few totals at each level of x."""

from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from lib._fast.samples import Samples
from lib._inputs.arrays import Floats, Integers

CELLS = 2**15  # numbers to work on at a time, so that they stay in the processor's cache


class Totals(NamedTuple):
    """A row for each sample and a column for each level. Samples may share one row of x."""

    x: Floats
    rows: Floats
    weight: Floats
    y: Floats  # the sum of weight * (y - centre)
    noise: Floats | None  # the variance of that sum

    def cut(self, samples: slice, levels: slice = slice(None)) -> Totals:
        x = self.x[samples if len(self.x) > 1 else slice(None), levels]
        return Totals(x, *(None if a is None else a[samples, levels] for a in self[1:]))  # type: ignore[arg-type]


class Windows(NamedTuple):
    """Ascending targets, and by sample and target the radius and the levels ``start:stop``."""

    x0: Floats
    radius: Floats
    start: Integers
    stop: Integers

    @property
    def length(self) -> Floats:
        """As floats, since their sums can overflow the 32-bit integers of the published page."""
        return np.subtract(self.stop, self.start, dtype=float)

    def cut(self, samples: slice, targets: slice) -> Windows:
        part = samples, targets
        return Windows(self.x0[targets], self.radius[part], self.start[part], self.stop[part])


_already: WeakKeyDictionary[Samples, tuple[Totals, float]] = WeakKeyDictionary()


def add_up(samples: Samples, noise: Floats | None) -> tuple[Totals, float]:
    """The totals, and the centre that was taken from y so that sums keep their digits."""
    if noise is None and samples in _already:
        return _already[samples]
    data, x = samples.data, samples.levels
    centre = float(np.median(data.y[:: 1 + data.n // 100]))
    y, weighted = data.y - centre, data.weighted or samples.robustness is not None
    sums = np.empty((2 + weighted + (noise is not None), len(samples), x.shape[1]))
    for chosen in chunks(len(samples), samples.width):
        part = samples.part(chosen)
        weight = part.weights if weighted else None
        columns = [part.pick(y)] if weight is None else [weight * part.pick(y), weight]
        if noise is not None:
            columns.append(part.weights**2 * part.pick(noise))
        size = len(part) * x.shape[1]
        cells = part.level + np.arange(0, size, x.shape[1])[:, None]
        if part.ragged:
            cells[~part.present] = size
        for total, column in zip(sums, [None, *map(np.ravel, columns)], strict=True):
            total[chosen].ravel()[:] = np.bincount(cells.ravel(), column, size)[:size]
    totals = Totals(x, sums[0], sums[2 * weighted], sums[1], None if noise is None else sums[-1])
    if noise is None:
        _already[samples] = totals, centre
    return totals, centre


def chunks(count: int, cells_each: int, cells: int = CELLS) -> list[slice]:
    """Slices that cover `count` items, a cacheful at a time."""
    step = max(1, cells // max(cells_each, 1))
    return [slice(start, start + step) for start in range(0, count, step)]


def search(ascending: Floats, values: Floats, side: Literal["left", "right"] = "left") -> Integers:
    """`np.searchsorted`, row by row. Either array may have a single row that serves for all."""
    if len(ascending) == 1 and len(values) == 1 and values.size > CELLS:
        # Neighbouring values lie in a short stretch, which is quicker to search and stays cached.
        found = np.empty(values.shape, np.intp)
        for part in chunks(values.size, 32):
            some = values[0, part]
            low, high = ascending[0].searchsorted([some.min(), some.max()], side)
            found[0, part] = low + ascending[0, low:high].searchsorted(some, side)
        return found
    if len(ascending) == 1:
        return ascending.ravel().searchsorted(values, side)
    if ascending.shape[1] * values.shape[1] < 500:  # quicker than a loop
        before = np.less if side == "left" else np.less_equal
        counts: Integers = before(ascending.T[:, :, None], values).sum(axis=0)
        return counts
    values = np.broadcast_to(values, (len(ascending), values.shape[1]))
    return np.array([row.searchsorted(values[i], side) for i, row in enumerate(ascending)])
