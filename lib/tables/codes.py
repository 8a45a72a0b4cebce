"""Notice numbers such as -9999 that stand for a missing value."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

CODE = re.compile(r"-?(9+[6-8]?|77+|88+)(\.9+)?")
FEWEST_ROWS = 10  # of other values, to show where those lie


def likely_codes(column: NDArray[Any]) -> list[str]:
    """The customary codes that lie far from the other values, or alone below zero.

    Far is one step of Tukey's fences, 1.5 interquartile ranges, beyond the last of the others.
    """
    ends = np.fmin.reduce(column), np.fmax.reduce(column)
    if not any(CODE.fullmatch(f"{end:.12g}") for end in ends):
        return []
    distinct, counts = np.unique(column[column == column], return_counts=True)
    written = [f"{value:.12g}" for value in distinct.tolist()]
    customary = np.array([bool(CODE.fullmatch(text)) for text in written])
    others = distinct[~customary]
    if counts[~customary].sum() < FEWEST_ROWS or len(others) < 2:
        return []
    step = 1.5 * np.ptp(np.quantile(others, [0.25, 0.75]))
    low = others[0] - step if others[0] < 0 else max(others[0] - step, 0)
    far = np.flatnonzero((distinct < low) | (distinct > others[-1] + step))
    # A single 9 or 88 is more likely to be a real outlier.
    return (
        [written[i] for i in far] if any(counts[i] > 1 or "99" in written[i] for i in far) else []
    )
