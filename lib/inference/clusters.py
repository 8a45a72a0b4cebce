"""Noise that rows share because they belong to one person, place or run of time."""

from collections.abc import Iterator

import numpy as np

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
        self.controls, group = fit.controls, cluster % MOST_GROUPS
        self.order = np.argsort(group, kind="stable")
        self.starts = np.flatnonzero(np.diff(group[self.order], prepend=-1))
        residuals = _corrected(fit, group)[self.order]
        scores = np.vstack([self._totals(a * residuals) for a in self._rows(np.eye(len(fit.bins)))])
        self.covariance = scores @ scores.T

        sizes, squares = np.diff(self.starts, append=len(group)), residuals @ residuals + 1e-300
        products = ((self._totals(residuals) ** 2).sum() - squares) / max(sizes @ (sizes - 1.0), 1)
        self.correlation = np.clip(products / (squares / len(group)), 0, 1)  # within a cluster

    def df(self, weights: Floats) -> Floats:
        """The effective number of clusters (Carter, Schnepel and Steigerwald), less one.

        It is 0 where one cluster stands alone: the curve follows it, and no residual shows that.
        """
        counts = []
        for a in self._rows(weights):
            parts = self.correlation * self._totals(a) ** 2
            parts += (1 - self.correlation) * self._totals(a * a)
            counts.append(parts.sum(axis=1) ** 2 / (np.vecdot(parts, parts) + 1e-300))
        return np.concatenate(counts) - 1

    def _rows(self, weights: Floats) -> Iterator[Floats]:
        """Weights on the rows, cluster by cluster, for a few sums at a time."""
        step = max(CELLS // len(self.order), 1)
        for start in range(0, len(weights), step):
            yield self.controls.row_weights(weights[start : start + step]).take(self.order, axis=1)

    def _totals(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts, axis=-1)


def _corrected(fit: Smoothing, group: Integers) -> Floats:
    """Each cluster's residuals times ``(I - H) ** -0.5``, H being its block of the hat matrix."""
    controls, root = fit.controls, np.sqrt(fit.bins.rows.weight)
    factor = np.vstack([controls.basis, _curve_factor(fit)]) * root  # H is factor.T @ factor
    residuals = fit.residuals * root
    if len(controls.unit_weight) > 1:  # ... plus a mean for each fixed effect
        cell = np.unique(controls.unit.astype(np.int64) * MOST_GROUPS + group, return_inverse=True)[
            1
        ]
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
