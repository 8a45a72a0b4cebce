"""Make sure that columns line up, row for row."""

from itertools import combinations
from typing import Any

import numpy as np

from lib._inputs.arrays import Mask, Points, Values
from lib._inputs.checks import warn


def shared_labels(
    first: tuple[str, Any] | None = None, /, **given: Values
) -> tuple[str, Any] | None:
    """Rows are paired by position, which is a trap if pandas' row labels say otherwise.

    This returns the first labelled column's name and labels, to check later columns against.
    """
    labelled = [first] if first else []
    labelled += [(name, values.index) for name, values in given.items() if hasattr(values, "iloc")]
    for (name, labels), (other, others) in combinations(labelled, 2):
        if len(labels) != len(others) or labels.equals(others):
            continue
        shared = labels.to_flat_index().isin(others.to_flat_index())
        differ = labels.to_numpy(object) != others.to_numpy(object)
        if shared.any() and differ.any():
            problem, remedy = (
                ("the same labels in a different order", "sort both with .sort_index()")
                if shared.all()
                else ("labels that only partly agree", "take both from one table, gaps and all")
            )
            raise ValueError(
                f"{name} and {other} have {problem}, first at position {differ.argmax()}; "
                f"{remedy}, or use .to_numpy() to pair them by position"
            )
    return labelled[0] if labelled else None


def check_lengths(**columns: Points) -> None:
    (first_name, first), *others = columns.items()
    for name, column in others:
        if len(column) != len(first):
            raise ValueError(
                f"{first_name} has {len(first)} values but {name} has {len(column)}, "
                f"so position {min(len(first), len(column))} has no partner"
            )


def complete_rows(**columns: Points) -> Mask:
    """Which rows have a value in every column. Warns once if some do not."""
    if len(set(map(len, columns.values()))) > 1:
        check_lengths(**columns)
    # Only NaN and NaT differ from themselves.
    complete: Mask = np.logical_and.reduce([column == column for column in columns.values()])
    if not complete.any():
        problem = "no row without a missing value" if len(complete) else "no rows"
        raise ValueError(f"{' and '.join(columns)} have {problem}")
    if not complete.all():
        warn(f"Left out {(~complete).sum()} of {len(complete)} rows that have a missing value.")
    return complete
