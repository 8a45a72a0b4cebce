"""Choosing a span that leaves little bias.

The span that predicts best trades some bias for less variance, and a band around that curve misses
the truth too often. So find the span that suits local *lines*, and fit local *parabolas* with it.
They follow the bends that made the lines biased (Calonico, Cattaneo and Farrell).
"""

from functools import cache
from itertools import takewhile
from math import ceil

import numpy as np

from lib._inputs.arrays import Floats, Integers
from lib.inference.bins import Bins
from lib.inference.controls import Controls
from lib.inference.noise import Noise, combined
from lib.inference.smoothing import Smoothing

WIDEST, SMALLEST = 2.0, 0.01
SPANS = [WIDEST, 1.3, *(float(f"{0.8**step:.2g}") for step in range(21)), SMALLEST]
PENALTY = 4  # per degree of freedom. Mallows' 2 lets chance patterns win too often
WINDOW_CLUSTERS = 8
MOST_INFLATION = 1e4  # any more, and the curve cannot be told from the controls' effects


def on_each_side(bins: Bins, span: float) -> list[float]:
    """`span`, but more on a side of a cutoff that has too few rows for it."""
    return [max(span, ceil(bins.smallest_span(side) * 1000) / 1000) for side in bins.sides]


def candidates(bins: Bins) -> list[float]:
    """The spans whose windows hold enough rows and clusters, from the widest down."""
    least = min(map(bins.smallest_span, bins.sides))
    spans = [span for span in SPANS if span >= min(least, WIDEST)]
    for groups in bins.rows.groupings:  # a curve through a few clusters hides what they share
        needed = min(WINDOW_CLUSTERS, _clusters_in_a_window(groups, WIDEST) / 2)
        spans = list(takewhile(lambda span: _clusters_in_a_window(groups, span) >= needed, spans))  # noqa: B023
    return spans


def _clusters_in_a_window(cluster: Integers, span: float) -> float:
    """The effective number (Kish's) in a typical run of that share of the rows."""
    runs = np.array_split(cluster, max(round(1 / span), 1))
    return float(np.median([len(run) ** 2 / (np.bincount(run) ** 2.0).sum() for run in runs]))


def best_span(
    controls: Controls, spans: list[float], models: list[Noise], variance: Floats
) -> float:
    """The span at which local lines have the least Cp. `variance` is a row's, in each bin."""
    bins, y = controls.bins, controls.bins.rows.y
    means = bins.mean(y - controls.effect(y))
    # Misfit counts for more where noise is small. But a stretch with no events only seems quiet.
    precision = bins.weight if bins.rows.event else bins.weight / variance

    @cache
    def parts(span: float) -> Floats:
        """The misfit, and then how much of each kind of noise the curve has followed."""
        fit = Smoothing(controls, on_each_side(bins, span), degree=1)
        hat = fit.through_controls(fit.smoother)
        if controls.controls:
            hat = hat - controls.overlap @ hat
        misfit = precision @ (means - hat @ means) ** 2
        followed = [precision @ np.vecdot(hat, model.covariance) for model in models]
        return np.append(np.inf if fit.inflation > MOST_INFLATION else misfit, followed)

    def cp(span: float) -> float:
        """Mallows' Cp. Counted from the widest span, dependence can only add to the penalty."""
        return float(parts(span)[0] + PENALTY * combined(list(parts(span)[1:] - parts(WIDEST)[1:])))

    # Try every third span, and then those beside the best.
    best = spans.index(min([*spans[::3], spans[-1]], key=cp))
    return min(spans[max(best - 2, 0) : best + 3], key=cp)
