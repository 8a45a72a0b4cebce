"""The definition itself, on totals in place of rows, and for many windows at once."""

from typing import NamedTuple

import numpy as np

from lib._fast.totals import Totals, chunks
from lib._inputs.arrays import Floats, Integers
from lib._progress import progress
from lib.kernels import Kernel, weigh
from lib.least_squares import uncorrelated_terms


class Fits(NamedTuple):
    """One entry for each fit. Its window holds that sample's levels ``start:stop``."""

    sample: Integers
    x0: Floats
    radius: Floats
    start: Integers
    stop: Integers


def fit(
    totals: Totals,
    windows: Fits,
    kernel: Kernel,
    degree: int,
    without: tuple[Floats, Floats] | None = None,
) -> Floats:
    """The results of a `Shortcut`; `without` a row of that weight and y at each target."""
    results, levels = np.empty((4, len(windows.x0))), totals.x.shape[1]
    for part, width in progress(_alike(windows.stop - windows.start), "Fitting"):
        # Shorter windows are filled out with levels beyond the radius, which get no weight.
        cells = np.minimum(windows.start[part], levels - width)[:, None] + np.arange(width)
        in_sample = cells + levels * windows.sample[part, None]
        x = totals.x.take(cells if len(totals.x) == 1 else in_sample)
        near = Totals(x, *(None if a is None else a.take(in_sample) for a in totals[1:]))  # type: ignore[arg-type]
        x0 = windows.x0[part, None]
        if without:
            weight, y = (a[part, None] for a in without)
            own = x == x0
            near = Totals(
                x, near.rows - own, near.weight - own * weight, near.y - own * weight * y, None
            )
        x, rows = np.hstack([x, x0]), np.hstack([near.rows, 0 * x0])
        weights = weigh(np.abs(x - x0), windows.radius[part, None], kernel, rows)
        results[:, part] = polynomials(x, weights, near, degree)[..., 0]
    return results


def polynomials(x: Floats, kernel: Floats, totals: Totals, degree: int) -> Floats:
    """A polynomial for each row of totals. `x` and `kernel` hold its levels, then its targets."""
    width = totals.y.shape[1]
    weights = np.zeros_like(kernel)
    weights[:, :width] = kernel[:, :width] * totals.weight
    terms = uncorrelated_terms(x, weights, degree)
    at_levels, at_targets = [t[:, :width] for t in terms], [t[:, width:] for t in terms]
    y = kernel[:, :width] * totals.y

    results = np.zeros((4, *at_targets[0].shape))
    value, leverage, variance, fitted_degree = results
    fitted_degree -= 1
    for term, at_target in zip(at_levels, at_targets, strict=True):
        value += np.vecdot(term, y)[:, None] * at_target
        leverage += kernel[:, width:] * at_target**2
        fitted_degree += term.any(axis=1, keepdims=True)
        if totals.noise is not None:
            noise = term * kernel[:, :width] ** 2 * totals.noise
            for other, other_at_target in zip(at_levels, at_targets, strict=True):
                variance += np.vecdot(noise, other)[:, None] * at_target * other_at_target
    if totals.noise is None:
        variance[:] = np.nan
    results[:, fitted_degree[:, 0] < 0] = np.nan
    return results


def _alike(sizes: Integers) -> list[tuple[Integers, int]]:
    """Batches of windows of similar size, each with its largest size."""
    size_class = np.log2(np.maximum(sizes, 16)).astype(np.intp)
    batches = []
    for k in np.flatnonzero(np.bincount(size_class)):
        members = np.flatnonzero(size_class == k)
        width = max(1, int(sizes[members].max()))
        batches += [(members[part], width) for part in chunks(len(members), width)]
    return batches
