"""Many samples of a data set's rows, held together so that a model can fit them all at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lib._inputs.arrays import Floats, Integers, Mask

NO_ROW = -1  # fills out a sample that is shorter than the others
ROWS_AT_ONCE = 2**21


class Rows:
    """The arrays that samples are drawn from. `distinct` saves sorting x again."""

    def __init__(
        self,
        x: Floats,
        y: Floats,
        weights: Floats,
        distinct: tuple[Floats, Integers] | None = None,
    ) -> None:
        self.x, self.y, self.weights, self.n, self._known = x, y, weights, len(y), distinct
        self.weighted = bool((weights != 1).any())

    @cached_property
    def distinct(self) -> tuple[Floats, Integers]:
        """The levels of x in ascending order, and each row's place among them."""
        return self._known or np.unique(self.x, return_inverse=True)


@dataclass(frozen=True, eq=False)
class Samples:
    """Sample i is made of the data's rows ``rows[i]``. With no `rows`, it is the data itself.

    Every array here is indexed by sample, then by position in the sample.
    """

    data: Rows
    rows: Integers | None = None
    robustness: Floats | None = None  # multiplies the rows' own weights
    ragged: bool = False

    @classmethod
    def of(cls, data: Rows, samples: Sequence[Integers]) -> Samples:
        """Samples that may differ in length."""
        rows = np.full((len(samples), max(map(len, samples))), NO_ROW, np.intp)
        for padded, sample in zip(rows, samples, strict=True):
            padded[: len(sample)] = sample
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
        return column[None] if self.rows is None else column.take(self.rows, mode="clip")

    def reweighted(self, robustness: Floats | None) -> Samples:
        return replace(self, robustness=robustness)

    def part(self, chosen: slice) -> Samples:
        rows, robustness = (None if a is None else a[chosen] for a in (self.rows, self.robustness))
        return Samples(self.data, rows, robustness, self.ragged)  # type: ignore[arg-type]

    def median(self, values: Floats) -> Floats:
        """Each sample's median, as a column."""
        ordered = np.sort(np.where(self.present, values, np.inf), axis=1)
        middle = np.column_stack([(self.sizes - 1) // 2, self.sizes // 2])
        return np.asarray(np.take_along_axis(ordered, middle, axis=1).mean(axis=1, keepdims=True))

    @cached_property
    def share_levels(self) -> bool:
        """Whether the samples have much of their x in common, as resamples do."""
        return (
            self.ragged or self.data.n <= 4 * self.width or len(self.data.distinct[0]) <= self.width
        )

    @property
    def levels(self) -> Floats:
        """Ascending x that include each sample's own: one row for all, or else one for each."""
        if self.share_levels:
            return self.data.distinct[0][None]
        return np.sort(self.pick(self.data.x), axis=1)

    @property
    def level(self) -> Integers:
        """Each row's place in `levels`."""
        if self.share_levels:
            return self.pick(self.data.distinct[1])
        return np.argsort(np.argsort(self.pick(self.data.x), axis=1), axis=1)


def batches(total: int, rows_each: int) -> list[slice]:
    """Split `total` samples into batches that fit easily in memory."""
    size = max(1, ROWS_AT_ONCE // rows_each)
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]
