"""The result of fitting a model to data."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lib._fast import Estimate
from lib._inputs.arrays import Floats, Points, Values
from lib._inputs.checks import warn
from lib._inputs.data import Data
from lib._inputs.samples import Samples
from lib.least_squares import uncorrelated_terms
from lib.smoother import Smoother


class Fit:
    """A model fitted to data. Every model's ``fit`` returns one.

    Attributes
    ----------
    model
        The model that was fitted.
    x
        The predictor, in the order given.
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
        self.model, self.data = model, data
        self.x, self.y = data.given_x, data.given_y
        self.x_name, self.y_name = data.x_name, data.y_name

    def predict(self, at: Values, *, extrapolate: bool = False) -> Floats:
        """The fitted curve at each point; NaN outside the range of x, unless `extrapolate`."""
        return self._estimate(self._x0(at, extrapolate)).value

    @cached_property
    def fitted(self) -> Floats:
        """The curve at each row's own x, in input order; NaN for a row with a missing value."""
        data = self.data
        fitted: Floats = data.spread(self._fitted)
        weightless = data.complete & ~data.used
        if weightless.any():
            x0 = data.scale.to_floats(self.x[weightless])
            x0[x0 != x0.clip(*data.limits)] = np.nan
            fitted[weightless] = self.model.estimate(self._samples, x0).value[0]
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

        Its square is ``sum(w * residuals**2) / trace((I - L).T @ (I - L))``, with L the smoother
        matrix. It is NaN for a curve that passes through every point.
        """
        self._needs_formula()
        data = self.data
        squared_shares = self.model.at_levels(self._samples, noise=np.ones(data.n)).variance[0]
        residual_df = data.n - 2 * self.df + squared_shares[data.level].sum()
        if residual_df < 1e-10 * data.n:
            warn("The curve passes through every point, so the noise cannot be estimated.")
            return np.nan
        return float(np.sqrt((data.weights * (data.y - self._fitted) ** 2).sum() / residual_df))

    def standard_error(
        self, at: Values, *, uneven: bool = False, extrapolate: bool = False
    ) -> Floats:
        """The standard error of the curve at each point.

        By default it assumes that the noise is the same at every x, which often fails. With
        `uneven`, each row's variance is its own ``residual**2 / (1 - leverage)``. For a line, that
        is the robust standard error known as HC2.
        """
        self._needs_formula()
        data, x0 = self.data, self._x0(at, extrapolate)
        if not uneven:
            return self.sigma * np.sqrt(self._estimate(x0, noise=1 / data.weights).variance)
        pinned = self._leverage > 1 - 1e-8  # the curve passes through such a row whatever its y
        noise = (data.y - self._fitted) ** 2 / np.where(pinned, np.inf, 1 - self._leverage)
        variance = self._estimate(x0, noise).variance.clip(0)
        unknown = variance <= (1e-13 * np.abs(data.y).max()) ** 2
        if pinned.any():
            unknown |= (
                self.model.estimate(self._samples, x0, pinned.astype(float)).variance[0] > 1e-8
            )
        if unknown.any():
            variance[unknown] = np.nan
            warn(f"{unknown.sum()} of {len(x0)} points get NaN: no residual shows their noise.")
        return np.asarray(np.sqrt(variance))

    def smoother_weights(self, x0: Values, *, extrapolate: bool = False) -> Floats:
        """One weight per row, such that ``weights @ y`` is the fit at `x0`; 0 if left out."""
        return self.local(x0, extrapolate=extrapolate).smoother_weights

    def local(self, x0: Values, *, extrapolate: bool = False) -> LocalFit:
        """The neighbourhood and the polynomial behind the fit at one point."""
        data, model = self.data, self.model.over(self.data.limits)
        targets = data.in_range(data.scale.read(x0, "x0"), extrapolate=extrapolate)
        if len(targets) != 1:
            raise ValueError(f"x0 must be a single point, got {len(targets)}")
        [target], [own] = targets, self._samples.weights
        near = model.neighbourhood(data.x, target) * ~np.isnan(target)
        if not (own * near).any():
            own = data.weights
        shares = model.shares(data.x, target, own)
        weights = own * near
        degree = np.clip(len(np.unique(data.x[weights > 0])) - 1, 0, model.degree)
        if type(model).neighbourhood is Smoother.neighbourhood:
            weights, degree = shares, 0  # all that is known of this model: it is a weighted mean
        columns = data.spread(weights, 0), data.spread(shares, 0)
        return LocalFit(model.radius(data.x, target), int(degree), *columns, data)

    def grid(self, points: int = 100) -> Points:
        """Points for drawing the curve.

        They are evenly spaced, unless x is so skewed or clustered that even steps would pass over
        its rows. Heavily tied x gives its distinct values.
        """
        return self.data.grid(points)

    @property
    def edges(self) -> Points | None:
        """The edges of the bins, for a model that has bins."""
        edges = self.model.over(self.data.limits).edges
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

    @cached_property
    def _samples(self) -> Samples:
        return self.model.reweight(Samples(self.data))

    @cached_property
    def _at_levels(self) -> Estimate:
        return self.model.at_levels(self._samples)

    @property
    def _fitted(self) -> Floats:
        return self._at_levels.value.take(self.data.level)

    @property
    def _leverage(self) -> Floats:
        return self._at_levels.leverage.take(self.data.level) * self._samples.weights.ravel()

    @property
    def _lowered(self) -> Floats:
        return self.data.levels[self._at_levels.degree.ravel() < self.model.degree]

    def _x0(self, at: Values, extrapolate: bool) -> Floats:
        return self.data.in_range(self.data.scale.read(at), extrapolate=extrapolate)

    def _estimate(self, x0: Floats, noise: Floats | None = None) -> Estimate:
        estimate = Estimate(*(part[0] for part in self.model.estimate(self._samples, x0, noise)))
        empty = np.isnan(estimate.value) & ~np.isnan(x0)
        if empty.any():
            place = "window" if self.edges is None else "bin"
            warn(f"{empty.sum()} of {len(empty)} points fall in an empty {place} and get NaN.")
        return estimate

    def _needs_formula(self) -> None:
        if self._samples.robustness is not None:
            raise ValueError(
                "a robust fit has no standard-error formula; use lib.bootstrap_band(fit) instead"
            )


@dataclass(frozen=True, eq=False)
class LocalFit:
    """The weighted polynomial behind a fit at one point, from `Fit.local`.

    Attributes
    ----------
    radius
        Half the width of the window or bin; in days if x holds dates.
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
        x0 = data.scale.to_floats(data.scale.read(at))
        curve, known = np.full(len(x0), np.nan), ~np.isnan(x0)
        if weights.any():
            x, weightless = np.append(data.x, x0[known]), np.zeros(known.sum())
            terms = uncorrelated_terms(x, np.append(weights, weightless), self.degree)
            curve[known] = sum((weights * data.y) @ t[: data.n] * t[data.n :] for t in terms)
        return curve
