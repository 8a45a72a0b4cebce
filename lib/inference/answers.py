"""The weights behind each of a curve's answers, and where the rows support one."""

from functools import cached_property

import numpy as np

from lib import _fast
from lib._inputs.arrays import Floats, Integers, Mask
from lib._inputs.checks import small_enough
from lib.fit import Fit
from lib.inference.analysis import Analysis
from lib.inference.intervals import Estimates, critical_t
from lib.inference.span import WIDEST
from lib.loess import Loess

MOST_VARIANCE = 1.5  # of an estimate worth giving, as a multiple of a single row's
HOLE = 1 / 8  # a point this share of the range of x from every row is in a hole
LONE_CLUSTER = 0.4  # degrees of freedom; so few mean that one cluster makes 85% of the variance
TEST_SPANS = WIDEST, 0.5  # the test looks for a bend at these spans and at the curve's own


class Answers:
    """One curve: that of all the rows, or of one side of a cutoff. Points are floats here."""

    def __init__(self, analysis: Analysis, side: int) -> None:
        self.analysis, self.bins = analysis, analysis.bins
        self.side, self.span = self.bins.sides[side], analysis.fit.spans[side]
        self.rows, self.y = analysis.rows.only(self.side.rows), analysis.fit.y[self.side.rows]
        self.fit = self.rows.fit(Loess(self.span), self.y)
        self._last: tuple[bytes, Floats, Estimates] | None = None

    def heights(self, at: Floats) -> Estimates:
        weights, found = self._around(at)
        found = found._replace(value=self._curve(at, weights))
        if not self.rows.event:
            return found
        parts = weights[0] ** 2 * self.bins.variance
        one_row = parts @ self.analysis.independent.variance / parts.sum(axis=1) * self.rows.unit**2
        return found._replace(value=found.value.clip(0, 1), trials=one_row / found.error**2)

    def slopes(self, at: Floats) -> Estimates:
        radius = self.bins.radius(self.side, at, self.span)
        return self._rise(at, np.minimum(radius, np.ptp(self.rows.limits)) / 10, None)

    def average_slope(self) -> Estimates:
        x, weight = self.bins.x[self.side.bins], self.bins.weight[self.side.bins]
        near = self.among(x, *self.rows.limits)  # a remote row has no slope worth the name
        reach = np.ptp(np.quantile(self.rows.x, [0.25, 0.75])) / 8
        return self._rise(x[near], reach, weight[None, near] / weight[near].sum())

    def bends(self) -> Estimates:
        """How far curves of a few spans stray from the least-squares line."""
        bins, side = self.bins, self.side
        x, root, line = bins.x[side.bins], np.sqrt(bins.weight), bins.polynomials(1)
        less_line = np.eye(len(bins)) - line @ np.linalg.pinv(root[:, None] * line) * root
        at = x[self.among(x, *self.rows.limits)]
        spans = sorted({self.span, *TEST_SPANS}, reverse=True)
        weights = np.vstack([bins.weights(side, at, bins.radius(side, at, s)) for s in spans])
        return self.analysis.estimates((weights @ less_line)[None])

    def new_row(self, at: Floats, heights: Estimates, level: float) -> Floats:
        """Where one new y falls: it misses the curve by its own noise and by the curve's error."""
        analysis, part = self.analysis, self.side.bins
        variance = analysis.independent.variance
        own: Floats = np.interp(at, self.bins.x[part], variance[part])
        size: Floats = np.hypot(own**0.5 * self.rows.unit, heights.error)
        if len(analysis.models) > 1:  # shared noise also hides in the curve, out of the residuals
            size = np.hypot(size, heights.se)
        return np.asarray(heights.value + np.outer(self._residual_range(level), size))

    def keep_sign(
        self, at: Floats, heights: Estimates, lower: Floats, upper: Floats
    ) -> tuple[Estimates, Floats, Floats]:
        """If y never crosses 0, as a count cannot, then among the rows nor does a band."""
        y, x = self.rows.data.y, self.rows.x
        sign = (int(y.min() >= 0) - int(y.max() <= 0)) * self.among(at, x[0], x[-1])
        if self.analysis.rows.controls:  # a y that is moved to other controls may cross
            return heights, lower, upper
        # An estimate that has crossed takes its band back with it, lest the band close up.
        band = np.array([heights.value, lower, upper]) - heights.value * (sign * heights.value < 0)
        value, lower, upper = np.where(sign * band < 0, 0, band)
        return heights._replace(value=value), lower, upper

    def why_missing(self, at: Floats) -> list[str]:
        rows = self.rows
        inside = self.among(at, rows.x[0], rows.x[-1])
        far = np.zeros_like(inside)
        far[inside] = self._too_far(at[inside]) if inside.any() else False
        ends = " to ".join(map(rows.data.scale.describe, rows.x[[0, -1]]))
        support = "the rows of enough periods" if rows.groupings else "the rows"
        support = "the rows of enough clusters" if rows.cluster is not None else support
        reasons = [
            "",
            "missing",
            f"outside the observed range of {rows.data.x_name} ({ends})",
            f"too far from {support} for the curve to be trusted",
        ]
        return [reasons[i] for i in np.select([np.isnan(at), ~inside, far], [1, 2, 3])]

    @staticmethod
    def among(at: Floats, low: float, high: float) -> Mask:
        slack = 1e-12 * (high - low)
        return (at >= low - slack) & (at <= high + slack)

    def _too_far(self, at: Floats) -> Mask:
        """Where the curve would rest on guesswork rather than on rows nearby."""
        x, (weights, found) = self.rows.x, self._around(at)
        after: Integers = x.searchsorted(at).clip(1, len(x) - 1)
        nearest: Floats = np.minimum(abs(at - x.take(after - 1)), abs(x.take(after) - at))
        far = max(np.ptp(self.rows.limits) * HOLE, 2 * np.median(np.diff(self.bins.x)))
        in_a_hole = nearest > np.minimum(self.bins.radius(self.side, at, self.span) / 2, far)
        noisy = weights[0] ** 2 @ (1 / self.bins.count) > MOST_VARIANCE
        remote = ~self.among(at, *self.rows.limits)
        return np.asarray(in_a_hole | noisy | remote | (found.df < LONE_CLUSTER))

    def _around(self, at: Floats) -> tuple[Floats, Estimates]:
        last = self._last  # a band asks about the same points twice
        if last is None or last[0] != at.tobytes():
            weights = self._weights(at)
            self._last = last = at.tobytes(), weights, self.analysis.estimates(weights)
        return last[1:]

    def _weights(self, at: Floats) -> Floats:
        small_enough(4 * len(at) * len(self.bins), f"a band at {len(at):,} points")
        return self.analysis.weights(self.side, at)

    def _curve(self, at: Floats, weights: Floats) -> Floats:
        """LOESS of every row, which the bins give exactly if none holds two values of x."""
        if self.bins.exact:
            return np.asarray(
                self.rows.middle + weights[0] @ self.analysis.fit.means * self.rows.unit
            )
        with _fast.large_job():
            return self._fit_to_floats.predict(at, extrapolate=True)

    @cached_property
    def _fit_to_floats(self) -> Fit:
        rows = self.rows
        if rows.data.scale.origin is None:
            return self.fit
        return Loess(self.span).fit(rows.x, rows.middle + self.y * rows.unit, weights=rows.weight)

    def _rise(self, at: Floats, reach: Floats | float, shares: Floats | None) -> Estimates:
        """The curve's rise over a run that takes in the values of x on either side, or its mean."""
        x, extent = self.rows.x, np.ptp(self.rows.limits)
        slack = 1e-9 * extent
        before, after = x.searchsorted(at - slack) - 1, x.searchsorted(at + slack)
        low, high = self.rows.limits
        left: Floats = np.minimum(at - reach, x[before.clip(0)])
        right: Floats = np.maximum(at + reach, x[after.clip(max=len(x) - 1)])
        ends = np.array([left, right])
        inside = self.among(at, low, high)
        ends[:, inside] = ends[:, inside].clip(low, high)
        run = (ends[1] - ends[0]) / extent  # so that no square overflows, whatever the units
        start, end = map(self._weights, ends)
        weights = (end - start) / run[:, None]
        value = (self._curve(ends[1], end) - self._curve(ends[0], start)) / run
        if shares is not None:
            weights, value = shares @ weights, shares @ value
        found = self.analysis.estimates(weights, value / extent)
        return found._replace(se=found.se / extent, bias=found.bias / extent)

    def _residual_range(self, level: float) -> Floats:
        """The range that holds `level` of the residuals, each over its own standard deviation."""
        fit = self.analysis.fit
        shown = fit.kept > 0.05  # the curve passes through a row that stands alone
        variance = self.analysis.independent.variance[self.bins.of_row] * fit.kept
        misses = fit.residuals[shown] / np.sqrt(variance[shown])
        normal = float(critical_t(1 - level, np.array(max(fit.kept.sum(), 3))))
        if len(misses) == 0:
            return np.array([-normal, normal])
        order = np.argsort(misses)
        misses, weight = misses[order], self.bins.rows.weight[shown][order]
        # A new row is as likely to land in any of the n + 1 gaps that n rows leave.
        one_row = weight @ weight / weight.sum()
        below = (weight.cumsum() - weight / 2 + one_row / 2) / (weight.sum() + one_row)
        beyond = min(misses[0], -normal), max(misses[-1], normal)  # for tails that no row reached
        edges = np.interp([(1 - level) / 2, (1 + level) / 2], below, misses, *beyond)
        return edges if edges[0] < edges[1] else np.array([-normal, normal])
