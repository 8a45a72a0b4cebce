"""The reader's x may be dates, durations or huge integers. Models work on plain floats."""

import re
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

import numpy as np

from lib._inputs.arrays import Floats, Points, Values
from lib._inputs.columns import as_array, as_column, is_missing

DAY = np.timedelta64(1, "D")
NANOSECOND_REACH = 30_000  # days; much further, and a count of nanoseconds overflows


@dataclass(frozen=True)
class Scale:
    """Converts between the reader's points and floats, which count days if the points are times."""

    kind: str = "numbers"  # or "dates" or "durations"
    origin: Any = None  # the point that becomes 0; None where points are floats already
    zone: tzinfo | None = None

    @classmethod
    def of(cls, column: Points, given: Values) -> Scale:
        """The scale for a column without gaps, which was read from `given`."""
        kind = _kind(column)
        origin = None if column.dtype.kind == "f" else column.min()
        return cls(kind, origin, _zone(given) if kind == "dates" else None)

    def read(self, at: Values, name: str = "at") -> Points:
        """Check that the points at which a reader wants a fit are of the same kind as x."""
        if self.kind == "dates" and _all_are(str, at):
            at = [self._read_date(text, name) for text in as_array(at, name)]
        points = as_column(at, name)
        if _kind(points) != self.kind:
            if not is_missing(points).all():
                raise ValueError(f"{name} must hold {self.kind}, as x does")
            return np.full(
                len(points), None, float if self.kind == "numbers" else self.origin.dtype
            )
        # NumPy's dates, such as a band's own, have no zones and are taken to be in UTC.
        own = isinstance(at, np.ndarray) and at.dtype.kind == "M"
        if self.kind == "dates" and not own and (_zone(at) is None) != (self.zone is None):  # noqa: SIM102
            if not (isinstance(at, list | tuple | np.datetime64) and _all_are(np.datetime64, at)):
                raise ValueError(f"x and {name} must both have a time zone, or neither")
        return points

    def to_floats(self, points: Points) -> Floats:
        if self.kind != "numbers":
            # Whole seconds apart from the rest, so that centuries of nanoseconds do not overflow.
            unit = f"{points.dtype.kind}8[s]"
            seconds, start = points.astype(unit), self.origin.astype(unit)
            rest = (points - seconds) - (self.origin - start)
            days: Floats = (seconds - start) / DAY + rest / DAY
            return days
        if self.origin is not None:  # subtract first, or huge integers would lose their last digits
            points = points.astype(object) - int(self.origin)
        return points.astype(float, copy=False)

    def to_points(self, floats: Floats) -> Points:
        if self.origin is None:
            return floats
        if self.kind == "numbers":
            return np.asarray(self.origin + np.rint(floats).astype(self.origin.dtype))
        fine = np.datetime_data(self.origin.dtype)[0] == "ns"
        unit: Any = "ns" if fine and np.abs(floats).max(initial=0) < NANOSECOND_REACH else "us"
        ticks = np.rint(floats * (DAY / np.timedelta64(1, unit))).astype(f"m8[{unit}]")
        return np.asarray(self.origin.astype(f"{self.origin.dtype.kind}8[{unit}]") + ticks)

    def describe(self, value: float) -> str:
        point = self.to_points(np.array([value]))[0]
        if self.kind == "dates":
            return str(np.datetime_as_string(point, "auto"))
        return f"{point / DAY:.12g} days" if self.kind == "durations" else f"{point:.12g}"

    def _read_date(self, text: str, name: str) -> datetime:
        # A year or a month counts from its first day.
        whole = (text + "-01-01")[:10] if re.fullmatch(r"\d{4}(-\d\d)?", text) else text
        try:
            time = datetime.fromisoformat(whole)
        except ValueError:
            raise ValueError(
                f"{name} must hold dates, written as 2024-12-31, got {str(text)!r}"
            ) from None
        if time.tzinfo is None and hasattr(self.zone, "localize"):  # pytz, which pandas 2 uses
            return self.zone.localize(time)  # type: ignore[union-attr, no-any-return]
        return time if time.tzinfo else time.replace(tzinfo=self.zone)


def _kind(column: Points) -> str:
    return {"M": "dates", "m": "durations"}.get(column.dtype.kind, "numbers")


def _all_are(type_: type, values: Values) -> bool:
    items = as_array(values, "at")
    return len(items) > 0 and all(isinstance(item, type_) for item in items)


def _zone(dates: Values) -> tzinfo | None:
    """The time zone of the first date, if it has one."""
    dtype = getattr(dates, "dtype", None)
    if getattr(dtype, "kind", None) == "M" and not hasattr(dtype, "pyarrow_dtype"):
        return getattr(dtype, "tz", None)
    items = as_array(dates, "x")
    return next((getattr(item, "tzinfo", None) for item in items[~is_missing(items)]), None)
