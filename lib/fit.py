"""The result of fitting a model to data."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lib._inputs.arrays import Estimate, Floats, Points, Values, is_known
from lib._inputs.checks import warn
from lib._inputs.data import Data
from lib._inputs.table import with_dummies
from lib.least_squares import polynomial_terms, uncorrelated_columns, uncorrelated_terms
from lib.smoother import Smoother


class Fit:
    """A model fitted to data. Every model's ``fit`` returns one.

    Attributes
    ----------
    model
        The model that was fitted.
    x
        The predictor, in the order given. A table with named columns is a structured array.
    y
        The outcome, in the order given.

    Examples
    --------
    >>> fit = lib.Linear().fit([1, 2, 3, 4], [2, 3, 5, 6])
    >>> fit.fitted
    array([1.9, 3.3, 4.7, 6.1])
    >>> fit.predict([2.5])
    array([4.])
    >>> fit.smoother_weights(2.5)
    array([0.25, 0.25, 0.25, 0.25])
    """

    def __init__(self, model: Smoother, data: Data) -> None:
        self.model, self.data, self._ready = model, data, model.for_data(data, data.n)
        self.x, self.y = data.given_x, data.given_y
        self.x_name, self.y_name = data.x_name, data.y_name

    def predict(self, at: Values, *, extrapolate: bool = False) -> Floats:
        """The fitted curve at each point; NaN outside the range of x, unless `extrapolate`.

        If x was a table, so is `at`. Its columns are matched by name if both have names, and a
        single value stands for a whole column.
        """
        x0 = self.data.in_range(at, extrapolate=extrapolate)
        value = self._estimate(x0).value
        if np.isnan(value).any():
            self._report_empty(value, x0)
        return value

    @cached_property
    def fitted(self) -> Floats:
        """The curve at each row's own x, in input order; NaN for a row with a missing value."""
        every_row_counts = self.data.n == len(self.y)
        fitted = (self._at_rows if every_row_counts else self._estimate(self.data.every_x())).value
        fitted.flags.writeable = False
        return fitted

    @property
    def residuals(self) -> Floats:
        """``y - fitted``."""
        residuals: Floats = self.y - self.fitted
        return residuals

    @cached_property
    def df(self) -> float:
        """The degrees of freedom, or sum of the leverages (at the final weights, if robust)."""
        return float(self._leverage.sum())

    @cached_property
    def sigma(self) -> float:
        """The standard deviation of the noise, if it is the same at every x.

        With weights w, a row's variance is taken to be ``sigma**2 / w``. ``sigma**2`` is
        ``sum(w * residuals**2)`` over the residual degrees of freedom, as in weighted least
        squares. It is NaN for a curve that passes through every point.
        """
        self._needs_formula()
        data = self.data
        variance_of_fits = self._estimate(data.x, noise=1 / data.weights).variance
        residual_df = data.n - 2 * self.df + data.weights @ variance_of_fits
        if residual_df < 1e-10 * data.n:
            warn("The curve passes through every point, so the noise cannot be estimated.")
            return np.nan
        return float(
            np.sqrt((data.weights * (data.y - self._at_rows.value) ** 2).sum() / residual_df)
        )

    def standard_error(
        self, at: Values, *, uneven: bool = False, extrapolate: bool = False
    ) -> Floats:
        """The standard error of the curve at each point.

        By default it assumes that the noise is the same at every x, which often fails. With
        `uneven`, each row's variance is its own ``residual**2 / (1 - leverage)``. For a line, that
        is the robust standard error known as HC2.
        """
        self._needs_formula()
        data, x0 = self.data, self.data.in_range(at, extrapolate=extrapolate)
        if not uneven:
            estimate = self._estimate(x0, noise=1 / data.weights)
            self._report_empty(estimate.value, x0)
            return self.sigma * np.sqrt(estimate.variance)
        pinned = self._leverage > 1 - 1e-8  # the curve passes through such a row whatever its y
        noise = (data.y - self._at_rows.value) ** 2 / np.where(pinned, np.inf, 1 - self._leverage)
        estimate = self._estimate(x0, noise)
        self._report_empty(estimate.value, x0)
        variance = estimate.variance.clip(0)
        unknown = variance <= (1e-13 * np.abs(data.y).max()) ** 2
        if pinned.any():
            unknown |= self._estimate(x0, pinned.astype(float)).variance > 1e-8
        if unknown.any():
            variance[unknown] = np.nan
            warn(f"{unknown.sum()} of {len(x0)} points get NaN: no residual shows their noise.")
        return np.asarray(np.sqrt(variance))

    def smoother_weights(self, x0: Values, *, extrapolate: bool = False) -> Floats:
        """One weight per row, such that ``weights @ y`` is the fit at `x0`; 0 if left out."""
        return self.local(x0, extrapolate=extrapolate).smoother_weights

    def local(self, x0: Values, *, extrapolate: bool = False) -> LocalFit:
        """The neighbourhood and the polynomial behind the fit at one point."""
        data, model = self.data, self._ready
        targets = data.in_range(x0, extrapolate=extrapolate, name="x0")
        if len(targets) != 1:
            raise ValueError(f"x0 must be a single point, got {len(targets)}")
        [target] = targets
        if np.isnan(target).any():
            return LocalFit(
                np.nan, 0, data.spread(0 * data.y, 0), data.spread(np.nan * data.y), data
            )
        near = model.neighbourhood(data.x, target)
        own = self._weights if (self._weights * near).any() else data.weights
        shares = np.asarray(model.smoother_weights(data.x, target, own), dtype=float)
        weights = own * near
        degree = model.degree if data.x.ndim == 2 else model.degrees(data.x, own, targets)[0]
        if type(model).neighbourhood is Smoother.neighbourhood and data.x.ndim == 1:
            weights, degree = shares, 0  # all that is known of this model: it is a weighted mean
        columns = data.spread(weights, 0), data.spread(shares, 0)
        return LocalFit(model.radius(data.x, target), int(degree), *columns, data)

    def grid(self, points: int = 100) -> Points:
        """Points for drawing the curve.

        They are evenly spaced, unless x is so skewed or clustered that even steps would pass over
        its rows. Heavily tied x gives its distinct values, and a table gives some of its rows.
        """
        return self.data.grid(points)

    @property
    def edges(self) -> Points | None:
        """The edges of the bins, for a model that has bins."""
        edges = self._ready.edges
        return None if edges is None else self.data.scale.to_points(edges)

    @property
    def lowered(self) -> Points:
        """The observed x whose neighbourhoods hold too few distinct values for the full degree."""
        return self.data.scale.to_points(self._lowered)

    def __repr__(self) -> str:
        text = (
            f"{self.model!r} fitted to {self.data.n:,} rows of {self.y_name} on {self.x_name}\n"
            f"Degrees of freedom: {self.df:.2f}"
        )
        if len(self._lowered):
            places = ", ".join(map(self.data.scale.describe, self._lowered[:8]))
            more = f" and {len(self._lowered) - 8:,} more" if len(self._lowered) > 8 else ""
            text += f"\nDegree lowered (too few distinct values) at {self.x_name} = {places}{more}"
        return text

    def _estimate(self, x0: Floats, noise: Floats | None = None) -> Estimate:
        x, y, weights = self.data.x, self.data.y, self.data.weights
        if self.model.robust:
            return self._ready.robust_estimate(x, y, weights, self._robustness, x0)
        return self._ready.estimate(x, y, weights, x0, noise)

    @cached_property
    def _at_rows(self) -> Estimate:
        return self._estimate(self.data.x)

    @cached_property
    def _robustness(self) -> Floats:
        return self._ready.robustness(self.data.x, self.data.y, self.data.weights)

    @property
    def _weights(self) -> Floats:
        return self.data.weights * self._robustness if self.model.robust else self.data.weights

    @property
    def _leverage(self) -> Floats:
        return self._at_rows.leverage * self._weights

    @cached_property
    def _lowered(self) -> Floats:
        data = self.data
        if data.x.ndim == 2:  # a row's own neighbourhood always determines its fit
            return data.x[:0]
        degrees = self._ready.degrees(data.x, self._weights, data.levels)
        return data.levels[degrees < self.model.degree]

    def _report_empty(self, value: Floats, x0: Floats) -> None:
        if empty := np.count_nonzero(np.isnan(value) & is_known(x0)):
            place = "window" if self.edges is None else "bin"
            warn(f"{empty} of {len(x0)} points fall in an empty {place} and get NaN.")

    def _needs_formula(self) -> None:
        if self.model.robust:
            raise ValueError(
                "a robust fit has no standard-error formula; use lib.bootstrap_band(fit) instead"
            )


@dataclass(frozen=True, eq=False)
class LocalFit:
    """The weighted polynomial behind a fit at one point, from `Fit.local`.

    Attributes
    ----------
    radius
        Half the width of the window or bin; in days if x holds dates, and in trimmed standard
        deviations if it is a table.
    degree
        The degree that was fitted, which a thin neighbourhood lowers.
    weights
        Each row's weight in the least-squares fit.
    smoother_weights
        Each row's share in the fitted value.
    """

    radius: float
    degree: int
    weights: Floats = field(repr=False)
    smoother_weights: Floats = field(repr=False)
    _data: Data = field(repr=False)

    def predict(self, at: Values) -> Floats:
        """The local polynomial at any points."""
        data, weights = self._data, self.weights[self._data.used]
        x0 = data.in_range(at, extrapolate=True)
        curve, known = np.full(len(x0), np.nan), is_known(x0)
        if not weights.any():
            return curve
        x = np.concatenate([data.x, x0[known]])
        if x.ndim == 1:
            terms = uncorrelated_terms(x, np.append(weights, 0 * x0[known]), self.degree).T
        else:
            x = with_dummies(x, data.categories)
            design = polynomial_terms(x - x[weights.argmax()], self.degree)
            terms, estimable = uncorrelated_columns(design, weights)
            terms[data.n :][~estimable] = np.nan
        curve[known] = terms[data.n :] @ ((weights * data.y) @ terms[: data.n])
        return curve
