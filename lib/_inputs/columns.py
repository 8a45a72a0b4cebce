"""Turn whatever a reader passes as a column into an array, or say what is wrong with it."""

from datetime import UTC, date, timedelta
from decimal import Decimal
from numbers import Integral, Real
from operator import length_hint
from typing import Any

import numpy as np

from lib._inputs.arrays import Floats, Mask, Points, Values
from lib._inputs.checks import MAX_ROWS

LARGEST_EXACT_FLOAT = 2**53


def as_column(values: Values, name: str) -> Points:
    """A copy as floats, dates, durations, or integers too large for a float to tell apart."""
    array = as_array(values, name)
    if array.dtype.kind not in "biufMm":
        array = _from_objects(array.astype(object), name, _advice(values))
    if array.dtype.kind in "MmO":
        return array.copy()
    column = array.astype(float)
    if np.isinf(column).any():
        position = np.isinf(column).argmax()
        raise ValueError(f"{name} must be finite, but position {position} holds {column[position]}")
    huge = array.dtype.kind in "iu" and np.abs(column).max(initial=0) > LARGEST_EXACT_FLOAT
    return array.copy() if huge else column


def as_numbers(values: Values, name: str) -> Floats:
    column = as_column(values, name)
    if column.dtype.kind in "Mm" and len(column):
        raise ValueError(f"{name} must hold numbers, but position 0 holds the time {column[0]}")
    return column.astype(float, copy=False)


def as_labels(values: Values, name: str) -> Floats:
    """A number for each row, the same where the labels are the same; NaN for no label."""
    array = as_array(values, name)
    present, numbers = ~is_missing(array), np.full(len(array), np.nan)
    first_seen: dict[Any, int] = {}
    numbers[present] = [
        first_seen.setdefault(item, len(first_seen)) for item in array[present].tolist()
    ]
    return numbers


def as_array(values: Values, name: str) -> Points:
    """The values in one dimension, with nothing lost in conversion."""
    if length_hint(values) > MAX_ROWS:
        raise ValueError(f"{name} has {len(values):,} values; the limit is {MAX_ROWS:,}")
    dtype: Any = getattr(values, "dtype", None)
    if isinstance(values, np.ma.MaskedArray):
        filler = np.array("NaT", dtype) if dtype.kind in "Mm" else np.array(None)
        array = np.where(np.ma.getmaskarray(values), filler, values.data)
    elif getattr(dtype, "tz", None):  # pandas' zoned dates, which this reads in UTC
        array = np.asarray(values, dtype=dtype.base)
    elif hasattr(values, "get_columns") and values.width == 1:  # a table from polars
        return as_array(values.to_series(), name)
    elif hasattr(values, "has_nulls") and dtype is not None:
        # polars' own conversion drops time zones, and rounds huge integers that have gaps.
        lossy = getattr(dtype, "time_zone", None) or (dtype.is_integer() and values.has_nulls())
        array = np.array(values.to_list(), object) if lossy else values.to_numpy()
    else:
        typed = isinstance(dtype, np.dtype) or isinstance(values, range)
        array = np.asarray(values, dtype=None if typed else object)
    array = np.atleast_1d(array)
    if array.size != len(array):
        raise ValueError(f"{name} must be a single column, got shape {array.shape}")
    return array.ravel()


def is_missing(array: Points) -> Mask:
    """Where the array holds NaN, NaT, None or pandas' NA."""
    if array.dtype != object:
        return np.asarray(array != array)
    gaps = (item is None or type(item).__name__ == "NAType" or item != item for item in array)
    return np.fromiter(gaps, bool, len(array))


def name_of(values: Values, default: str) -> str:
    name = values.columns[0] if hasattr(values, "columns") else getattr(values, "name", None)
    return default if name is None or name == "" else str(name)


def _advice(values: Values) -> str:
    """What to do about text. `read_table` leaves its reason with each column that it doubted."""
    doubts: dict[str, str] = getattr(values, "attrs", {}).get("doubts", {})
    return doubts.get(name_of(values, "")) or (
        "If read_table warned about this column, pass it the option that it named. Otherwise "
        "convert it with pd.to_numeric (or, for dates in x, pd.to_datetime)"
    )


def _from_objects(array: Points, name: str, advice: str) -> Points:
    present = ~is_missing(array)
    types = set(map(type, array[present]))
    kinds = set(map(_kind, types))
    if len(kinds) > 1 or "other" in kinds:
        wrong = "other" if "other" in kinds else min(kinds)
        position = next(i for i in np.flatnonzero(present) if _kind(type(array[i])) == wrong)
        found = f"position {position} holds {array[position]!r:.80}"
        raise ValueError(f"{name} must hold numbers, but {found}. {advice}")
    if kinds & {"date", "duration"}:
        times = np.array([_numpy_time(item) for item in array[present]])
        column = np.full(len(array), "NaT", times.dtype)
        column[present] = times
        return column
    filled = np.where(present, array, np.nan)
    column = filled.astype(float)
    whole = all(issubclass(type_, Integral) for type_ in types)
    if whole and LARGEST_EXACT_FLOAT < np.nanmax(np.abs(column), initial=0) < 2**63:
        return filled.astype(np.int64) if present.all() else filled
    return column


def _kind(type_: type) -> str:
    if issubclass(type_, timedelta | np.timedelta64):
        return "duration"
    if issubclass(type_, date | np.datetime64) or hasattr(type_, "start_time"):
        return "date"
    return "number" if issubclass(type_, Real | Decimal | np.bool_) else "other"


def _numpy_time(time: Any) -> Any:
    """A clock time is read in UTC if it has a zone, and as it stands if it has none."""
    time = getattr(time, "start_time", time)  # a period, such as a month, counts from its start
    if hasattr(time, "to_numpy"):  # pandas' times, which can hold nanoseconds
        return time.to_numpy()
    if getattr(time, "tzinfo", None):
        time = time.astimezone(UTC).replace(tzinfo=None)
    return np.timedelta64(time) if _kind(type(time)) == "duration" else np.datetime64(time)
