"""`smooth`, and the questions that its curve answers."""

from collections.abc import Callable
from typing import Any, Literal
from warnings import catch_warnings

import numpy as np

from lib._inputs.arrays import Floats, Points, Values
from lib._inputs.checks import number_between, one_of, warn
from lib.band import Band
from lib.inference import linearity, prediction, summary, support
from lib.inference.analysis import Analysis, check_noisy
from lib.inference.margins import Estimates, difference, interval
from lib.inference.results import Interval, Linearity, Summary
from lib.inference.rows import read_rows
from lib.loess import Loess

GRID_POINTS = 100
Serial = bool | Literal["fading"] | None


def smooth(
    x: Values,
    y: Values,
    *,
    span: float | None = None,
    weights: Values = None,
    controls: Values = None,
    cluster: Values = None,
    serial: Serial = None,
) -> Curve:
    """A LOESS curve for the mean of y, with bands that hold the truth as often as they promise.

    Give the options once, and every answer allows for them. The same call always gives the same
    numbers. If y is all 0s and 1s, the curve is a chance, and its band stays within 0 and 1.
    If y is never negative, nor is the band.

    Parameters
    ----------
    span
        By default it is chosen from the data, small enough to leave little bias. The band makes
        no allowance for the bias of a larger one.
    weights
        Sampling weights: how many people each row stands for. Only their proportions matter.
    controls
        Variables to hold fixed: one column, a table, or a dict of columns. Numbers enter
        linearly; text, true-or-false and categorical columns get a level for each category. The
        curve is drawn at their average.
    cluster
        A label for each row, such as the state or the person. Rows that share one may share noise.
    serial
        Whether neighbouring rows may share noise. By default they may if x looks like time: dates,
        or distinct and evenly spaced numbers, with or without gaps. A series that wanders like a
        random walk gets a curve but no intervals, unless you vouch that its noise is ``"fading"``.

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
    array([5.7, 9. ])
    >>> curve.linearity().p_value < 0.05
    True
    """
    analysis = Analysis(read_rows(x, y, weights, controls, cluster, is_serial(serial)), span)
    check_noisy(analysis)
    return Curve(analysis, chosen=span is None, fades=serial == "fading")


def is_serial(serial: Serial) -> bool | None:
    one_of(serial, "serial", [None, False, True, "fading"])
    return None if serial is None else bool(serial)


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
        The model's `Fit` to y, after the controls are moved to their average.
    n
        The number of rows used.
    coefficients
        The effect of each control, by name. A category is compared with the first.
    clusters
        The number of clusters, or None.
    serial
        Whether neighbouring rows may share noise.
    autocorrelation
        If so, the correlation of each residual with the one before; otherwise None.
    why_no_band
        If the series wanders like a random walk, the reason that it has no intervals. Otherwise "".
    binary
        Whether y is all 0s and 1s.
    """

    def __init__(self, analysis: Analysis, *, chosen: bool, fades: bool) -> None:
        self._analysis, self._chosen, rows = analysis, chosen, analysis.rows
        self._rows, self._data = rows, rows.data
        self.x_name, self.y_name = rows.data.x_name, rows.data.y_name
        self.span, self.model = analysis.span, Loess(analysis.span)
        self.fit = rows.fit(self.model, analysis.controls.y)
        self.n, self.clusters = len(rows), rows.clusters
        self.serial, self.binary = rows.serial, rows.binary
        self.coefficients = analysis.controls.by_name(rows.unit)
        self.autocorrelation = analysis.noise.autocorrelation() if rows.serial else None
        adrift = analysis.noise.wanders and not fades
        self.why_no_band = summary.WANDERS.format(self.y_name) if adrift else ""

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
    ) -> Band:
        """A confidence band for the mean of y.

        Examples
        --------
        >>> crash = lib.load_dataset("mcycle")
        >>> band = lib.smooth(crash["times"], crash["accel"]).band([20])
        >>> print(band.lower[0] < -110 < band.upper[0])
        True
        """

        def answer(points: Points) -> tuple[Floats, ...]:
            heights, positions = self._heights(points), self._data.scale.to_floats(points)
            edges = interval(heights, level, simultaneous)
            return support.keep_sign(self._rows, positions, heights.value, *edges)

        return self._band(answer, at, level, simultaneous, extrapolate, self.y_name)

    def slope(
        self,
        at: Values = None,
        level: float = 0.95,
        simultaneous: bool = False,
        extrapolate: bool = False,
    ) -> Band:
        """A confidence band for the rise in y per unit of x (per day, for dates and durations).

        Examples
        --------
        >>> crash = lib.load_dataset("mcycle")
        >>> slope = lib.smooth(crash["times"], crash["accel"]).slope([17, 26])
        >>> print(slope.upper[0] < 0 < slope.lower[1])
        True
        """

        def answer(points: Points) -> tuple[Floats, ...]:
            slopes = self._analysis.slopes(self._data.scale.to_floats(points))
            return slopes.value, *interval(slopes, level, simultaneous)

        return self._band(answer, at, level, simultaneous, extrapolate, f"Slope of {self.y_name}")

    def minus(
        self,
        other: Curve,
        at: Values = None,
        level: float = 0.95,
        simultaneous: bool = False,
        extrapolate: bool = False,
    ) -> Band:
        """A confidence band for this curve less that of another, independent group.

        With controls, each curve stays at its own group's average of them.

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

        def answer(points: Points) -> tuple[Floats, ...]:
            return difference(self._heights(points), other._heights(points), level, simultaneous)

        name = f"Gap in {self.y_name}"
        return self._band(answer, at, level, simultaneous, extrapolate, name, other, label="Gap")

    def prediction_band(
        self, at: Values = None, level: float = 0.95, extrapolate: bool = False
    ) -> Band:
        """A band for the y of one new row. It is lopsided if the noise is.

        Examples
        --------
        >>> wages = lib.load_dataset("wages")
        >>> curve = lib.smooth(wages["school"], wages["wage"])
        >>> print(curve.prediction_band([12]).width[0] > 20 * curve.band([12]).width[0])
        True
        """
        if self.binary:
            raise ValueError(f"A new {self.y_name} is 0 or 1. Use .band() for the chance of a 1")

        def answer(points: Points) -> tuple[Floats, ...]:
            heights, positions = self._heights(points), self._data.scale.to_floats(points)
            edges = prediction.edges(self._analysis, positions, heights, level)
            return support.keep_sign(self._rows, positions, heights.value, *edges)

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
        slope = self._analysis.average_slope()
        lower, upper = np.array(interval(slope, level, simultaneous=False)) * self._trust()
        return Interval(slope.value.item(), lower.item(), upper.item(), level, "Average slope")

    def linearity(self) -> Linearity:
        """Test whether the mean of y is a straight line in x.

        Examples
        --------
        >>> crash = lib.load_dataset("mcycle")
        >>> lib.smooth(crash["times"], crash["accel"]).linearity()
        A straight line is rejected (p ≤ 0.001): the curve bends more than noise explains.
        """
        p_value = linearity.p_value(self._analysis.controls.y, self._analysis.noise)
        return Linearity(p_value * self._trust())

    def summary(self, level: float = 0.95) -> Summary:
        """The findings in plain words.

        Examples
        --------
        >>> wages = lib.load_dataset("wages")
        >>> lib.smooth(wages["school"], wages["wage"]).summary().findings["data"]
        '3,294 rows, with school from 3 to 16.'
        """
        typical = self._rows.points(np.array([5, 50, 95], np.int64) * self.n // 100)
        with catch_warnings(action="ignore"):  # the summary itself says why there is no band
            band = self.band(np.unique(typical), level, extrapolate=True)
            return summary.summarise(
                self._analysis,
                band,
                self.average_slope(level),
                self.linearity(),
                df=self.fit.df,
                chosen=self._chosen,
                why_no_band=self.why_no_band,
            )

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

        With controls, the rows are drawn with the controls moved to their average.

        Examples
        --------
        >>> crash = lib.load_dataset("mcycle")
        >>> lib.smooth(crash["times"], crash["accel"]).plot().get_ylabel()
        'accel'
        """
        from lib.inference.pictures import draw_curve  # matplotlib loads only if it is needed

        band = self.band(level=level, simultaneous=simultaneous)
        return draw_curve(self._analysis, band, data=data, label=label, color=color, ax=ax)

    def why_missing(self, at: Values) -> list[str]:
        """For each point, the reason that the curve has no number there, or "" if it has one.

        Examples
        --------
        >>> wages = lib.load_dataset("wages")
        >>> lib.smooth(wages["school"], wages["wage"]).why_missing([12, 20])
        ['', 'outside the observed range of school (3 to 16)']
        """
        scale = self._data.scale
        return support.why_missing(self._analysis, scale.to_floats(scale.read(at)))

    def _heights(self, points: Points, bias: Floats | None = None) -> Estimates:
        curve = self.fit.predict(points, extrapolate=True)
        return self._analysis.heights(self._data.scale.to_floats(points), curve, bias)

    def _trust(self) -> float:
        """What to multiply an interval by: 1, or NaN, with a warning, if the series wanders."""
        if self.why_no_band:
            warn(f'{self.why_no_band} If you know that its noise fades, pass serial="fading".')
        return np.nan if self.why_no_band else 1.0

    def _grid(self, *others: Curve) -> Points:
        groups = (curve._rows for curve in (self, *others))
        return support.in_common(self.fit.grid(GRID_POINTS), *groups)

    def _band(
        self,
        answer: Callable[[Points], tuple[Floats, ...]],
        at: Values,
        level: float,
        simultaneous: bool,
        extrapolate: bool,
        y_name: str,
        *others: Curve,
        label: str | None = None,
    ) -> Band:
        """Put `answer` to the distinct points that the data support, in ascending order."""
        number_between(level, "level", 0, 1)
        points = self._grid(*others) if at is None else self._data.scale.read(at)
        known = ~np.isnan(self._data.scale.to_floats(points))
        for curve in () if extrapolate else (self, *others):
            reasons = np.where(known, curve.why_missing(points), "")
            for reason in sorted(set(reasons) - {""}) if at is not None else []:
                warn(
                    f"{np.sum(reasons == reason)} of {len(points)} points are {reason}, and get "
                    "NaN. Pass extrapolate=True to answer there anyway."
                )
            known &= reasons == ""
        columns = np.full((3, len(points)), np.nan)
        if known.any():
            distinct, place = np.unique(points[known], return_inverse=True)
            columns[:, known] = np.array(answer(distinct))[:, place]
        for curve in self, *others:
            columns[1:] *= curve._trust()
        estimate, lower, upper = columns
        return Band(
            x=points,
            estimate=estimate,
            lower=lower,
            upper=upper,
            curves=None,
            level=level,
            simultaneous=simultaneous,
            label=label or self.model.label,
            x_name=self.x_name,
            y_name=y_name,
            zoned=self._data.scale.zone is not None,
        )
