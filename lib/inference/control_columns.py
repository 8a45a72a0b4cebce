"""From the controls that a reader passes to a table of numbers."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lib._inputs.arrays import Floats, Integers, Points, Values
from lib._inputs.checks import small_enough
from lib._inputs.columns import as_array, as_column, is_missing, name_of
from lib._inputs.scale import Scale

MOST_COLUMNS = 500


class Column(NamedTuple):
    values: Points
    categorical: bool


def named_columns(controls: Values) -> dict[str, Values]:
    if controls is None:
        return {}
    if isinstance(controls, Mapping) or hasattr(controls, "columns"):
        return {str(name): controls[name] for name in controls}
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
    table = np.asarray(controls, dtype=None if hasattr(controls, "dtype") else object)
    if table.ndim == 2:
        return {f"control {i}": column for i, column in enumerate(table.T, 1)}
    return {name_of(controls, "control"): controls}


def read_column(values: Values, name: str, n: int) -> Column:
    array = as_array(values, f"control {name!r}")
    if len(array) != n:
        raise ValueError(f"y has {n} values but control {name!r} has {len(array)}")
    types = set(map(type, array[~is_missing(array)] if array.dtype == object else array[:1]))
    words = any(issubclass(type_, str | bool | np.bool_) for type_ in types)
    if words or str(getattr(values, "dtype", "")) == "category":
        return Column(array, categorical=True)
    return Column(as_column(array, f"control {name!r}"), categorical=False)


def as_table(columns: dict[str, Column], rows: Integers) -> tuple[list[str], Floats]:
    """Numbers stay as they are. Each category but the first becomes a column of 0s and 1s."""
    n, table = len(rows), {}
    most = min(MOST_COLUMNS, n // 2)
    for name, column in columns.items():
        values = column.values[rows]
        if not column.categorical:
            table[name] = Scale.of(values, values).to_floats(values)
            continue
        labels, codes = np.unique(values.astype(str), return_inverse=True)
        if len(labels) > most:
            raise ValueError(
                f"control {name!r} has {len(labels):,} categories in {n:,} rows, and the limit is "
                f"{most}. If it holds numbers, convert it; if it names units, pass it as cluster"
            )
        small_enough(n * (len(table) + len(labels) - 1), "the table of controls")
        table |= {f"{name} = {label}": 1.0 * (codes == i) for i, label in enumerate(labels) if i}
    if len(table) > most:
        raise ValueError(
            f"controls make {len(table):,} columns; the limit for {n:,} rows is {most}"
        )
    return list(table), np.array(list(table.values()), dtype=float).reshape(-1, n).T
