"""A curve with a lower and an upper edge."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lib._frames import frame
from lib._inputs.arrays import Floats, Integers, Points

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Band:
    """A confidence band for a fitted curve.

    Attributes
    ----------
    x
        The points.
    estimate
        The curve fitted to the original data.
    lower
        The band's lower edge; NaN where the data cannot support one.
    upper
        The band's upper edge.
    curves
        From `bootstrap_band`, the resampled curves: one row per resample, one column per point.
    """

    x: Points
    estimate: Floats
    lower: Floats
    upper: Floats
    curves: Floats | None
    level: float
    simultaneous: bool
    label: str
    x_name: str
    y_name: str
    zoned: bool = False  # whether x holds dates that had a time zone, and are now in UTC

    @property
    def width(self) -> Floats:
        """``upper - lower`` at each point."""
        return self.upper - self.lower

    @property
    def missing(self) -> Integers:
        """At each point, how many resamples had no estimate (an empty bin or window)."""
        if self.curves is None:
            return np.zeros(len(self.x), np.intp)
        counts: Integers = np.isnan(self.curves).sum(axis=0)
        return counts

    def to_frame(self) -> pd.DataFrame:
        """The band as a table with a row per point."""
        names = ["x", "estimate", "lower", "upper", "width"]
        if self.curves is not None:
            names.append("missing")
        return frame({name: getattr(self, name) for name in names}, zoned=self.zoned)

    def __repr__(self) -> str:
        widths = self.width[~np.isnan(self.width)]
        source = "" if self.curves is None else f"{len(self.curves):,} resamples at "
        text = (
            f"{self.level * 100:g}% {'simultaneous' if self.simultaneous else 'pointwise'} band "
            f"for {self.y_name} on {self.x_name} ({self.label})\n{source}{len(self.x):,} points"
        )
        if len(widths):
            text += f"; mean width {widths.mean():.3g}"
        if len(widths) < len(self.x):
            text += f"\nNo band at {len(self.x) - len(widths):,} of the points"
        missing = self.missing[~np.isnan(self.estimate)]
        if missing.any():
            text += (
                f"\nAt {np.count_nonzero(missing)} points, up to {missing.max():,} "
                "resamples had no estimate: see .missing"
            )
        return text
