"""What a model can declare that it computes, and the quick way to compute each."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lib._fast import batches, blocks, direct, surfaces
from lib._fast.polynomials import as_polynomial, quickened
from lib._fast.samples import Rows, Samples
from lib._fast.totals import CELLS, Totals, Windows, add_up, chunks, search
from lib._inputs.arrays import Floats, Integers
from lib._inputs.table import with_dummies
from lib.kernels import ON_THE_RADIUS, Kernel, bisquare, weigh
from lib.least_squares import uncorrelated_columns, uncorrelated_terms

HIGH_LEVERAGE = 0.9  # above this, dividing by 1 - leverage would lose digits


@dataclass(frozen=True, eq=False)
class Shortcut(ABC):
    """A weighted least-squares polynomial at each target.

    Its results are stacked: value, leverage and variance as in an `Estimate`, then the degree.
    """

    degree: int

    @abstractmethod
    def estimate(self, rows: Rows, at: Floats, noise: Floats | None) -> Floats:
        """The results at distinct points, in ascending order."""

    def leave_one_out(self, rows: Rows) -> Floats:
        """Each row's prediction from the others; NaN where that needs a real refit."""
        return _without_own_row(rows, self.estimate(rows, rows.x, None))


@dataclass(frozen=True, eq=False)
class Regression(Shortcut):
    """One multiple regression serves every target."""

    categories: list[int]

    def estimate(self, rows: Rows, at: Floats, noise: Floats | None) -> Floats:
        design, weights = with_dummies(np.vstack([rows.x, at]), self.categories), rows.weights
        terms, estimable = uncorrelated_columns(design, weights)
        at_rows, at_targets = terms[: rows.n], terms[rows.n :]
        results, centre = np.full((3, len(at)), np.nan), rows.y[0]
        results[0] = centre + at_targets @ ((weights * (rows.y - centre)) @ at_rows)
        results[1] = np.vecdot(at_targets, at_targets)
        if noise is not None:
            covariance = (at_rows.T * weights**2 * noise) @ at_rows
            results[2] = np.vecdot(at_targets @ covariance, at_targets)
        return np.where(estimable, results, np.nan)


@dataclass(frozen=True, eq=False)
class OnePredictor(Shortcut):
    """It works on the totals at each level of x, for many samples at once."""

    @abstractmethod
    def _fit(self, totals: Totals, x0: Floats) -> Floats:
        """The results by sample and target. x0 ascends."""

    def estimate(self, rows: Rows, at: Floats, noise: Floats | None) -> Floats:
        return self.for_samples(Samples(rows), at[None], noise)[:, 0]

    def for_samples(self, samples: Samples, x0: Floats, noise: Floats | None = None) -> Floats:
        totals, centre = add_up(samples, noise)
        results = self._fit(totals, x0)
        results[0] += centre
        return results

    def curves(self, samples: Samples, at: Floats, robust: bool) -> Floats:
        """What `Smoother.curve` gives for each sample."""
        if robust:
            y = samples.y
            rounding = 1e-12 * np.ptp(y, axis=1, keepdims=True) + 1e-15 * np.abs(y[:, :1])
            robustness, levels, level = np.ones_like(y), samples.levels, samples.level
            same_windows = self._placed(add_up(samples, None)[0], levels)
            for _ in range(3):
                fitted = np.take_along_axis(same_windows._values(samples, levels), level, axis=1)
                residuals = np.abs(y - fitted)
                median = samples.median(residuals)
                exact = median <= rounding
                u = residuals / np.where(exact, np.inf, 6 * median)
                robustness = np.where(exact, robustness, bisquare(u))
                samples = samples.reweighted(robustness)
        return self._values(samples, at[None])

    def _placed(self, totals: Totals, x0: Floats) -> OnePredictor:
        """This shortcut for these rows and targets only, whatever their weights."""
        return self

    def _values(self, samples: Samples, x0: Floats) -> Floats:
        values: Floats = self.for_samples(samples, x0)[0]
        if samples.robustness is None or not np.isnan(values).any():
            return values
        return np.where(np.isnan(values), self._values(samples.reweighted(None), x0), values)

    def leave_one_out(self, rows: Rows) -> Floats:
        levels, level = rows.distinct
        return _without_own_row(rows, self.estimate(rows, levels, None)[:2, level])


@dataclass(frozen=True, eq=False)
class WithinBins(OnePredictor):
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
class Window(OnePredictor):
    """Rows count by the kernel of their distance from the target, out to some radius."""

    kernel: Kernel

    @abstractmethod
    def _radius(self, totals: Totals, x0: Floats, held_out: int = 0) -> Floats:
        """The radius for each sample and target, not counting `held_out` rows at the target."""

    def _fit(self, totals: Totals, x0: Floats) -> Floats:
        return self._fit_within(totals, x0, self._radius(totals, x0))

    def _placed(self, totals: Totals, x0: Floats) -> OnePredictor:
        return FixedWindow(self.degree, self.kernel, self._radius(totals, x0))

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
            each = (slice(i, i + 1) for i in range(len(x0)))
            return np.hstack([self._fit_within(totals.cut(i), x0[i], radius[i]) for i in each])
        else:
            results = np.full((4, *radius.shape), np.nan)
        left = np.isnan(results[0])
        if left.any():
            x0 = np.broadcast_to(x0, radius.shape)
            rest = direct.Fits(left.nonzero()[0], *(a[left] for a in (x0, radius, start, stop)))
            kernel = polynomial.weight if polynomial else self.kernel
            results[:, left] = direct.fit(totals, rest, kernel, self.degree)
        return results

    def leave_one_out(self, rows: Rows) -> Floats:
        # With the radius that the other rows would give, taking a row out is exact.
        (totals, centre), level = add_up(Samples(rows), None), rows.distinct[1]
        radius = self._radius(totals, totals.x, held_out=1)
        fits = self._fit_within(totals, totals.x, radius)[:2, 0, level]
        fits[0] += centre
        predictions = _without_own_row(rows, fits)
        if (unsafe := np.isnan(predictions)).any():
            x0, radius = totals.x[0, level[unsafe]], radius[0, level[unsafe]]
            windows = direct.Fits(0 * level[unsafe], x0, radius, *_bounds(totals.x, x0, radius))
            own = rows.weights[unsafe], rows.y[unsafe] - centre
            refits = direct.fit(totals, windows, self.kernel, self.degree, own)
            predictions[unsafe] = refits[0] + centre
        return predictions


@dataclass(frozen=True, eq=False)
class FixedWindow(Window):
    radius: float | Floats

    def _radius(self, totals: Totals, x0: Floats, held_out: int = 0) -> Floats:
        return np.full((len(totals.rows), x0.shape[1]), self.radius, dtype=float)


@dataclass(frozen=True, eq=False)
class NearestRows(Window):
    """The radius is `stretch` times the distance to the farthest of ``neighbours(n)`` rows."""

    neighbours: Callable[[int], int]
    stretch: float
    scales: Callable[[Floats], Floats]  # the unit of distance in each of several predictors

    def estimate(self, rows: Rows, at: Floats, noise: Floats | None) -> Floats:
        if at.ndim == 1:
            return super().estimate(rows, at, noise)
        last = self.neighbours(rows.n) - 1

        def radius(squares: Floats) -> Floats:
            return np.sqrt(np.partition(squares, last)[:, last]) * self.stretch

        return surfaces.fit(rows, at, noise, self.degree, self.kernel, self.scales(rows.x), radius)

    def leave_one_out(self, rows: Rows) -> Floats:
        # With several predictors, taking a row out changes their scales.
        return super().leave_one_out(rows) if rows.x.ndim == 1 else np.full(rows.n, np.nan)

    def matrix(self, knots: Floats, bins: Integers, weights: Floats) -> Floats:
        """The smoother matrix, from and to the knots, for rows that lie at ``knots[bins]``."""
        radius = self.radii(knots.repeat(np.bincount(bins)), knots)[:, None]
        near = weigh(np.abs(knots - knots[:, None]), radius, quickened(self.kernel))
        near *= np.bincount(bins, weights)
        terms = uncorrelated_terms(np.broadcast_to(knots, near.shape), near, self.degree)
        return np.asarray(near * np.einsum("kii,kij->ij", terms, terms))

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
        after = search(first + last, 2 * x0)
        start = np.arange(0, first.size, first.shape[1])[:, None]
        runs = start + np.maximum(after - 1, 0), start + np.minimum(after, first.shape[1] - 1)
        reaches = [np.maximum(x0 - first.take(run), last.take(run) - x0) for run in runs]
        return np.asarray(np.minimum(*reaches) * self.stretch)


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


def _without_own_row(rows: Rows, fits: Floats) -> Floats:
    """The leave-one-out residual is ``residual / (1 - leverage)``."""
    leverage = fits[1] * rows.weights
    return np.asarray(
        rows.y - (rows.y - fits[0]) / np.where(leverage < HIGH_LEVERAGE, 1 - leverage, np.nan)
    )
