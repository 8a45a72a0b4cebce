"""The curve and its slope, drawn by the explorers' code."""

from typing import Any

import numpy as np

from lib.explorers.core import Axis, Explorer, Layer, Panel, Slider, band, level, line, points
from lib.explorers.core.picture import Picture
from page.own_file.analysis import COLOURS, Analysis

SPANS = [0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.75, 0.9, 1, 1.5, 2, 4]
NARROW_SPANS = [0.01, 0.02, 0.03]  # slow to fit, so offered only if the data chose one near them
FEWEST_IN_WINDOW = 10
MOST_DOTS = 4000
ALT = "The rows, the curve and its 95% band. The findings follow in words."


class Drawing:
    """Keeps the dots and the main axes still while the span moves."""

    def __init__(self, first: Analysis) -> None:
        choices = first.choices
        x, y = first.columns[choices.x], first.outcome()
        rows = {group: (x[mask], y[mask]) for group, mask in first.rows.items()}
        if choices.controls:
            rows |= {
                g: (f.curve.fit.x, f.curve.fit.y)
                for g, f in first.fits.items()
                if not f.curve.binary
            }
        if not any(len(x) for x, _ in rows.values()):
            rows = {None: (x[first.filled[choices.x]], y[first.filled[choices.y]])}
        xs, ys = zip(*rows.values(), strict=True)
        edges = [edge for f in first.fits.values() for edge in (f.band.lower, f.band.upper)]
        self.x = Axis.around(choices.x, *xs)
        events = [fit.curve.event for fit in first.fits.values() if fit.curve.binary]
        title = f"Probability that {choices.y} is {events[0]}" if events else choices.y
        title, every_y = title + ", controls fixed" * bool(choices.controls), np.concatenate(ys)
        curves = [fit.band.estimate for fit in first.fits.values()]
        self.y = Axis.without_strays(title, every_y, edges, *curves)

        count = sum(int(mask.sum()) for mask in first.rows.values())
        step = max(1, -(-count // MOST_DOTS))
        name = ("Rows" if step == 1 else f"One row in {step}") + self.y.off_scale(every_y)
        size, opacity = (6, 0.6) if count < 300 else (4, 0.4) if count < 2000 else (3, 0.3)
        self.colours = dict(zip(first.rows, COLOURS, strict=False))
        self.dots: list[Layer] = []
        for group, (x, y) in rows.items() if count else []:
            some = np.random.default_rng(0).permutation(len(x))[::step]
            colour = "data" if group is None else self.colours[group]
            self.dots.append(points(x[some], y[some], colour=colour, size=size, opacity=opacity))
        if count:  # One key in the legend stands for the dots of every group.
            self.dots.append(points([], [], colour="data", label=name))

    def panels(self, analysis: Analysis) -> list[Panel]:
        curves, slopes, edges = [], [], []
        for group, fit in analysis.fits.items():
            colour, name = self.colours[group], analysis.label(group)
            shade = "" if name or fit.curve.why_no_band else "95% band"
            curves += _curve(fit.band, colour, name or "Curve", shade)
            slopes += _curve(fit.slope, colour, name or "Slope", shade)
            edges += [fit.slope.estimate, fit.slope.lower, fit.slope.upper]
        banded = any(not fit.curve.why_no_band for fit in analysis.fits.values())
        title = "The curve and its 95% band" if banded else "The curve" if curves else "The rows"
        title += f", with {analysis.held()}" * bool(analysis.held_at and curves)
        main = Panel(title, self.x, self.y, self.dots + curves)
        unit = "day" if analysis.dated else "unit of x"
        rise = Axis.around(f"Rise per {unit}", [0], *edges)
        zero = level(0, colour="data", size=1.25, dashed=True)
        return [main, Panel("Its slope", self.x, rise, [zero, *slopes], "side")]

    def explorer(self, analysis: Analysis) -> dict[str, Any]:
        """The markup, and the span at each of the slider's stops. None lets `lib` choose."""
        chosen = [fit.curve.span for fit in analysis.fits.values()] or [1]
        start = float(np.median(chosen))
        fewest = min((fit.curve.n for fit in analysis.fits.values()), default=1)
        offered = [span for span in NARROW_SPANS if span >= start / 3] + SPANS
        stops = [start, *(span for span in offered if span * fewest >= FEWEST_IN_WINDOW)]
        slider = Slider.over(
            "span", "Span", stops, start, lambda s: "auto" if s == start else f"{s:g}"
        )
        panels, words = self.panels(analysis), _words(analysis)
        explorer = Explorer("Your own file", [slider], panels, finding=ALT, **words)
        spans = [None if span == start else span for span in slider.values]
        return {"html": explorer.to_html(), "spans": spans}

    def parts(self, analysis: Analysis) -> dict[str, Any]:
        panels = [Picture([]).panel(p, ALT * (p.place == "main")) for p in self.panels(analysis)]
        return {"panels": panels, **_words(analysis)}


def _curve(fit: Any, colour: str, line_label: str, band_label: str) -> list[Layer]:
    return [
        band(fit.x, fit.lower, fit.upper, colour=colour, label=band_label),
        line(fit.x, fit.estimate, colour=colour, label=line_label),
    ]


def _words(analysis: Analysis) -> dict[str, str]:
    spans = [
        f"{fit.curve.span:g}" + ("" if group is None else f" for {analysis.label(group)}")
        for group, fit in analysis.fits.items()
    ]
    if analysis.span is None:
        span = f"The data chose a span of {', '.join(spans)}."
    else:
        span = f"You set the span to {analysis.span:g}. The band allows for noise, not for bias."
    gaps = " No curve is drawn where the rows are too sparse to support one." * analysis.has_gaps()
    for group, fit in analysis.fits.items():
        if reason := fit.curve.why_no_band:
            gaps += f" {reason}" if group is None else f" {analysis.label(group)}: {reason}"
    detail = f"{analysis.rows_left_out()} {span if spans else ''}{gaps}".strip()
    return {"headline": analysis.rows_used(), "detail": detail}
