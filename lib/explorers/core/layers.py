"""What a panel shows. Each layer is one SVG path, written here from numbers.

Any coordinate may be a function of the controls, as ``controls.py`` explains.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from lib.explorers.core.axis import STEPS, Axis
from lib.explorers.core.controls import derive

Positions = NDArray[np.float64]


class Look(TypedDict, total=False):
    """The options that every kind of layer takes."""

    label: str
    colour: str
    size: float
    opacity: float
    dashed: bool


@dataclass(frozen=True)
class Layer:
    """``colour`` is a key of ``lib.COLOURS``, and ``size`` a line's or dot's width in pixels."""

    kind: str
    trace: Callable[..., str]
    xs: tuple[Any, ...]
    ys: tuple[Any, ...]
    label: str = ""
    colour: str = "blue"
    size: float | None = None
    opacity: float | None = None
    dashed: bool = False


@dataclass(frozen=True)
class Panel:
    """Layers on a pair of axes, the first at the back.

    After the ``"main"`` panel may come a ``"twin"`` of equal size, or one or two smaller ones at
    the ``"side"``. With ``when=(name, value)`` a panel shows only at that setting of a control.

    If x is a slider's value, name the slider as ``trail``. The curves then show only where the
    reader has taken it, so that they do not answer a question before it is tried.
    """

    title: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    place: Literal["main", "twin", "side"] = "main"
    when: tuple[str, Any] | None = None
    trail: str | None = None

    def path(self, layer: Layer, *coordinates: Any) -> str:
        """The SVG path of ``layer`` at these coordinates. SVG counts y from the top."""
        xs, ys = coordinates[: len(layer.xs)], coordinates[len(layer.xs) :]
        return layer.trace(*map(self.x.place, xs), *(STEPS - self.y.place(y) for y in ys))


def line(x: Any, y: Any, **look: Unpack[Look]) -> Layer:
    """A curve, or one for each row of ``y``. NaN leaves a gap."""
    return Layer("line", _lines, (x,), (y,), **look)


def band(x: Any, lower: Any, upper: Any, **look: Unpack[Look]) -> Layer:
    """The area between two curves, or one for each row."""
    return Layer("band", _areas, (x,), (lower, upper), **look)


def points(x: Any, y: Any, **look: Unpack[Look]) -> Layer:
    """A dot at each (x, y)."""
    return Layer("points", _dots, (x,), (y,), **look)


def bubbles(x: Any, y: Any, weight: Any, *, size: float, **look: Any) -> list[Layer]:
    """Dots that grow with ``weight``, up to ``size`` at weight 1. Weight 0 draws nothing."""
    sizes = np.linspace(4, size, 8)

    def layer(rank: int) -> Layer:
        def heights(weight: Any) -> Any:
            ranks = np.rint(np.sqrt(weight) * (len(sizes) - 1))
            return np.where((ranks == rank) & (weight > 0), y, np.nan)

        label = look.get("label", "") if rank == len(sizes) // 2 else ""
        options: Any = {**look, "label": label, "size": round(sizes[rank], 1)}
        return points(x, derive(heights, weight), **options)

    return [layer(rank) for rank in reversed(range(len(sizes)))]


def marker(x: Any, **look: Unpack[Look]) -> Layer:
    """A vertical line at each x."""
    return Layer("marker", lambda x: _join("M%d 0V" + str(STEPS), x), (x,), (), **look)


def level(y: Any, **look: Unpack[Look]) -> Layer:
    """A horizontal line at each y."""
    return Layer("line", lambda y: _join("M0 %dH" + str(STEPS), y), (), (y,), **look)


def strip(left: Any, right: Any, **look: Unpack[Look]) -> Layer:
    """Shading from top to bottom between two values of x."""
    shape = f"M%d 0V{STEPS}H%dV0z"
    return Layer("strip", lambda *edges: _join(shape, *edges), (left, right), (), **look)


def _join(shape: str, *columns: Positions) -> str:
    """``shape`` filled in once for each distinct, complete row of the columns."""
    rows = np.column_stack([column.ravel() for column in np.broadcast_arrays(*columns)])
    complete = rows[~np.isnan(rows).any(axis=1)].tolist()
    return "".join(dict.fromkeys(shape % tuple(row) for row in complete))


def _dots(x: Positions, y: Positions) -> str:
    # A very short stroke with round ends stays round however the panel is stretched.
    return _join("M%d %dh.01", x, y)


def _lines(x: Positions, y: Positions) -> str:
    return "".join(_stroke(run) for run in _runs(x, y))


def _areas(x: Positions, lower: Positions, upper: Positions) -> str:
    outlines = (np.vstack([run[:, [0, 2]], run[::-1, [0, 1]]]) for run in _runs(x, lower, upper))
    return "".join(_stroke(outline) + "z" for outline in outlines)


def _runs(*columns: Positions) -> list[NDArray[np.int64]]:
    """The stretches of each curve that have no NaN, as tables with a row per point."""
    runs = []
    for table in np.stack(np.broadcast_arrays(*np.atleast_2d(*columns)), axis=-1):
        gaps = np.flatnonzero(np.isnan(table).any(axis=1)).tolist()
        for before, after in zip([-1, *gaps], [*gaps, len(table)], strict=True):
            if after - before > 1:
                runs.append(table[before + 1 : after].astype(np.int64))
    return runs


def _stroke(corners: NDArray[np.int64]) -> str:
    # Steps from corner to corner are small numbers, which compress well.
    steps = " ".join(map(str, (corners[1:] - corners[:-1]).ravel().tolist())) or "0 0"
    return f"M{corners[0, 0]} {corners[0, 1]}l{steps}"
