"""A smoother's value at any point is a weighted sum of y. All else follows from those weights."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np

from lib import _fast
from lib._fast import Estimate
from lib._inputs.arrays import Floats
from lib._inputs.samples import Samples
from lib._progress import progress


class Smoother(ABC):
    """The mathematics of a model. Here x and x0 are floats, which count days for dates."""

    degree: int = 0

    @property
    def label(self) -> str:
        """A short name for legends and tables."""
        return type(self).__name__

    @abstractmethod
    def smoother_weights(self, x: Floats, x0: float, weights: Floats) -> Floats:
        """Each row's share in the fit at x0, given the rows' own weights."""

    def neighbourhood(self, x: Floats, x0: float) -> Floats:
        """How much each row counts at x0, because of where it lies."""
        return np.ones_like(x)

    def radius(self, x: Floats, x0: float) -> float:
        """How far the neighbourhood reaches from x0."""
        return np.inf

    def shares(self, x: Floats, x0: float, weights: Floats) -> Floats:
        """`smoother_weights`, checked, since a reader may have written it."""
        shares = self.smoother_weights(x, x0, weights)
        if np.shape(shares) != x.shape:
            raise ValueError(
                f"{self.label}: smoother_weights must return a number for each of the "
                f"{len(x):,} rows, but gave {'None' if shares is None else np.shape(shares)}"
            )
        return np.asarray(shares, dtype=float)

    def by_definition(self, samples: Samples, x0: Floats, noise: Floats | None) -> Estimate:
        """Fit each sample at each target in its line of x0, one at a time."""
        data, x0 = samples.data, np.broadcast_to(x0, (len(samples), x0.shape[1]))
        value, leverage, variance, degree = np.full((4, *x0.shape), np.nan)
        for i, (rows, weights) in enumerate(samples.each()):
            x, y = data.x[rows], data.y[rows]
            x.flags.writeable = weights.flags.writeable = False  # the next target needs them too
            for j in progress(range(x0.shape[1]), "Fitting"):
                shares = self.shares(x, x0[i, j], weights)
                value[i, j] = shares @ y
                own = x == x0[i, j]
                leverage[i, j] = shares[own].sum() / (weights[own].sum() or 1)
                if noise is not None:
                    variance[i, j] = shares**2 @ noise[rows]
                distinct = np.unique(x[weights * self.neighbourhood(x, x0[i, j]) > 0])
                degree[i, j] = min(self.degree, len(distinct) - 1)
        return Estimate(value, leverage, variance, degree)

    def estimate(self, samples: Samples, x0: Floats, noise: Floats | None = None) -> Estimate:
        """What `by_definition` gives, at targets in any order. `noise` is each row's variance."""
        targets, place = np.unique(x0, return_inverse=True)
        targets = targets[~np.isnan(targets)]
        results = np.full((4, len(samples), len(targets) + 1), np.nan)  # the last is for NaN
        if len(targets):
            results[..., :-1] = self._estimate(samples, targets[None], noise)
        return Estimate(*results.take(place, axis=2))

    def at_levels(self, samples: Samples, noise: Floats | None = None) -> Estimate:
        """The estimate at the samples' own x, ``samples.levels``."""
        return self._estimate(samples, samples.levels, noise)

    def _estimate(self, samples: Samples, x0: Floats, noise: Floats | None) -> Estimate:
        model = self.over(samples.data.limits)
        shortcut = _fast.shortcut_for(model)
        estimate = (shortcut.estimate if shortcut else model.by_definition)(samples, x0, noise)
        if samples.robustness is not None and np.isnan(estimate.value).any():
            # Robustness weights have emptied some neighbourhoods, which go back to plain weights.
            plain = self._estimate(samples.reweighted(None), x0, noise)
            return Estimate(*np.where(np.isnan(estimate.value), plain, estimate))
        return estimate

    def reweight(self, samples: Samples) -> Samples:
        """The samples with their weights for the final fit. Only a robust fit changes them."""
        return samples

    def over(self, limits: tuple[float, float]) -> Self:
        """This smoother for data whose x lies between the limits. Only bins depend on them."""
        return self

    @property
    def edges(self) -> Floats | None:
        return None

    def shortcut(self) -> _fast.Shortcut | None:
        """A quick route to the same numbers, taken only while the definition is unedited."""
        return None
