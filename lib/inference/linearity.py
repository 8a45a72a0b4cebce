"""Is the curve a straight line?"""

import numpy as np

from lib._inputs.arrays import Floats
from lib.inference.noise import Noise
from lib.inference.smoother import windows
from lib.inference.span import smallest_span

DRAWS = 999
SPANS = 4, 0.6, 0.25, 0.1  # from one broad bend to many small ones


def p_value(observed: Floats, noise: Noise) -> float:
    """How often a line plus noise leaves as strong a pattern in the bins' means as is observed."""
    bins, rng = noise.bins, np.random.default_rng(0)
    sizes, directions = np.linalg.eigh(noise.covariance)
    root = directions * np.sqrt(np.maximum(sizes, 0)) @ directions.T
    made_up = root @ rng.normal(size=(len(bins), DRAWS))
    # The size of the noise is itself an estimate, so let it vary from draw to draw.
    freedom = noise.freedom(bins.weight[None] / bins.weight.sum())
    made_up /= np.sqrt(rng.chisquare(freedom, DRAWS) / freedom)
    means = np.column_stack([observed, made_up])

    scale = np.sqrt(bins.weight)[:, None]
    line = np.vander((bins.x - bins.x[0]) / np.ptp(bins.x), 2)
    residuals = means - line @ np.linalg.lstsq(scale * line, scale * means)[0]
    rarity = []
    for span in SPANS:
        if span >= smallest_span(bins):
            pattern = bins.weight @ (windows(bins, bins.x, span).polynomial(2) @ residuals) ** 2
            rank = len(pattern) - np.searchsorted(np.sort(pattern), pattern)
            rarity.append(rank - pattern / (pattern + pattern.mean()))  # size settles ties
    rarest = np.min(rarity, axis=0)
    return float(np.mean(rarest <= rarest[0]))
