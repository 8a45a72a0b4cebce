"""A reader's x, y and weights, checked once and made ready for fitting."""

from functools import cached_property
from typing import Any

import numpy as np

from lib._inputs.arrays import Floats, Integers, Mask, Points, Values
from lib._inputs.checks import warn, whole_number
from lib._inputs.columns import as_column, as_numbers, name_of
from lib._inputs.pairing import complete_rows, shared_labels
from lib._inputs.scale import Scale
from lib._inputs.table import (
    Categories,
    column_names,
)


class Data:
    """`x`, `y` and `weights` hold the rows that count, as floats, in the order given.

    `given_x` and `given_y` hold all the reader's rows, and `used` marks those that count: they
    have no missing value and some weight.
    """

    source: type | None = None  # the kind of table that x came in, if its columns had names
    categories: list[int] = [0]  # how many each column has; 0 if it holds numbers
    keys: list[Any]  # those names
    dtypes: dict[Any, Any] = {}  # pandas' own types for the columns of categories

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
        self.points: Points = (
            columns["x"].astype(np.int64) if columns["x"].dtype == object else columns["x"]
        )
        plain = self.points.dtype == float
        self.scale = Scale() if plain else Scale.of(self.points, x)
        self.x: Floats = self.points if plain else self.scale.to_floats(self.points)
        self.y: Floats = columns["y"]
        self.n = len(self.y)
        self.weights: Floats = columns.get("weights", np.broadcast_to(1.0, self.n))
        self.limits: tuple[Any, Any] = float(self.x.min()), float(self.x.max())
        for column in self.given_x, self.given_y, self.points, self.x, self.y, self.weights:
            column.flags.writeable = False

    @property
    def columns(self) -> list[Data]:
        """Each predictor by itself."""
        return [self]

    @property
    def x_names(self) -> list[str]:
        return [column.x_name for column in self.columns]

    def check_predictors(self, model: str, most: float = np.inf, categories: bool = False) -> None:
        """Refuse a table that the model cannot take. One numeric column suits every model."""

    @cached_property
    def _distinct_x(self) -> tuple[Floats, Integers]:
        return np.unique(self.x, return_inverse=True, axis=0 if self.x.ndim == 2 else None)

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

    def every_x(self) -> Floats:
        """x for all the reader's rows: NaN if one is incomplete, or weightless and out of range."""
        x = np.full((len(self.used), *self.x.shape[1:]), np.nan)
        given = self.scale.to_floats(self.given_x[self.complete])
        x[self.complete] = np.where(given == given.clip(*self.limits), given, np.nan)
        return x

    def read(self, at: Values, name: str = "at") -> Points:
        """The points at which a reader wants a fit. From a table, x's own columns are taken."""
        if self.source and self.x.ndim == 1 and (names := column_names(at)) is not None:
            if self.keys[0] not in names:
                raise ValueError(f"{name} lacks the column {self.x_name!r}; it has {names}")
            at = at[self.keys[0]]
        return self.scale.read(at, name)

    def in_range(self, at: Values, *, extrapolate: bool, name: str = "at") -> Floats:
        """The points as floats: NaN, with a warning, where a fit would mean extrapolating."""
        plain = self.points is self.x and not self.source
        x0 = as_numbers(at, name) if plain else self.scale.to_floats(self.read(at, name))
        low, high = self.limits
        rounding = 1e-12 * (high - low)
        outside = (x0 < low - rounding) | (x0 > high + rounding)
        if extrapolate or not outside.any():
            return x0
        beyond = outside.reshape(len(x0), -1)
        column = self.columns[beyond.any(axis=0).argmax()]
        ends = " to ".join(map(column.scale.describe, column.limits))
        warn(
            f"{beyond.any(axis=1).sum()} of {len(x0)} points lie outside the observed range of "
            f"{column.x_name} ({ends}) and get NaN. Pass extrapolate=True to fit there anyway."
        )
        return np.where(outside, np.nan, x0)

    def grid(self, count: int) -> Points:
        """Points for drawing a curve. See `Fit.grid`."""
        count, levels = whole_number(count, "points", 2), self.levels
        if isinstance(self.scale, Categories):
            return self.scale.to_points(levels)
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
