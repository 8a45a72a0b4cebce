"""The small results that a curve gives."""

from dataclasses import dataclass
from math import floor, isnan, log10
from textwrap import fill
from typing import Any

from lib._inputs.arrays import Floats
from lib.band import Band


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CurveBand(Band):
    """A `Band` from a `Curve`, with the parts that make its width.

    For a measurement, a pointwise band is ``estimate ± t * sqrt(se**2 + bias**2)``.

    Attributes
    ----------
    se
        The estimate's standard error at each point.
    bias
        The allowance for bias, which is 0 unless a local cubic disagrees with the curve.
    df
        The degrees of freedom of Student's t.
    """

    se: Floats
    bias: Floats
    df: Floats


@dataclass(frozen=True, repr=False)
class Interval:
    """One number and its confidence interval.

    Attributes
    ----------
    estimate
        The number.
    lower
        The interval's lower end.
    upper
        The interval's upper end.
    level
        The confidence level, as a share.
    """

    estimate: float
    lower: float
    upper: float
    level: float
    label: str

    def __repr__(self) -> str:
        return f"{self.label}: {self.in_words()}"

    def in_words(self, *, name_level: bool = True) -> str:
        if isnan(self.lower):
            return (
                rounded(self.estimate, abs(self.estimate) / 10 or 1) + " (no interval)" * name_level
            )
        estimate, lower, upper = (
            rounded(value, self.upper - self.lower)
            for value in (self.estimate, self.lower, self.upper)
        )
        name = f"{self.level * 100:g}% confidence interval " if name_level else ""
        return f"{estimate} ({name}{lower} to {upper})"


@dataclass(frozen=True, repr=False)
class Linearity:
    """A test of whether the mean of y is a straight line in x, from `Curve.linearity`.

    Attributes
    ----------
    p_value
        How often, around a true line, the curve would stray as many standard errors from the
        fitted line somewhere. It is NaN for a series that wanders.
    """

    p_value: float

    def __repr__(self) -> str:
        if isnan(self.p_value):
            return "A straight line cannot be tested, since the series wanders like a random walk."
        p = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.2g}"
        p = "p > 0.9" if self.p_value > 0.9 else p
        if self.p_value <= 0.05:
            return f"A straight line is rejected ({p}): the curve bends more than noise explains."
        return f"A straight line is not rejected ({p}), which does not show that it is right."


@dataclass(frozen=True, repr=False)
class Summary:
    """What a curve shows, from `Curve.summary`. It prints as plain words.

    Attributes
    ----------
    findings
        A sentence or two on each topic, in reading order: ``"data"``, ``"span"``, ``"noise"``,
        ``"controls"`` (if any), ``"curve"``, ``"slope"``, ``"linearity"`` and ``"caution"``.
    numbers
        The figures behind them, as plain Python values.
    """

    findings: dict[str, str]
    numbers: dict[str, Any]

    def __repr__(self) -> str:
        return "\n".join(
            fill(text, 80, initial_indent=f"{topic.capitalize():11}", subsequent_indent=" " * 11)
            for topic, text in self.findings.items()
        )


def rounded(value: float, doubt: float) -> str:
    """`value`, with as many digits as show two or three of `doubt`."""
    places = 1 - floor(log10(doubt / 3))
    if places > 8 or places < -9:
        digits = places + floor(log10(abs(value) or doubt))
        return f"{value:.{min(max(digits, 0), 15)}e}"
    return f"{round(value, places) + 0:,.{max(places, 0)}f}"
