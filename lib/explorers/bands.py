"""The span and the bootstrap band."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

import lib
from lib._inputs.arrays import Floats, Mask, Seed
from lib.explorers.common import (
    SCHOOLING,
    WAGE,
    along,
    band_layers,
    bands_by_span,
    motorcycle,
    signed,
    span_axis,
    wages,
)
from lib.explorers.core import (
    Axis,
    Choice,
    Explorer,
    Layer,
    Panel,
    Slider,
    band,
    bubbles,
    level,
    line,
    points,
    strip,
)

SPANS = (
    *(0.1, 0.12, 0.15, 0.18, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65),
    *(0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1, 1.25, 1.5, 2, 3, 4),
)


def explore_bands(
    *,
    spans: Iterable[float] = SPANS,
    degree: int = 2,
    n_boot: int = 399,
    level: float = 0.95,
    rng: Seed = 1,
) -> Explorer:
    """Change the span and watch the bootstrap band respond, on the wage or motorcycle data.

    Parameters
    ----------
    spans
        The values on the slider. It starts at the largest.
    degree
        Of the local polynomial.
    n_boot, level, rng
        As in ``lib.bootstrap_band``. Every span sees the same resamples.

    Examples
    --------
    >>> lib.explore_bands(spans=[0.4, 4], level=0.8).values
    {'data': 'Wages', 'span': 4}
    """
    slider = Slider.over("span", "Span", spans)
    spans, widest = slider.values, slider.start
    options: dict[str, Any] = {"degree": degree, "n_boot": n_boot, "level": level, "rng": rng}
    scenes = {"Wages": _wages(spans, options), "Motorcycle": _motorcycle(spans, options)}

    def headline(data: str, span: float) -> str:
        scene = scenes[data]
        return f"Mean width over {scene.stretch}: {scene.amount(scene.width(span))}"

    def detail(data: str, span: float) -> str:
        ratio = scenes[data].width(span) / scenes[data].width(widest)
        compared = f"That is {ratio:.2f} times the width at span {widest:g}. "
        return ("" if span == widest else compared) + scenes[data].remark(span)

    middle, width = min(spans, key=lambda span: abs(span - 0.4)), scenes["Wages"].width
    return Explorer(
        "Span and the bootstrap band",
        [Choice("data", "Data", list(scenes)), slider],
        [panel for name, scene in scenes.items() for panel in scene.panels(("data", name))],
        headline=headline,
        detail=detail,
        finding="On the wage data, the band's mean width over 8 to 15 years of schooling is "
        f"${width(widest):.2f} at span {widest:g} and ${width(middle):.2f} at span {middle:g}. "
        "It is wider where workers are few.",
    )


@dataclass(frozen=True)
class Scene:
    """One data set's bands. Widths are averaged over the points ``inside`` a ``stretch`` of x."""

    bands: dict[float, lib.Band]
    x: Axis
    y: Axis
    backdrop: list[Layer]
    stretch: str
    inside: Mask | slice
    unit: str
    amount: Callable[[float], str]
    remark: Callable[[float], str]

    def width(self, span: float) -> float:
        return float(self.bands[span].width[self.inside].mean())

    def edges(self, span: float) -> Floats:
        """The band's two edges, measured from the fit."""
        band = self.bands[span]
        return np.array([band.lower - band.estimate, band.upper - band.estimate])[:, self.inside]

    def panels(self, when: tuple[str, str]) -> list[Panel]:
        spans = list(self.bands)
        widths, at = [self.width(span) for span in spans], self.bands[spans[0]].x[self.inside]
        close_up = [
            band(
                at,
                lambda span: self.edges(span)[0],
                lambda span: self.edges(span)[1],
                label="This span",
            ),
            line(
                at,
                self.edges(spans[-1]),
                colour="orange",
                size=1.75,
                dashed=True,
                label=f"Span {spans[-1]:g}",
            ),
            level(0, size=1.5),
        ]
        # The narrowest spans can flare far out at a few points, which should not set the scale.
        reach = np.quantile(np.abs([self.edges(span) for span in spans]), 0.99)
        close_axes = (
            Axis.around(self.x.label, at, margin=0.02),
            Axis.around(self.unit, [-reach, reach]),
        )
        return [
            Panel(
                "The fit and its bootstrap band",
                self.x,
                self.y,
                [*self.backdrop, *band_layers(self.bands)],
                when=when,
            ),
            Panel("Close up: the band minus the fit", *close_axes, close_up, "side", when),
            Panel(
                f"Mean width, {self.stretch}",
                span_axis(spans),
                Axis.from_zero(self.unit, widths),
                along(lambda span: span, spans, widths),
                "side",
                when,
                trail="span",
            ),
        ]


def _wages(spans: list[float], options: dict[str, Any]) -> Scene:
    school, wage = wages()
    bands = bands_by_span(school, wage, spans, **options)
    years, level, workers = np.unique(school, return_inverse=True, return_counts=True)
    means, shares = np.bincount(level, wage) / workers, workers / workers.max()
    dots = bubbles(years, means, shares, size=10, colour="data", label="Mean wage")
    return Scene(
        bands,
        Axis.around(SCHOOLING, years, margin=0.025),
        Axis(WAGE, 2.4, 10.1),
        backdrop=[strip(8, 15, colour="data", opacity=0.09, label="8 to 15 years"), *dots],
        stretch="8 to 15 years",
        inside=(years >= 8) & (years <= 15),
        unit="Dollars",
        amount="${:.2f}".format,
        remark=lambda span: (
            f"At 3 years, with only {workers[0]} of the {len(wage):,} workers, "
            f"the band is ${bands[span].width[0]:.2f} wide."
        ),
    )


def _motorcycle(spans: list[float], options: dict[str, Any]) -> Scene:
    times, accel, time_axis, accel_axis = motorcycle()
    bands = bands_by_span(times, accel, spans, **options)
    return Scene(
        bands,
        time_axis,
        accel_axis,
        backdrop=[points(times, accel, colour="data", size=4.5, opacity=0.7, label="Reading")],
        stretch="all times",
        inside=slice(None),
        unit="Acceleration (g)",
        amount="{:.1f} g".format,
        remark=lambda span: (
            f"The fit dips to {signed(bands[span].estimate.min())} g and the "
            f"readings to {signed(accel.min())} g. A band cannot show bias."
        ),
    )
