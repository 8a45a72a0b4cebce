"""What a model can declare that it computes, and the quick way to compute each."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lib._fast import batches, blocks, direct
from lib._fast.polynomials import as_polynomial
from lib._fast.totals import CELLS, Estimate, Totals, Windows, add_up, chunks, search
from lib._inputs.arrays import Floats, Integers, Mask
from lib._inputs.samples import Samples
from lib.kernels import ON_THE_RADIUS, Kernel


@dataclass(frozen=True, eq=False)
class Shortcut(ABC):
    """A weighted least-squares polynomial at each target."""

    degree: int

    @abstractmethod
    def _fit(self, totals: Totals, x0: Floats) -> Floats:
        """The fields of an `Estimate`, stacked. x0 ascends."""

    def estimate(self, samples: Samples, x0: Floats, noise: Floats | None) -> Estimate:
        totals, centre = add_up(samples, noise)
        results = self._fit(totals, x0)
        results[0] += centre
        return Estimate(*results)

    def leave_one_out(self, samples: Samples) -> tuple[Floats, Mask]:
        """Each row's prediction from the one sample's other rows, and which need a real refit."""
        totals, centre = add_up(samples, None)
        predictions, unsafe = _without_own_row(samples, centre, self._fit(totals, totals.x))
        return predictions + centre, unsafe


@dataclass(frozen=True, eq=False)
class Bins(Shortcut):
    """All rows between the same two dividers count equally."""

    dividers: Floats

    def _fit(self, totals: Totals, x0: Floats) -> Floats:
        cuts = np.concatenate([[-np.inf], self.dividers, [np.inf]])
        levels, targets = (search(points, cuts[None], "right") for points in (totals.x, x0))
        results = np.full((4, len(totals.rows), x0.shape[1]), np.nan)
        x0 = np.broadcast_to(x0, results.shape[1:])
        for k in np.flatnonzero(np.diff(levels).any(axis=0) & np.diff(targets).any(axis=0)):
            rows, wanted = (slice(a[:, k].min(), a[:, k + 1].max()) for a in (levels, targets))
            for samples in chunks(
                len(x0), int(rows.stop - rows.start + wanted.stop - wanted.start)
            ):
                window = totals.cut(samples, rows)
                x = np.hstack([np.broadcast_to(window.x, window.y.shape), x0[samples, wanted]])
                member = (cuts[k] < x) & (x <= cuts[k + 1])
                fits = direct.polynomials(x, member * 1.0, window, self.degree)
                np.copyto(results[:, samples, wanted], fits, where=member[:, window.y.shape[1] :])
        return results


@dataclass(frozen=True, eq=False)
class Window(Shortcut):
    """Rows count by the kernel of their distance from the target, out to some radius."""

    kernel: Kernel

    @abstractmethod
    def _radius(self, totals: Totals, x0: Floats, held_out: int = 0) -> Floats:
        """The radius for each sample and target, not counting `held_out` rows at the target."""

    def _fit(self, totals: Totals, x0: Floats) -> Floats:
        return self._fit_within(totals, x0, self._radius(totals, x0))

    def _fit_within(self, totals: Totals, x0: Floats, radius: Floats) -> Floats:
        """Try the route that suits the sizes. What it leaves unsettled is fitted directly."""
        polynomial = as_polynomial(self.kernel)
        start, stop = _bounds(totals.x, x0, radius)
        if polynomial and len(totals.x) == 1:
            windows = Windows(x0[0], radius, start, stop)
            route = batches.fit if batches.pays(totals, windows, polynomial) else blocks.fit
            results = route(totals, windows, polynomial, self.degree)
        elif polynomial and (stop[0] - start[0]).sum(dtype=float) > 4 * CELLS:
            # Long samples with x of their own go one by one.
            x0 = np.broadcast_to(x0, radius.shape)
            lines = (slice(i, i + 1) for i in range(len(x0)))
            return np.hstack([self._fit_within(totals.cut(i), x0[i], radius[i]) for i in lines])
        else:
            results = np.full((4, *radius.shape), np.nan)
        left = np.isnan(results[0])
        if left.any():
            x0 = np.broadcast_to(x0, radius.shape)
            rest = direct.Fits(left.nonzero()[0], *(a[left] for a in (x0, radius, start, stop)))
            kernel = polynomial.weight if polynomial else self.kernel
            results[:, left] = direct.fit(totals, rest, kernel, self.degree)
        return results

    def leave_one_out(self, samples: Samples) -> tuple[Floats, Mask]:
        # With the radius that the other rows would give, taking a row out is exact.
        totals, centre = add_up(samples, None)
        radius = self._radius(totals, totals.x, held_out=1)
        fits = self._fit_within(totals, totals.x, radius)
        predictions, unsafe = _without_own_row(samples, centre, fits)
        if unsafe.any():
            level = samples.level[0, unsafe]
            x0, radius = totals.x[0, level], radius[0, level]
            windows = direct.Fits(0 * level, x0, radius, *_bounds(totals.x, x0, radius))
            own = samples.weights[0, unsafe], samples.y[0, unsafe] - centre
            predictions[unsafe] = direct.fit(totals, windows, self.kernel, self.degree, own)[0]
        return predictions + centre, np.isnan(predictions) & (samples.robustness is not None)


@dataclass(frozen=True, eq=False)
class FixedWindow(Window):
    radius: float

    def _radius(self, totals: Totals, x0: Floats, held_out: int = 0) -> Floats:
        return np.full((len(totals.rows), x0.shape[1]), float(self.radius))


@dataclass(frozen=True, eq=False)
class NearestRows(Window):
    """The radius is `stretch` times the distance to the farthest of ``neighbours(n)`` rows."""

    neighbours: Callable[[int], int]
    stretch: float

    def _radius(self, totals: Totals, x0: Floats, held_out: int = 0) -> Floats:
        rows = totals.rows.astype(np.intp)
        sizes, which = np.unique(rows.sum(axis=1), return_inverse=True)
        q = np.array([self.neighbours(int(n) - held_out) + held_out for n in sizes])[which]
        return self._reach(*_runs(totals.x, rows, q), x0)

    def radii(self, x: Floats, x0: Floats) -> Floats:
        """The radius at each target, among rows whose x ascends."""
        q = self.neighbours(len(x))
        return self._reach(x[None, : len(x) - q + 1], x[None, q - 1 :], x0[None]).ravel()

    def _reach(self, first: Floats, last: Floats, x0: Floats) -> Floats:
        """The nearest rows are consecutive, and their run is one of the two best centred on x0."""
        beyond = search(first + last, 2 * x0)
        runs = np.clip([beyond - 1, beyond], 0, first.shape[1] - 1)
        runs += np.arange(0, first.size, first.shape[1])[:, None]
        reach: Floats = np.maximum(x0 - first.take(runs), last.take(runs) - x0).min(axis=0)
        return reach * self.stretch


def _runs(x: Floats, rows: Integers, q: Integers) -> tuple[Floats, Floats]:
    """The first and the last x of the runs of q consecutive rows in each sample."""
    x, sizes = np.broadcast_to(x, rows.shape), rows.sum(axis=1)
    if np.ptp(sizes) == 0 and sizes[0] < 4 * rows.shape[1]:
        every_row = x.ravel().repeat(rows.ravel()).reshape(len(rows), -1)
        return every_row[:, : sizes[0] - q[0] + 1], every_row[:, q[0] - 1 :]
    # With many ties, it is enough to try the runs that begin at a level's first row.
    so_far = rows.cumsum()
    last = so_far.searchsorted(so_far.reshape(rows.shape) - rows + q[:, None])
    same_sample = last // rows.shape[1] == np.arange(len(x))[:, None]
    return x, np.where(same_sample, x.take(last, mode="clip"), np.inf)


def _bounds(x: Floats, x0: Floats, radius: Floats) -> tuple[Integers, Integers]:
    """The levels ``start:stop`` that lie inside or on each radius."""
    reach = radius * (1 + ON_THE_RADIUS)
    return search(x, x0 - reach), search(x, x0 + reach, "right")


def _without_own_row(samples: Samples, centre: float, fits: Floats) -> tuple[Floats, Mask]:
    """Take each row out of its own fit, except where it carries so much that this is unsafe."""
    value, leverage = fits[:2, 0].take(samples.level[0], axis=1)
    leverage *= samples.weights[0]
    safe = leverage < 0.9
    return (value - leverage * (samples.y[0] - centre)) / np.where(
        safe, 1 - leverage, np.nan
    ), ~safe
