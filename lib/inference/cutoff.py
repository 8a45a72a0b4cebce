"""A jump at a known cutoff: fit a curve to each side, and see how far apart they end."""

from dataclasses import dataclass, replace
from math import ceil
from typing import Any

import numpy as np

from lib._inputs.arrays import Floats, Values
from lib._inputs.checks import number_between
from lib.inference.analysis import Analysis, check_noisy
from lib.inference.bins import BIN_COUNTS, Bins
from lib.inference.carrying import FEWEST_VALUES, likely_miss
from lib.inference.clusters import ClusterNoise
from lib.inference.controls import hold_fixed
from lib.inference.curve import Curve, Serial, is_serial
from lib.inference.margins import difference
from lib.inference.results import Interval
from lib.inference.rows import Rows, read_rows
from lib.inference.span import smallest_span
from lib.inference.windows import BinnedLoess, windows


@dataclass(frozen=True, repr=False)
class Jump(Interval):
    """The step up at a cutoff, from `jump`. It is an `Interval`, with the curves behind it.

    Attributes
    ----------
    cutoff
        Where the step is.
    left
        The `Curve` of the rows below the cutoff.
    right
        The `Curve` of the rows at or above it.
    """

    cutoff: Any
    left: Curve
    right: Curve

    def plot(self, *, data: bool = True, color: str | None = None, ax: Any = None) -> Any:
        """Draw the rows, and each side's curve and band up to the cutoff. Returns the axes.

        Examples
        --------
        >>> senate = lib.load_dataset("senate").dropna()
        >>> lib.jump(senate["margin"], senate["next_vote"], cutoff=0).plot().get_xlabel()
        'margin'
        """
        from lib.inference.pictures import draw_jump  # matplotlib loads only if it is needed

        sides = []
        for side in self.left, self.right:
            points = np.unique(np.append(side._grid(), self.cutoff))
            missing = np.array(side.why_missing(points)) != ""
            band = side.band(points, self.level, extrapolate=True)
            for column in band.estimate, band.lower, band.upper:
                column[missing & (points != self.cutoff)] = np.nan
            sides.append((side._analysis, band))
        label = f"Jump: {self.in_words()}"
        return draw_jump(sides, self.cutoff, label, data=data, color=color, ax=ax)


def jump(
    x: Values,
    y: Values,
    cutoff: Any,
    *,
    span: float | None = None,
    weights: Values = None,
    controls: Values = None,
    cluster: Values = None,
    serial: Serial = None,
    level: float = 0.95,
) -> Jump:
    """How far the mean of y steps up where x reaches `cutoff`: a regression discontinuity.

    The rows below the cutoff and those at or above it each get a curve, as from `smooth`, whose
    options these are. A span is a share of one side's rows. The controls have the same effects on
    both sides.

    Examples
    --------
    >>> rng = np.random.default_rng(1)
    >>> score = rng.uniform(0, 100, 1000)
    >>> earnings = 20 + 0.1 * score + 5 * (score >= 60) + rng.normal(0, 2, 1000)
    >>> step = lib.jump(score, earnings, cutoff=60)
    >>> 3 < step.lower < 5 < step.upper < 7
    True
    """
    level = number_between(level, "level", 0, 1)
    rows = read_rows(x, y, weights, controls, cluster, is_serial(serial))
    point = rows.data.scale.read(cutoff, "cutoff")
    at = rows.data.scale.to_floats(point)
    if len(at) != 1 or np.isnan(at[0]):
        raise ValueError(f"cutoff must be one value of {rows.data.x_name}, got {cutoff!r}")
    where = rows.data.scale.describe(at[0])
    names = f"below the cutoff ({where})", f"at or above the cutoff ({where})"
    reached = rows.x >= at - _rounding(rows, at, x, cutoff)
    masks = ~reached, reached
    for mask, name in zip(masks, names, strict=True):
        rows.only(mask).check_enough(f" {name}")
    if rows.control_names:
        rows = _without_controls(rows, [rows.only(mask) for mask in masks])

    left, right = (
        Curve(
            _analyse(rows.only(mask), at, span, name), chosen=span is None, fades=serial == "fading"
        )
        for mask, name in zip(masks, names, strict=True)
    )
    check_noisy(left._analysis, right._analysis)
    correlation = _correlation(left._analysis, right._analysis, at)
    before, after = (
        side._heights(point, likely_miss(side._analysis, at)) for side in (left, right)
    )
    step = difference(after, before, level, False, correlation)
    estimate, lower, upper = (part.item() for part in step)
    label = f"Jump in {left.y_name} at {left.x_name} = {where}"
    return Jump(estimate, lower, upper, level, label, point[0], left, right)


def _rounding(rows: Rows, at: Floats, *given: Values) -> float:
    """How far a row on the cutoff may seem to miss it: 0.7 + 0.1 falls short of 0.8."""
    if rows.data.scale.origin is not None:  # times and huge integers are exact
        return 0
    single = any(str(getattr(values, "dtype", "")).lower() == "float32" for values in given)
    spacing = np.spacing(np.abs(at).astype(np.float32 if single else float))
    return float(max(2 * spacing.item(), 1e-12 * np.ptp(rows.limits)))


def _without_controls(rows: Rows, sides: list[Rows]) -> Rows:
    bins = [Bins(side, BIN_COUNTS[0]) for side in sides]
    below, above = (BinnedLoess(side, smallest_span(side)) for side in bins)
    split = len(sides[0])

    def residuals(values: Floats) -> Floats:
        return np.append(below.residuals(values[:split]), above.residuals(values[split:]))

    y = hold_fixed(rows, residuals).y
    return replace(rows, y=y, controls=rows.controls[:, :0], control_names=[])


def _analyse(side: Rows, at: Floats, span: float | None, name: str) -> Analysis:
    analysis = Analysis(side, span)
    bins = analysis.bins
    if len(bins) < FEWEST_VALUES and np.abs(side.x - at).min() > 1e-6 * bins.extent:
        raise ValueError(
            f"A jump needs at least {FEWEST_VALUES} distinct values of {side.data.x_name} {name}, "
            f"to show how the curve bends on its way there, but got {len(bins)}"
        )
    if np.abs(side.x - at).min() > np.ptp(side.x) / 2:
        raise ValueError(f"The rows {name} are too far from it to show where their curve meets it")
    three_nearest = bins.count[np.argsort(np.abs(bins.x - at))[:3]].sum()
    for_a_parabola = ceil((three_nearest + 1) / len(side) * 1000) / 1000
    if span is None and analysis.span < for_a_parabola:
        return Analysis(side, for_a_parabola)
    return analysis


def _correlation(left: Analysis, right: Analysis, at: Floats) -> float:
    """Between the two sides' errors at the cutoff, through clusters that have rows on both."""
    errors = []
    for side in left, right:
        if not isinstance(side.noise, ClusterNoise):
            return 0.0
        weights = windows(side.bins, at, side.span).polynomial(2)[0]
        errors.append(
            side.noise.errors @ weights / np.sqrt(weights @ side.noise.covariance @ weights)
        )
    both = min(map(len, errors))
    return float(np.clip(errors[0][:both] @ errors[1][:both], -0.99, 0.99))
