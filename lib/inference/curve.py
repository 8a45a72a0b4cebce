"""`smooth`, and the questions that its curve answers."""

from collections.abc import Callable
from functools import cached_property
from typing import Any
from warnings import catch_warnings

import numpy as np

from lib._inputs.arrays import Floats, Points, Values
from lib._inputs.checks import number_between, warn
from lib.inference import summary
from lib.inference.analysis import Analysis
from lib.inference.answers import Answers
from lib.inference.control_columns import named_controls
from lib.inference.intervals import FEWEST_DF, Estimates, difference
from lib.inference.results import CurveBand, Interval, Linearity, Summary
from lib.inference.rows import Serial, read_rows
from lib.loess import Loess

GRID_POINTS = 100

type Answer = tuple[Estimates, Floats, Floats]  # with the lower and the upper edge


def smooth(
    x: Values,
    y: Values,
    *,
    span: float | None = None,
    weights: Values = None,
    controls: Values = None,
    held_at: Values = None,
    cluster: Values = None,
    time: Values = None,
    serial: Serial = None,
) -> Curve:
    """A LOESS curve for the mean of y, with confidence bands that aim at their stated coverage.

    Give the options once, and every answer allows for them. The same call always gives the same
    numbers. If y has just two values, the curve is the probability of the later one: 1 after 0,
    and "Yes" after "No". If y is never negative and there are no controls, nor is the band.

    Parameters
    ----------
    span
        By default it is chosen from the data, small enough to leave little bias. The band makes
        no allowance for the bias of a larger one.
    weights
        Sampling weights: how many people each row stands for. Only their proportions matter.
    controls
        Variables to hold fixed: one column, a table, or a dict of columns. The effect of a number
        may bend. Text, true-or-false and categorical columns get a level for each category, and
        one of them may have thousands. The curve is averaged over the rows' own controls.
    held_at
        Where to hold the controls instead, by name: a value, or a column of values to average
        over. Give two groups the same, and the gap between their curves is adjusted.
    cluster
        A label for each row, such as the state or the person. Rows that share one may share noise.
    time
        When each row was observed, if that is not x. Rows close in time may share noise.
    serial
        Whether neighbours in x may share noise. By default they may if x looks like time (dates,
        or evenly spaced numbers): the curve then follows every clear pattern, and the band allows
        for its being noise. ``True`` smooths such noise away, and ``False`` rules it out. A series
        that wanders like a random walk gets no intervals, unless you vouch that its noise is
        ``"fading"``. If you pass none of `cluster`, `time` and `serial`, and the residuals are
        clearly correlated in the order of the rows, that order is taken as time.

    Raises
    ------
    ValueError
        If the data cannot support a band: under 15 rows, 4 values of x or 6 clusters, a y with no
        noise, or a control that x determines.

    Examples
    --------
    >>> wages = lib.load_dataset("wages")
    >>> curve = lib.smooth(wages["school"], wages["wage"], controls=wages[["exper", "sex"]])
    >>> curve.band([12, 16]).estimate.round(1)
    array([5.7, 8.5])
    >>> curve.linearity().p_value < 0.05
    True
    """
    rows = read_rows(x, y, weights, controls, cluster, time, serial)
    if held_at is not None and np.isscalar(held_at):
        raise ValueError("held_at must name each control, as in held_at={'age': 40}")
    return Curve(Analysis(rows, span, named_controls(held_at)))


class Curve:
    """A curve and what can be said about it, from `smooth`.

    Each band takes these arguments. Where the data cannot support a number it gives NaN, and a
    warning says why.

    at
        Where to compute it. By default, the levels of a heavily tied x, or else 100 even steps.
    level
        The confidence level, as a share.
    simultaneous
        Hold the truth at all the points at once, rather than at each separately.
    extrapolate
        Answer even outside the range of x, or far from every row.

    Attributes
    ----------
    span
        The span, given or chosen.
    model
        ``Loess(span)``.
    fit
        The model's `Fit` to y, after every row is moved to the same controls.
    n
        The number of rows used.
    coefficients
        The effect of each control, by name. A category is compared with the first, and a number
        has the slope of the line nearest to its effect.
    clusters
        The number of clusters, or None.
    serial
        Whether rows close in time may share noise.
    order
        If so, the name of what puts the rows in order of time; otherwise None.
    why_no_band
        If the series wanders like a random walk, the reason that it has no intervals. Otherwise "".
    binary
        Whether y has just two values.
    event
        If so, the one whose probability the curve gives, as text; otherwise None.
    slope_unit
        What every slope is per: "day" for dates and durations, or else a unit of x.
    """

    def __init__(self, analysis: Analysis, side: int = 0) -> None:
        self._answers = answers = Answers(analysis, side)
        rows = answers.rows
        self._data, self.x_name, self.y_name = rows.data, rows.data.x_name, rows.data.y_name
        self.span, self.model, self.fit = answers.span, Loess(answers.span), answers.fit
        self.n, self.clusters = len(rows), rows.clusters
        self.serial, self.order = rows.order is not None, rows.order
        self.binary, self.event = rows.event is not None, rows.event
        self.slope_unit = f"unit of {self.x_name}" if rows.data.scale.kind == "numbers" else "day"
        self.coefficients = analysis.coefficients()
        adrift = analysis.wanders and rows.serial != "fading"
        self.why_no_band = summary.WANDERS.format(self.y_name) if adrift else ""
        self._what = self.y_name
        if self.event not in (None, "1"):
            self._what = f"Probability that {self.y_name} is {self.event}"

    @cached_property
    def autocorrelation(self) -> float | None:
        """In order of time, the correlation of each residual with the one before; or None.

        Where x is time, they are the residuals from the slow trend that ``serial=True`` finds.
        """
        return self._answers.analysis.autocorrelation()

    def __repr__(self) -> str:
        return (
            f"Curve of {self.y_name} on {self.x_name} ({self.model.label}; {self.n:,} rows). "
            "See .summary() and .plot()"
        )

    def band(
        self,
        at: Values = None,
        level: float = 0.95,
        simultaneous: bool = False,
        extrapolate: bool = False,
    ) -> CurveBand:
        """A confidence band for the mean of y.

        Examples
        --------
        >>> crash = lib.load_dataset("mcycle")
        >>> band = lib.smooth(crash["times"], crash["accel"]).band([20])
        >>> print(band.lower[0] < -110 < band.upper[0])
        True
        """

        def answer(points: Points) -> Answer:
            heights = self._heights(points)
            return self._answers.keep_sign(
                self._floats(points), heights, *heights.interval(level, simultaneous)
            )

        return self._band(answer, at, level, simultaneous, extrapolate, self._what)

    def slope(
        self,
        at: Values = None,
        level: float = 0.95,
        simultaneous: bool = False,
        extrapolate: bool = False,
    ) -> CurveBand:
        """A confidence band for the curve's rise per unit of x (per day, for dates and durations).

        Examples
        --------
        >>> crash = lib.load_dataset("mcycle")
        >>> slope = lib.smooth(crash["times"], crash["accel"]).slope([17, 26])
        >>> print(slope.upper[0] < 0 < slope.lower[1])
        True
        """

        def answer(points: Points) -> Answer:
            slopes = self._answers.slopes(self._floats(points))
            return slopes, *slopes.interval(level, simultaneous)

        name = f"Slope of {self.y_name}{', per day' if self.slope_unit == 'day' else ''}"
        return self._band(answer, at, level, simultaneous, extrapolate, name)

    def minus(
        self,
        other: Curve,
        at: Values = None,
        level: float = 0.95,
        simultaneous: bool = False,
        extrapolate: bool = False,
    ) -> CurveBand:
        """A confidence band for this curve less that of another, independent group.

        With controls, give both curves the same `held_at`, or each stays at its own group's.

        Examples
        --------
        >>> wages = lib.load_dataset("wages")
        >>> women, men = (lib.smooth(g["school"], g["wage"]) for _, g in wages.groupby("sex"))
        >>> print(men.minus(women, [12]).lower[0] > 0)
        True
        """
        if not isinstance(other, Curve):
            raise ValueError(f"other must be a curve from lib.smooth, got {type(other).__name__}")
        if (kind := other._data.scale.kind) != self._data.scale.kind:
            raise ValueError(f"x holds {self._data.scale.kind} here, but {kind} in the other curve")
        if other.event != self.event:
            raise ValueError("y must have the same two values in both curves, or more in both")

        def answer(points: Points) -> Answer:
            return difference(self._heights(points), other._heights(points), level, simultaneous)

        name = f"Gap in {self.y_name}"
        return self._band(answer, at, level, simultaneous, extrapolate, name, other, label="Gap")

    def prediction_band(
        self, at: Values = None, level: float = 0.95, extrapolate: bool = False
    ) -> CurveBand:
        """A band for the y of one new row. It is lopsided if the noise is.

        Examples
        --------
        >>> wages = lib.load_dataset("wages")
        >>> curve = lib.smooth(wages["school"], wages["wage"])
        >>> print(curve.prediction_band([12]).width[0] > 20 * curve.band([12]).width[0])
        True
        """
        if self.binary:
            raise ValueError(f"A new {self.y_name} is 0 or 1. Use .band() for its probability")

        def answer(points: Points) -> Answer:
            heights, at = self._heights(points), self._floats(points)
            return self._answers.keep_sign(at, heights, *self._answers.new_row(at, heights, level))

        return self._band(answer, at, level, False, extrapolate, self.y_name, label="One new row")

    def average_slope(self, level: float = 0.95) -> Interval:
        """The curve's slope, averaged over these rows, with a confidence interval.

        The few rows that lie remote from the rest, if any, are left out of the average.

        Examples
        --------
        >>> wages = lib.load_dataset("wages")
        >>> slope = lib.smooth(wages["school"], wages["wage"]).average_slope()
        >>> 0.4 < slope.lower < slope.upper < 0.9
        True
        """
        level = number_between(level, "level", 0, 1)
        slope = self._answers.average_slope()
        lower, upper = np.array(slope.interval(level)) * self._trust()
        label = f"Average slope{', per day' if self.slope_unit == 'day' else ''}"
        return Interval(slope.value.item(), lower.item(), upper.item(), level, label)

    def linearity(self) -> Linearity:
        """Test whether the mean of y is a straight line in x.

        Examples
        --------
        >>> crash = lib.load_dataset("mcycle")
        >>> lib.smooth(crash["times"], crash["accel"]).linearity()
        A straight line is rejected (p < 0.001): the curve bends more than noise explains.
        """
        return Linearity(self._answers.bends().p_value() * self._trust())

    def summary(self, level: float = 0.95) -> Summary:
        """The findings in plain words.

        Examples
        --------
        >>> wages = lib.load_dataset("wages")
        >>> lib.smooth(wages["school"], wages["wage"]).summary().findings["data"]
        '3,294 rows, with school from 3 to 16.'
        """
        with catch_warnings(action="ignore"):  # the summary itself says why there is no band
            return summary.summarise(self, self._answers, level)

    def plot(
        self,
        level: float = 0.95,
        simultaneous: bool = False,
        *,
        data: bool = True,
        label: str | None = None,
        color: str | None = None,
        ax: Any = None,
    ) -> Any:
        """Draw the rows, the curve and its band, and return the axes.

        With controls, the rows are drawn as if they all had the same ones.

        Examples
        --------
        >>> crash = lib.load_dataset("mcycle")
        >>> lib.smooth(crash["times"], crash["accel"]).plot().get_ylabel()
        'accel'
        """
        from lib.inference.pictures import draw_curve  # matplotlib loads only if it is needed

        band = self.band(level=level, simultaneous=simultaneous)
        return draw_curve(self._answers, band, data=data, label=label, color=color, ax=ax)

    def why_missing(self, at: Values) -> list[str]:
        """For each point, the reason that the curve has no number there, or "" if it has one.

        Examples
        --------
        >>> wages = lib.load_dataset("wages")
        >>> lib.smooth(wages["school"], wages["wage"]).why_missing([12, 20])
        ['', 'outside the observed range of school (3 to 16)']
        """
        return self._answers.why_missing(self._floats(self._data.scale.read(at)))

    def _floats(self, points: Points) -> Floats:
        return self._data.scale.to_floats(points)

    def _heights(self, points: Points) -> Estimates:
        return self._answers.heights(self._floats(points))

    def _trust(self) -> float:
        """What to multiply an interval by: 1, or NaN, with a warning, if the series wanders."""
        if self.why_no_band:
            warn(f'{self.why_no_band} If you know that its noise fades, pass serial="fading".')
        return np.nan if self.why_no_band else 1.0

    def _grid(self, *others: Curve) -> Points:
        """Points for drawing, in the stretch where every curve has rows."""
        points = self.fit.grid(GRID_POINTS)
        for curve in self, *others:
            points = points[
                curve._answers.among(curve._floats(points), *curve._answers.rows.limits)
            ]
        if len(points) == 0:
            raise ValueError(f"The two groups have no stretch of {self.x_name} in common")
        return points

    def _band(
        self,
        answer: Callable[[Points], Answer],
        at: Values,
        level: float,
        simultaneous: bool,
        extrapolate: bool,
        y_name: str,
        *others: Curve,
        label: str | None = None,
    ) -> CurveBand:
        """Put `answer` to the distinct points that the data support, in ascending order."""
        number_between(level, "level", 0, 1)
        points = self._grid(*others) if at is None else self._data.scale.read(at)
        known = ~np.isnan(self._floats(points))
        for curve in () if extrapolate else (self, *others):
            reasons = np.where(known, curve.why_missing(points), "")
            for reason in sorted(set(reasons) - {""}) if at is not None else []:
                warn(
                    f"{np.sum(reasons == reason)} of {len(points)} points are {reason}, and get "
                    "NaN. Pass extrapolate=True to answer there anyway."
                )
            known &= reasons == ""
        columns = np.full((6, len(points)), np.nan)
        if known.any():
            distinct, place = np.unique(points[known], return_inverse=True)
            found, *edges = answer(distinct)
            columns[:, known] = np.array(
                [found.value, *edges, found.se, found.bias, found.df.clip(FEWEST_DF)]
            )[:, place]
        for curve in self, *others:
            columns[1:] *= curve._trust()
        estimate, lower, upper, se, bias, df = columns
        return CurveBand(
            x=points,
            estimate=estimate,
            lower=lower,
            upper=upper,
            se=se,
            bias=bias,
            df=df,
            curves=None,
            level=level,
            simultaneous=simultaneous,
            label=label or self.model.label,
            x_name=self.x_name,
            y_name=y_name,
            zoned=self._data.scale.zone is not None,
        )
