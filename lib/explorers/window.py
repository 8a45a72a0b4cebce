"""One local fit at a time."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

import lib
from lib._inputs.arrays import Floats
from lib.explorers.common import motorcycle, signed, time_slider
from lib.explorers.core import Explorer, Panel, Slider, bubbles, line, marker, points, strip

SPANS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.75, 1)


def explore_window(
    *, spans: Iterable[float] = SPANS, targets: Iterable[float] = range(3, 58), degree: int = 2
) -> Explorer:
    """Move the target along the motorcycle data, and watch local fits trace out the LOESS curve.

    Parameters
    ----------
    spans
        The values on the span's slider.
    targets
        The times on the target's slider, in milliseconds.
    degree
        Of the local polynomial: 0, 1 or 2.

    Examples
    --------
    >>> lib.explore_window(spans=[0.3, 0.75], targets=[10, 25], degree=1).values
    {'target': 25, 'span': 0.3}
    """
    x, y, x_axis, y_axis = motorcycle()
    target_slider = time_slider(targets, x, near=25)
    span_slider = Slider.over("span", "Span", spans, near=0.3)
    grid = np.union1d(np.arange(x.min(), x.max(), 0.5), target_slider.values)
    fits = {span: lib.Loess(span=span, degree=degree).fit(x, y) for span in span_slider.values}
    curves = {span: fit.predict(grid) for span, fit in fits.items()}

    @cache
    def local(span: float, target: float) -> Any:
        return fits[span].local(target)

    def left(span: float, target: float) -> float:
        return float(target - local(span, target).radius)

    def right(span: float, target: float) -> float:
        return float(target + local(span, target).radius)

    @cache
    def window(span: float, target: float) -> Floats:
        return np.linspace(max(left(span, target), 0), min(right(span, target), 60), 25)

    def polynomial(span: float, target: float) -> Any:
        return local(span, target).predict(window(span, target))

    def estimate(span: float, target: float) -> float:
        return float(curves[span][np.searchsorted(grid, target)])

    def traced(span: float, target: float) -> Floats:
        return np.where(grid <= target, curves[span], np.nan)

    def headline(span: float, target: float) -> str:
        return f"The fit at {target:g} ms is {signed(estimate(span, target))} g"

    def detail(span: float, target: float) -> str:
        near = local(span, target)
        return (
            f"The window reaches {near.radius:.1f} ms to each side, and gives weight to "
            f"{np.count_nonzero(near.weights)} of the {len(x)} readings. "
            f"Only the local {shapes[near.degree]}'s height at the target is kept."
        )

    shapes = ("mean", "line", "quadratic")
    layers = [
        strip(left, right, colour="orange", opacity=0.09, label="Window"),
        marker(lambda target: target, colour="orange", dashed=True),
        points(x, y, colour="data", size=4, opacity=0.7, label="Reading"),
        *bubbles(
            x,
            y,
            lambda span, target: local(span, target).weights,
            size=12,
            colour="orange",
            opacity=0.5,
            label="Sized by weight",
        ),
        line(grid, traced, size=3, label="LOESS curve so far"),
        line(window, polynomial, colour="truth", size=2, label=f"Local {shapes[degree]}"),
        points(lambda target: target, estimate, colour="paper", size=16),
        points(lambda target: target, estimate, size=12, label="Fit at the target"),
    ]
    return Explorer(
        "One local fit at a time",
        [target_slider, span_slider],
        [Panel("Each point of the curve comes from its own fit", x_axis, y_axis, layers)],
        headline=headline,
        detail=detail,
        finding=f"A {shapes[degree]} is fitted to the readings near the target, the nearest "
        "weighing most. Its height at the target is one point of the LOESS curve. "
        "The window widens where readings are sparse.",
    )
