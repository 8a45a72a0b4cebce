"""How answers are compared. This file is copied into every answer key and practice copy."""

from typing import Any

import numpy as np


def close(answer: Any, *accepted: Any) -> bool:
    """Whether the answer equals any accepted value to one part in 10,000.

    A list, an array and a Series are alike, as are 3 and [3], but nothing is broadcast.
    """
    try:
        given = np.squeeze(np.asarray(answer, dtype=float))
    except TypeError, ValueError, OverflowError:
        return False
    return any(
        given.shape == right.shape and np.allclose(given, right, rtol=1e-4, atol=1e-8)
        for right in (np.squeeze(np.asarray(value, dtype=float)) for value in accepted)
    )


def shown(value: Any) -> str:
    """A value as feedback quotes it: six figures, and only the start of a long array."""
    try:
        numbers = np.squeeze(np.asarray(value, dtype=float))
    except TypeError, ValueError, OverflowError:
        return ascii(value)[:80]
    first = ", ".join(f"{number:.6g}" for number in numbers.flat[:5])
    if numbers.ndim == 0:
        return first
    size = " by ".join(map(str, numbers.shape))
    return f"[{first}]" if numbers.size <= 5 else f"[{first}, ...] ({size} values)"


def likely_slip(answer: Any, right: Any) -> str:
    """Name a slip that any question invites, if it would explain this wrong answer."""
    try:
        given, right = (np.squeeze(np.asarray(value, dtype=float)) for value in (answer, right))
    except TypeError, ValueError, OverflowError:
        return "It should hold only numbers."
    if given.shape != right.shape:
        if given.shape == right.shape[::-1]:
            return "Its rows and columns are swapped."
        return f"It should hold {' by '.join(map(str, right.shape)) or 1} value(s)."
    if not np.isfinite(given).all():
        return "It holds a NaN or an infinity."
    slips = {
        "It has been rounded. Store the number as it is computed.": [
            rounded
            for places in range(-1, 7)
            if np.allclose(rounded := np.round(right, places), right, rtol=0.2)
        ],
        "It has the wrong sign.": [-right],
        "It is out by a factor of 100: a share and a percentage differ.": [
            right * 100,
            right / 100,
        ],
        "It is the square root of what was asked for.": [np.sqrt(np.abs(right))],
        "It is the square of what was asked for.": [right**2],
        "Its values are in the wrong order.": [np.sort(right, axis=None), np.flip(right)],
    }
    named = next((slip for slip, values in slips.items() if close(given, *values)), "")
    near = np.allclose(given, right, rtol=2e-3)
    return named or ("It is very nearly right. Was a number rounded on the way?" if near else "")
