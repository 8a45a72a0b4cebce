"""A smoother's value at any point is a weighted sum of y. All else follows from those weights."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np

from lib import _fast
from lib._inputs.arrays import Estimate, Floats, Target
from lib._inputs.data import Data


class Smoother(ABC):
    """The mathematics of a model, on arrays that have been checked.

    With one predictor, x is a vector of floats (days, for dates) and the target x0 is a number.
    With several, x has a column for each and x0 is one row.
    """

    degree: int = 0
    robust: bool = False

    @abstractmethod
    def smoother_weights(self, x: Floats, x0: Target, weights: Floats) -> Floats:
        """Each row's share in the fit at x0, given the rows' own weights."""

    @_fast.many_points
    def estimate(
        self, x: Floats, y: Floats, weights: Floats, at: Floats, noise: Floats | None = None
    ) -> Estimate:
        """Fit at each point in turn. `noise` is the variance of each row's y."""
        value, leverage, variance = np.full((3, len(at)), np.nan)
        for j, x0 in enumerate(at):
            shares = self.smoother_weights(x, x0, weights)
            if np.shape(shares) != y.shape:  # a reader may have written that method
                raise ValueError(
                    f"{self.label}: smoother_weights must return a number for each of the "
                    f"{len(y):,} rows, but gave {'None' if shares is None else np.shape(shares)}"
                )
            value[j] = np.dot(shares, y)
            at_x0 = x == x0 if x.ndim == 1 else (x == x0).all(axis=1)
            leverage[j] = np.dot(shares, at_x0) / (np.dot(weights, at_x0) or 1)
            if noise is not None:
                variance[j] = np.dot(np.square(shares), noise)
        return Estimate(value, leverage, variance)

    def curve(self, x: Floats, y: Floats, weights: Floats, at: Floats) -> Floats:
        """Fit to these rows and predict at the points. Every resample and fold comes here."""
        if self.robust:
            return self.robust_estimate(x, y, weights, self.robustness(x, y, weights), at).value
        return self.estimate(x, y, weights, at).value

    def robust_estimate(
        self, x: Floats, y: Floats, weights: Floats, robustness: Floats, at: Floats
    ) -> Estimate:
        """Where the robustness weights empty a neighbourhood, the plain weights serve."""
        estimate = np.array(self.estimate(x, y, weights * robustness, at))
        empty = np.isnan(estimate[0])
        estimate[:, empty] = self.estimate(x, y, weights, at[empty])
        return Estimate(*estimate)

    def robustness(self, x: Floats, y: Floats, weights: Floats) -> Floats:
        """What a robust fit multiplies each row's weight by."""
        return np.ones_like(y)

    def neighbourhood(self, x: Floats, x0: Target) -> Floats:
        """How much each row counts at x0, because of where it lies."""
        return np.ones(len(x))

    def radius(self, x: Floats, x0: Target) -> float:
        """How far the neighbourhood reaches from x0."""
        return np.inf

    @_fast.many_degrees
    def degrees(self, x: Floats, weights: Floats, at: Floats) -> Floats:
        """The degree fitted at each point: k distinct values of x support at most k - 1."""
        distinct = [len(np.unique(x[weights * self.neighbourhood(x, x0) > 0])) for x0 in at]
        return np.array([min(max(k - 1, 0), self.degree) for k in distinct], dtype=float)

    @property
    def label(self) -> str:
        """A short name for legends and tables."""
        return type(self).__name__

    @property
    def edges(self) -> Floats | None:
        return None

    def for_data(self, data: Data, n: int) -> Self:
        """This model, ready for samples of n of these rows; or an error that says why not."""
        data.check_predictors(self.label, most=1)
        return self

    def shortcut(self) -> _fast.Shortcut | None:
        """A quicker route to the same numbers, for large jobs."""
        return None
