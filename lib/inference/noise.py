"""The variance of any weighted sum of the bins' means."""

from typing import Protocol

import numpy as np

from lib._inputs.arrays import Floats
from lib.inference.smoothing import Smoothing

ROUNDING = 1e-10  # residuals below this share of y's range are no noise at all
POOLED_ROWS, POOLED_SHARE = 40, 0.1  # a variance is a mean of at least this many squared residuals
LEAST_VARIANCE = 0.01  # of the overall variance, so that a quiet stretch still has a band


class Noise(Protocol):
    """One way in which rows may vary by chance."""

    covariance: Floats  # of the means that the plain regression on the controls leaves

    def df(self, weights: Floats) -> Floats:
        """The degrees of freedom behind the variance of each weighted sum of those means."""


class Independent:
    """Independent rows. Their `variance` in each bin is a local mean of squared residuals."""

    def __init__(self, fit: Smoothing) -> None:
        bins = self.bins = fit.bins
        kernel = np.zeros((len(bins), len(bins)))
        for side in bins.sides:
            at, rows = bins.x[side.bins], bins.count[side.bins].sum()
            radius = bins.radius(side, at, max(POOLED_ROWS / rows, POOLED_SHARE))
            kernel[side.bins, side.bins] = bins.window(side, at, radius)[1]
        weight = bins.rows.weight**2
        squares, self._kept = bins.total(weight * fit.residuals**2), bins.total(weight * fit.kept)
        self._doubt = bins.total(weight**2 * fit.kept)
        overall = max(squares.sum() / (self._kept.sum() + 1e-300), ROUNDING**2)
        kernel += 1e-9  # where the curve passes through every row nearby, the others must speak
        self._pooling = kernel / (kernel @ self._kept + 1e-300)[:, None]
        least = LEAST_VARIANCE * overall
        if bins.rows.event:  # a window with no events is taken to hold half of one
            least = np.minimum(overall, 0.5 * self._pooling**2 @ self._doubt / bins.rows.unit**2)
        self.variance = np.maximum(self._pooling @ squares, least)
        self.covariance = fit.controls.covariance(self.variance[bins.of_row])

    def df(self, weights: Floats) -> Floats:
        """Satterthwaite's, since the variance is a weighted sum of squared residuals."""
        if self.bins.rows.event:  # a probability fixes its own variance
            return np.full(len(weights), np.inf)
        parts = (weights**2 * self.bins.variance) @ self._pooling * self.variance
        return np.asarray(((parts @ self._kept) ** 2 / (parts**2 @ self._doubt + 1e-300)).clip(1))


def combined(variances: list[Floats]) -> Floats:
    """The variance for independent rows (the first), plus what each kind of dependence adds to it.

    This is Cameron, Gelbach and Miller's rule for two kinds of cluster, with no term below zero.
    """
    independent, *others = variances
    return independent + sum(np.maximum(other - independent, 0) for other in others)


def variance_of(weights: Floats, models: list[Noise]) -> Floats:
    return combined([np.vecdot(weights @ model.covariance, weights).clip(0) for model in models])


def autocorrelation(series: Floats) -> float:
    """The correlation of each value with the one before, for values around zero."""
    return float(series[1:] @ series[:-1] / (series @ series + 1e-300))
