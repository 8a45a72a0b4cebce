"""Several predictors: a table's columns, matched by name and turned into one array of floats."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from lib._inputs.arrays import Floats, Points, Values
from lib._inputs.columns import as_array, is_missing
from lib._inputs.scale import Scale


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


def declares_categories(column: Values) -> bool:
    return str(getattr(column, "dtype", "")).lower().startswith(("categor", "enum"))


def is_categorical(column: Values) -> bool:
    """Whether a column is declared to be categories, or holds text."""
    if declares_categories(column):
        return True
    if getattr(getattr(column, "dtype", None), "kind", "O") in "biufMm":
        return False
    array = as_array(column, "x")
    types = set(map(type, array if array.dtype == object else array[:1]))
    return any(issubclass(type_, str) for type_ in types)


@dataclass(frozen=True)
class Categories(Scale):
    """The scale of a column of labels, which become 0, 1, 2, ..."""

    kind: str = "categories"
    labels: tuple[Any, ...] = ()
    name: str = "x"

    @classmethod
    def found_in(cls, column: Points, name: str) -> Categories:
        labels = set(column[~is_missing(column)].tolist())
        alike = len(set(map(type, labels))) == 1
        return cls(labels=tuple(sorted(labels, key=None if alike else str)), name=name)

    def read(self, at: Values, name: str = "at") -> Points:
        return as_array(at, name).astype(object)

    def to_floats(self, points: Points) -> Floats:
        codes, present = {label: i for i, label in enumerate(self.labels)}, ~is_missing(points)
        floats = np.full(len(points), np.nan)
        try:
            floats[present] = [codes[label] for label in points[present].tolist()]
        except KeyError as error:
            raise ValueError(
                f"{self.name} holds the category {error}, which was not among those fitted: "
                f"{list(self.labels)!r:.200}"
            ) from None
        return floats

    def to_points(self, floats: Floats) -> Points:
        labels: Points = np.array(self.labels, object)
        return labels[floats.astype(np.intp)]


@dataclass(frozen=True)
class TableScale(Scale):
    """A scale for each column. Points are a 2-D array, or a structured one if they have names."""

    kind: str = "table"
    keys: tuple[Any, ...] = ()
    scales: tuple[Scale, ...] = ()
    named: bool = False

    def read(self, at: Values, name: str = "at") -> Points:
        columns = named_columns(at, name)
        if columns is None:  # a single point, which is a Series if it is a row of a pandas table
            columns = dict(at) if hasattr(at, "iloc") else dict(enumerate(as_array(at, name)))
        names = list(map(str, self.keys))
        if self.named and (column_names(at) is not None or hasattr(at, "iloc")):
            by_name = {str(key): column for key, column in columns.items()}
            if absent := [key for key in names if key not in by_name]:
                raise ValueError(f"{name} lacks the columns {absent}; the model has {names}")
            columns = {key: by_name[key] for key in names}
        if len(columns) != len(names):
            raise ValueError(f"{name} must have a column for each of {names}, got {len(columns)}")
        parts = zip(self.scales, columns.values(), names, strict=True)
        points = [scale.read(column, f"{key} in {name}") for scale, column, key in parts]
        if len(set(map(len, points)) - {1}) > 1:
            raise ValueError(f"the columns of {name} must be equally long, or single values")
        return self.join(list(np.broadcast_arrays(*points)))

    def to_floats(self, points: Points) -> Floats:
        columns = [points[key] for key in points.dtype.names] if points.dtype.names else points.T
        return np.column_stack([s.to_floats(c) for s, c in zip(self.scales, columns, strict=True)])

    def to_points(self, floats: Floats) -> Points:
        return self.join([s.to_points(c) for s, c in zip(self.scales, floats.T, strict=True)])

    def join(self, columns: list[Points]) -> Points:
        if not self.named and all(column.dtype == float for column in columns):
            return np.column_stack(columns)
        types = [(str(key), column.dtype) for key, column in zip(self.keys, columns, strict=True)]
        points = np.empty(len(columns[0]), types)
        for (name, _), column in zip(types, columns, strict=True):
            points[name] = column
        return points


def with_dummies(x: Floats, categories: list[int]) -> Floats:
    """A column that numbers k categories becomes k - 1 columns of 0s and 1s."""
    parts = zip(x.T, categories, strict=True)
    return np.column_stack([c[:, None] == np.arange(1, k) if k else c for c, k in parts]) * 1.0
