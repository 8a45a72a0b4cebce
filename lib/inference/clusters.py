"""Noise that rows share because they belong to one person, firm or place."""

from functools import cached_property

import numpy as np

from lib._inputs.arrays import Floats, Integers, Mask
from lib.inference.controls import Controls
from lib.inference.noise import Noise, satterthwaite
from lib.inference.serial import SerialNoise
from lib.inference.windows import WIDEST, BinnedLoess, windows

MOST_GROUPS = 500  # more clusters than this are pooled, which leaves them independent
MOST_PULL = 0.9  # a cluster that stands alone has no residual to scale back up
MOST_PART = 0.85  # of the variance at a point, that one cluster may account for
USUAL_WORTH = 4  # at any point, what clusters usually share counts as this many more of them
OWN_LEVEL = 0.8  # controls that absorb this share of a cluster's shift are taken to absorb it all


class ClusterNoise(Noise):
    """Rows of one cluster may share noise in any way. Different clusters are independent.

    `errors` holds how far each cluster (a row) has moved each bin's mean (a column).
    """

    @cached_property
    def _group(self) -> Integers:
        assert self.bins.rows.cluster is not None
        return self.bins.rows.cluster % MOST_GROUPS

    @cached_property
    def _shared(self) -> float:
        """The correlation between two rows of a cluster."""
        totals, rows = np.bincount(self._group, self.residuals), np.bincount(self._group) * 1.0
        squares = self.residuals @ self.residuals + 1e-300
        product = (totals @ totals - squares) / max(rows @ (rows - 1), 1)
        return float(np.clip(product / (squares / rows.sum()), 0, 1))

    def _rows_alike(self) -> float:
        mates = np.bincount(self._group)[self._group].mean() - 1
        return max(float(1 + mates * self._shared**2), super()._rows_alike())

    def _covariance(self, curve: BinnedLoess, controls: Controls) -> Floats:
        bins, rows, group = self.bins, self.bins.rows, self._group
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

    def variance(self, weights: Floats) -> Floats:
        """A few clusters may agree by chance, so they cannot show much less than is usual."""
        seen, sized = super().variance(weights), weights * np.sqrt(self.spread)
        usual = self._parts(sized, self._shared).sum(axis=1)
        doubt = USUAL_WORTH / (USUAL_WORTH + ClusterNoise.freedom(self, weights))
        return np.asarray(seen + doubt * np.maximum(usual - seen, 0))

    def freedom(self, weights: Floats) -> Floats:
        parts = self._parts(weights)
        return satterthwaite(parts, parts**2) + 1  # `variance` is steadier than the parts alone

    def hidden(self, weights: Floats) -> Mask:
        """The curve follows a cluster that stands alone, so its residuals cannot show its shift."""
        parts = self._parts(weights)
        return np.asarray(parts.max(axis=1) > MOST_PART * parts.sum(axis=1))

    def _parts(self, weights: Floats, shared: float = 0.5) -> Floats:
        """Each cluster's part in the variance, were that much of the noise shared."""
        together, alone = (weights @ self._shares.T) ** 2, weights**2 @ self._squared_shares.T
        return np.asarray(shared * together + (1 - shared) * alone)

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
