"""Sums of powers of x, from the first level up to any other."""

import numpy as np

from lib._fast.totals import chunks
from lib._inputs.arrays import Floats, Integers, Mask

TILE = 8
UP_TO_HERE = np.triu(np.ones((TILE, TILE)))


class RunningSums:
    """Sums of ``columns * v**power``. It remembers where it stopped, so ask in ascending order."""

    def __init__(self, v: Floats, columns: Floats, count: int) -> None:
        self.v, self.columns, self.count, self.position = v, columns, count, 0
        self.total = np.zeros((count, *columns.shape[:2]))

    def up_to(self, stops: Integers) -> Floats:
        """The sums by power, column, sample and target; `stops` is by sample and target."""
        first, last = int(stops.min()), int(stops.max())
        self._move_to(first)
        if first == last:
            return self.total[..., None]
        if (last - first) * len(stops) < stops.shape[1] * (2000 + 5 * len(stops)) and (
            last - first < 100_000
        ):
            return self._level_by_level(stops - first, last - first)
        sums = np.empty((stops.shape[1], *self.total.shape))
        for target, (start, end) in enumerate(zip(stops.min(0), stops.max(0), strict=True)):
            # All samples take the levels before `start`; only the rim differs between them.
            self._move_to(start)
            sums[target] = self.total
            if end > start:
                sums[target] += self._between(
                    start, end, np.arange(start, end) < stops[:, [target]]
                )
        return np.ascontiguousarray(np.moveaxis(sums, 0, -1))

    def _level_by_level(self, steps: Integers, length: int) -> Floats:
        """A cumulative sum, in tiles: a matrix product is several times quicker than `cumsum`."""
        levels = slice(self.position, self.position + length)
        width = (length // TILE + 1) * TILE
        v, table = np.zeros(width), np.empty((*self.total.shape, width))
        v[1 : length + 1], table[0] = self.v[levels], 0
        table[0, ..., 1 : length + 1] = self.columns[..., levels]
        for power in range(1, self.count):
            np.multiply(table[power - 1], v, out=table[power])
        table[..., 0] = self.total
        tiles = table.reshape(-1, TILE)
        ends = (tiles @ np.ones(TILE)).reshape(*self.total.shape, -1).cumsum(axis=-1)
        table[..., TILE::TILE] += ends[..., :-1]
        self.position, self.total = levels.stop, ends[..., -1]
        running = (tiles @ UP_TO_HERE).reshape(*table.shape[:2], -1)
        return running.take(steps + width * np.arange(len(steps))[:, None], axis=-1)

    def _move_to(self, position: int) -> None:
        low, high = sorted((self.position, position))
        for part in chunks(high - low, 4):
            passed = self._between(low + part.start, min(low + part.stop, high))
            self.total = self.total + passed if position == high else self.total - passed
        self.position = position

    def _between(self, start: int, stop: int, keep: Mask | None = None) -> Floats:
        table = np.empty((self.count, stop - start))
        table[0] = 1
        for power in range(1, self.count):
            np.multiply(table[power - 1], self.v[start:stop], out=table[power])
        columns = self.columns[..., start:stop]
        columns = columns if keep is None else columns * keep
        return (table @ columns.reshape(-1, stop - start).T).reshape(self.total.shape)
