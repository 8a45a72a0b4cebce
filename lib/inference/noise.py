"""How much the bins' means vary by chance, alone and together."""

import numpy as np

from lib._inputs.arrays import Floats, Integers, Mask
from lib.inference.controls import Controls, totals
from lib.inference.windows import BinnedLoess

ROUNDING = 1e-10  # residuals below this share of y's range are no noise at all
FEWEST_FREEDOM = 3
PENALTY = 3  # per degree of freedom of the spread
PRIOR_ROWS = 0.25  # each window also gets this many rows' worth of the overall spread


class Noise:
    """Independent rows, whose spread may change with x.

    Attributes
    ----------
    spread
        The variance of one row, in each bin.
    covariance
        Of the bins' means.
    tails
        1 for normal noise, and more where the tails are heavier.
    """

    wanders = False  # like a random walk, which only a time series can

    def __init__(self, curve: BinnedLoess, controls: Controls) -> None:
        self.bins = bins = curve.bins
        self.residuals = curve.residuals(controls.y)
        self.kept = curve.noise_kept() * (1 - len(controls.names) / len(bins.rows))
        self._residual_rows = len(bins.rows) - len(controls.names) - 2  # after fitting a line
        self._find_spread()
        self.covariance = self._covariance(curve, controls)

    def _covariance(self, curve: BinnedLoess, controls: Controls) -> Floats:
        covariance = np.diag(self.spread * self.bins.variance)
        if controls.names:
            scaled = controls.influence * np.sqrt(self.bins.per_row(self.spread))[:, None]
            means = controls.means(self.bins)
            covariance += means.T @ (scaled.T @ scaled) @ means
        return covariance

    def variance(self, weights: Floats) -> Floats:
        """Of each weighted sum of bins."""
        return np.asarray(np.vecdot(weights @ self.covariance, weights))

    def hidden(self, weights: Floats) -> Mask:
        """Which weighted sums of bins have noise that the residuals cannot show."""
        return np.zeros(len(weights), bool)

    def freedom(self, weights: Floats) -> Floats:
        """Satterthwaite's degrees of freedom for the variance of each weighted sum of bins."""
        if self.bins.rows.binary:  # a chance fixes its own variance
            return np.full(len(weights), 1e6)
        parts = (weights**2 * self.bins.variance) @ self._pooling * self.spread
        return satterthwaite(parts * self._evidence, parts**2 * self._doubt)

    def draw(self, residuals: Floats, count: int, rng: np.random.Generator) -> Floats:
        """Made-up noise in the bins' means, a column per draw, for a line with these residuals.

        Each bin's own residuals give its size. A few noisy rows far out in x can bend a curve,
        and the pooled spread would make light of them.
        """
        bins = self.bins
        own = bins.total((bins.share * residuals) ** 2) * len(residuals) / self._residual_rows
        change = np.diag(own - self.spread * bins.variance)
        return correlated_normals(self.covariance + change, count, rng)

    def autocorrelation(self) -> float:
        """The correlation of each residual with the one before, rows of one x being averaged."""
        starts = np.flatnonzero(np.diff(self.bins.rows.x, prepend=-np.inf))
        series = np.add.reduceat(self.residuals, starts) / np.diff(starts, append=len(self.kept))
        return float(series[1:] @ series[:-1] / (series @ series + 1e-300))

    def _through_controls(self, controls: Controls, group: Integers) -> Floats:
        """How each group's noise (a row) moves each bin's mean, by moving the controls' effects."""
        return np.asarray(
            totals(controls.influence, group, self.residuals) @ controls.means(self.bins)
        )

    def _rows_alike(self) -> float:
        """How many rows may repeat one piece of evidence about the spread."""
        return 1

    def _find_spread(self) -> None:
        """Average the squared residuals nearby, over as wide a window as they allow."""
        bins = self.bins
        weight2 = bins.rows.weight**2
        squares = weight2 * self.residuals**2
        total, evidence = bins.total(squares), bins.total(weight2 * self.kept)
        overall, prior = max(total.sum() / evidence.sum(), ROUNDING**2), PRIOR_ROWS * weight2.mean()

        def pooled(kernel: Floats) -> tuple[Floats, Floats, Floats]:
            amount = kernel @ evidence + prior  # a little of the overall spread keeps it above 0
            return kernel, amount, (kernel @ total + prior * overall) / amount

        options = [pooled(kernel) for kernel in bins.neighbours]
        # Heavy tails make squared residuals erratic, and so a pattern in them less convincing.
        local = options[min(3, len(options) - 1)][2]
        fourth = bins.total(weight2 * (self.residuals**2) ** 2) / local**2
        kurtosis = fourth.sum() / (weight2 @ self.kept**2)
        self.tails = float(np.sqrt(max(kurtosis - 1, 2) / 2))
        erratic = self.tails**2 * self._rows_alike()
        rows_per_evidence = weight2.sum() / (weight2 @ weight2)
        scores = [
            rows_per_evidence * (evidence @ np.log(spread) + (total / spread).sum())
            + PENALTY * erratic * (evidence / amount).sum()
            for _, amount, spread in options
        ]
        kernel, amount, self.spread = options[np.argmin(scores)]
        self._pooling = kernel / amount[:, None]
        self._evidence, self._least_spread = evidence, prior * overall / amount
        self._doubt = bins.total(weight2**2 * self.kept) * erratic


def correlated_normals(covariance: Floats, count: int, rng: np.random.Generator) -> Floats:
    sizes, directions = np.linalg.eigh(covariance)
    root = directions * np.sqrt(np.maximum(sizes, 0)) @ directions.T
    return np.asarray(root @ rng.normal(size=(len(root), count)))


def satterthwaite(parts: Floats, squares: Floats) -> Floats:
    freedom = parts.sum(axis=1) ** 2 / np.maximum(squares.sum(axis=1), 1e-300)
    return np.asarray(np.maximum(freedom, FEWEST_FREEDOM))
