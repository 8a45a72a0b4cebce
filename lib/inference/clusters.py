"""Noise that rows share because they belong to one person, firm or place."""

import numpy as np

from lib._inputs.arrays import Floats, Mask
from lib.inference.controls import Controls
from lib.inference.noise import Noise, satterthwaite
from lib.inference.serial import SerialNoise
from lib.inference.windows import WIDEST, BinnedLoess, windows

MOST_GROUPS = 500  # more clusters than this are pooled, which leaves them independent
MOST_PULL = 0.9  # a cluster that stands alone has no residual to scale back up
MOST_PART = 0.85  # of the variance at a point, that one cluster may account for
OWN_LEVEL = 0.8  # controls that absorb this share of a cluster's shift are taken to absorb it all


class ClusterNoise(Noise):
    """Rows of one cluster may share noise in any way. Different clusters are independent.

    `errors` holds how far each cluster (a row) has moved each bin's mean (a column).
    """

    def _covariance(self, curve: BinnedLoess, controls: Controls) -> Floats:
        bins, rows = self.bins, self.bins.rows
        assert rows.cluster is not None
        self._group = group = rows.cluster % MOST_GROUPS
        self._shares = bins.by_group(group, bins.share)
        self._squared_shares = bins.by_group(group, bins.share**2)

        # A cluster pulls the curve towards itself, and the controls' effects too, which shrinks
        # its own residuals. Controls that give each cluster a level leave only the noise within.
        absorbed = controls.leverage(group, rows.weight)
        own_levels = np.median(absorbed[np.bincount(group) > 0]) > OWN_LEVEL
        pull = (self._shares @ curve.weights.T).clip(0, MOST_PULL)
        kept = (1 - pull) * (1 if own_levels else 1 - absorbed.clip(0, OWN_LEVEL)[:, None])
        self.errors = bins.by_group(group, bins.share * self.residuals) / np.sqrt(kept)
        self.errors -= self._through_controls(controls, group)

        covariance = self.errors.T @ self.errors + np.diag(self._least_spread * bins.variance)
        if own_levels:  # the residuals cannot show the noise in the overall mean
            covariance += (bins.weight / len(rows)) ** 2 @ (self.spread * bins.variance)
        return np.asarray(covariance)

    def freedom(self, weights: Floats) -> Floats:
        parts = self._parts(weights)
        return satterthwaite(parts, parts**2)

    def hidden(self, weights: Floats) -> Mask:
        """The curve follows a cluster that stands alone, so its residuals cannot show its shift."""
        parts = self._parts(weights)
        return np.asarray(parts.max(axis=1) > MOST_PART * parts.sum(axis=1))

    def _parts(self, weights: Floats) -> Floats:
        """Each cluster's part in the variance, were half of the noise shared and half not."""
        return (weights @ self._shares.T) ** 2 + weights**2 @ self._squared_shares.T

    def draw(self, residuals: Floats, count: int, rng: np.random.Generator) -> Floats:
        """The wild bootstrap: keep or flip the sign of each cluster's residuals from a line."""
        bins = self.bins
        pull = self._shares @ windows(bins, bins.x, WIDEST).polynomial(1).T
        rows = self._shares * bins.weight
        pull = np.vecdot(pull, rows) / np.maximum(rows.sum(axis=1), 1e-300)  # on its own rows
        errors = bins.by_group(self._group, bins.share * residuals).T / np.sqrt(
            1 - pull.clip(0, MOST_PULL)
        )
        return np.asarray(errors @ np.sign(rng.normal(size=(len(pull), count))))


class PanelNoise(ClusterNoise, SerialNoise):
    """Noise shared within clusters and over time. Every answer allows for the worse of the two."""

    draw = SerialNoise.draw

    def freedom(self, weights: Floats) -> Floats:
        return np.minimum(ClusterNoise.freedom(self, weights), SerialNoise.freedom(self, weights))

    def _covariance(self, curve: BinnedLoess, controls: Controls) -> Floats:
        clustered = ClusterNoise._covariance(self, curve, controls)
        serial = SerialNoise._covariance(self, curve, controls)
        excess, directions = np.linalg.eigh(serial - clustered)
        return np.asarray(clustered + directions * np.maximum(excess, 0) @ directions.T)
