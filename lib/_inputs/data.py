"""A reader's x, y and weights, checked once and made ready for fitting."""

from functools import cached_property

import numpy as np

from lib._inputs.arrays import Floats, Integers, Mask, Points, Values
from lib._inputs.checks import warn, whole_number
from lib._inputs.columns import as_column, as_numbers, name_of
from lib._inputs.pairing import complete_rows, shared_labels
from lib._inputs.scale import Scale


class Data:
    """`x`, `y` and `weights` hold the rows that count, as floats, in the order given.

    `given_x` and `given_y` hold all the reader's rows, and `used` marks those that count: they
    have no missing value and some weight.
    """

    def __init__(self, x: Values, y: Values, weights: Values = None) -> None:
        self.row_labels = shared_labels(x=x, y=y, weights=weights)
        columns = {"x": as_column(x, "x"), "y": as_numbers(y, "y")}
        if weights is not None:
            columns["weights"] = as_numbers(weights, "weights")
        self.x_name, self.y_name = name_of(x, "x"), name_of(y, "y")
        self.given_x, self.given_y = columns["x"], columns["y"]
        self.weighted = weights is not None
        self.complete = self.used = complete_rows(**columns)
        if self.weighted:
            self.used = self.complete & _has_weight(columns["weights"])
            if not self.used.any():
                raise ValueError("weights are all zero, which leaves no rows")
        if not self.used.all():
            columns = {name: column[self.used] for name, column in columns.items()}

        # Only huge integers with gaps are objects, and the gaps are now gone.
        self.points = (
            columns["x"].astype(np.int64) if columns["x"].dtype == object else columns["x"]
        )
        self.scale = Scale.of(self.points, x)
        self.x: Floats = self.scale.to_floats(self.points)
        self.y: Floats = columns["y"]
        self.n = len(self.y)
        self.weights: Floats = columns.get("weights", np.broadcast_to(1.0, self.n))
        self.limits = float(self.x.min()), float(self.x.max())
        for column in self.given_x, self.given_y, self.points, self.x, self.y, self.weights:
            column.flags.writeable = False

    @cached_property
    def _distinct_x(self) -> tuple[Floats, Integers]:
        return np.unique(self.x, return_inverse=True)

    @property
    def levels(self) -> Floats:
        """The distinct values of x, in ascending order."""
        return self._distinct_x[0]

    @property
    def level(self) -> Integers:
        """Each row's place in `levels`."""
        return self._distinct_x[1]

    def spread(self, values: Floats, fill: float = np.nan) -> Floats:
        """Put a value for each row that counts back among all the reader's rows."""
        everywhere = np.full(len(self.used), fill, float)
        everywhere[self.used] = values
        return everywhere

    def in_range(self, points: Points, *, extrapolate: bool) -> Floats:
        """The points as floats: NaN, with a warning, where a fit would mean extrapolating."""
        x0 = self.scale.to_floats(points)
        low, high = self.limits
        rounding = 1e-12 * (high - low)
        outside = (x0 < low - rounding) | (x0 > high + rounding)
        if extrapolate or not outside.any():
            return x0
        ends = " to ".join(map(self.scale.describe, self.limits))
        warn(
            f"{outside.sum()} of {len(outside)} points lie outside the observed range of "
            f"{self.x_name} ({ends}) and get NaN. Pass extrapolate=True to fit there anyway."
        )
        return np.where(outside, np.nan, x0)

    def grid(self, count: int) -> Points:
        """Points for drawing a curve. See `Fit.grid`."""
        count, levels = whole_number(count, "points", 2), self.levels
        if len(levels) == 1 or len(levels) <= min(count, self.n / 3):
            return np.unique(self.points)
        grid = np.linspace(*self.limits, count)
        most_in_one_step = np.diff(levels.searchsorted(grid)).max()
        if most_in_one_step > max(5, 10 * len(levels) / count):
            # Step evenly along a ruler that is half distance and half rank.
            ruler = (levels - levels[0]) / np.ptp(levels) + np.linspace(0, 1, len(levels))
            grid = np.interp(np.linspace(0, 2, count), ruler, levels)
        points = self.scale.to_points(grid)
        points[-1] = self.points.max()
        return points


def _has_weight(weights: Floats) -> Mask:
    if (weights < 0).any():
        position = np.argmax(weights < 0)
        raise ValueError(
            f"weights must not be negative, but position {position} holds {weights[position]}"
        )
    return weights > 0
