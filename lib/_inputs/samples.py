"""Many samples of a data set's rows, held together so that a model can fit them all at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lib._inputs.arrays import Floats, Integers, Mask
from lib._inputs.data import Data

NO_ROW = -1  # fills out a sample that is shorter than the others
ROWS_AT_ONCE = 2**21


@dataclass(frozen=True, eq=False)
class Samples:
    """Sample i is made of the data's rows ``rows[i]``. With no `rows`, it is the data itself.

    Every array here has a line for each sample and a column for each of its rows.
    """

    data: Data
    rows: Integers | None = None
    robustness: Floats | None = None  # multiplies the rows' own weights
    ragged: bool = False

    @classmethod
    def of(cls, data: Data, samples: Sequence[Integers]) -> Samples:
        """Samples that may differ in length."""
        rows = np.full((len(samples), max(map(len, samples))), NO_ROW, np.intp)
        for line, sample in zip(rows, samples, strict=True):
            line[: len(sample)] = sample
        return cls(data, rows, ragged=len(set(map(len, samples))) > 1)

    def __len__(self) -> int:
        return 1 if self.rows is None else len(self.rows)

    @property
    def width(self) -> int:
        return self.data.n if self.rows is None else self.rows.shape[1]

    @property
    def present(self) -> Mask:
        """False where a short sample is filled out."""
        return np.ones((1, self.width), bool) if self.rows is None else self.rows != NO_ROW

    @property
    def sizes(self) -> Integers:
        return self.present.sum(axis=1) if self.ragged else np.full(len(self), self.width)

    @property
    def y(self) -> Floats:
        return self.pick(self.data.y)

    @property
    def weights(self) -> Floats:
        weights = self.pick(self.data.weights) if self.data.weighted else 1.0
        return np.broadcast_to(
            weights if self.robustness is None else weights * self.robustness,
            (len(self), self.width),
        )

    def pick[Item: np.generic](self, column: NDArray[Item]) -> NDArray[Item]:
        """Each sample's values of one of the data's columns."""
        return column[None] if self.rows is None else column.take(self.rows)

    def reweighted(self, robustness: Floats | None) -> Samples:
        return replace(self, robustness=robustness)

    def without(self, parts: Sequence[Integers]) -> Samples:
        """From the data itself: one sample for each part, made of all the other rows."""
        rest = Samples.of(self.data, [np.delete(np.arange(self.data.n), part) for part in parts])
        return rest if self.robustness is None else rest.reweighted(rest.pick(self.robustness[0]))

    def part(self, lines: slice) -> Samples:
        rows, robustness = (None if a is None else a[lines] for a in (self.rows, self.robustness))
        return Samples(self.data, rows, robustness, self.ragged)  # type: ignore[arg-type]

    def each(self) -> Iterator[tuple[Integers, Floats]]:
        """One sample at a time: its row numbers, and those rows' weights."""
        lines = self.pick(np.arange(self.data.n)), self.weights, self.present
        for rows, weights, present in zip(*lines, strict=True):
            yield rows[present], weights[present]

    def median(self, values: Floats) -> Floats:
        """Each sample's median, as a column."""
        ordered = np.sort(np.where(self.present, values, np.inf), axis=1)
        middle = np.column_stack([(self.sizes - 1) // 2, self.sizes // 2])
        return np.asarray(np.take_along_axis(ordered, middle, axis=1).mean(axis=1, keepdims=True))

    @cached_property
    def share_levels(self) -> bool:
        """Whether the samples have much of their x in common, as resamples do."""
        return self.ragged or self.data.n <= 4 * self.width or len(self.data.levels) <= self.width

    @property
    def levels(self) -> Floats:
        """Ascending x that include each sample's own: one line for all, or else one for each."""
        if self.share_levels:
            return self.data.levels[None]
        return np.sort(self.pick(self.data.x), axis=1)

    @property
    def level(self) -> Integers:
        """Each row's place in `levels`."""
        if self.share_levels:
            return self.pick(self.data.level)
        return np.argsort(np.argsort(self.pick(self.data.x), axis=1), axis=1)


def batch_sizes(total: int, rows_each: int) -> list[int]:
    """Split `total` samples into batches that fit easily in memory."""
    size = max(1, ROWS_AT_ONCE // rows_each)
    return [min(size, total - start) for start in range(0, total, size)]
