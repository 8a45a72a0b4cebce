"""A jump at a known cutoff: fit a curve to each side, and see how far apart they end."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lib._inputs.arrays import Floats, Values
from lib._inputs.checks import number_between
from lib.inference.analysis import Analysis
from lib.inference.bins import Side
from lib.inference.curve import Curve
from lib.inference.intervals import Estimates
from lib.inference.results import Interval
from lib.inference.rows import Rows, Serial, read_rows

FEWEST_VALUES = 5  # three fix a parabola, and the others show how far it can be carried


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
            sides.append((side._answers, band))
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
    time: Values = None,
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
    rows = read_rows(x, y, weights, controls, cluster, time, serial)
    point = rows.data.scale.read(cutoff, "cutoff")
    at = rows.data.scale.to_floats(point)
    if len(at) != 1 or np.isnan(at[0]):
        raise ValueError(f"cutoff must be one value of {rows.data.x_name}, got {cutoff!r}")
    where = rows.data.scale.describe(at[0])
    names = f"below the cutoff ({where})", f"at or above the cutoff ({where})"
    first = int(rows.x.searchsorted(at[0] - _rounding(rows, at, x, cutoff)))
    sides = rows.only(slice(first)), rows.only(slice(first, None))
    for side, name in zip(sides, names, strict=True):
        side.check_enough(f" {name}")
    for side, name in zip(sides, names, strict=True):
        _check_reach(side, at[0], name)

    analysis = Analysis(rows, span, cutoff=first)
    left, right = Curve(analysis, 0), Curve(analysis, 1)
    before, after = (analysis.weights(side, at) for side in analysis.bins.sides)
    step = analysis.estimates(
        after - before, right._heights(point).value - left._heights(point).value
    )
    for part, weights in zip(analysis.bins.sides, (before[0, 0], after[0, 0]), strict=True):
        step = _with_bends(step, analysis, part, weights, at[0])
    lower, upper = (edge.item() for edge in step.interval(level))
    what = f"the probability that {left.y_name} is {left.event}" if left.binary else left.y_name
    label = f"Jump in {what} at {left.x_name} = {where}"
    return Jump(step.value.item(), lower, upper, level, label, point[0], left, right)


def _with_bends(
    step: Estimates, analysis: Analysis, side: Side, weights: Floats, at: float
) -> Estimates:
    """Allow for carrying a parabola through a few whole years or grades on to the cutoff.

    More rows do not shrink its miss, which is the curve's third divided difference times
    ``weights @ (x - cutoff)**3`` (Lagrange's remainder). One cubic shows that difference too
    roughly, so take its mean square over the nearest few runs of four values.
    """
    bins = analysis.bins
    if np.count_nonzero(weights) > 4:
        return step
    x = (bins.x - at) / np.ptp(bins.x)
    nearest = side.bins.start + np.argsort(np.abs(x[side.bins]))[: FEWEST_VALUES + 2]
    misses = np.zeros((len(nearest) - 3, len(bins)))
    for i, miss in enumerate(misses):
        four = nearest[i : i + 4]
        miss[four] = weights @ x**3 / (x[four, None] - x[four] + np.eye(4)).prod(axis=1)
    found = analysis.estimates(misses[None])
    size = np.abs(found.value).max() + found.se.max()  # so that no square overflows
    extra = size * np.sqrt(max(np.mean((found.value / size) ** 2 - (found.se / size) ** 2), 0))
    share = (extra / np.hypot(step.error, extra)) ** 2
    df = 1 / ((1 - share) ** 2 / step.df.clip(1, 1e12) + share**2 / len(misses))  # Welch's
    return step._replace(bias=np.hypot(step.bias, extra), df=df)


def _rounding(rows: Rows, at: Floats, *given: Values) -> float:
    """How far a row on the cutoff may seem to miss it: 0.7 + 0.1 falls short of 0.8."""
    if rows.data.scale.origin is not None:  # times and huge integers are exact
        return 0
    single = any(str(getattr(values, "dtype", "")).lower() == "float32" for values in given)
    spacing = np.spacing(np.abs(at).astype(np.float32 if single else float))
    return float(max(2 * spacing.item(), 1e-12 * np.ptp(rows.limits)))


def _check_reach(side: Rows, at: float, name: str) -> None:
    distance, values = np.abs(side.x - at).min(), len(np.unique(side.x))
    if values < FEWEST_VALUES and distance > 1e-6 * np.ptp(side.x):
        raise ValueError(
            f"A jump needs at least {FEWEST_VALUES} distinct values of {side.data.x_name} {name}, "
            f"to show how the curve bends on its way there, but got {values}"
        )
    if distance > np.ptp(side.x) / 2:
        raise ValueError(f"The rows {name} are too far from it to show where their curve meets it")
