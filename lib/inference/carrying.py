"""How far a side's parabola may miss when it is carried to the cutoff.

More rows make each value's mean more exact, but with whole years or grades they bring no value
closer to the cutoff. So this miss does not shrink. It is judged from how far the values nearby
stray from a parabola, as if the true curve bent at random.
"""

import numpy as np

from lib._inputs.arrays import Floats
from lib.inference.analysis import Analysis
from lib.inference.noise import Noise
from lib.inference.windows import windows

FEWEST_VALUES = 5  # three fix a parabola, and the others show how far it can be trusted
FEWEST_SEEN = 8  # values of x to judge from, where there are that many
BENDINESS = np.geomspace(1e-2, 1e10, 250)  # at 1, the strongest bend is as large as the noise
# Noise can hide bends, so the data leave a range of bendiness. These quantiles of it were found by
# simulation, for rows that stop short of the cutoff and for rows that run up to it.
SHORT, CLOSE = 0.75, 0.25


def likely_miss(side: Analysis, cutoff: Floats) -> Floats:
    """The standard deviation of the miss, apart from noise."""
    bins, local = side.bins, windows(side.bins, cutoff, side.span)
    distance = np.abs(bins.x - cutoff)
    short = distance.min() > local.reach.item() / 10
    shared = type(side.noise) is not Noise  # such noise would be counted again, as bends
    if not short and (shared or len(bins) < FEWEST_VALUES):
        return np.zeros(1)
    seen = np.argsort(distance)[: max(FEWEST_SEEN, 3 * local.levels.item() // 2)]
    x = np.append(distance[seen] / distance[seen].max(), 0)
    bends = np.abs(x - x[:, None]) ** 3  # the covariance of a curve whose slope drifts at random

    # Split what a parabola leaves into independent patterns, each with noise of variance 1.
    noise = np.sqrt(side.noise.spread * bins.variance)[seen]
    rest = np.linalg.qr(np.vander(x[:-1], 3) / noise[:, None], "complete").Q[:, 3:].T / noise
    strength, patterns = np.linalg.eigh(rest @ bends[:-1, :-1] @ rest.T)
    found = patterns.T @ rest @ side.means[seen]
    variance = 1 + np.outer(BENDINESS**2, strength.clip(0) / strength.max())
    likelihood = -(np.log(variance) + found**2 / variance).sum(axis=1) / 2

    # The miss that each bendiness implies. One far beyond the curve's whole rise is implausible.
    weights = np.append(local.polynomial(2)[0, seen], -1)
    miss = BENDINESS * np.sqrt(abs(weights @ bends @ weights) / strength.max())
    rise = max(np.ptp(side.means[seen]), noise.min())
    prior = BENDINESS / (1 + (miss / rise) ** 2)
    belief = np.cumsum(prior * np.exp(likelihood - likelihood.max()))
    likely = np.interp(SHORT if short else CLOSE, belief / belief[-1], miss)
    return np.array([likely * side.rows.unit])
