"""A tangent that traces a curve's slope."""

from collections.abc import Iterable

import numpy as np

import lib
from lib._inputs.arrays import Floats
from lib.explorers.common import motorcycle, signed, time_slider
from lib.explorers.core import Axis, Explorer, Panel, Slider, band, level, line, marker, points

SPANS = (0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
REACH = np.array([-4, 4])  # of the drawn tangent, in milliseconds


def explore_slope(
    *, spans: Iterable[float] = SPANS, targets: Iterable[float] = range(6, 51)
) -> Explorer:
    """Slide a tangent along the motorcycle curve, and watch it trace out the slope and its band.

    Parameters
    ----------
    spans, targets
        The values on the two sliders. Targets are in milliseconds, and start at the earliest.

    Examples
    --------
    >>> lib.explore_slope(spans=[0.3, 0.5], targets=[10, 25]).values
    {'target': 10, 'span': 0.3}
    """
    x, y, x_axis, y_axis = motorcycle()
    target_slider = time_slider(targets, x, near=0)
    span_slider = Slider.over("span", "Span", spans, near=0.25)
    targets = target_slider.values
    grid = np.union1d(np.arange(targets[0], targets[-1], 0.5), targets)
    curves = {span: lib.smooth(x, y, span=span) for span in span_slider.values}
    heights = {span: curve.fit.predict(grid) for span, curve in curves.items()}
    slopes = {span: curve.slope(grid, extrapolate=True) for span, curve in curves.items()}

    def at(target: float, values: Floats) -> float:
        return float(values[np.searchsorted(grid, target)])

    def height(span: float, target: float) -> float:
        return at(target, heights[span])

    def slope(span: float, target: float) -> float:
        return at(target, slopes[span].estimate)

    def tangent(span: float, target: float) -> Floats:
        return np.asarray(height(span, target) + slope(span, target) * REACH)

    def headline(span: float, target: float) -> str:
        return f"The slope at {target:g} ms is {signed(slope(span, target), '.1f')} g per ms"

    def detail(span: float, target: float) -> str:
        lower, upper = at(target, slopes[span].lower), at(target, slopes[span].upper)
        return (
            f"Its 95% confidence interval is {signed(lower, '.1f')} to {signed(upper, '.1f')}, "
            f"which {'includes' if lower <= 0 <= upper else 'leaves out'} zero. It can miss the "
            "bias of a span that is too wide."
        )

    guide = marker(lambda target: target, colour="data", dashed=True, opacity=0.6)
    curve_layers = [
        guide,
        points(x, y, colour="data", size=4, opacity=0.6, label="Reading"),
        line(grid, lambda span: heights[span], label="LOESS fit"),
        line(lambda target: target + REACH, tangent, colour="orange", size=3, label="Tangent"),
        points(lambda target: target, height, colour="orange", size=10),
    ]
    slope_layers = [
        guide,
        level(0, colour="truth", size=1),
        band(
            grid,
            lambda span: slopes[span].lower,
            lambda span: slopes[span].upper,
            colour="orange",
            label="95% band for the slope",
        ),
        line(grid, lambda span: slopes[span].estimate, colour="orange"),
        points(lambda target: target, slope, colour="orange", size=10),
    ]
    usual = slopes[span_slider.start]
    slope_axis = Axis.around("Slope (g per ms)", usual.lower, usual.upper, margin=0.15)
    return Explorer(
        "A tangent traces the slope",
        [target_slider, span_slider],
        [
            Panel("The curve", x_axis, y_axis, curve_layers),
            Panel("Its slope", x_axis, slope_axis, slope_layers, "twin", trail="target"),
        ],
        headline=headline,
        detail=detail,
        finding="The tangent's slope is negative on the way into the dip, zero at the bottom, and "
        "positive on the way out. A smaller span gives the slope a wider band.",
    )
