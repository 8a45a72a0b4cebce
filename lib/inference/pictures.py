"""Figures of a curve and of a jump."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lib.band import Band
from lib.inference.analysis import Analysis
from lib.plots.axes import drawable
from lib.plots.fits import plot_band, plot_data
from lib.plots.style import COLOURS


def draw_curve(
    analysis: Analysis,
    band: Band,
    *,
    data: bool,
    label: str | None,
    color: str | None,
    ax: Axes | None,
) -> Axes:
    rows = analysis.rows
    if analysis.controls.names:
        band = replace(band, y_name=f"{band.y_name}, with controls held fixed")
    kind = "simultaneous band" if band.simultaneous else "band"
    has = "no band" if np.isnan(band.lower).all() else f"{band.level * 100:g}% {kind}"
    label = f"{band.label}, with {has}" if label is None else label
    ax = plot_band(band, label=label, color=color, ax=ax)
    if data:
        held_fixed = rows.middle + analysis.controls.y * rows.unit
        y = rows.data.y[rows.source] if rows.binary else held_fixed
        plot_data(rows.points(slice(None)), y, ax=ax)
        if rows.binary:  # the rows fill the top and the bottom, so make room for the legend
            ax.set(ylim=(-0.05, 1.2), yticks=np.linspace(0, 1, 6))
    return ax


def draw_jump(
    sides: list[tuple[Analysis, Band]],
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
