"""From the controls that a reader passes to the columns of a regression."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lib._inputs.arrays import Floats, Integers, Points, Values
from lib._inputs.columns import as_array, as_column, is_missing, name_of
from lib._inputs.scale import Scale
from lib._inputs.table import is_categorical, named_columns

KNOTS = {2: [0.0, 1.0], 3: [0.1, 0.5, 0.9], 4: [0.05, 0.35, 0.65, 0.95]}  # Harrell's quantiles
ROWS_PER_TERM = 10


class Control(NamedTuple):
    name: str
    values: Any  # numbers, or each row's place among `labels`
    labels: list[str]  # empty for numbers
    read: Callable[[Values], Any]  # puts other values of this control in the same form


def named_controls(controls: Values) -> dict[str, Values]:
    if controls is None:
        return {}
    listed = isinstance(controls, list | tuple) and len(controls) > 0
    if isinstance(controls, str) or (
        listed and len(controls) < 10 and isinstance(controls[0], str)
    ):
        raise ValueError(f"controls must be the columns themselves, not their names: {controls!r}")
    if listed and np.ndim(controls[0]) == 1 and len(controls) < len(controls[0]):
        names = [name_of(column, f"control {i}") for i, column in enumerate(controls, 1)]
        if len(set(names)) < len(names):
            raise ValueError(f"controls must have different names, got {names}")
        return dict(zip(names, controls, strict=True))
    table = named_columns(controls, "control ")
    if table is None:
        return {name_of(controls, "control"): controls}
    return {str(name): column for name, column in table.items()}


def read_control(given: Values, name: str, rows: Integers) -> Control:
    """One control, at the rows that count."""
    what, array = f"control {name!r}", as_array(given, name)[rows]
    if is_categorical(given) or isinstance(array[0], bool | np.bool_):
        labels, codes = categories(array)
        if len(labels) > len(rows) // 2:
            raise ValueError(
                f"{what} has {len(labels):,} categories in {len(rows):,} rows, and the limit is "
                "one for every two rows. If it holds numbers, convert it"
            )

        def read_labels(values: Values) -> Integers:
            found, places = categories(_present(values, name))
            if unknown := sorted(set(found) - set(labels)):
                raise ValueError(f"held_at names {unknown[0]!r}, but no row has that {name}")
            return np.asarray(np.array([labels.index(label) for label in found])[places])

        return Control(name, codes, labels, read_labels)
    points = as_column(given, what)[rows]
    scale = Scale.of(points, given)

    def read_numbers(values: Values) -> Floats:
        return scale.to_floats(scale.read(_present(values, name), f"held_at[{name!r}]"))

    return Control(name, scale.to_floats(points), [], read_numbers)


def _present(values: Values, name: str) -> Points:
    array = as_array(values, name)
    if is_missing(array).all():
        raise ValueError(f"held_at has no value for {name!r}")
    return np.asarray(array[~is_missing(array)])


def categories(array: Points) -> tuple[list[str], Integers]:
    """The distinct labels in sorted order, and each row's place among them."""
    labels, codes = np.unique(array.astype(str), return_inverse=True)
    return labels.tolist(), codes


def terms(control: Control, values: Any, rows_each: int) -> Floats:
    """A column for each category but the first; or a spline, as flexible as the rows allow."""
    if control.labels:
        return np.asarray(values[:, None] == np.arange(1, len(control.labels)), float)
    levels = np.unique(control.values)
    count = int(np.clip(min(1 + rows_each // ROWS_PER_TERM, len(levels)), 2, max(KNOTS)))
    knots = np.quantile(control.values, KNOTS[count])
    if len(np.unique(knots)) < count:  # heavy ties
        knots = np.quantile(levels, KNOTS[count])
    extent = np.ptp(levels) or 1
    return natural_spline((values - levels[0]) / extent, (knots - levels[0]) / extent)


def natural_spline(z: Floats, knots: Floats) -> Floats:
    """Terms for a curve that is cubic between the knots and straight beyond them (Harrell)."""
    cubes = np.maximum(z[:, None] - knots, 0) ** 3
    bends = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1] + 1e-300)
    return np.column_stack([z, bends[:, :-1] - bends[:, -1:]])
