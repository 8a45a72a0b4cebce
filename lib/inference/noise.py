"""How much the bins' means vary by chance, alone and together."""

import numpy as np

from lib._inputs.arrays import Floats, Integers
from lib.inference.controls import Controls
from lib.inference.smoother import Smoother

MOST_GROUPS = 500  # more clusters than this are pooled, which leaves them independent
FEWEST_FREEDOM = 3
PENALTY = 3  # per degree of freedom of the spread


class Noise:
    """Independent rows, whose spread may change with x.

    Attributes
    ----------
    spread
        The variance of one row, in each bin.
    covariance
        Of the bins' means.
    """

    def __init__(self, smoother: Smoother, controls: Controls) -> None:
        self.bins = bins = smoother.bins
        self.residuals, self.kept = smoother.residuals(controls.y), smoother.noise_kept()
        if np.abs(self.residuals).max() < 1e-10:
            raise ValueError(
                f"{bins.rows.data.y_name} follows {bins.rows.data.x_name} exactly, with no noise "
                "to base a band on"
            )
        self._find_spread()
        self.covariance = self._covariance(smoother, controls)

    def _covariance(self, smoother: Smoother, controls: Controls) -> Floats:
        covariance = np.diag(self.spread * self.bins.variance)
        if controls.names:
            scaled = controls.influence * np.sqrt(self.bins.per_row(self.spread))[:, None]
            means = controls.means(self.bins)
            covariance += means.T @ (scaled.T @ scaled) @ means
        return covariance

    def freedom(self, weights: Floats) -> Floats:
        """Satterthwaite's degrees of freedom for the variance of each weighted sum of bins."""
        if self.bins.rows.binary:  # a chance fixes its own variance
            return np.full(len(weights), 1e6)
        parts = (weights**2 * self.bins.variance) @ self._pooling * self.spread
        return satterthwaite(parts * self._evidence, parts**2 * self._doubt)

    def autocorrelation(self) -> float:
        """The correlation of each residual with the one before, rows of one x being averaged."""
        starts = np.flatnonzero(np.diff(self.bins.rows.x, prepend=-np.inf))
        series = np.add.reduceat(self.residuals, starts) / np.diff(starts, append=len(self.kept))
        return float(series[1:] @ series[:-1] / (series @ series + 1e-300))

    def _through_controls(self, controls: Controls, group: Integers) -> Floats:
        """How each group's noise (a row) moves each bin's mean, by moving the controls' effects."""
        moved = [np.bincount(group, self.residuals * column) for column in controls.influence.T]
        return np.reshape(moved, (-1, group.max() + 1)).T @ controls.means(self.bins)

    def _find_spread(self) -> None:
        """Average the squared residuals nearby, over as wide a window as they allow."""
        bins = self.bins
        weight2 = bins.rows.weight**2
        squares = weight2 * self.residuals**2
        total, evidence = bins.total(squares), bins.total(weight2 * self.kept)
        overall, prior = total.sum() / evidence.sum(), 0.25 * weight2.mean()

        def pooled(kernel: Floats) -> tuple[Floats, Floats, Floats]:
            amount = kernel @ evidence + prior  # a little of the overall spread keeps it above 0
            return kernel, amount, (kernel @ total + prior * overall) / amount

        options = [pooled(kernel) for kernel in bins.neighbours]
        # Heavy tails make squared residuals erratic, and so a pattern in them less convincing.
        local = options[min(3, len(options) - 1)][2]
        fourth = bins.total(weight2 * (self.residuals**2) ** 2) / local**2
        kurtosis = fourth.sum() / (weight2 @ self.kept**2)
        erratic = max(kurtosis - 1, 2)
        rows_per_evidence = weight2.sum() / (weight2 @ weight2)
        scores = [
            rows_per_evidence * (evidence @ np.log(spread) + (total / spread).sum())
            + PENALTY * erratic / 2 * (evidence / amount).sum()
            for _, amount, spread in options
        ]
        kernel, amount, self.spread = options[np.argmin(scores)]
        self._pooling = kernel / amount[:, None]
        self._evidence = evidence
        self._doubt = bins.total(weight2**2 * self.kept) * erratic / 2


class ClusterNoise(Noise):
    """Rows of one cluster may share noise in any way. Different clusters are independent."""

    def _covariance(self, smoother: Smoother, controls: Controls) -> Floats:
        bins = self.bins
        assert bins.rows.cluster is not None
        group = bins.rows.cluster % MOST_GROUPS
        self._shares = bins.by_group(group, bins.share)
        self._squared_shares = bins.by_group(group, bins.share**2)
        # A cluster pulls the curve towards itself, which shrinks its own residuals.
        pull = np.clip(self._shares @ smoother.weights.T, 0, 0.9)
        self.errors = bins.by_group(group, bins.share * self.residuals) / np.sqrt(1 - pull)
        self.errors -= self._through_controls(controls, group)
        return self.errors.T @ self.errors

    def freedom(self, weights: Floats) -> Floats:
        # Each cluster's part in the variance, were half of the noise shared and half not.
        parts = (weights @ self._shares.T) ** 2 + weights**2 @ self._squared_shares.T
        return satterthwaite(parts, parts**2)


def satterthwaite(parts: Floats, squares: Floats) -> Floats:
    freedom = parts.sum(axis=1) ** 2 / np.maximum(squares.sum(axis=1), 1e-300)
    return np.asarray(np.maximum(freedom, FEWEST_FREEDOM))
