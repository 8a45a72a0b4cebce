"""Several predictors: a table's columns, matched by name and turned into one array of floats."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lib._inputs.arrays import Values
from lib._inputs.columns import as_array


def named_columns(table: Values, name: str = "x") -> dict[Any, Values] | None:
    """The columns of a frame, a dict or a 2-D array. None if `table` is just one column."""
    if (names := column_names(table)) is not None:
        if len(set(names)) < len(names):
            raise ValueError(f"the columns of {name} must have different names, got {names}")
        return {key: table[key] for key in names}
    if isinstance(table, list | tuple) and len(table) and np.ndim(table[0]) == 1:
        if len(set(map(np.size, table))) > 1:
            raise ValueError(f"the rows of {name} must all have the same length")
        table = np.array(table, dtype=object)
    if getattr(table, "ndim", 1) != 2:
        return None
    return {f"{name}{j + 1}": table[:, j] for j in range(table.shape[1])}


def column_names(table: Values) -> list[Any] | None:
    if isinstance(table, Mapping):
        return list(table)
    if isinstance(table, np.ndarray):
        return list(table.dtype.names) if table.dtype.names else None
    return list(table.columns) if hasattr(table, "columns") else None


def is_categorical(column: Values) -> bool:
    """Whether a column is declared to be categories, or holds text."""
    if str(getattr(column, "dtype", "")).lower().startswith(("categor", "enum")):
        return True
    array = as_array(column, "x")
    types = set(map(type, array if array.dtype == object else array[:1]))
    return any(issubclass(type_, str) for type_ in types)
