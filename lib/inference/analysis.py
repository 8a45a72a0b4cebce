"""The steps from rows to a span and a model of the noise, and from those to standard errors."""

from collections.abc import Callable

import numpy as np

from lib._inputs.arrays import Floats, Mask
from lib._inputs.checks import number_between
from lib.inference.bins import Bins
from lib.inference.controls import hold_fixed
from lib.inference.margins import Estimates
from lib.inference.noise import ClusterNoise, Noise
from lib.inference.rows import Rows
from lib.inference.serial import PanelNoise, SerialNoise
from lib.inference.smoother import Smoother, slope_weights, windows
from lib.inference.span import SMALLEST, WINDOW_BINS, choose_span, pilot_span, smallest_span

BIN_COUNTS = 120, 400, 1200  # finer bins are tried only if the span calls for them
FEWEST_NEIGHBOURS = 6
CELLS = 2**18  # smoother weights held at a time
NOISES = {  # by whether there are clusters, and whether x is time
    (False, False): Noise,
    (True, False): ClusterNoise,
    (False, True): SerialNoise,
    (True, True): PanelNoise,
}


class Analysis:
    def __init__(self, rows: Rows, span: float | None) -> None:
        if span is not None:
            span = number_between(span, "span", 0, np.inf)
            if span * len(rows) < FEWEST_NEIGHBOURS or span < SMALLEST:
                least = max(np.ceil(FEWEST_NEIGHBOURS / len(rows) * 1000) / 1000, SMALLEST)
                raise ValueError(f"span {span:g} is too small for a band: use {least:g} or more")
        kind = NOISES[rows.cluster is not None, rows.serial]
        for count in BIN_COUNTS:
            self.bins = bins = Bins(rows, count)
            # A first curve, too wiggly to be biased, shows the controls' effects and the noise.
            rough = Smoother(bins, smallest_span(bins))
            self.controls = hold_fixed(rows, rough.residuals)
            if span is None and (wider := pilot_span(bins)) > rough.span:
                rough = Smoother(bins, wider)
            self.span = span or choose_span(bins, self.controls.y, kind(rough, self.controls))
            if bins.exact or self.span * len(bins) >= 1.4 * WINDOW_BINS:
                break
        self.rows, self.means = rows, bins.mean(self.controls.y)
        self.noise = kind(Smoother(bins, self.span), self.controls)
        self._last = np.empty(0), np.empty((5, 0))

    def height_weights(self, at: Floats) -> Floats:
        return windows(self.bins, at, self.span).polynomial(2)

    def heights(self, at: Floats, curve: Floats) -> Estimates:
        """Standard errors for the exact `curve` at ascending points."""
        error, freedom, likeness, trials, _ = self._around(at)
        if self.rows.binary:
            return Estimates(curve.clip(0, 1), error, freedom, likeness, trials)
        return Estimates(curve, error, freedom, likeness)

    def too_far(self, at: Floats) -> Mask:
        """Where the curve would rest on guesswork rather than on rows nearby."""
        return np.asarray(self._around(at)[-1], dtype=bool)

    def _around(self, at: Floats) -> Floats:
        last = self._last  # a band asks about the same points twice
        if not np.array_equal(last[0], at):
            self._last = last = at.copy(), self._in_parts(self._examine, at)
        return last[1]

    def _examine(self, at: Floats) -> Floats:
        bins, x = self.bins, self.rows.x
        local = windows(bins, at, self.span)
        _, weights, cubic = local.polynomials()
        _, error, freedom, likeness = self._sums(weights)
        # In a lopsided window a parabola can still be biased. If so, a cubic disagrees with it by
        # more than noise explains, and the excess counts as error too.
        gap = cubic - weights
        excess = (gap @ self.means) ** 2 - np.vecdot(gap @ self.noise.covariance, gap)
        error = np.hypot(error, np.sqrt(np.maximum(excess, 0)) * self.rows.unit)

        squares = weights**2
        if_independent = np.sqrt(squares @ (bins.variance * self.noise.spread)) * self.rows.unit
        trials = np.minimum(if_independent / error, 1) ** 2 / (squares @ bins.variance)

        after = np.searchsorted(x, at).clip(1, len(x) - 1)
        nearest = np.minimum(np.abs(at - x[after - 1]), np.abs(x[after] - at))
        in_a_hole = nearest > local.reach[:, 0] / 2
        worse_than_one_row = squares @ (1 / bins.count) > 1.5
        says_nothing = (error > 0.75 * self.rows.unit) & (not self.rows.binary)
        return np.array(
            [error, freedom, likeness, trials, in_a_hole | worse_than_one_row | says_nothing]
        )

    def slopes(self, at: Floats) -> Estimates:
        extent = np.ptp(self.bins.x)  # a slope per unit of a tiny x could overflow when squared
        value, error, *rest = self._in_parts(
            lambda at: self._sums(slope_weights(self.bins, at, self.span) * extent), at
        )
        return Estimates(value / extent, error / extent, *rest)

    def average_slope(self) -> Estimates:
        extent, share = np.ptp(self.bins.x), self.bins.weight / self.bins.weight.sum()
        value, error, *rest = self._sums(
            share[None] @ slope_weights(self.bins, self.bins.x, self.span) * extent
        )
        return Estimates(value / extent, error / extent, *rest)

    def _sums(self, weights: Floats) -> Floats:
        """The first four parts of `Estimates`, for weighted sums of the bins' means."""
        spread = weights @ self.noise.covariance
        error = np.sqrt(np.maximum(np.vecdot(spread, weights), 1e-30))
        likeness = np.vecdot(spread[1:], weights[:-1]) / (error[1:] * error[:-1])
        unit, freedom = self.rows.unit, self.noise.freedom(weights)
        return np.array(
            [weights @ self.means * unit, error * unit, freedom, np.append(1, likeness)]
        )

    def _in_parts(self, answer: Callable[[Floats], Floats], at: Floats) -> Floats:
        parts = np.array_split(at, 1 + len(at) * len(self.bins) // CELLS)
        return np.hstack([answer(part) for part in parts])

    def limits(self) -> tuple[float, float]:
        """The range of x, without rows at either end that lie remote from the rest."""
        x, few = self.rows.x, max(2, len(self.rows) // 100)
        remote = np.diff(x) > (x[-few - 1] - x[few] or np.inf) / 2
        low = max((i + 1 for i in range(few) if remote[i]), default=0)
        high = max((i + 1 for i in range(few) if remote[-i - 1]), default=0)
        return x[low], x[-high - 1]
