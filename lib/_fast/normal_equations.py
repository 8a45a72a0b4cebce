"""Solve many small regressions from their sums."""

import numpy as np

from lib._inputs.arrays import Floats, Mask

SMALLEST_PIVOT = 1e-7  # as a share of the sums that cancel in it; nine digits are then left


def solve(
    gram: Floats, y: Floats, noise: Floats | None, target: Floats, size: Floats
) -> tuple[Floats, Mask]:
    """The results of a `Shortcut`, and which terms lost too many digits.

    With terms b and weights w, `gram` holds the sums of ``w b[i] b[j]``, `y` those of ``w b[i] y``,
    and `target` the terms at the target. ``size[i]`` bounds what was added up for ``gram[i, i]``,
    then for ``noise[i, i]``. Where digits were lost, the value is NaN. The arguments are spent.
    """
    terms, results = range(len(y)), np.empty((4, *y.shape[1:]))
    with np.errstate(all="ignore"):  # a pivot of zero fails the check below
        for i in terms:
            for j in terms[i + 1 :]:  # regress term i out of term j
                slope = gram[i, j] / gram[i, i]
                gram[j, j:] -= slope * gram[i, j:]
                y[j] -= slope * y[i]
                target[j] -= slope * target[i]
                if noise is not None:
                    noise[j] -= slope * noise[i]
                    noise[:, j] -= slope * noise[:, i]
        pivots = gram[terms, terms]
        shares = target / pivots
        np.einsum("i...,i...->...", shares, y, out=results[0])
        np.einsum("i...,i...->...", shares, target, out=results[1])
        results[2] = (
            np.nan if noise is None else np.einsum("i...,ij...,j...", shares, noise, shares)
        )
    results[3] = len(y) - 1
    lost = ~(pivots > SMALLEST_PIVOT * size[:, 0])
    if noise is not None:  # a standard error can spare two of those digits
        lost |= noise[terms, terms] < SMALLEST_PIVOT / 100 * size[:, 1]
    results[0, lost.any(axis=0)] = np.nan
    return results, lost
