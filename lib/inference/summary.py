"""A curve's findings in plain words."""

from dataclasses import asdict, replace

import numpy as np

from lib.band import Band
from lib.inference.analysis import Analysis
from lib.inference.results import Interval, Linearity, Summary, rounded

LISTED_CONTROLS = 6
YEAR = 365.25
WANDERS = (
    "The series wanders like a random walk, so its trend cannot be told from its noise. The curve "
    "describes what happened, but has no band. To get one, smooth the changes in {} instead."
)


def summarise(
    analysis: Analysis,
    band: Band,
    slope: Interval,
    line: Linearity,
    *,
    df: float,
    chosen: bool,
    why_no_band: str,
) -> Summary:
    rows = analysis.rows
    effects = analysis.controls.by_name(rows.unit)
    findings = {
        "data": _data(analysis),
        "span": _span(analysis.span, df, chosen),
        "noise": why_no_band or _noise(analysis),
        "controls": _controls(effects),
        "curve": _heights(analysis, band),
        "slope": _slope(analysis, slope),
        "linearity": repr(line),
        "caution": " ".join(_cautions(analysis)),
    }
    numbers = {
        "n": len(rows),
        "span": analysis.span,
        "df": float(df),
        "clusters": rows.clusters,
        "serial": rows.serial,
        "autocorrelation": analysis.noise.autocorrelation() if rows.serial else None,
        "binary": rows.binary,
        "coefficients": effects,
        "average_slope": {name: value for name, value in asdict(slope).items() if name != "label"},
        "p_value": line.p_value,
    }
    return Summary({topic: text for topic, text in findings.items() if text}, numbers)


def _where(analysis: Analysis, position: float) -> str:
    """A value of x, without digits that a reader has no use for."""
    rows = analysis.rows
    if rows.data.scale.origin is None:
        finest = float(np.ptp(rows.x)) / 1000
        if abs(position) > finest / 1000:  # a small value keeps two figures, unless it is all but 0
            finest = min(finest, abs(position) / 10)
        position = round(position, max(0, -int(np.floor(np.log10(finest)))))
    return rows.data.scale.describe(position)


def _data(analysis: Analysis) -> str:
    rows = analysis.rows
    weighted = " weighted" if rows.data.weighted else ""
    clusters = "" if rows.clusters is None else f" in {rows.clusters:,} clusters"
    ends = " to ".join(_where(analysis, end) for end in rows.x[[0, -1]])
    return f"{len(rows):,}{weighted} rows{clusters}, with {rows.data.x_name} from {ends}."


def _span(span: float, df: float, chosen: bool) -> str:
    how = (
        "chosen to leave little bias" if chosen else "as given; the band ignores any bias it leaves"
    )
    return f"The curve is LOESS with {df:.1f} degrees of freedom. Its span is {span:g}, {how}."


def _noise(analysis: Analysis) -> str:
    rows, noise, sentences = analysis.rows, analysis.noise, []
    if rows.cluster is not None:
        sentences.append("Rows of the same cluster may share noise.")
    if rows.serial:
        sentences.append(
            f"{rows.data.x_name} is treated as time, so neighbouring rows may share noise: their "
            f"residuals have a correlation of {round(noise.autocorrelation(), 2) + 0:.2f}."
        )
    sentences = sentences or ["The rows are taken to be independent."]
    if not rows.binary:
        low, high = np.sqrt([noise.spread.min(), noise.spread.max()]) * rows.unit
        size = f"about {rounded(np.sqrt(low) * np.sqrt(high), low)}"
        if high > 1.3 * low:
            size = f"{rounded(low, 3 * low)} to {rounded(high, 3 * high)}"
            size += f", depending on {rows.data.x_name}"
        sentences.append(
            f"Around the curve, {rows.data.y_name} has a standard deviation of {size}."
        )
    return " ".join(sentences)


def _controls(effects: dict[str, float]) -> str:
    if not effects:
        return ""
    listed = [f"{name} ({effect:+.3g})" for name, effect in effects.items()][:LISTED_CONTROLS]
    if len(effects) > LISTED_CONTROLS:
        listed.append(f"and {len(effects) - LISTED_CONTROLS} more")
    return f"Held at their averages, each with its coefficient: {', '.join(listed)}."


def _heights(analysis: Analysis, band: Band) -> str:
    what = f"chance that {band.y_name} is 1" if analysis.rows.binary else f"mean of {band.y_name}"
    if np.isnan(band.lower).all():  # a walk has no mean to speak of
        what = f"curve for {band.y_name}"
    places = [_where(analysis, at) for at in analysis.rows.data.scale.to_floats(band.x)]
    values = [
        Interval(estimate, lower, upper, band.level, "").in_words(name_level=i == 0)
        for i, (estimate, lower, upper) in enumerate(
            zip(band.estimate, band.lower, band.upper, strict=True)
        )
    ]
    parts = [f"{values[0]} where {band.x_name} is {places[0]}"]
    parts += [f"{value} at {place}" for value, place in zip(values[1:], places[1:], strict=True)]
    return f"The {what} is {'; '.join(parts)}."


def _slope(analysis: Analysis, slope: Interval) -> str:
    data = analysis.rows.data
    step = f"unit of {data.x_name}" if data.scale.kind == "numbers" else "day"
    if step == "day" and np.ptp(analysis.rows.x) > 2 * YEAR:
        estimate, lower, upper = YEAR * np.array([slope.estimate, slope.lower, slope.upper])
        step, slope = "year", replace(slope, estimate=estimate, lower=lower, upper=upper)
    verdict = "That does not show an overall rise or fall."
    if slope.lower > 0 or slope.upper < 0:
        verdict = f"On the whole it {'rises' if slope.lower > 0 else 'falls'}."
    elif np.isnan(slope.lower):
        verdict = "The mean of the changes would show whether that is more than chance."
    return f"Averaged over the rows, the curve changes by {slope.in_words()} per {step}. {verdict}"


def _cautions(analysis: Analysis) -> list[str]:
    rows, squares = analysis.rows, (analysis.rows.weight * analysis.noise.residuals) ** 2
    x, y = rows.data.x_name, rows.data.y_name
    cautions = [f"The curve shows how {y} goes with {x}, not what changing {x} would do."]
    if rows.serial:
        cautions.append(
            "Slow swings cannot always be told from a trend. If the series wanders with no level "
            "to return to, as prices do, study its changes instead."
        )
    if rows.cluster is None and not rows.serial:
        cautions.append(
            "If rows repeat a person, firm or place, the band needs to know: name the cluster."
        )
    if rows.x[0] > 0 and np.median(rows.x) - rows.x[0] < np.ptp(rows.x) / 50:
        cautions.append(
            f"Half of the rows crowd into the lowest fiftieth of the range of {x}, and the rest "
            "are too sparse to show much. Smooth against its logarithm."
        )
    if squares.max() > max(0.25, 15 / len(rows)) * squares.sum():
        cautions.append(
            f"One row, where {x} is {_where(analysis, rows.x[squares.argmax()])}, makes "
            f"{squares.max() / squares.sum():.0%} of the squared residuals: check it."
        )
    return cautions
