"""What several explorers share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from operator import itemgetter
from typing import Any

import numpy as np

import lib
from lib._inputs.arrays import Floats, Seed, Values
from lib._inputs.checks import seeded
from lib._progress import progress
from lib.explorers.core import Axis, Layer, Slider, band, line, marker, points
from lib.explorers.core.controls import derive
from lib.plots.style import ERROR_PARTS

SCHOOLING = "Schooling (years)"
WAGE = "Hourly wage (1980 dollars)"


def motorcycle() -> tuple[Floats, Floats, Axis, Axis]:
    """Times and accelerations, and axes for them."""
    table = lib.load_dataset("mcycle")
    x, y = table["times"].to_numpy(float), table["accel"].to_numpy(float)
    return x, y, Axis("Time after impact (ms)", 0, 60), Axis("Head acceleration (g)", -150, 90)


def time_slider(targets: Iterable[float], times: Floats, near: float) -> Slider:
    """A slider for the target, which must stay among the motorcycle's times."""
    slider = Slider.over("target", "Target", targets, near, text="{:g} ms".format)
    first, last = times.min(), times.max()
    if outside := [time for time in slider.values if not first <= time <= last]:
        raise ValueError(f"targets must lie from {first} to {last} ms, got {outside[0]}")
    return slider


def wages() -> tuple[Floats, Floats]:
    """Years of schooling and hourly wages."""
    table = lib.load_dataset("wages")
    return table["school"].to_numpy(float), table["wage"].to_numpy(float)


def wave(x: Any) -> Any:
    """The known curve: one period of a sine wave from 0 to 1."""
    return np.sin(2 * np.pi * x)


def along(
    setting: Callable[..., float],
    stops: Sequence[float],
    values: Any,
    colour: str = "blue",
    label: str = "",
) -> list[Layer]:
    """A curve with a value for each of a slider's stops, and a dot on it at its ``setting``."""
    current = derive(dict(zip(stops, values, strict=True)).get, setting)
    return [
        line(stops, values, colour=colour, size=2, label=label),
        points(setting, current, colour=colour, size=9),
    ]


def sample_fits(x: Any, curves: Callable[..., Floats], truth: Floats, shown: int) -> list[Layer]:
    """The first few samples' fits, the mean of them all, and the truth."""
    some = derive(itemgetter(slice(shown)), curves)
    mean = derive(lambda fits: fits.mean(axis=0), curves)
    return [
        line(x, some, size=1.2, opacity=0.4, label=f"{shown} samples' fits"),
        line(x, mean, colour="orange", size=3, label="Mean fit"),
        line(x, truth, colour="truth", size=2, dashed=True, label="Truth"),
    ]


def error_layers(
    spans: Sequence[float],
    errors: Any,
    current: Any,
    setting: Callable[..., float] = lambda span: span,
) -> list[Layer]:
    """Bias², variance and MSE along a slider, from a study's summary and its ``current`` row."""
    layers, dots = [marker(setting, colour="data", opacity=0.6)], []
    for part in ("mse", "bias2", "variance"):
        label, colour = ERROR_PARTS[part]
        # The sum is broad and pale, so that a part which nearly equals it still shows.
        size, opacity = (6, 0.35) if part == "mse" else (2.2, 1)
        values = derive(itemgetter(part), errors)
        layers.append(line(spans, values, label=label, colour=colour, size=size, opacity=opacity))
        dots.append(points(setting, derive(itemgetter(part), current), colour=colour, size=8))
    return layers + dots


def signed(value: float, style: str = ".0f") -> str:
    """A number with a true minus sign, and none on a zero."""
    return f"{value:z{style}}".replace("-", "\N{MINUS SIGN}")


def span_axis(spans: Sequence[float]) -> Axis:
    return Axis.logarithmic("Span (log scale)", spans)


def bands_by_span(
    x: Values, y: Values, spans: Sequence[float], *, degree: int, rng: Seed, **options: Any
) -> dict[float, lib.Band]:
    """A band for each span, all from the same resamples."""
    generator = seeded(rng)
    return {
        span: lib.bootstrap_band(
            lib.Loess(span, degree).fit(x, y), rng=deepcopy(generator), **options
        )
        for span in progress(spans, "Spans")
    }


def band_layers(bands: Mapping[float, lib.Band]) -> list[Layer]:
    """The band and fit at the slider's span."""
    first = next(iter(bands.values()))
    return [
        band(
            first.x,
            lambda span: bands[span].lower,
            lambda span: bands[span].upper,
            label=f"{100 * first.level:g}% pointwise band",
        ),
        line(first.x, lambda span: bands[span].estimate, label="LOESS fit"),
    ]
