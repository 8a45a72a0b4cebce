"""Noise that lingers from one time to the next.

A slow wave may be trend or noise, and the data seldom settle which. So every pairing of a trend's
roughness with the noise's persistence is weighed by its likelihood (REML), and the doubt that
remains goes into the degrees of freedom. Noise that never fades is a random walk. A hint of one
widens the band, and a clear one leaves none: it has no level to return to, and so no mean to find.
"""

import numpy as np

from lib._inputs.arrays import Floats
from lib.inference.bins import Bins
from lib.inference.controls import Controls
from lib.inference.noise import FEWEST_FREEDOM, Noise, correlated_normals
from lib.inference.windows import BinnedLoess

PERSISTENCE = np.array([0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.78, 0.85, 0.9, 0.95])
# Evenly spaced x need not be time, so no persistence at all gets a third of the prior belief.
PRIOR = np.gradient(PERSISTENCE) * (1 - PERSISTENCE) ** 0.15 + 0.5 * (PERSISTENCE == 0)
ROUGHNESS = np.geomspace(1e-2, 1e10, 28)
BLOCKS = 20  # stretches of time that are taken as independent, for the controls' effects
FADES = PERSISTENCE < 0.8  # the rivals of a random walk


class SerialNoise(Noise):
    """The bins' means follow a first-order autoregression, AR(1), around the curve."""

    def _covariance(self, curve: BinnedLoess, controls: Controls) -> Floats:
        bins = self.bins
        time, times_per_bin = _clock(bins)
        lags = np.abs(time - time[:, None])
        # Means of several times are most alike where they touch, and fade faster beyond that.
        lags += (1 - 1 / times_per_bin) / 2 * np.maximum(lags - 1, 0)
        scale = np.sqrt(self.spread * bins.variance)
        table = _trend(bins.x, bins.mean(controls.y), scale)
        likelihood, variance = _weigh(*_less_carried(table, time))

        belief = PRIOR[:, None] * np.exp(np.maximum(likelihood - likelihood.max(), -300))
        sizes = (belief * np.log(variance)).sum(axis=1) / belief.sum(axis=1)
        odds = _odds_of_a_walk(bins, bins.mean(controls.y))
        self.wanders = odds > 1
        belief = belief.sum(axis=1) / belief.sum()
        if not self.wanders:  # if it does, only a reader who rules out a walk gets a band
            belief[-1] += odds
        belief /= belief.sum()
        persistence = belief @ PERSISTENCE
        doubt = np.sqrt(belief @ (PERSISTENCE - persistence) ** 2)
        self._low, covariance, self._high = (
            np.exp(np.interp(rho, PERSISTENCE, sizes)) * np.outer(scale, scale) * rho**lags
            for rho in np.clip(persistence + doubt * np.array([-1, 0, 1]), 0, PERSISTENCE[-1])
        )
        blocks = bins.per_row(np.floor(bins.rank * BLOCKS)).astype(np.intp)
        moved = self._through_controls(controls, blocks)
        return np.asarray(covariance + moved.T @ moved)

    def draw(self, residuals: Floats, count: int, rng: np.random.Generator) -> Floats:
        # The size of the noise is itself an estimate, so let it vary from draw to draw.
        freedom = self.freedom(self.bins.weight[None] / self.bins.weight.sum())
        size = np.sqrt(freedom / rng.chisquare(freedom, count))
        return np.asarray(correlated_normals(self.covariance, count, rng) * size)

    def _rows_alike(self) -> float:
        return len(self.bins.rows) / self.bins.values

    def freedom(self, weights: Floats) -> Floats:
        # A variance whose logarithm has the variance v is worth 2 / v degrees of freedom.
        low, high = (np.vecdot(weights @ end, weights) + 1e-300 for end in (self._low, self._high))
        doubt = (np.log(high / low) / 2) ** 2 + 2 / Noise.freedom(self, weights)
        return np.asarray(np.maximum(2 / doubt, FEWEST_FREEDOM))


def _odds_of_a_walk(bins: Bins, means: Floats) -> float:
    """How many times as likely a random walk is as noise that fades."""
    time, times_per_bin = _clock(bins)
    table = _trend(bins.x, means, np.ones(len(bins)))
    fading = _weigh(*_less_carried(table, time))[0][FADES]
    evened_out = (1 - 1 / times_per_bin**2) / 6  # by taking the mean of a bin's times
    root = np.linalg.cholesky(1 + np.minimum.outer(time, time) - evened_out * np.eye(len(time)))
    steps = np.linalg.solve(root, table).astype(float)
    walk = _weigh(steps[None], np.log(root.diagonal()).sum())[0]
    best = max(walk.max(), fading.max())
    rival = np.average(np.exp(fading - best).mean(axis=1), weights=PRIOR[FADES])
    prior = 1 / max(4, len(bins) / 5)  # a longer walk shows more clearly, so more is asked of it
    return float(prior * np.exp(walk - best).mean() / (rival + 1e-12))


def _clock(bins: Bins) -> tuple[Floats, float]:
    """Each bin's time, in steps, and how many times a bin holds."""
    gaps = np.diff(bins.x)
    steps = np.maximum(np.rint(gaps / np.median(gaps) - 0.2), 1)  # even if closer than usual
    return np.append(0, steps.cumsum()), bins.values / len(bins)


def _trend(x: Floats, y: Floats, scale: Floats) -> Floats:
    """Columns for a line; for a bend and waves of random size, the quicker the smaller; and y."""
    t = (x - x[0]) / (x[-1] - x[0])
    k = np.arange(1, min(len(x) // 4, 120) + 1)
    columns = np.column_stack([np.ones_like(t), t, t**2, np.cos(np.pi * np.outer(t, k)) / k**2])
    return np.column_stack([columns / np.linalg.norm(1 / scale), y]) / scale[:, None]


def _less_carried(table: Floats, time: Floats) -> tuple[Floats, Floats]:
    """At each persistence, take from each bin what the one before it foretells."""
    carried = (PERSISTENCE[:, None] ** np.diff(time, prepend=-np.inf))[..., None]
    fresh = np.sqrt(1 - carried**2)
    return (table - carried * np.roll(table, 1, axis=0)) / fresh, np.log(fresh).sum(axis=1)


def _weigh(table: Floats, volume: Floats | float) -> tuple[Floats, Floats]:
    """The log-likelihood and the noise's variance, by kind of noise (rows) and roughness (columns).

    `table` holds `_trend` once for each kind, changed so that its noise is independent. `volume`
    is the logarithm of how much that change stretched it.
    """
    freedom = table.shape[1] - 2
    line, sizes = np.linalg.qr(table[..., :2])
    rest = table[..., 2:] - line @ (line.mT @ table[..., 2:])
    gram = rest.mT @ rest
    strength, directions = np.linalg.eigh(gram[:, :-1, :-1])
    signal = ROUGHNESS[:, None] * np.maximum(strength[:, None], 0)
    overlap = gram[:, -1:, :-1] @ directions
    squares = gram[:, -1:, -1] - (ROUGHNESS[:, None] * overlap**2 / (1 + signal)).sum(axis=2)
    variance = np.maximum(squares, 1e-12 * gram[:, -1:, -1] + 1e-12) / freedom
    volume = volume + np.log(np.abs(sizes[:, :1, 0] * sizes[:, 1:, 1]))
    likelihood = -volume - (np.log1p(signal).sum(axis=2) + freedom * np.log(variance)) / 2
    return likelihood, variance
