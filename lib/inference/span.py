"""Choosing a span that leaves little bias.

The span that predicts best trades some bias for less variance, and a band around that curve misses
the truth too often. So find the span that suits local *lines*, and fit local *parabolas* with it.
They follow the bends that made the lines biased.
"""

from functools import cache

import numpy as np

from lib._inputs.arrays import Floats
from lib.inference.bins import Bins
from lib.inference.noise import Noise
from lib.inference.smoother import windows

SPANS = np.array([4, 2, 1.3, *(float(f"{0.8**step:.2g}") for step in range(21))])
SMALLEST = 0.01
PENALTY = 4  # per degree of freedom. Mallows' 2 lets chance patterns win too often
WINDOW_ROWS, WINDOW_BINS, WINDOW_CLUSTERS = 12, 8, 8


def smallest_span(bins: Bins) -> float:
    """Each window needs enough rows, bins and clusters to show both a curve and its noise."""
    for_bins = 0 if bins.exact else WINDOW_BINS / len(bins)
    return max(WINDOW_ROWS / len(bins.rows), for_bins, _to_meet(bins, WINDOW_CLUSTERS), SMALLEST)


def pilot_span(bins: Bins) -> float:
    """For a first look at the noise. A curve through few clusters would hide what they share."""
    return max(smallest_span(bins), min(_to_meet(bins, 3 * WINDOW_CLUSTERS), 0.5))


def _to_meet(bins: Bins, clusters: int) -> float:
    """The span at which a window meets that many clusters, on average, or else most of them."""
    cluster = bins.rows.cluster
    if cluster is None:
        return 0
    place = np.arange(len(cluster)) / len(cluster)
    first, last = np.ones(cluster.max() + 1), np.zeros(cluster.max() + 1)
    np.minimum.at(first, cluster, place)
    np.maximum.at(last, cluster, place)
    # A window meets a cluster if it starts within the cluster's stretch of rows, or just before.
    stretch = (last - first)[last >= first]
    return float((min(clusters, 0.8 * len(stretch)) - stretch.sum()) / len(stretch))


def choose_span(bins: Bins, y: Floats, noise: Noise) -> float:
    means, least = bins.mean(y), smallest_span(bins)
    # Misfit counts for more where noise is small. But a stretch with no 1s only seems quiet.
    precision = bins.weight if bins.rows.binary else bins.weight / noise.spread

    @cache
    def score(span: float, degree: int = 1) -> float:
        """Mallows' Cp: the misfit, plus a penalty for the noise that the curve has followed."""
        weights = windows(bins, bins.x, span).polynomial(degree)
        misfit = precision @ (means - weights @ means) ** 2
        return float(misfit + PENALTY * precision @ np.vecdot(weights, noise.covariance))

    # Try every third span, and then those beside the best.
    spans = SPANS[np.greater_equal(SPANS, least)].tolist()
    coarse = spans.index(min([*spans[::3], spans[-1]], key=score))
    best = min(spans[max(coarse - 2, 0) : coarse + 3], key=score)
    # The more bends a curve has, the more a parabola gains on a line, and the wider it can reach.
    best = 0.72 * best**0.8
    if _must_level_off(bins, means):
        best = min(best, 0.75)
    span = float(f"{max(best, least):.2g}")
    # Where x is heavily tied, a curve that only joins the dots must earn its place.
    wider = span_for_parabolas(bins, bins.x, span)
    return wider if wider == span or score(wider, 2) < score(span, 2) else span


def _must_level_off(bins: Bins, means: Floats) -> bool:
    """A chance that climbs most of the way is an S. With enough rows, a parabola's miss shows."""
    if not bins.rows.binary or len(bins.rows) < 200:
        return False
    line = windows(bins, bins.x, SPANS[0]).polynomial(1) @ means
    return bool(np.ptp(line) * bins.rows.unit > 0.6)


def span_for_parabolas(bins: Bins, at: Floats, span: float) -> float:
    """`span`, or the next one up whose every window holds three values of x."""
    larger = [span, *SPANS[span < SPANS][::-1].tolist()]
    return next((span for span in larger if windows(bins, at, span).levels.min() >= 3), span)
