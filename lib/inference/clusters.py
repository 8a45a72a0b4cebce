"""Noise that rows share because they belong to one person, place or run of time."""

import numpy as np

from lib._fast.totals import chunks
from lib._inputs.arrays import Floats, Integers
from lib.inference.smoothing import Smoothing

MOST_GROUPS = 1000  # more clusters than this are pooled, which leaves them independent
CELLS = 2**21  # row weights held at a time


class Clustered:
    """Bell and McCaffrey's CR2: rows of a cluster may share noise in any way.

    A weighted sum ``a @ y`` has the variance ``sum((a[g] @ e[g])**2)`` over the clusters g, where
    e holds the residuals, corrected for each cluster's leverage.
    """

    def __init__(self, fit: Smoothing, cluster: Integers) -> None:
        self.controls, self.group = fit.controls, cluster % MOST_GROUPS
        residuals = _corrected(fit, self.group)
        [scores] = self._totals(np.eye(len(fit.bins)), residuals, powers=[1])
        self.covariance = scores @ scores.T

        sizes, squares = np.bincount(self.group), residuals @ residuals + 1e-300
        totals = np.bincount(self.group, residuals)
        products = (totals @ totals - squares) / max(sizes @ (sizes - 1.0), 1)
        self.correlation = np.clip(products / (squares / len(cluster)), 0, 1)  # within a cluster

    def df(self, weights: Floats) -> Floats:
        """The effective number of clusters (Carter, Schnepel and Steigerwald), less one.

        It is 0 where one cluster stands alone: the curve follows it, and no residual shows that.
        """
        total, squares = self._totals(weights, np.ones(len(self.group)), powers=[1, 2])
        parts = self.correlation * total**2 + (1 - self.correlation) * squares
        return np.asarray(parts.sum(axis=1) ** 2 / (np.vecdot(parts, parts) + 1e-300) - 1)

    def _totals(self, weights: Floats, values: Floats, powers: list[int]) -> Floats:
        """Each cluster's total of ``a**power * values``, where a holds a sum's weights on rows."""
        bins, groups = self.controls.bins, int(self.group.max()) + 1
        totals = np.empty((len(powers), len(weights), groups))
        if not self.controls.controls:  # a row's weight is then a fixed share of its bin's
            cell = bins.of_row * groups + self.group
            for total, power in zip(totals, powers, strict=True):
                table = np.bincount(cell, bins.share**power * values, len(bins) * groups)
                total[:] = weights**power @ table.reshape(-1, groups)
            return totals
        for some in chunks(len(weights), len(values), CELLS):
            a = self.controls.row_weights(weights[some])
            for total, power in zip(totals, powers, strict=True):
                total[some] = [np.bincount(self.group, row) for row in a**power * values]
        return totals


def _corrected(fit: Smoothing, group: Integers) -> Floats:
    """Each cluster's residuals times ``(I - H) ** -0.5``, H being its block of the hat matrix."""
    controls, root = fit.controls, np.sqrt(fit.bins.rows.weight)
    factor = np.vstack([controls.basis, _curve_factor(fit)]) * root  # H is factor.T @ factor
    residuals = fit.residuals * root
    if len(controls.unit_weight) > 1:  # ... plus a mean for each fixed effect
        pair = controls.unit.astype(np.int64) * MOST_GROUPS + group
        cell = np.unique(pair, return_inverse=True)[1]
        means = np.bincount(cell, root * residuals) / np.bincount(cell, root**2)
        residuals += (_stretch(np.bincount(cell, controls.unit_share)) * means)[cell] * root
    else:
        factor = np.vstack([factor, root / np.sqrt(len(root))])
    order = np.argsort(group, kind="stable")
    size = np.bincount(group)[group[order]]
    for count in np.unique(size):  # all the clusters of one size at once
        rows = order[size == count].reshape(-1, count)
        directions, roots, _ = np.linalg.svd(factor.T[rows], full_matrices=False)
        along = np.vecmat(residuals[rows], directions)
        residuals[rows] += np.matvec(directions, along * _stretch(roots**2))
    return np.asarray(residuals / root)


def _stretch(leverage: Floats) -> Floats:
    """``(1 - leverage) ** -0.5 - 1``, as a pseudo-inverse where the leverage is all but 1."""
    return np.asarray(np.where(leverage < 0.99, 1 - leverage, np.inf) ** -0.5 - 1)


def _curve_factor(fit: Smoothing) -> Floats:
    """The curve's part of the hat matrix: a row for each of the main shapes that it can follow."""
    bins = fit.bins
    root = np.sqrt(bins.weight)
    taken = fit.taken @ fit.gain - bins.weight / bins.weight.sum()  # the constant is counted apart
    sizes, shapes = np.linalg.eigh(root[:, None] * taken / root)
    main = np.flatnonzero(sizes > 0.01)[-max(4 * CELLS // len(bins.rows), 3) :]
    shapes = shapes[:, main].T * np.sqrt(sizes[main, None]) / root
    return fit.controls.residuals(shapes[:, bins.of_row])
