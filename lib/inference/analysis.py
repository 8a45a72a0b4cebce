"""The steps from rows to a span and a model of the noise, and from those to standard errors."""

from collections.abc import Callable

import numpy as np

from lib._inputs.arrays import Floats, Mask
from lib.inference.bins import BIN_COUNTS, Bins
from lib.inference.clusters import ClusterNoise, PanelNoise
from lib.inference.controls import hold_fixed
from lib.inference.margins import Estimates
from lib.inference.noise import ROUNDING, Noise
from lib.inference.rows import Rows
from lib.inference.serial import SerialNoise
from lib.inference.span import checked_span, choose_span, fine_enough, smallest_span
from lib.inference.windows import BinnedLoess, slope_weights, windows

CELLS = 2**18  # smoother weights held at a time
MOST_VARIANCE = 1.5  # of an estimate worth giving, as a multiple of a single row's
MOST_ERROR = 0.75  # in half ranges of y; any more, and the band is far wider than all the data
HOLE = 1 / 8  # a point this share of the range of x from every row is in a hole
NOISES = {  # by whether there are clusters, and whether x is time
    (False, False): Noise,
    (True, False): ClusterNoise,
    (False, True): SerialNoise,
    (True, True): PanelNoise,
}


class Analysis:
    """Everything that the answers share. Points are floats here, and come in ascending order."""

    def __init__(self, rows: Rows, span: float | None) -> None:
        span = None if span is None else checked_span(span, len(rows))
        kind = NOISES[rows.cluster is not None, rows.serial]
        for count in BIN_COUNTS:
            bins = Bins(rows, count)
            rough = BinnedLoess(bins, smallest_span(bins))  # too wiggly to be biased
            controls = hold_fixed(rows, rough.residuals)  # refuses any that x determines
            self.span = span or choose_span(rough, controls, kind)
            if fine_enough(bins, self.span):
                break
        curve = BinnedLoess(bins, self.span)
        self.controls = hold_fixed(rows, curve.residuals)
        self.noise = kind(curve, self.controls)
        self.rows, self.bins, self.means = rows, bins, bins.mean(self.controls.y)
        self._last = np.empty(0), np.empty((6, 0))

    def heights(self, at: Floats, curve: Floats, bias: Floats | None = None) -> Estimates:
        """Standard errors for the exact `curve`, with an allowance for its bias."""
        error, freedom, likeness, seen, trials, _ = self._around(at)
        total = np.hypot(error, seen if bias is None else bias)
        if self.rows.binary:
            trials = trials * (error / total) ** 2
            return Estimates(curve.clip(0, 1), total, freedom, likeness, trials)
        return Estimates(curve, total, freedom, likeness, tails=self.noise.tails)

    def slopes(self, at: Floats) -> Estimates:
        return self._per_unit(
            self._in_parts(lambda part: self._sums(slope_weights(self.bins, part, self.span)), at)
        )

    def average_slope(self) -> Estimates:
        bins, (low, high) = self.bins, self.rows.limits
        near = (bins.x >= low) & (bins.x <= high)  # a remote row has no slope worth the name
        share = bins.weight[near] / bins.weight[near].sum()
        return self._per_unit(
            self._sums(share[None] @ slope_weights(bins, bins.x[near], self.span))
        )

    def too_far(self, at: Floats) -> Mask:
        """Where the curve would rest on guesswork rather than on rows nearby."""
        return np.asarray(self._around(at)[-1], dtype=bool)

    def _around(self, at: Floats) -> Floats:
        last = self._last  # a band asks about the same points twice
        if not np.array_equal(last[0], at):
            self._last = last = at.copy(), self._in_parts(self._examine, at)
        return last[1]

    def _examine(self, at: Floats) -> Floats:
        bins, unit = self.bins, self.rows.unit
        local = windows(bins, at, self.span)
        _, weights, cubic = local.polynomials()
        _, error, freedom, likeness = self._sums(weights)

        # In a lopsided window a parabola can still be biased. If so, a cubic disagrees with it by
        # more than noise explains.
        gap = cubic - weights
        excess = (gap @ self.means) ** 2 - np.vecdot(gap @ self.noise.covariance, gap)
        bias = np.sqrt(np.maximum(excess, 0)) * unit

        squares = weights**2
        if_independent = np.sqrt(squares @ (bins.variance * self.noise.spread)) * unit
        trials = np.minimum(if_independent / error, 1) ** 2 / (squares @ bins.variance)

        unsupported = self._in_a_hole(at, local.reach[:, 0]) | self.noise.hidden(weights)
        unsupported |= squares @ (1 / bins.count) > MOST_VARIANCE
        if not self.rows.binary:
            unsupported |= np.hypot(error, bias) > MOST_ERROR * unit
        return np.array([error, freedom, likeness, bias, trials, unsupported])

    def _in_a_hole(self, at: Floats, reach: Floats) -> Mask:
        x, (low, high) = self.rows.x, self.rows.limits
        after = np.searchsorted(x, at).clip(1, len(x) - 1)
        nearest = np.minimum(np.abs(at - x[after - 1]), np.abs(x[after] - at))
        far = max((high - low) * HOLE, 2 * np.median(np.diff(self.bins.x)))
        slack = 1e-9 * (high - low)
        remote = (at < low - slack) | (at > high + slack)
        return np.asarray(remote | (nearest > np.minimum(reach / 2, far)))

    def _sums(self, weights: Floats) -> Floats:
        """The first four parts of `Estimates`, for weighted sums of the bins' means."""
        spread = weights @ self.noise.covariance
        size = np.sqrt(np.maximum(np.vecdot(spread, weights), 1e-30))
        likeness = np.ones_like(size)
        likeness[1:] = np.vecdot(spread[1:], weights[:-1]) / (size[1:] * size[:-1])
        error = np.sqrt(np.maximum(self.noise.variance(weights), 1e-30))
        unit = self.rows.unit
        value, freedom = weights @ self.means * unit, self.noise.freedom(weights)
        return np.array([value, error * unit, freedom, likeness])

    def _per_unit(self, sums: Floats) -> Estimates:
        (value, error), (freedom, likeness) = sums[:2] / self.bins.extent, sums[2:]
        return Estimates(value, error, freedom, likeness, tails=self.noise.tails)

    def _in_parts(self, answer: Callable[[Floats], Floats], at: Floats) -> Floats:
        parts = np.array_split(at, 1 + len(at) // (CELLS // len(self.bins)))
        return np.hstack([answer(part) for part in parts])


def check_noisy(*analyses: Analysis) -> None:
    if all(np.abs(analysis.noise.residuals).max() < ROUNDING for analysis in analyses):
        data = analyses[0].rows.data
        raise ValueError(
            f"{data.y_name} follows {data.x_name} exactly, with no noise to base a band on"
        )
