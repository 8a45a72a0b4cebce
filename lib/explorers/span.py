"""The span explorer on a reader's own data."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

import lib
from lib._inputs.arrays import Floats, Points, Seed, Values
from lib._inputs.checks import whole_number
from lib._inputs.data import Data
from lib.explorers.common import along_spans, band_layers, bands_by_span, span_axis
from lib.explorers.core import Axis, Explorer, Layer, Panel, Slider, line, points

SPANS = (0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.75, 0.9, 1, 2, 4)
MAX_DOTS = 3500


def explore_span(
    x: Values,
    y: Values,
    *,
    span: float | None = None,
    spans: Iterable[float] | None = None,
    degree: int = 2,
    n_boot: int = 399,
    level: float = 0.95,
    max_rows: int = 10_000,
    rng: Seed = 1,
) -> Explorer:
    """Change the span and watch the fit and its bootstrap band, on your own data.

    Parameters
    ----------
    x, y
        As for any fit: x may hold dates, and rows with a missing value are left out.
    span
        Where the slider starts, such as ``lib.select_span(x, y).span``. By default, near 0.75.
    spans
        The values on the slider. By default 0.03 to 4, less those too narrow for so few rows.
    degree
        Of the local polynomial.
    n_boot, level, rng
        As in ``lib.bootstrap_band``. Every span sees the same resamples.
    max_rows
        With more rows, the band is that of a random sample of this many, and the fit to all the
        rows is drawn over it.

    Examples
    --------
    >>> crash = lib.load_dataset("mcycle")
    >>> lib.explore_span(crash["times"], crash["accel"], span=0.33, spans=[0.2, 1]).values
    {'span': 0.33}
    """
    data = Data(x, y)
    if np.ptp(data.y) == 0:
        raise ValueError(f"{data.y_name} is the same in every row, so there is no curve to fit")
    if spans is None:
        spans = [s for s in SPANS if s >= 1 or lib.Loess(s).neighbours(data.n) >= degree + 4]
    if span is None:
        slider = Slider.over("span", "Span", spans, near=0.75)
    else:
        slider = Slider.over("span", "Span", [*spans, span], near=span)
    spans = slider.values
    lib.Loess(spans[0], degree).check(data, data.n)
    n = min(data.n, whole_number(max_rows, "max_rows", 100))
    bands = bands_by_span(
        *_sample(data, n, rng), spans, degree=degree, n_boot=n_boot, level=level, rng=rng
    )
    bands = {span: replace(band, x=_placed(data, band.x)) for span, band in bands.items()}
    widths = [band.width.mean() for band in bands.values()]

    grid, layers = data.grid(100), band_layers(bands)
    title, caution = "The fit and its bootstrap band", "A band makes no allowance for bias."
    if n < data.n:
        full = {span: lib.Fit(lib.Loess(span, degree), data).predict(grid) for span in spans}
        layers.append(
            line(
                _placed(data, grid),
                lambda span: full[span],
                colour="orange",
                size=2,
                label="Fit to all rows",
            )
        )
        title = f"The band for {n:,} random rows"
        caution = f"A band from all {data.n:,} rows would be narrower; raise max_rows to draw it."
    elif n < 30:
        caution = "With so few rows, the band is only a rough guide."

    def detail(span: float) -> str:
        nearest = lib.Loess(span).neighbours(n)
        return f"Each neighbourhood reaches the nearest {nearest:,} of {n:,} rows. {caution}"

    x_axis = Axis.around(_x_name(data), _placed(data, grid), margin=0.025)
    y_axis = _y_axis(data, bands[slider.start])
    return Explorer(
        f"Span and the band for {data.y_name} on {data.x_name}",
        [slider],
        [
            Panel(title, x_axis, y_axis, [_dots(data, y_axis, rng), *layers]),
            Panel(
                "Mean width of the band",
                span_axis(spans),
                _width_axis(widths),
                along_spans(spans, widths),
                "side",
            ),
        ],
        headline=lambda span: f"Mean width of the band: {_figure(widths[spans.index(span)])}",
        detail=detail,
        finding=f"The band's mean width is {_figure(widths[0])} at span {spans[0]:g} and "
        f"{_figure(widths[-1])} at span {spans[-1]:g}, in the units of {data.y_name}.",
    )


def _sample(data: Data, size: int, rng: Seed) -> tuple[Points, Floats]:
    """The complete rows, or `size` of them at random if there are more."""
    rows = np.arange(data.n)
    if len(rows) > size:
        rows = np.random.default_rng(rng).choice(rows, size, replace=False)
    return data.points[rows], data.y[rows]


def _dots(data: Data, y_axis: Axis, rng: Seed) -> Layer:
    x, y = _sample(data, MAX_DOTS, rng)
    label = "Data" if len(y) == data.n else f"{len(y):,} random rows"
    if beyond := np.count_nonzero((y < y_axis.low) | (y > y_axis.high)):
        label += f" ({beyond:,} off the scale)"
    size = 5 if len(y) < 500 else 3
    return points(_placed(data, x), y, colour="data", size=size, opacity=0.55, label=label)


def _placed(data: Data, at: Points) -> Points:
    """Integers too large for a float to tell apart are drawn as distances from the smallest."""
    return at if data.scale.kind == "dates" else data.scale.to_floats(at)


def _x_name(data: Data) -> str:
    scale = data.scale
    if scale.kind == "dates":
        return f"{data.x_name}, UTC" if scale.zone else data.x_name
    return f"{data.x_name} − {scale.describe(0)}" if scale.origin else data.x_name


def _y_axis(data: Data, first: lib.Band) -> Axis:
    """An axis for the data and the first band, which strays and flares cannot stretch far."""
    y = data.y
    low, high = np.quantile(y, 0.01, method="lower"), np.quantile(y, 0.99, method="higher")
    room = (high - low) / 2 or np.inf
    rest = np.clip(
        [y.min(), y.max(), first.lower.min(), first.upper.max()], low - room, high + room
    )
    return Axis.around(data.y_name, rest, first.estimate)


def _width_axis(widths: list[float]) -> Axis:
    if 0 < 10 * min(widths) < max(widths):
        return Axis.logarithmic("Width (log scale)", [float(f"{width:.2g}") for width in widths])
    return Axis.from_zero("Width", widths)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if 100 <= value < 1e12 else f"{value:.3g}"
