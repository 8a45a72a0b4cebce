"""The span explorer on a reader's own data."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

import lib
from lib._inputs.arrays import Floats, Seed, Values
from lib._inputs.checks import seeded, whole_number
from lib._inputs.columns import as_array
from lib._inputs.data import Data
from lib._inputs.pairing import check_lengths, shared_labels
from lib._inputs.units import unit_of_each_row
from lib._progress import progress
from lib.explorers.common import along, span_axis
from lib.explorers.core import Axis, Explorer, Layer, Panel, Slider, band, line, points
from lib.explorers.span_views import View, bootstrap_views, placed, smooth_view

SPANS = (0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.75, 0.9, 1, 2, 4)


def explore_span(
    x: Values,
    y: Values,
    *,
    span: float | None = None,
    spans: Iterable[float] | None = None,
    cluster: Values = None,
    time: Values = None,
    serial: bool | None = None,
    level: float = 0.95,
    degree: int = 2,
    n_boot: int | None = None,
    max_rows: int = 3500,
    rng: Seed = 1,
) -> Explorer:
    """Change the span and watch the curve and band of ``lib.smooth``, on your own data.

    Where the data cannot support a band, it draws the curve alone and gives the reason.

    Parameters
    ----------
    x, y
        As for any fit: x may hold dates, and rows with a missing value are left out.
    span
        Where the slider starts. By default, at the span that ``lib.smooth`` chooses.
    spans
        The values on the slider. By default 0.03 to 4, less those too narrow for so few rows.
    cluster, time, serial
        As in ``lib.smooth``.
    level
        Of the pointwise band.
    degree, n_boot
        Give a number of resamples, or a degree other than 2, to see ``lib.bootstrap_band``
        instead. Every span sees the same resamples, and the slider starts near 0.75.
    max_rows
        The most rows to draw as dots. The curve and band use them all.
    rng
        A seed or generator, for the resamples and for choosing those dots.

    Examples
    --------
    >>> crash = lib.load_dataset("mcycle")
    >>> lib.explore_span(crash["times"], crash["accel"], span=0.33, spans=[0.2, 1]).values
    {'span': 0.33}
    """
    data, max_rows = Data(x, y), whole_number(max_rows, "max_rows", 100)
    if np.ptp(data.y) == 0:
        raise ValueError(f"{data.y_name} is the same in every row, so there is no curve to fit")
    units = unit_of_each_row(data, cluster, None, at_least=2)
    bootstrap = n_boot is not None or degree != 2
    if bootstrap and (serial or time is not None):
        raise ValueError("time and serial need lib.smooth's band: leave out n_boot and degree")
    if time is not None:
        shared_labels(x=x, y=y, time=time)
        check_lengths(y=data.given_y, time=as_array(time, "time"))
        time = as_array(time, "time")[data.used]
    options: dict[str, Any] = {"cluster": units, "time": time, "serial": serial}

    start = span
    if span is None and not bootstrap:
        with suppress(ValueError):  # each view gives the reason
            start = lib.smooth(data.points, data.y, **options).span
    if spans is None:
        spans = [s for s in SPANS if s >= 1 or lib.Loess(s).neighbours(data.n) >= degree + 4]
        span = start
    stops = spans if span is None else [*spans, span]
    slider = Slider.over("span", "Span", stops, near=0.75 if start is None else start)
    spans = slider.values
    lib.Loess(spans[0], degree).for_data(data, data.n)

    if bootstrap:
        views = bootstrap_views(
            data, spans, units, level, degree, 399 if n_boot is None else n_boot, rng
        )
    else:
        views = {s: smooth_view(data, s, level, **options) for s in progress(spans, "Spans")}
    return _explorer(data, slider, views, f"{100 * level:g}% pointwise band", max_rows, rng)


def _explorer(
    data: Data, slider: Slider, views: dict[float, View], label: str, max_rows: int, rng: Seed
) -> Explorer:
    spans, first = slider.values, views[slider.start]
    widths = np.array([view.width for view in views.values()])
    x_axis = Axis.around(_x_name(data), placed(data, data.grid(2)), margin=0.025)
    y_axis = Axis.without_strays(data.y_name, data.y, [first.lower, first.upper], first.estimate)
    layers = [
        _dots(data, y_axis, max_rows, rng),
        band(
            lambda span: views[span].x,
            lambda span: views[span].lower,
            lambda span: views[span].upper,
            label="" if np.isnan(widths).all() else label,
        ),
        line(lambda span: views[span].x, lambda span: views[span].estimate, label="LOESS fit"),
    ]
    panels = [Panel("The curve and its band", x_axis, y_axis, layers)]
    if not np.isnan(widths).all():
        axes = span_axis(spans), _width_axis(widths[~np.isnan(widths)])
        trace = along(lambda span: span, spans, widths)
        panels.append(Panel("Mean width of the band", *axes, trace, "side", trail="span"))

    def headline(span: float) -> str:
        width = views[span].width
        return "No band" if np.isnan(width) else f"Mean width of the band: {_figure(width)}"

    def detail(span: float) -> str:
        nearest = lib.Loess(span).neighbours(data.n)
        reach = f"Each neighbourhood reaches the nearest {nearest:,} of {data.n:,} rows."
        return f"{reach} {views[span].remark}"

    return Explorer(
        f"Span and the band for {data.y_name} on {data.x_name}",
        [slider],
        panels,
        headline=headline,
        detail=detail,
        finding=f"Trust the features of {data.y_name} that appear at many spans. A narrow span "
        "adds wiggles and tends to widen the band; a wide one can smooth real bends away.",
    )


def _dots(data: Data, y_axis: Axis, max_rows: int, rng: Seed) -> Layer:
    x, y, label = data.points, data.y, "Data"
    if data.n > max_rows:
        rows = seeded(rng).choice(data.n, max_rows, replace=False)
        x, y, label = x[rows], y[rows], f"{max_rows:,} random rows"
    label += y_axis.off_scale(y)
    size = 5 if len(y) < 500 else 3
    return points(placed(data, x), y, colour="data", size=size, opacity=0.55, label=label)


def _x_name(data: Data) -> str:
    scale = data.scale
    if scale.kind == "dates":
        return f"{data.x_name}, UTC" if scale.zone else data.x_name
    if scale.kind == "durations":
        return f"{data.x_name} (days from the shortest)"
    return f"{data.x_name} − {scale.describe(0)}" if scale.origin else data.x_name


def _width_axis(widths: Floats) -> Axis:
    if 0 < 10 * min(widths) < max(widths):
        return Axis.logarithmic("Width (log scale)", [float(f"{width:.2g}") for width in widths])
    return Axis.from_zero("Width", widths)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if 100 <= value < 1e12 else f"{value:.3g}"
