"""Local fits for many resamples of a small data set, as matrix products.

Resamples share their levels, so the powers of the distances to a target are worked out once.
"""

import numpy as np

from lib._fast.normal_equations import solve
from lib._fast.polynomials import PolynomialKernel, powers
from lib._fast.totals import Totals, Windows, chunks
from lib._inputs.arrays import Floats


def pays(totals: Totals, windows: Windows, kernel: PolynomialKernel) -> bool:
    many_and_short = len(totals.y) >= 16 and windows.length.mean() < 150
    return bool(many_and_short and totals.noise is None and kernel.outer > 0)


def fit(totals: Totals, windows: Windows, kernel: PolynomialKernel, degree: int) -> Floats:
    """The results of a `Shortcut`; NaN wherever too many digits would be lost."""
    starts, stops = windows.start.min(axis=0), windows.stop.max(axis=0)
    weight, y, terms = totals.weight.T.copy(), totals.y.T.copy(), np.arange(degree + 1)
    # A radius of zero gives no row any weight here, which leaves that fit to `direct`.
    inverse = 1 / np.where(windows.radius.T > 0, windows.radius.T, np.nan)
    sums = np.empty((len(inverse), 3 * degree + 2, len(totals.y)))
    for part in chunks(len(inverse), int((stops - starts).max()) * len(totals.y)):
        levels = slice(starts[part].min(), stops[part].max())
        offset = totals.x[:, levels] - windows.x0[part, None]
        near = kernel.weight(np.fmin(np.abs(offset)[:, :, None] * inverse[part, None], 1))
        scale = np.fmin.reduce(inverse[part], axis=1, keepdims=True)
        table = powers(offset * scale, 2 * degree + 1).swapaxes(0, 1)
        sums[part, degree + 1 :] = table @ (near * weight[levels])
        sums[part, : degree + 1] = table[:, : degree + 1] @ (near * y[levels])
    sums = sums.swapaxes(0, 1)
    gram, target = sums[degree + 1 + terms + terms[:, None]], np.zeros(sums[terms].shape)
    target[0] = 1
    return solve(gram, sums[terms], None, target, weight.sum(axis=0)[None, None])[0].swapaxes(1, 2)
