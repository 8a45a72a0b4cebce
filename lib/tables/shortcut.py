"""A long, clean file: its ends show which columns are numbers, and NumPy reads those at once."""

import re
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from lib.tables.codes import likely_codes

ENDS = 1000  # lines
SWAP_MARKS = str.maketrans(",.", ".,")


def read_clean(text: str, separator: str, read: Callable[[str], Any]) -> dict[str, Any] | None:
    """Each column, as numbers or as cells still to convert, or None if the file is not clean.

    `read` is the plain code. It gets the file's ends, and the rest must be no different.
    """
    lines = text.rstrip("\r\n").split("\n")
    # NumPy would take the code 007 for a number, and pass over a quotation mark inside a cell.
    mark = re.escape(separator)
    traps = [rf"{start}0\d\d" for start in (mark, "\n", '"', " ")]
    traps.append(rf'"(?<=[^{mark}\n"]")[^{mark}\r\n"]')
    if len(lines) < 3 * ENDS or any(re.search(trap, text) for trap in traps):
        return None
    try:
        sample = read("\n".join(lines[: ENDS + 1] + lines[-ENDS:]))
        kinds = [c.dtype if c.dtype.kind in "if" and all(c == c) else "O" for c in sample.values()]
        try:
            body = _load(lines[1:], kinds, separator)
        except ValueError:
            if separator in ",.":
                raise
            body = _load_decimal_commas(lines[1:], kinds, separator)
    except ValueError, Warning:
        return None
    numbers = [column for column in body if column.dtype != object]
    whole = {len(column) for column in body} == {len(lines) - 1}
    whole &= len(next(iter(sample.values()))) == 2 * ENDS
    if not (whole and numbers and np.isfinite(numbers).all()) or any(map(likely_codes, numbers)):
        return None
    return dict(zip(sample, body, strict=True))


def _load(lines: list[str], kinds: list[Any], separator: str) -> Any:
    with warnings.catch_warnings(action="error"):
        fields = [("", kind) for kind in kinds]
        return np.loadtxt(lines, fields, None, separator, quotechar='"', unpack=True)


def _load_decimal_commas(lines: list[str], kinds: list[Any], separator: str) -> Any:
    """NumPy knows only the decimal point, so swap the two marks, and then swap the text back."""
    body = _load(_swapped(lines), kinds, separator)
    return [np.array(_swapped(c), object) if c.dtype == object else c for c in body]


def _swapped(lines: Any) -> list[str]:
    return "\n".join(lines).translate(SWAP_MARKS).split("\n")
