"""A LOESS surface in two predictors, as contours, with one target's window."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from contourpy import contour_generator

import lib
from lib._inputs.arrays import Floats
from lib.explorers.core import Axis, Choice, Explorer, Layer, Panel, Slider, band, line, points
from lib.loess import trimmed_sd

SPANS = (0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.75, 0.9, 1)
TARGETS = {"Mild": (75, 10), "Hot, still": (90, 5), "Hot, windy": (93, 18)}
LEVELS = {20: "green", 40: "blue", 70: "purple"}
GAP = [np.nan, np.nan]


def explore_surface(*, spans: Iterable[float] = SPANS, degree: int = 1) -> Explorer:
    """Change the span of a surface of ozone on temperature and wind, and see a target's window.

    Parameters
    ----------
    spans
        The values on the slider.
    degree
        Of the local polynomial. Degree 1 is a plane.

    Examples
    --------
    >>> lib.explore_surface(spans=[0.5, 1], degree=2).values
    {'span': 1, 'day': 'Mild'}
    """
    slider = Slider.over("span", "Span", spans)
    air = lib.load_arrays("ozone")
    table = np.column_stack([air["temperature"], air["wind"]])
    fits = {span: lib.Loess(span, degree).fit(table, air["ozone"]) for span in slider.values}
    low, high, scale = table.min(axis=0), table.max(axis=0), trimmed_sd(table)
    x, y = np.meshgrid(*np.linspace(low, high, 70).T)
    grid = np.column_stack([x.ravel(), y.ravel()])
    maps = {
        span: contour_generator(x, y, fit.predict(grid).reshape(x.shape))
        for span, fit in fits.items()
    }
    local = {(span, day): fits[span].local(TARGETS[day]) for span in fits for day in TARGETS}

    def contour(level: int) -> Layer:
        def corners(span: float) -> Any:
            pieces: Any = maps[span].lines(level)
            return np.vstack([GAP, *(np.vstack([piece, GAP]) for piece in pieces)])

        return line(
            lambda span: corners(span)[:, 0],
            lambda span: corners(span)[:, 1],
            colour=LEVELS[level],
            size=2.5,
            label=f"{level} ppb",
        )

    # The window is a circle in standard deviations, and so an ellipse in the predictors' units.
    angles = np.linspace(0, np.pi, 40)

    def edge(span: float, day: str, column: int, shape: Floats) -> Any:
        return TARGETS[day][column] + local[span, day].radius * scale[column] * shape

    def headline(span: float, day: str) -> str:
        heat, wind = TARGETS[day]
        [estimate] = fits[span].predict([TARGETS[day]])
        return f"At {heat}°F and {wind} mph, the fit is {estimate:.0f} ppb"

    def detail(span: float, day: str) -> str:
        ends = TARGETS[day] + np.outer([-1, 1], local[span, day].radius * scale)
        heat, wind = np.ptp(ends.clip(low, high), axis=0) / (high - low)
        return (
            f"The window gives weight to {np.count_nonzero(local[span, day].weights)} of the "
            f"{len(table)} days. It covers {heat:.0%} of the range of temperature, and "
            f"{wind:.0%} of the range of wind."
        )

    layers = [
        band(
            lambda span, day: edge(span, day, 0, np.cos(angles)),
            lambda span, day: edge(span, day, 1, -np.sin(angles)),
            lambda span, day: edge(span, day, 1, np.sin(angles)),
            colour="orange",
            opacity=0.14,
            label="Window",
        ),
        points(*table.T, colour="data", size=5, opacity=0.7, label="Day"),
        *map(contour, LEVELS),
        points(
            lambda day: TARGETS[day][0],
            lambda day: TARGETS[day][1],
            colour="orange",
            size=13,
            label="Target",
        ),
    ]
    axes = Axis.around("Temperature (°F)", table[:, 0]), Axis.around("Wind (mph)", table[:, 1])
    return Explorer(
        "A surface and its window",
        [slider, Choice("day", "Target", list(TARGETS))],
        [Panel("Contours of fitted ozone", *axes, layers)],
        headline=headline,
        detail=detail,
        finding="Fitted ozone rises towards hot, still days. A narrower span bends the contours "
        "more, but its window still covers much of each range, above all where days are scarce.",
    )
