"""Checks on arguments, and the limits on the size of a request."""

import warnings
from collections.abc import Collection
from inspect import currentframe
from numbers import Integral, Real

import numpy as np

from lib._inputs.arrays import Seed

MAX_ROWS = 10_000_000
MAX_RESULTS = 50_000_000  # numbers kept by one bootstrap or simulation: 400 MB


def whole_number(value: object, name: str, low: int, high: int = MAX_ROWS) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(f"{name} must be a whole number from {low} to {high:,}, got {value!r}")
    return int(value)


def number_between(value: object, name: str, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low < float(value) < high:
        allowed = f"above {low:g}" if high == float("inf") else f"between {low:g} and {high:g}"
        raise ValueError(f"{name} must be a number {allowed}, got {value!r}")
    return float(value)


def one_of(value: object, name: str, choices: Collection[object]) -> None:
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {list(choices)}, got {value!r}")


def instance_of(value: object, name: str, kind: type, source: str) -> None:
    if not isinstance(value, kind):
        raise ValueError(
            f"{name} must be a {kind.__name__}, from {source}; got {type(value).__name__}"
        )


def seeded(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except TypeError, ValueError:
        raise ValueError(
            f"rng must be a whole number from 0 up, or a NumPy generator, got {rng!r}"
        ) from None


def small_enough(numbers: int, request: str) -> None:
    if numbers > MAX_RESULTS:
        raise ValueError(f"{request} makes {numbers:,} numbers; the limit is {MAX_RESULTS:,}")


def warn(message: str) -> None:
    """Warn about the reader's own line of code, however deep in the package we are."""
    frame, level = currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("lib."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
