"""Sums of powers of x, from one level up to any other."""

import numpy as np

from lib._fast.polynomials import powers
from lib._fast.totals import chunks
from lib._inputs.arrays import Floats, Integers, Mask

LANES = 8


class RunningSums:
    """Sums of ``columns * v**power`` from `position`. It moves along, so ask in ascending order."""

    def __init__(self, v: Floats, columns: Floats, count: int, position: int) -> None:
        self.v, self.columns, self.count, self.position = v, columns, count, position
        self.total = np.zeros((count, *columns.shape[:2]))

    def up_to(self, stops: Integers) -> Floats:
        """The sums by power, column, sample and target; `stops` is by sample and target."""
        first, last = int(stops.min()), int(stops.max())
        self._move_to(first)
        if first == last:
            return self.total[..., None]
        if (last - first) * len(stops) < min(stops.shape[1] * (1000 + 2 * len(stops)), 100_000):
            return self._level_by_level(stops - first, last - first)
        sums = np.empty((stops.shape[1], *self.total.shape))
        for target, (start, end) in enumerate(zip(stops.min(0), stops.max(0), strict=True)):
            # All samples take the levels before `start`; only the rim differs between them.
            self._move_to(start)
            sums[target] = self.total
            if end > start:
                rim = np.arange(start, end) < stops[:, target, None]
                sums[target] += self._between(start, end, rim)
        return np.ascontiguousarray(np.moveaxis(sums, 0, -1))

    def _level_by_level(self, steps: Integers, length: int) -> Floats:
        """A cumulative sum, in lanes: NumPy adds whole arrays far faster than it runs `cumsum`."""
        levels, runs = slice(self.position, self.position + length), length // LANES + 1
        padded = np.zeros((len(self.columns) + 1, len(steps), runs * LANES))
        padded[0, :, 1 : length + 1] = self.v[levels]
        padded[1:, :, 1 : length + 1] = self.columns[..., levels]
        lanes = padded.reshape(len(padded), -1, LANES).swapaxes(1, 2).copy()
        table = np.empty((self.count, *lanes[1:].shape))
        table[0] = lanes[1:]
        for power in range(1, self.count):
            np.multiply(table[power - 1], lanes[0], out=table[power])

        run_sums = (np.ones(LANES) @ table).reshape(*self.total.shape, runs)
        before = np.concatenate([self.total[..., None], run_sums], axis=-1).cumsum(axis=-1)
        self.position, self.total = levels.stop, before[..., -1]
        running = before[..., :-1].reshape(*table.shape[:2], -1)
        for lane in range(LANES):
            running = np.add(running, table[:, :, lane], out=table[:, :, lane])
        run = steps // LANES
        lane_of = steps - run * LANES
        cells = (lane_of * len(steps) + np.arange(len(steps))[:, None]) * runs + run
        return table.reshape(*table.shape[:2], -1).take(cells, axis=-1)

    def _move_to(self, position: int) -> None:
        low, high = sorted((self.position, position))
        for part in chunks(high - low, 1, 8192):
            passed = self._between(low + part.start, min(low + part.stop, high))
            self.total = self.total + passed if position == high else self.total - passed
        self.position = position

    def _between(self, start: int, stop: int, keep: Mask | None = None) -> Floats:
        table, columns = powers(self.v[start:stop], self.count), self.columns[..., start:stop]
        columns = columns if keep is None else columns * keep
        return np.asarray((table @ columns.reshape(-1, stop - start).T).reshape(self.total.shape))
