"""A long, clean file: its ends show which columns are numbers, and NumPy reads those at once."""

import re
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

ENDS = 1000  # lines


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
        with warnings.catch_warnings(action="error"):
            fields = [("", kind) for kind in kinds]
            body = np.loadtxt(lines[1:], fields, None, separator, quotechar='"', unpack=True)
    except (ValueError, Warning):
        return None
    numbers = [column for column in body if column.dtype != object]
    whole = len(body[0]) == len(lines) - 1 and len(next(iter(sample.values()))) == 2 * ENDS
    if not (whole and numbers and np.isfinite(numbers).all()):
        return None
    return dict(zip(sample, body, strict=True))
