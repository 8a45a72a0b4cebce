"""Choosing a span that leaves little bias.

The span that predicts best trades some bias for less variance, and a band around that curve misses
the truth too often. So find the span that suits local *lines*, and fit local *parabolas* with it.
They follow the bends that made the lines biased.
"""

from functools import cache
from math import ceil

import numpy as np

from lib._inputs.arrays import Floats
from lib._inputs.checks import number_between
from lib.inference.bins import Bins
from lib.inference.controls import Controls
from lib.inference.noise import Noise
from lib.inference.windows import WIDEST, BinnedLoess, windows

SPANS = np.array([WIDEST, 2, 1.3, *(float(f"{0.8**step:.2g}") for step in range(21))])
SMALLEST = 0.01
PENALTY = 4  # per degree of freedom. Mallows' 2 lets chance patterns win too often
WINDOW_ROWS, WINDOW_BINS, WINDOW_CLUSTERS = 12, 8, 8
# The parabolas' span is SHRINK * (the lines' span) ** EASE, found by simulation. The more bends a
# curve has, the more a parabola gains on a line, and the wider it can reach.
SHRINK, EASE = 0.72, 0.8
WILD, TAME = 8, 3  # a row this many standard deviations out is moved in to that many
LEAST_KEPT = 0.02  # a row's residual is taken to show at least this share of its variance
S_ROWS, S_CLIMB, S_SPAN = 200, 0.6, 0.75  # the rows and climb that make a chance an S; its span


def smallest_span(bins: Bins) -> float:
    """Each window needs enough rows, bins and clusters to show both a curve and its noise."""
    for_bins = 0 if bins.exact else WINDOW_BINS / len(bins)
    return max(WINDOW_ROWS / len(bins.rows), for_bins, _to_meet(bins, WINDOW_CLUSTERS), SMALLEST)


def checked_span(span: float, n: int) -> float:
    span = number_between(span, "span", 0, np.inf)
    least = max(ceil(WINDOW_ROWS / 2 / n * 1000) / 1000, SMALLEST)
    if span < least:
        raise ValueError(f"span {span:g} is too small for a band: use {least:g} or more")
    return span


def fine_enough(bins: Bins, span: float) -> bool:
    """Whether a window holds clearly more bins than the fewest allowed."""
    return bins.exact or span * len(bins) >= 1.4 * WINDOW_BINS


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


def choose_span(rough: BinnedLoess, controls: Controls, kind: type[Noise]) -> float:
    """`rough` is the wiggliest curve allowed. Its residuals give a first look at the noise."""
    bins, least = rough.bins, rough.span
    controls = controls._replace(y=_tamed(controls.y, rough))
    # A curve through only a few clusters would hide the noise that they share.
    wider = min(_to_meet(bins, 3 * WINDOW_CLUSTERS), 0.5)
    noise = kind(BinnedLoess(bins, wider) if wider > least else rough, controls)
    means = bins.mean(controls.y)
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
    best = SHRINK * best**EASE
    if _must_level_off(bins, means):
        best = min(best, S_SPAN)
    span = float(f"{max(best, least):.2g}")
    # Where x is heavily tied, a curve that only joins the dots must earn its place.
    wider = _enough_for_parabolas(bins, span)
    return wider if wider == span or score(wider, 2) < score(span, 2) else span


def _tamed(y: Floats, rough: BinnedLoess) -> Floats:
    """y with up to three wild rows moved most of the way in, so that none chooses the span."""
    kept = np.maximum(rough.noise_kept(), LEAST_KEPT)
    for _ in range(0 if rough.bins.rows.binary else 3):
        residuals = rough.residuals(y)
        squares = residuals**2 / kept
        row = int(np.argmax(squares))
        # Look closer only at a row that makes a large share of all the misfit.
        if squares[row] <= max(0.2, 10 / len(y)) * (residuals @ residuals):
            break
        alone = (np.arange(len(y)) == row).astype(float)
        trace = rough.residuals(alone)  # what a miss of 1 in that row does to every residual
        miss = residuals @ trace / max(float(trace @ trace), LEAST_KEPT)
        usual = np.std(residuals - miss * trace)
        if not 1e-9 < WILD * usual < abs(miss) * np.sqrt(kept[row]):
            break
        y = y - alone * (miss - np.sign(miss) * TAME * usual)
    return y


def _must_level_off(bins: Bins, means: Floats) -> bool:
    """A chance that climbs most of the way is an S. With enough rows, a parabola's miss shows."""
    if not bins.rows.binary or len(bins.rows) < S_ROWS:
        return False
    line = windows(bins, bins.x, WIDEST).polynomial(1) @ means
    return bool(np.ptp(line) * bins.rows.unit > S_CLIMB)


def _enough_for_parabolas(bins: Bins, span: float) -> float:
    """`span`, or the next one up whose every window holds three values of x."""
    larger = [span, *SPANS[span < SPANS][::-1].tolist()]
    return next((span for span in larger if windows(bins, bins.x, span).levels.min() >= 3), span)
