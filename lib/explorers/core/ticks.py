"""Round values to mark on an axis. Each function gives the values, their texts, and a note.

matplotlib can do this, but the published page draws explorers with NumPy alone.
"""

import math
from datetime import datetime

import numpy as np

Ticks = tuple[list[float], list[str], str]

EPOCH, DAY = np.datetime64("1970-01-01", "us"), np.timedelta64(1, "D")
ROUND = (1, 2, 5, 10, 20, 50, 100, 200, 500)
# Each unit of time: its length in days, its round steps, and how a tick and the note are written.
CALENDAR = {
    "us": (1 / 86_400e6, ROUND, "{0:%S.%f}", "{0.day} {0:%b %Y %H:%M}"),
    "ms": (1 / 86_400e3, ROUND, "{0:%S}.{1:03}", "{0.day} {0:%b %Y %H:%M}"),
    "s": (1 / 86_400, (1, 2, 5, 10, 15, 30), "{0:%M:%S}", "{0.day} {0:%b %Y %H:%M}"),
    "m": (1 / 1440, (1, 2, 5, 10, 15, 30), "{0:%H:%M}", "{0.day} {0:%b %Y}"),
    "h": (1 / 24, (1, 2, 3, 6, 12), "{0:%H:%M}", "{0.day} {0:%b %Y}"),
    "D": (1, (1, 2, 4, 7, 14), "{0.day} {0:%b}", "{0.year}"),
    "M": (30.44, (1, 2, 3, 6), "{0:%b}", "{0.year}"),
    "Y": (365.25, (*ROUND, 1000, 2000), "{0.year}", ""),
}


def number_ticks(low: float, high: float) -> Ticks:
    """Three or more multiples of 1, 2 or 5 times a power of ten.

    Long numbers are shortened: the note says what to multiply a text by, and then what to add.
    """
    power = math.floor(math.log10((high - low) / 6))
    steps = [digit * 10.0**power for digit in (10, 5, 2, 1)]
    enough = (step for step in steps if len(_multiples(step, low, high)) >= 3)
    step = min((step for step in steps if step >= (high - low) / 6), default=steps[0])
    step = min(step, next(enough))
    values = _multiples(step, low, high)

    base = values[0] if abs(values[0]) >= 1e5 * step else 0
    size = math.floor(math.log10(max(abs(value - base) for value in values)))
    exponent = 0 if -3 <= size <= 5 else size
    decimals = max(0, exponent - math.floor(math.log10(step) + 1e-9))
    texts = [f"{(value - base) / 10.0**exponent:.{decimals}f}" for value in values]
    note = [f"× 1e{exponent}"] * bool(exponent) + [f"{base:+.15g}"] * bool(base)
    return values, [text.replace("-", "\N{MINUS SIGN}") for text in texts], " ".join(note)


def date_ticks(low: float, high: float) -> Ticks:
    """Round dates or times between two numbers of days since 1970. The note dates the first."""
    choices = [(unit, step) for unit, (_, steps, *_) in CALENDAR.items() for step in steps]
    fitting = (c for c in choices if 5.5 * CALENDAR[c[0]][0] * c[1] >= high - low)
    unit, step = next(fitting, choices[-1])
    ends = EPOCH + np.rint(np.array([low, high]) * 86_400e6).astype("timedelta64[us]")
    ends = ends.clip(np.datetime64(datetime.min), np.datetime64(datetime.max))
    first, last = ends.astype(f"datetime64[{unit}]").astype(np.int64).tolist()
    first -= (first + (1970 if unit == "Y" else 0)) % step
    moments = np.array(range(first, last + 1, step), dtype=f"datetime64[{unit}]")
    moments = moments[moments >= ends[0]].astype("datetime64[us]")

    times, (*_, pattern, note) = moments.tolist(), CALENDAR[unit]
    texts = [_turning(t, unit) or pattern.format(t, t.microsecond // 1000) for t in times]
    start = note.format(times[0]) if times else ""
    return ((moments - EPOCH) / DAY).tolist(), texts, start and f"from {start}"


def _turning(time: datetime, unit: str) -> str:
    """The new year among months, or the new day among hours."""
    if unit == "M" and time.month == 1:
        return str(time.year)
    return f"{time.day} {time:%b}" if unit in ("h", "m") and time.hour == time.minute == 0 else ""


def _multiples(step: float, low: float, high: float) -> list[float]:
    # The allowance keeps an end, such as 0.3, that is a multiple but for rounding.
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [count * step for count in range(first, last + 1)]
