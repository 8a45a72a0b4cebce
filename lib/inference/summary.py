"""A curve's findings in plain words."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from lib._inputs.arrays import Floats
from lib._inputs.columns import as_array
from lib.inference.analysis import ROW_ORDER
from lib.inference.answers import Answers
from lib.inference.results import Interval, Summary, rounded
from lib.inference.rows import Rows

if TYPE_CHECKING:
    from lib.inference.curve import Curve

LISTED_CONTROLS = 6
YEAR = 365.25
WANDERS = (
    "The series wanders like a random walk, so its trend cannot be told from its noise. The curve "
    "describes what happened, but has no band. To get one, smooth the changes in {} instead."
)


def summarise(curve: Curve, answers: Answers, level: float) -> Summary:
    slope, line = curve.average_slope(level), curve.linearity()
    findings = {
        "data": _data(answers.rows),
        "span": _span(curve, answers.analysis.chosen),
        "noise": curve.why_no_band or _noise(curve, answers),
        "controls": _controls(curve, answers),
        "curve": _heights(curve, answers.rows, level),
        "slope": _slope(curve, answers.rows, slope),
        "linearity": repr(line),
        "caution": " ".join(_cautions(answers)),
    }
    names = "n span clusters serial order autocorrelation binary event coefficients slope_unit"
    numbers = {name: getattr(curve, name) for name in names.split()} | {
        "df": float(curve.fit.df),
        "average_slope": {name: value for name, value in asdict(slope).items() if name != "label"},
        "p_value": line.p_value,
    }
    return Summary({topic: text for topic, text in findings.items() if text}, numbers)


def _where(rows: Rows, position: float) -> str:
    """A row's x, with the digits that tell it from its neighbours and no more than it has."""
    if rows.data.scale.kind == "dates":
        point = rows.points(np.abs(rows.x - position).argmin(keepdims=True))[0]
        days = np.ptp(rows.x)
        unit: Any = "D" if days > 100 else "m" if days > 0.1 else "s" if days > 0.002 else "us"
        text = np.datetime_as_string(point.astype(f"M8[{unit}]"), "auto").replace("T", " ")
        return f"{text} UTC" if rows.data.scale.zone and " " in text else str(text)
    if rows.data.scale.origin is None:
        gaps = np.diff(rows.x)
        extent, gap = float(np.ptp(rows.x)), float(np.median(gaps[gaps > 0]))
        finest = min(max(gap / 5, extent / 10_000), extent / 1000)
        if abs(position) > finest / 1000:  # a small value keeps two figures, unless it is all but 0
            finest = min(finest, abs(position) / 10)
        position = round(position, max(0, -int(np.floor(np.log10(finest)))))
    return rows.data.scale.describe(position)


def _data(rows: Rows) -> str:
    weighted = " weighted" if rows.data.weighted else ""
    clusters = "" if rows.clusters is None else f" in {rows.clusters:,} clusters"
    ends = " to ".join(_where(rows, end) for end in rows.x[[0, -1]])
    return f"{len(rows):,}{weighted} rows{clusters}, with {rows.data.x_name} from {ends}."


def _span(curve: Curve, chosen: bool) -> str:
    how = "chosen to leave little bias" if chosen else "as given; the band ignores most of its bias"
    return (
        f"The curve is LOESS with {curve.fit.df:.1f} degrees of freedom. "
        f"Its span is {curve.span:g}, {how}."
    )


def _noise(curve: Curve, answers: Answers) -> str:
    rows, sentences = answers.rows, []
    if rows.cluster is not None:
        sentences.append("The band allows for correlation within each cluster.")
    if curve.autocorrelation is not None:
        order = "the order given" if curve.order == ROW_ORDER else f"order of {curve.order}"
        sentences.append(
            f"The band allows for serial correlation: in {order}, the residuals from the trend "
            f"have an autocorrelation of {round(curve.autocorrelation, 2) + 0:.2f}."
        )
    sentences = sentences or ["The rows are taken to be independent."]
    if not curve.binary:
        variance = answers.analysis.independent.variance[answers.side.bins]
        low, high = np.sqrt([variance.min(), variance.max()]) * rows.unit
        size = f"about {rounded(np.sqrt(variance.mean()) * rows.unit, 3 * low)}"
        if high > 2 * low:
            size = f"{rounded(low, 3 * low)} to {rounded(high, 3 * high)}"
            size += f", depending on {curve.x_name}"
        sentences.append(f"Around the curve, {curve.y_name} has a standard deviation of {size}.")
    return " ".join(sentences)


def _controls(curve: Curve, answers: Answers) -> str:
    listed, held_at = [], answers.analysis.held_at
    for control in answers.analysis.rows.controls:
        notes = []
        if control.name in held_at:
            values = as_array(held_at[control.name], control.name)
            value = f"{values[0]:.6g}" if isinstance(values[0], float) else values[0]
            notes.append(f"at {value}" if len(values) == 1 else "over the values given")
        if control.name in curve.coefficients:
            notes.append(f"slope {curve.coefficients[control.name]:+.3g}")
        elif len(control.labels) > 2:
            notes.append(f"{len(control.labels):,} categories")
        elif gap := curve.coefficients.get(f"{control.name} = {''.join(control.labels[1:])}"):
            notes.append(f"{control.labels[1]} {gap:+.3g} against {control.labels[0]}")
        listed.append(f"{control.name} ({'; '.join(notes) or 'adds nothing to the others'})")
    if len(listed) > LISTED_CONTROLS:
        listed[LISTED_CONTROLS:] = [f"and {len(listed) - LISTED_CONTROLS} more"]
    how = "" if held_at else ", at the mix that these rows have"
    return f"Held fixed{how}: {', '.join(listed)}." if listed else ""


def _heights(curve: Curve, rows: Rows, level: float) -> str:
    """The curve at a low, a middle and a high x, and at its peak or trough if that stands out."""
    typical = np.unique(rows.points(np.array([5, 50, 95], np.int64) * len(rows) // 100))
    band = curve.band(typical, level, extrapolate=True)
    inner = curve.band(
        np.unique(rows.points(np.arange(10, 191, dtype=np.int64) * len(rows) // 200)), level
    )

    def words(found: Any, i: int, first: bool = False) -> str:
        value = Interval(found.estimate[i], found.lower[i], found.upper[i], level, "")
        place = _where(rows, rows.data.scale.to_floats(found.x[[i]])[0])
        link = f"where {curve.x_name} is" if first else "at"
        return f"{value.in_words(name_level=first)} {link} {place}"

    what = f"mean of {curve.y_name}"
    if curve.binary or curve.why_no_band:  # a walk has no mean to speak of
        what = f"probability that {curve.y_name} is {curve.event}" if curve.binary else "curve"
    text = f"The {what} is {'; '.join(words(band, i, i == 0) for i in range(len(band.x)))}."
    if (inner.lower > band.upper.max()).any():
        text += f" In between it rises to {words(inner, int(np.nanargmax(inner.estimate)))}."
    if (inner.upper < band.lower.min()).any():
        text += f" In between it falls to {words(inner, int(np.nanargmin(inner.estimate)))}."
    return text


def _slope(curve: Curve, rows: Rows, slope: Interval) -> str:
    text = f"Averaged over the rows, the curve changes by {slope.in_words()} per {curve.slope_unit}"
    days = np.ptp(rows.x)
    if curve.slope_unit == "day" and not 2 < days < 2 * YEAR:
        name, length = ("a year", YEAR) if days > 2 else ("an hour", 1 / 24)
        estimate, lower, upper = length * np.array([slope.estimate, slope.lower, slope.upper])
        total = replace(slope, estimate=estimate, lower=lower, upper=upper)
        text += f", which in {name} comes to {total.in_words(name_level=False)}"
    if slope.lower > 0 or slope.upper < 0:
        return f"{text}. On the whole it {'rises' if slope.lower > 0 else 'falls'}."
    if np.isnan(slope.lower):
        return f"{text}. The mean of the changes would show whether that is more than noise."
    return f"{text}. That does not show an overall rise or fall."


def _cautions(answers: Answers) -> list[str]:
    rows = answers.rows
    squares = (rows.weight * answers.analysis.fit.residuals[answers.side.rows]) ** 2
    x, y = rows.data.x_name, rows.data.y_name
    cautions = [f"The curve shows how {y} goes with {x}, not what changing {x} would do."]
    if rows.order == ROW_ORDER:
        cautions.append(
            "Neighbouring rows of the table are alike, so their order was taken as time. Name the "
            "time or the cluster if there is one, or pass serial=False if the order means nothing."
        )
    elif rows.x_is_time and not rows.serial:
        cautions.append(
            "A swing may be signal, or serial correlation, and the data cannot always tell. "
            "The curve follows it, and the band allows for either. Pass serial=False if the rows "
            "are independent, or serial=True to smooth such swings away."
        )
    elif rows.order:
        cautions.append(
            "Slow swings cannot always be told from a trend. If the series wanders with no level "
            "to return to, as prices do, study its changes instead."
        )
    elif rows.cluster is None:
        cautions.append(
            "If rows repeat a person, firm or place, or follow each other in time, the band needs "
            "to know: name the cluster or the time."
        )
    if rows.x_is_time and (period := _cycle(rows.x, answers.y)):
        length = f"{period:.3g} {f'in {x}' if rows.data.scale.kind == 'numbers' else 'days'}"
        cautions.append(
            f"The series repeats, with a period of about {length}. To see the trend alone, hold "
            "that cycle fixed: add each row's place in it, such as the month, to the controls."
        )
    if rows.x[0] > 0 and np.median(rows.x) - rows.x[0] < np.ptp(rows.x) / 50:
        cautions.append(
            f"Half of the rows crowd into the lowest fiftieth of the range of {x}, and the rest "
            "are too sparse to show much. Smooth against its logarithm."
        )
    if squares.max() > max(0.25, 15 / len(rows)) * squares.sum():
        cautions.append(
            f"One row, where {x} is {_where(rows, rows.x[squares.argmax()])}, makes "
            f"{squares.max() / squares.sum():.0%} of the squared residuals: check it."
        )
    return cautions


def _cycle(x: Floats, y: Floats) -> float | None:
    """The period of a wave that repeats five times or more, and makes a third of y's variance."""
    t = (x - x[0]) / np.ptp(x)
    grid = np.linspace(0, 1, len(np.unique(t)))
    series = np.interp(grid, t, y - np.polyval(np.polyfit(t, y, 2), t))
    size = 16 * len(grid) if len(grid) < 100_000 else len(grid)  # padding refines the frequencies
    variance = 2 * np.abs(np.fft.rfft(series, size) / len(grid)) ** 2
    cycles = variance.argmax() / size * (len(grid) - 1)
    clear = variance.max() > series.var() * max(1 / 3, 20 / len(grid))
    return float(np.ptp(x) / cycles) if clear and cycles >= 5 else None
