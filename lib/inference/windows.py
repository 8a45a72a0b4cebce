"""The weights that LOESS gives to each bin's mean, for the curve and for its slope."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from lib import _fast, kernels
from lib._inputs.arrays import Floats
from lib.inference.bins import Bins
from lib.loess import Loess

WIDEST = 4  # a span so large that the local fits are nearly one global fit
CUBIC_REACH = 1.25  # in radii: a cubic has one more term to estimate, so its window is longer


def radius(bins: Bins, at: Floats, span: float) -> Floats:
    """The radius of `Loess(span)` at each point. It counts rows, not bins."""
    return _fast.radii(Loess(span), bins.rows.x, at)


class Windows:
    """The window around each point: a row per point, and a column per bin."""

    def __init__(self, bins: Bins, at: Floats, reach: Floats) -> None:
        self.reach = np.where(reach > 0, reach, np.diff(bins.x).min() / 2)[:, None]
        offset = bins.x - at[:, None]
        self.u, distance = np.clip(offset / self.reach, -1, 1), np.abs(offset)
        to_a_bin = np.maximum(self.reach, distance.min(axis=1, keepdims=True))
        kernel = kernels.weigh(distance, to_a_bin, _fast.quickened(Loess().kernel))
        self.levels = (kernel > 0).sum(axis=1)
        self.weight = kernel * bins.weight

    def polynomials(self, *, slope: bool = False) -> Iterator[Floats]:
        """Smoother weights for the height, or slope, of a local line, then parabola, then cubic.

        Each adds a term that is uncorrelated with those before it (Forsythe's recurrence), so it
        is a regression on its own and no equations need solving.
        """
        weighted = self.weight
        size = weighted.sum(axis=1, keepdims=True)
        result = np.zeros_like(weighted) if slope else weighted / size
        # Each term is known at the bins, and by its height and its rise at the centre.
        term, height, rise = np.ones_like(size), np.ones_like(size), np.zeros_like(size)
        before, back = (rise, rise, rise), rise
        for power in 1, 2, 3:
            raised = self.u * term
            shift = np.vecdot(weighted, raised)[:, None] / size
            raised -= shift * term + back * before[0]
            centre = -shift * height - back * before[1], height - shift * rise - back * before[2]
            before, (term, height, rise) = (term, height, rise), (raised, *centre)
            weighted = self.weight * term
            squares = np.vecdot(weighted, term)[:, None]
            possible = (self.levels[:, None] > power) & (squares > 0)  # k values of x fit k terms
            back, size = squares / size, np.where(possible, squares, np.inf)
            result = result + weighted * ((rise / self.reach if slope else height) / size)
            yield result

    def polynomial(self, degree: int, *, slope: bool = False) -> Floats:
        return next(islice(self.polynomials(slope=slope), degree - 1, None))


def windows(bins: Bins, at: Floats, span: float) -> Windows:
    return Windows(bins, at, radius(bins, at, span))


def slope_weights(bins: Bins, at: Floats, span: float) -> Floats:
    """A local cubic's slope, since a parabola's is biased wherever the curve's bend is changing.

    It is the rise over the whole extent of x, which cannot overflow whatever the units.
    """
    # However tied x is, the window takes in five values of it.
    k = min(4, len(bins) - 1)
    fifth_nearest = np.partition(np.abs(bins.x - at[:, None]), k, axis=1)[:, k]
    reach = CUBIC_REACH * np.maximum(radius(bins, at, span), fifth_nearest)
    return Windows(bins, at, reach).polynomial(3, slope=True) * bins.extent


class BinnedLoess:
    """LOESS at every bin, carried to each row of the bin along the curve's tangent."""

    def __init__(self, bins: Bins, span: float) -> None:
        self.bins, self.span = bins, span
        local = windows(bins, bins.x, span)
        self.weights = local.polynomial(2)
        self.slopes = None if bins.exact else local.polynomial(2, slope=True)

    def residuals(self, values: Floats) -> Floats:
        bins, means = self.bins, self.bins.mean(values)
        left = values - bins.per_row(self.weights @ means)
        if self.slopes is not None:
            left -= bins.per_row(self.slopes @ means) * (bins.rows.x - bins.per_row(bins.x))
        return left

    def noise_kept(self) -> Floats:
        """The share of each row's variance that shows in its residual. The curve takes the rest."""
        bins = self.bins
        own = bins.per_row(self.weights.diagonal()) * bins.share
        kept = 1 - 2 * own + bins.per_row(self.weights**2 @ bins.variance)
        return np.asarray(kept.clip(0))
