"""Is the curve a straight line?"""

import numpy as np

from lib._inputs.arrays import Floats
from lib.inference.noise import Noise
from lib.inference.span import smallest_span
from lib.inference.windows import WIDEST, windows

DRAWS = 999
SPANS = WIDEST, 0.6, 0.25, 0.1  # from one broad bend to many small ones


def p_value(y: Floats, noise: Noise) -> float:
    """How often a line plus noise leaves as strong a pattern around the fitted line as y does."""
    bins, observed = noise.bins, noise.bins.mean(y)
    scale = np.sqrt(bins.weight)
    line = np.vander((bins.x - bins.x[0]) / bins.extent, 2)
    coefficients = np.linalg.pinv(scale[:, None] * line) * scale
    misses = y - np.polyval(coefficients @ observed, (bins.rows.x - bins.x[0]) / bins.extent)
    means = np.column_stack([observed, noise.draw(misses, DRAWS, np.random.default_rng(0))])
    residuals = means - line @ (coefficients @ means)
    # Rank the patterns at each span. Each sample is judged by the span at which it ranks highest.
    rarity = []
    least = smallest_span(bins)
    for span in SPANS:
        if span >= least:
            pattern = bins.weight @ (windows(bins, bins.x, span).polynomial(2) @ residuals) ** 2
            rank = len(pattern) - np.searchsorted(np.sort(pattern), pattern * (1 - 1e-9))
            rarity.append(rank - pattern / (pattern + pattern.mean()))  # size settles ties
    rarest = np.min(rarity, axis=0)
    return float(np.mean(rarest <= rarest[0] + 1e-9))
