"""A still picture that needs NumPy alone, so that an exercise can draw in the published page."""

from collections.abc import Callable
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lib.explorers.core import Axis, Layer, Panel, band, level, line, marker, points
from lib.explorers.core.picture import Picture
from lib.explorers.tags import PLAIN_TEXT, static, tag


class Sketch:
    """A quick plot with matplotlib's method names, which also works in the published page.

    It shows as the last line of a cell, or with ``display(picture)``. Whatever is given a blank,
    ``...``, is left out, so that an unfinished exercise still runs.

    Parameters
    ----------
    x_label, y_label
        The titles of the axes.
    title
        Stands above the plot, and names it to a screen reader.
    log_x, log_y
        Give equal ratios equal room.

    Examples
    --------
    >>> picture = lib.Sketch("Time (ms)", "Acceleration (g)", title="A crash")
    >>> picture.scatter([1, 2, 3], [0, -50, 20])
    >>> picture.plot([1, 2, 3], [-5, -30, 10], label="A curve")
    >>> picture
    Sketch: Acceleration (g) against Time (ms). A crash
    """

    def __init__(
        self,
        x_label: str = "x",
        y_label: str = "y",
        *,
        title: str = "",
        log_x: bool = False,
        log_y: bool = False,
    ) -> None:
        self._x, self._y, self._title = (x_label, log_x), (y_label, log_y), title
        self._layers: list[Layer] = []
        self._colours = cycle(["blue", "orange", "green", "purple"])

    def scatter(self, x: ArrayLike, y: ArrayLike, *, label: str = "") -> None:
        """A dot at each (x, y). The first set is grey."""
        first = all(layer.kind != "points" for layer in self._layers)
        self._add(points, x, y, label=label, colour="data" if first else None, opacity=0.6)

    def plot(self, x: ArrayLike, y: ArrayLike, *, label: str = "") -> None:
        """A curve, or a faint one for each row of ``y``."""
        faint: Any = {"size": 1, "opacity": 0.4} if np.ndim(y) > 1 else {}
        self._add(line, x, y, label=label, **faint)

    def fill_between(
        self, x: ArrayLike, lower: ArrayLike, upper: ArrayLike, *, label: str = ""
    ) -> None:
        """Shade between two curves."""
        self._add(band, x, lower, upper, label=label)

    def hist(self, values: Any, bins: Any = 20, *, label: str = "") -> None:
        """A histogram of counts."""
        if values is not ...:
            counts, edges = np.histogram(values, bins)
            self.fill_between(edges.repeat(2)[1:-1], 0, counts.repeat(2), label=label)

    def axhline(self, y: ArrayLike = 0, *, label: str = "") -> None:
        """A dashed horizontal line."""
        self._add(level, y, label=label, colour="truth", size=1.25, dashed=True)

    def axvline(self, x: ArrayLike = 0, *, label: str = "") -> None:
        """A vertical line."""
        self._add(marker, x, label=label, colour="truth")

    def _add(
        self, draw: Callable[..., Layer], *given: Any, colour: str | None = None, **look: Any
    ) -> None:
        if any(... in np.ravel(np.array(part, dtype=object)).tolist() for part in given):
            return
        arrays = [np.atleast_1d(np.asarray(part, dtype=float)) for part in given]
        if len({array.shape[-1] for array in arrays if array.size != 1}) > 1:
            shapes = " and ".join(str(array.shape) for array in arrays)
            raise ValueError(f"a plot needs one y for each x, but the shapes are {shapes}")
        arrays = [np.where(np.isfinite(array), array, np.nan) for array in arrays]
        self._layers.append(draw(*arrays, colour=colour or next(self._colours), **look))

    def _repr_html_(self) -> str:
        x = _axis(*self._x, [part for layer in self._layers for part in layer.xs])
        y = _axis(*self._y, [part for layer in self._layers for part in layer.ys])
        with np.errstate(invalid="ignore", divide="ignore"):  # A log axis has no place for zero.
            panel = Picture([]).panel(Panel(self._title, x, y, self._layers), "")
        return tag("style", "", static("theme.css", "explorer.css")) + tag(
            "div", f"lib-sketch {PLAIN_TEXT}", tag("div", "lib-layout", panel)
        )

    def __repr__(self) -> str:
        return f"Sketch: {self._y[0]} against {self._x[0]}. {self._title}".strip()


def _axis(label: str, log: bool, parts: list[Any]) -> Axis:
    values = np.concatenate([np.zeros(0)] + [part.ravel() for part in parts])
    values = values[values > 0 if log else ~np.isnan(values)]
    if not values.size:
        values = np.array([1.0, 10])
    if log:
        return Axis.logarithmic(label, [float(f"{end:.3g}") for end in np.sort(values)[[0, -1]]])
    return Axis.around(label, values)
