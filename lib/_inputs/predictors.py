"""Data whose x may be a table of several predictors."""

import re
from functools import cached_property

import numpy as np

from lib._inputs.arrays import Points, Values
from lib._inputs.checks import small_enough, whole_number
from lib._inputs.columns import as_array, as_column, is_missing
from lib._inputs.data import Data
from lib._inputs.pairing import check_lengths, shared_labels
from lib._inputs.scale import Scale
from lib._inputs.table import (
    Categories,
    TableScale,
    column_names,
    declares_categories,
    is_categorical,
    named_columns,
    with_dummies,
)


def read_data(x: Values, y: Values, weights: Values = None) -> Data:
    """The door for x that may be one column or a table."""
    columns = None if len(getattr(x, "shape", ())) == 1 else named_columns(x)
    if columns is None:
        return Data(x, y, weights)
    if not columns:
        raise ValueError("x has no columns")
    first, *others = columns.values()
    data = TableData(x, y, weights) if others else Data(first, y, weights)
    if column_names(x) is not None:
        data.source, data.keys = type(x), list(columns)
        data.x_name = ", ".join(map(str, columns))
    return data


class TableData(Data):
    """Several predictors: `x` has a column for each, and `limits` a pair of rows."""

    scale: TableScale

    def __init__(self, x: Values, y: Values, weights: Values = None) -> None:
        given = named_columns(x) or {}
        names, named = [str(key) for key in given], column_names(x) is not None
        labels = {f"x's {key}": column for key, column in given.items()}
        row_labels = shared_labels(**labels, y=y, weights=weights)
        small_enough(len(given) * np.size(next(iter(given.values()))), "x")
        points = [
            as_array(column, name).astype(object)
            if is_categorical(column)
            else as_column(column, name)
            for name, column in zip(names, given.values(), strict=True)
        ]
        check_lengths(**dict(zip(labels, points, strict=True)))
        # One column that is missing wherever any is settles which rows count.
        gaps = np.any([is_missing(column) for column in points], axis=0)
        super().__init__(np.where(gaps, np.nan, 0), y, weights)

        self._columns = [
            self._column(*column) for column in zip(names, given.values(), points, strict=True)
        ]
        scales = tuple(column.scale for column in self._columns)
        self.scale = TableScale(keys=tuple(given), scales=scales, named=named)
        self.row_labels, self.x_name = row_labels, ", ".join(names)
        self.given_x = self.scale.join(points)
        self.points = self.given_x[self.used]
        self.x = np.column_stack([column.x for column in self._columns])
        self.x.flags.writeable = self.given_x.flags.writeable = False
        self.limits = self.x.min(axis=0), self.x.max(axis=0)
        self.categories = [len(s.labels) if isinstance(s, Categories) else 0 for s in scales]
        if hasattr(x, "iloc"):
            self.dtypes = {k: x[k].dtype for k, n in zip(given, self.categories, strict=True) if n}

    def _column(self, name: str, given: Values, points: Points) -> Data:
        if is_categorical(given):
            _refuse_numbers_as_text(given, points, name)
            scale: Scale = Categories.found_in(points[self.complete], name)
            column = Data(scale.to_floats(points[self.used]), self.y)
            column.scale, column.points = scale, points[self.used]
        else:
            column = Data(points[self.used], self.y)
            column.scale = Scale.of(column.points, given)
        column.x_name, column.y_name = name, self.y_name
        return column

    @property
    def columns(self) -> list[Data]:
        return self._columns

    def check_predictors(self, model: str, most: float = np.inf, categories: bool = False) -> None:
        if len(self.columns) > most:
            allowed = "a single column" if most == 1 else f"at most {most} columns"
            raise ValueError(
                f"x must be {allowed} for {model}, got {len(self.columns)}. "
                "lib.Additive and lib.Linear take any number"
            )
        if any(self.categories) and not categories:
            name = self.x_names[np.flatnonzero(self.categories)[0]]
            raise ValueError(
                f"{model} needs numbers, but the column {name!r} holds categories. "
                "lib.Additive and lib.Linear take those"
            )
        if self._redundancy:
            raise ValueError(self._redundancy)

    @cached_property
    def _redundancy(self) -> str:
        """What is wrong, if some column's effect could not be told from the others'."""
        for column in self.columns:
            if column.limits[0] == column.limits[1]:
                return f"the column {column.x_name!r} is constant; leave it out"
        names = np.repeat(self.x_names, [max(k - 1, 1) for k in self.categories]).tolist()
        if len(names) >= self.n:
            return f"x makes {len(names) + 1:,} coefficients, but there are only {self.n:,} rows"
        small_enough(self.n * len(names), "x, with a column for each category,")
        design = with_dummies(self.x, self.categories)
        design -= design.mean(axis=0)
        design /= np.where(design.any(axis=0), np.abs(design).max(axis=0), 1)
        left = np.abs(np.linalg.qr(design, mode="r").diagonal())
        if (collinear := left <= 1e-7 * np.linalg.norm(design, axis=0)).any():
            name = names[collinear.argmax()]
            return f"the column {name!r} is collinear with those before it; leave one of them out"
        return ""

    def grid(self, count: int) -> Points:
        """Distinct rows of the table, evenly spaced in sorted order."""
        count = min(whole_number(count, "points", 2), len(self.levels))
        first_rows = np.unique(self.level, return_index=True)[1]
        chosen = first_rows[np.linspace(0, len(first_rows) - 1, count).astype(int)]
        return self.points.take(chosen, axis=0)


def _refuse_numbers_as_text(given: Values, labels: Points, name: str) -> None:
    """A measurement that was read as text would pass for a great many categories."""
    distinct = [str(label) for label in set(labels[~is_missing(labels)].tolist())]
    numbers = sum(bool(re.fullmatch(r"[-+$€£ ]*[\d.,]*\d[\d., %]*", text)) for text in distinct)
    if not declares_categories(given) and 2 * numbers > len(distinct):
        raise ValueError(
            f"the column {name!r} holds numbers written as text. Convert it with pd.to_numeric; "
            "or if they are labels, with .astype('category')"
        )
