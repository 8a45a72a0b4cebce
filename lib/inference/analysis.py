"""From rows to a span and a model of the noise, and from any weights to estimates."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from math import ceil, sqrt

import numpy as np

from lib._inputs.arrays import Floats, Values
from lib._inputs.checks import MAX_RESULTS, number_between
from lib.inference.bins import Bins, Side
from lib.inference.clusters import Clustered
from lib.inference.controls import Controls
from lib.inference.intervals import Estimates
from lib.inference.noise import ROUNDING, Independent, Noise, autocorrelation, variance_of
from lib.inference.rows import Rows
from lib.inference.serial import Autoregressive
from lib.inference.smoothing import Smoothing
from lib.inference.span import MOST_INFLATION, SMALLEST, WIDEST, best_span, candidates, on_each_side

BIN_COUNTS = 120, 400, 1200  # finer bins are tried only if the data call for them
ROW_ORDER = "the order of the rows"


class Analysis:
    """Everything that the answers share. `cutoff` is the first row beyond one, if there is one."""

    def __init__(
        self,
        rows: Rows,
        span: float | None,
        held_at: Mapping[str, Values] | None = None,
        cutoff: int | None = None,
    ) -> None:
        self.chosen, self.held_at, self.cutoff = span is None, held_at or {}, cutoff
        fit = _fit(rows, span, cutoff)
        if _follows_row_order(fit):
            fit = _fit(rows.in_order(rows.source, ROW_ORDER), span, cutoff)
        if held_at:
            fit = Smoothing(fit.controls.held_at(held_at), fit.spans)
        self.fit, self.bins, self.rows = fit, fit.bins, fit.bins.rows
        self.independent = Independent(fit)
        self.models = _noise_models(fit, self.independent, serial=self.rows.x_is_time)

    def weights(self, side: Side, at: Floats) -> Floats:
        """The curve's weights on the bins at each point, stacked on those of a local cubic."""
        bins = self.bins
        radius = bins.radius(side, at, self.fit.spans[bins.sides.index(side)])
        fourth = np.partition(np.abs(bins.x[side.bins] - at[:, None]), 3, axis=1)[:, 3]
        cubic = bins.weights(side, at, np.maximum(radius, 1.1 * fourth), degree=3)
        return np.array([bins.weights(side, at, radius), cubic])

    def estimates(self, weights: Floats, value: Floats | None = None) -> Estimates:
        """What is known about weighted sums of the curve. `value` is theirs, computed without bins.

        Where a cubic disagrees with the curve by more than noise explains, the excess is bias.
        """
        fit, unit, to_cubic = self.fit, self.rows.unit, weights[-1] - weights[0]
        own, gap = fit.through_controls(weights[0]), fit.through_controls(to_cubic)
        variance: Floats = variance_of(own, self.models).clip(ROUNDING**4)
        excess: Floats = (to_cubic @ fit.means) ** 2 - variance_of(gap, self.models)
        covariances: Floats = own @ self.independent.covariance
        size: Floats = np.vecdot(covariances, own).clip(ROUNDING**4) ** 0.5
        correlation: Floats = np.vecdot(covariances[1:], own[:-1]) / size[1:] / size[:-1]
        df: Floats = reduce(np.minimum, [model.df(own) for model in self.models])
        if value is None:
            value = weights[0] @ fit.means * unit
        return Estimates(value, variance**0.5 * unit, excess.clip(0) ** 0.5 * unit, df, correlation)

    def coefficients(self) -> dict[str, float]:
        found = self.fit.controls.coefficients(self.fit.less_curve) if self.rows.controls else {}
        return {name: value * self.rows.unit for name, value in found.items()}

    def autocorrelation(self) -> float | None:
        """Of the residuals in order of time, those of one time being averaged."""
        fit, time = self.fit, self.rows.time
        if time is None:
            return None
        if self.rows.x_is_time and self.chosen and not self.rows.serial:
            # This curve has followed any serial correlation, so look around the slow trend.
            fit = _fit(replace(self.rows, serial=True), None, self.cutoff)
        return autocorrelation(np.bincount(time, fit.residuals) / np.bincount(time))

    @property
    def wanders(self) -> bool:
        return any(isinstance(model, Autoregressive) and model.wanders for model in self.models)


def _noise_models(fit: Smoothing, independent: Independent, *, serial: bool) -> list[Noise]:
    models: list[Noise] = [independent]
    models += [Clustered(fit, groups) for groups in fit.bins.rows.groupings]
    return [*models, Autoregressive(fit, independent)] if serial else models


def _fit(rows: Rows, span: float | None, cutoff: int | None) -> Smoothing:
    """The curve at the span given or chosen, on bins that are fine enough for it."""
    units = max((len(control.labels) for control in rows.controls), default=1)
    for count in BIN_COUNTS:
        bins = Bins(rows, count, cutoff)
        controls = Controls(bins, rows.controls)
        _check_free(controls)
        spans = _choose(controls) if span is None else _checked(bins, span)
        fit = Smoothing(controls, spans)
        if bins.exact or units * count * 8 > MAX_RESULTS or not _too_coarse(fit, span is None):
            break
    if fit.inflation > MOST_INFLATION:
        raise ValueError(
            f"At span {min(spans):g} the curve can imitate the controls, so their effects cannot "
            "be told apart. Use a larger span"
        )
    if np.abs(fit.residuals).max() < ROUNDING:
        raise ValueError(
            f"{rows.data.y_name} follows {rows.data.x_name} exactly: there is no noise for a band"
        )
    return fit


def _choose(controls: Controls) -> list[float]:
    bins, rows = controls.bins, controls.bins.rows
    spans = candidates(bins)
    # The narrowest curve has the least bias, so its residuals give a first look at the noise.
    while (pilot := Smoothing(controls, on_each_side(bins, spans[-1]))).inflation > MOST_INFLATION:
        if len(spans) == 1:
            return pilot.spans
        spans.pop()
    independent = Independent(pilot)

    def best(*, serial: bool) -> list[float]:
        models = _noise_models(pilot, independent, serial=serial)
        return on_each_side(bins, best_span(controls, spans, models, independent.variance))

    # Unless the reader says that noise is serial, a pattern in time is given the benefit of the
    # doubt. But holding a season fixed says that the curve is slower than the season.
    chosen = best(serial=rows.x_is_time and bool(rows.serial))
    if rows.x_is_time and rows.controls and not rows.serial:
        widest = Smoothing(controls, on_each_side(bins, WIDEST))
        if Smoothing(controls, chosen).inflation > 2 * widest.inflation:
            return best(serial=True)
    return chosen


def _checked(bins: Bins, span: float) -> list[float]:
    span = number_between(span, "span", 0, np.inf)
    fewest = min(bins.count[side.bins].sum() for side in bins.sides)
    if span < (least := max(ceil(6 / fewest * 1000) / 1000, SMALLEST)):
        raise ValueError(f"span {span:g} is too small for a band: use {least:g} or more")
    return [span] * len(bins.sides)


def _too_coarse(fit: Smoothing, chosen: bool) -> bool:
    """Whether a window holds few bins, the controls magnify their rounding, or they hide a wave."""
    bins = fit.bins
    few = min(fit.spans) < 1.3 * min(map(bins.smallest_span, bins.sides))
    smoothed_away = bins.rows.x_is_time and (bins.rows.serial or bins.rows.controls)
    hidden = chosen and not smoothed_away and _clearly_correlated(fit.residuals, least=0)
    return few or hidden or fit.inflation > len(bins) ** 2 / 100


def _follows_row_order(fit: Smoothing) -> bool:
    """Whether rows that were said nothing about share noise with their neighbours in the table."""
    rows = fit.bins.rows
    if rows.serial is not None or rows.order or rows.cluster is not None:
        return False
    given = np.empty_like(rows.source)
    given[rows.source] = np.arange(len(rows))
    steps = np.diff(rows.data.y)
    sorted_by_y = min(np.mean(steps < 0), np.mean(steps > 0)) < 0.05
    return not sorted_by_y and _clearly_correlated(fit.residuals[given], least=0.2)


def _clearly_correlated(residuals: Floats, least: float) -> bool:
    return autocorrelation(residuals) > max(least, 3.5 / sqrt(len(residuals)))


def _check_free(controls: Controls) -> None:
    """Refuse controls that leave x no room to move, and name the first that does."""
    bins, x_name = controls.bins, controls.bins.rows.data.x_name

    def pinned(controls: Controls) -> bool:
        shapes = np.array([bins.to_rows(shape) for shape in bins.polynomials(1).T])
        shapes = (shapes - np.average(shapes, axis=1, weights=controls.weight)[:, None])[:-1]
        whole, left = (v * controls.weight @ v.T for v in (shapes, controls.residuals(shapes)))
        return bool(np.linalg.eigvals(np.linalg.solve(whole, left)).real.min() < 1 / MOST_INFLATION)

    if controls.controls and pinned(controls):
        given = controls.controls
        i = next(i for i in range(len(given)) if pinned(Controls(bins, given[: i + 1])))
        raise ValueError(
            f"The control {given[i].name!r} is determined by {x_name}"
            f"{' and the other controls' if i else ''}, so it cannot be held fixed while "
            f"{x_name} changes. Leave it out"
        )
