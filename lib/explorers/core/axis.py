"""A fixed scale: where values lie along one side of a panel, and its ticks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lib.explorers.core.ticks import DAY, EPOCH, Ticks, date_ticks, number_ticks

# Positions are whole numbers up to this: finer than a pixel, and short to write.
STEPS = 2000


def _numbers(values: ArrayLike) -> NDArray[np.float64]:
    array = np.asarray(values)
    if array.dtype.kind == "M":
        array = (array.astype(EPOCH.dtype) - EPOCH) / DAY
    return np.asarray(array, dtype=float)


@dataclass(frozen=True)
class Axis:
    """A scale from ``low`` to ``high``. ``ticks`` lists values, or maps them to their texts."""

    label: str
    low: float
    high: float
    ticks: Sequence[float] | Mapping[float, str] | None = None
    log: bool = False
    dated: bool = False

    @classmethod
    def around(cls, label: str, *values: ArrayLike, margin: float = 0.04) -> Axis:
        """The axis that holds all of ``values``, numbers or dates, with a margin."""
        numbers = np.concatenate([_numbers(part).ravel() for part in values])
        low, high = float(np.nanmin(numbers)), float(np.nanmax(numbers))
        size = max(abs(low), abs(high))
        flat = high - low <= 1e-14 * size  # one value, give or take rounding
        room = margin * ((size or 1) if flat else high - low)
        return cls(label, low - room, high + room, dated=np.asarray(values[0]).dtype.kind == "M")

    @classmethod
    def without_strays(cls, label: str, y: Any, edges: Sequence[Any], *curves: Any) -> Axis:
        """The axis for ``curves``, which stray ``y`` and flaring ``edges`` cannot stretch far."""
        low, high = np.quantile(y, 0.01, method="lower"), np.quantile(y, 0.99, method="higher")
        room = (high - low) / 2 or np.inf
        drawn = np.concatenate([y, *edges])
        rest = np.clip([np.nanmin(drawn), np.nanmax(drawn)], low - room, high + room)
        return cls.around(label, rest, *curves)

    @classmethod
    def from_zero(cls, label: str, *values: ArrayLike) -> Axis:
        """The axis from zero to a little above the largest of ``values``."""
        return cls(label, 0, cls.around(label, [0], *values, margin=0.08).high)

    @classmethod
    def logarithmic(cls, label: str, values: Sequence[float]) -> Axis:
        """An axis on which equal ratios take equal room, as suits spans."""
        low, high = min(values) / 1.08, max(values) * 1.08
        steps = (1, 2, 5) if high / low < 200 else (1,)
        ticks = [step * 10.0**power for power in range(-20, 21) for step in steps]
        # The two ends are marked, and round numbers that do not crowd them.
        room = (high / low) ** 0.14
        inside = [tick for tick in ticks if min(values) * room < tick < max(values) / room]
        return cls(label, low, high, sorted({min(values), *inside, max(values)}), log=True)

    def place(self, values: ArrayLike) -> NDArray[np.float64]:
        """Positions from 0 at ``low`` to ``STEPS`` at ``high``, rounded. NaN stays NaN."""
        scale: Any = np.log if self.log else np.asarray
        low, high = scale(self.low), scale(self.high)
        share = (scale(_numbers(values)) - low) / (high - low)
        return np.asarray(np.rint(STEPS * np.clip(share, -50, 50)))

    def off_scale(self, values: Any) -> str:
        """Words for a legend, if some of ``values`` lie beyond the ends."""
        beyond = np.count_nonzero((values < self.low) | (values > self.high))
        return f" ({beyond:,} off the scale)" if beyond else ""

    def marks(self) -> tuple[str, list[tuple[float, str]]]:
        """The axis's title, and each tick's position and text."""
        values, texts, offset = self._ticks()
        name = self.label if len(self.label) <= 70 else self.label[:69] + "…"
        title = f"{name} ({offset})" if offset else name
        marks = zip(self.place(values).tolist(), texts, strict=True)
        return title, [(position, text) for position, text in marks if 0 <= position <= STEPS]

    def _ticks(self) -> Ticks:
        if isinstance(self.ticks, Mapping):
            return list(self.ticks), list(self.ticks.values()), ""
        if self.ticks is not None:
            return list(self.ticks), [f"{tick:g}" for tick in self.ticks], ""
        return (date_ticks if self.dated else number_ticks)(self.low, self.high)
