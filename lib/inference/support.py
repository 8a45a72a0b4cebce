"""Where the rows support an answer, and which answers they allow."""

import numpy as np

from lib._inputs.arrays import Floats, Mask, Points
from lib.inference.analysis import Analysis
from lib.inference.rows import Rows


def why_missing(analysis: Analysis, at: Floats) -> list[str]:
    rows = analysis.rows
    inside = _between(at, rows.x[0], rows.x[-1], slack=1e-12)
    far: Mask = np.zeros_like(inside)
    far[inside] = analysis.too_far(at[inside])
    ends = " to ".join(map(rows.data.scale.describe, rows.x[[0, -1]]))
    support = "the rows of enough clusters" if rows.clusters else "the rows"
    reasons = [
        "",
        "missing",
        f"outside the observed range of {rows.data.x_name} ({ends})",
        f"too far from {support} for the curve to be trusted",
    ]
    return [reasons[i] for i in np.select([np.isnan(at), ~inside, far], [1, 2, 3])]


def in_common(points: Points, *groups: Rows) -> Points:
    """The points in the stretch where every group has rows."""
    for rows in groups:
        points = points[_between(rows.data.scale.to_floats(points), *rows.limits, slack=1e-9)]
    if len(points) == 0:
        raise ValueError(f"The two groups have no stretch of {groups[0].data.x_name} in common")
    return points


def keep_sign(rows: Rows, at: Floats, estimate: Floats, *edges: Floats) -> tuple[Floats, ...]:
    """If y never crosses 0, as a count or a wage cannot, then among the rows nor does a band."""
    y = rows.data.y
    sign = (int(y.min() >= 0) - int(y.max() <= 0)) * _between(at, rows.x[0], rows.x[-1], slack=1e-9)
    # An estimate that has crossed takes its band back with it, lest the band close up.
    band = np.array([estimate, *edges]) - np.where(sign * estimate < 0, estimate, 0)
    return tuple(np.where(sign * band < 0, 0, band))


def _between(at: Floats, low: float, high: float, slack: float) -> Mask:
    return (at >= low - slack * (high - low)) & (at <= high + slack * (high - low))
