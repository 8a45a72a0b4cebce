"""What the figures share: labels, dots and legends."""

import re
from typing import Any
from zlib import crc32

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.mathtext import MathTextParser
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from lib._inputs.arrays import Floats, Points
from lib._inputs.checks import instance_of
from lib._inputs.scale import DAY
from lib.plots.style import COLOURS

CROWD = 20_000  # points, beyond which searching for the legend's best place is slow


def labelled_axes(ax: Axes | None, x_name: str, y_name: str, x: Points | None = None) -> Axes:
    """The axes to draw on. Labels that the reader has set stay."""
    ax = plt.subplots()[1] if ax is None else ax
    instance_of(ax, "ax", Axes, "plt.subplots()")
    if x is not None and x.dtype.kind == "m":
        x_name += " (days)"
    if not ax.get_xlabel():
        ax.set_xlabel(literal(x_name))
    if not ax.get_ylabel():
        ax.set_ylabel(literal(y_name))
    return ax


def one_predictor(x: Points, call: str, instead: str) -> Points:
    if x.ndim > 1 or x.dtype.names:
        raise ValueError(f"{call} draws one predictor, and this has several; see {instead}")
    return x


def drawable(x: Points) -> Points:
    """matplotlib has an axis for dates, but none for durations."""
    return x / DAY if x.dtype.kind == "m" else x


def literal(name: str) -> str:
    """Between two dollar signs matplotlib would read mathematics."""
    return re.sub(r"(?<!\\)\$", r"\$", name)


def legend_text(label: object) -> str:
    """A label from the reader: mathematics where it is that, and else plain text."""
    text = str(label)
    if re.search(r"\$\d[^$]*\s\$\d|\(\$\)", text):  # prices, which might happen to parse
        return literal(text)
    try:
        MathTextParser("path").parse(text)
    except ValueError:
        return literal(text)
    return text


def span_axes(ax: Axes | None, y_name: str) -> Axes:
    ax = labelled_axes(ax, "Span (log scale)", y_name)
    ax.set_xscale("log")
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 4)))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda span, _: f"{span:g}"))
    ax.xaxis.set_minor_formatter(NullFormatter())
    return ax


def scatter(ax: Axes, x: Points, y: Floats, **look: Any) -> None:
    size, alpha = (
        np.interp(np.log10(len(y)), [2, 3.5, 6], ends) for ends in ([5, 3, 1], [0.7, 0.3, 0.1])
    )
    look = {"color": COLOURS["data"], "markersize": size, "alpha": alpha, **look}
    ax.plot(
        drawable(x),
        y,
        "o",
        markeredgewidth=0,
        zorder=1,
        rasterized=True,
        gid=fingerprint(y),
        **look,
    )


def has_line(ax: Axes, label: str) -> bool:
    return any(line.get_label() == label for line in ax.lines)


def fingerprint(y: Floats) -> str:
    return f"data-{crc32(y.tobytes())}"


def with_legend(ax: Axes) -> Axes:
    if ax.get_legend_handles_labels()[0]:
        crowded = any(np.size(line.get_xdata()) > CROWD for line in ax.lines)
        legend = ax.legend(loc="upper right" if crowded else "best")
        for key in legend.get_lines():
            key.set(alpha=max(key.get_alpha() or 1, 0.35), markersize=5)
    return ax
