"""Figures of a curve and of a jump."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lib._inputs.arrays import Floats
from lib.band import Band
from lib.inference.answers import Answers
from lib.plots.axes import drawable
from lib.plots.fits import plot_band, plot_data
from lib.plots.style import COLOURS


def draw_curve(
    answers: Answers,
    band: Band,
    *,
    data: bool,
    label: str | None,
    color: str | None,
    ax: Axes | None,
) -> Axes:
    rows = answers.rows
    if answers.analysis.rows.controls:
        band = replace(band, y_name=f"{band.y_name}, with controls held fixed")
    kind = "simultaneous band" if band.simultaneous else "band"
    has = "no band" if np.isnan(band.lower).all() else f"{band.level * 100:g}% {kind}"
    label = f"{band.label}, with {has}" if label is None else label
    before = [] if ax is None or not ax.has_data() else ax.dataLim.intervaly.tolist()
    ax = plot_band(band, label=label, color=color, ax=ax)
    _keep_near(ax, rows.middle + answers.y * rows.unit, band, before)
    if data:
        held_fixed = rows.middle + answers.y * rows.unit
        y = rows.data.y[rows.source] if rows.event else held_fixed
        plot_data(rows.points(slice(None)), y, ax=ax)
        if rows.event:  # the rows fill the top and the bottom, so make room for the legend
            ax.set(ylim=(-0.05, 1.2), yticks=np.linspace(0, 1, 6))
    return ax


def _keep_near(ax: Axes, y: Floats, band: Band, before: list[float]) -> None:
    """Let a band that flares run off the figure, rather than squash the data flat."""
    shown = np.append(y, band.estimate)
    low, high = np.nanmin(shown), np.nanmax(shown)
    room = (high - low) / 4
    ends = [*ax.dataLim.intervaly.clip(low - room, high + room), *before]
    ax.dataLim.intervaly = min(ends), max(ends)
    ax.autoscale_view()


def draw_jump(
    sides: Sequence[tuple[Answers, Band]],
    cutoff: Any,
    label: str,
    *,
    data: bool,
    color: str | None,
    ax: Axes | None,
) -> Axes:
    drawn = 0 if ax is None else len(ax.lines)
    ax = draw_curve(*sides[0], data=data, label=label, color=color, ax=ax)
    same: Any = ax.lines[drawn].get_color()
    draw_curve(*sides[1], data=data, label="_", color=same, ax=ax)
    ax.axvline(drawable(np.array([cutoff]))[0], color=COLOURS["truth"], linestyle=":", linewidth=1)
    return ax
