"""Where one new y will fall."""

import numpy as np

from lib._inputs.arrays import Floats
from lib.inference.analysis import Analysis
from lib.inference.margins import Estimates
from lib.inference.noise import Noise
from lib.inference.student import critical_t


def edges(analysis: Analysis, at: Floats, heights: Estimates, level: float) -> Floats:
    """A new row misses the fitted curve by its own noise and by the curve's error."""
    noise, unit = analysis.noise, analysis.rows.unit
    spread = np.sqrt(np.interp(at, analysis.bins.x, noise.spread)) * unit
    error = heights.error
    if analysis.rows.serial:  # how much lingers is known only roughly
        error = (
            error * critical_t(1 - level, heights.freedom) / critical_t(1 - level, np.array(np.inf))
        )
    size = np.hypot(spread, error)
    if type(noise) is not Noise:  # shared noise also hides in the curve, out of the residuals
        size = np.hypot(size, error)
    return np.asarray(heights.value + np.outer(standard_misses(noise, level), size))


def standard_misses(noise: Noise, level: float) -> Floats:
    """The range that holds `level` of the residuals, each divided by its own standard deviation."""
    bins, shown = noise.bins, noise.kept > 0.05  # the curve passes through a row that stands alone
    misses = noise.residuals[shown] / np.sqrt((bins.per_row(noise.spread) * noise.kept)[shown])
    order = np.argsort(misses)
    misses, weight = misses[order], bins.rows.weight[shown][order]
    # A new row is as likely to land in any of the n + 1 gaps that n rows leave.
    one_row = weight @ weight / weight.sum()
    below = (weight.cumsum() - weight / 2 + one_row / 2) / (weight.sum() + one_row)
    tail = (1 - level) / 2
    normal = float(critical_t(1 - level, np.array(max(len(misses) - 3.0, 3))))
    beyond = min(misses[0], -normal), max(misses[-1], normal)  # for tails that no row has reached
    edges = np.interp([tail, 1 - tail], below, misses, *beyond)
    return edges if edges[0] < edges[1] else np.array([-normal, normal])
