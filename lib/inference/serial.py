"""Serial correlation, where x is time: a first-order autoregression, AR(1), around the curve.

A slow wave may be trend or noise, and the data seldom settle which. So the trend is modelled as a
smoothing spline, and every pairing of its roughness with an autocorrelation is weighed by its
restricted likelihood (REML; Wang). The doubt that remains goes into the degrees of freedom.
"""

import numpy as np

from lib._inputs.arrays import Floats
from lib.inference.noise import Independent
from lib.inference.smoothing import Smoothing

ROUGHNESS = np.geomspace(1e-2, 1e14, 36)  # the trend's variance over the noise's
WAVES, BINS_PER_WAVE = 30, 10  # the trend has this many waves, and one more for so many bins
FEWEST_STRETCHES = 5  # a series worth fewer independent rows than this wanders like a random walk


class Autoregressive:
    def __init__(self, fit: Smoothing, independent: Independent) -> None:
        bins = fit.bins
        gaps = np.diff(bins.x)  # times that are closer than usual still count as a step apart
        time: Floats = np.append(0, np.maximum(gaps / np.median(gaps), 1).cumsum())
        # The rows of one time may share all their noise, so each time counts as one row.
        first = np.diff(bins.rows.x, prepend=-np.inf) > 0
        shares = np.add.reduceat(bins.share, np.flatnonzero(first))
        scale = np.sqrt(independent.variance * np.bincount(bins.of_row[first], shares**2))
        phi = np.append(0, np.exp(-1 / np.geomspace(0.45, 2 * len(bins), 15)))
        likelihood, variance = _reml(fit, time, scale, phi)

        # Jeffreys' prior is flat in arcsin(phi). No autocorrelation at all gets a fifth.
        prior = np.gradient(np.arcsin(phi)) + np.pi / 8 * (phi == 0)
        posterior = prior[:, None] * np.exp(np.maximum(likelihood - likelihood.max(), -300))
        log_variance = np.average(np.log(variance), axis=1, weights=posterior)
        posterior = posterior.sum(axis=1) / posterior.sum()
        stretches = len(bins) * (1 - phi) / (1 + phi)
        # A walk is made of many like steps. A few large ones make a cliff or a peak.
        changes: Floats = np.diff(fit.means)
        steps: Floats = abs(changes - float(np.median(changes)))
        like_steps = float(np.median(steps)) > float(changes.std()) / 4
        self.wanders = bool(like_steps and posterior[stretches < FEWEST_STRETCHES].sum() > 0.5)

        mean = float(posterior @ phi)
        doubt = float(posterior @ (phi - mean) ** 2) ** 0.5
        lags: Floats = abs(np.subtract.outer(time, time))
        rest = np.eye(len(bins)) - fit.controls.overlap

        def covariance(value: float) -> Floats:
            shared = np.exp(np.interp(value, phi, log_variance)) * (value**lags).round(15)
            extra = shared * np.outer(scale, scale) - np.diag(independent.variance * bins.variance)
            extra = rest @ extra @ rest.T if fit.controls.df else extra
            return np.asarray(independent.covariance + extra)

        values = np.clip([mean - doubt, mean, mean + doubt], 0, phi[-1])
        self._low, self.covariance, self._high = map(covariance, values)

    def df(self, weights: Floats) -> Floats:
        """A variance whose logarithm has the variance v is worth 2 / v degrees of freedom."""
        low, high = (
            np.abs(np.vecdot(weights @ end, weights)) + 1e-300 for end in (self._low, self._high)
        )
        return np.asarray((2 / ((np.log(high / low) / 2) ** 2 + 2 / len(self._low))).clip(3))


def _reml(fit: Smoothing, time: Floats, scale: Floats, phi: Floats) -> tuple[Floats, Floats]:
    """The log-likelihood and the noise's variance, by autocorrelation (rows) and roughness."""
    # A spline is a line plus random waves, whose size falls with the square of their frequency.
    line, t = fit.bins.polynomials(1), (fit.bins.x - fit.bins.x[0]) / np.ptp(fit.bins.x)
    k, fixed = np.arange(1, min(len(t), WAVES + len(t) // BINS_PER_WAVE) + 1), line.shape[1]
    waves = np.column_stack([t**2, np.cos(np.pi * np.outer(t, k)) / k**2])
    table = np.column_stack([line, waves / np.linalg.norm(1 / scale), fit.means]) / scale[:, None]

    # The Prais-Winsten transform makes AR(1) noise independent.
    carried = (phi[:, None] ** np.diff(time, prepend=-np.inf)).round(15)[..., None]
    fresh = np.sqrt(1 - carried**2).clip(1e-6)
    table = (table - carried * np.roll(table, 1, axis=0)) / fresh

    # In R of a QR decomposition, the rows after the line's hold all that the line leaves.
    r = np.linalg.qr(table, mode="r")
    sizes, directions = np.linalg.eigh(r[:, fixed:, fixed:-1] @ r[:, fixed:, fixed:-1].mT)
    variances = 1 + ROUGHNESS[:, None] * sizes[:, None].clip(0)
    df = len(t) - fixed
    variance = ((r[:, None, fixed:, -1] @ directions) ** 2 / variances).sum(axis=2) / df + 1e-300
    pivots = np.abs(np.diagonal(r, axis1=1, axis2=2)[:, :fixed])
    log_determinant = np.log(fresh).sum(axis=1) + np.log(pivots).sum(axis=1, keepdims=True)
    return -log_determinant - (np.log(variances).sum(axis=2) + df * np.log(variance)) / 2, variance
