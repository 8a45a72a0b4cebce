"""Exercises that check themselves. They need NumPy alone, so they run in the published page too."""

import copy
import inspect
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lib.explorers.advice import describe

UNFINISHED = "Replace each ... with your own code, then run it again."
COLOURS = {"Right": "#009e73", "Not quite": "#d55e00", "Not finished": "#7d8590"}


@dataclass(frozen=True, repr=False)
class Verdict:
    """What a check says. It shows as the last line of a cell."""

    title: str
    advice: str

    @property
    def passed(self) -> bool:
        return self.title == "Right"

    def __repr__(self) -> str:
        return f"{self.title}. {self.advice}"

    def _repr_html_(self) -> str:
        colour = COLOURS[self.title]
        return (
            '<div class="lib-verdict tex2jax_ignore mathjax_ignore" style="padding: 0.5em 0.8em; '
            f'border-left: 4px solid {colour}; background: {colour}1a; white-space: pre-wrap">'
            f"<strong>{self.title}.</strong> {escape(self.advice)}</div>"
        )


class Check:
    """Check an attempt at an exercise, and name the slip if it is a usual one.

    Parameters
    ----------
    answer
        The right value: a number, an array, text, or a tuple of them. With ``cases``, a function
        that returns it.
    cases
        The arguments to try a function on, one tuple for each call.
    also
        Other values or functions that are right too, where the question has more than one reading.
    slips
        For each usual mistake, what to say, and the value or function that it leads to.
    hint
        What to add when an attempt is wrong in some other way.
    within
        How far a number may be from the answer. The default allows only rounding error.

    Examples
    --------
    >>> slips = {"That is the sum. Divide by the number of rows.": np.sum}
    >>> check = lib.Check(np.mean, cases=[([1, 2, 6],)], slips=slips)
    >>> check(lambda y: sum(y))
    Not quite. That is the sum. Divide by the number of rows.
    >>> check(lambda y: sum(y) / len(y)).passed
    True
    """

    def __init__(
        self,
        answer: Any,
        *,
        cases: Sequence[tuple[Any, ...]] = (),
        also: Sequence[Any] = (),
        slips: Mapping[str, Any] | None = None,
        hint: str = "",
        within: float = 0,
    ) -> None:
        if callable(answer) != bool(cases) or not all(isinstance(c, tuple) for c in cases):
            raise ValueError("a function needs cases, each a tuple of arguments; a value has none")
        self.cases, self._hint, self._within = cases, hint, within
        self._answers = self._results(answer)
        self._right = [self._answers, *map(self._results, also)]
        self._slips = {advice: self._results(slip) for advice, slip in (slips or {}).items()}
        for advice, results in self._slips.items():
            if self._is_right(results):
                raise ValueError(f"this slip gives the right answer in every case: {advice!r}")

    def __call__(self, attempt: Any) -> Verdict:
        if attempt is ...:
            return Verdict("Not finished", UNFINISHED)
        if self.cases and not callable(attempt):
            return Verdict("Not quite", "Give the check your function's name, without calling it.")
        try:
            results = self._results(attempt)
        except Exception as error:
            if _has_blanks(attempt):
                return Verdict("Not finished", UNFINISHED)
            return Verdict("Not quite", _explain(error, attempt))

        if self._is_right(results):
            agrees = "Your function passes every case." if self.cases else "That is the answer."
            return Verdict("Right", agrees)
        if _has_blanks(attempt):
            return Verdict("Not finished", UNFINISHED)
        return Verdict("Not quite", self._advice(attempt, results))

    def _results(self, attempt: Any) -> list[Any]:
        if not self.cases:
            return [attempt]
        with np.errstate(all="ignore"):  # The advice names a NaN more clearly than a warning.
            return [attempt(*copy.deepcopy(case)) for case in self.cases]

    def _is_right(self, results: list[Any]) -> bool:
        return any(self._same(tuple(results), tuple(right)) for right in self._right)

    def _same(self, got: Any, expected: Any) -> bool:
        if isinstance(expected, tuple):
            return _count(got) == len(expected) and all(map(self._same, got, expected, strict=True))
        if isinstance(expected, str):
            return isinstance(got, str) and got.strip().casefold() == expected.casefold()
        ours, theirs = _numbers(expected), _numbers(got)
        if ours is None:
            return bool(np.array_equal(got, expected))
        if theirs is None or theirs.shape != ours.shape:
            return False
        rounding = 1e-9 * np.max(np.abs(ours), initial=1e-3, where=np.isfinite(ours))
        return np.allclose(theirs, ours, rtol=1e-6, atol=self._within + rounding, equal_nan=True)

    def _advice(self, attempt: Any, results: list[Any]) -> str:
        for advice, slipped in self._slips.items():
            if self._same(tuple(results), tuple(slipped)):
                return advice
        # Compare with the reading that the attempt is nearest to.
        answers = max(self._right, key=lambda right: sum(self._agree(results, right)))
        first = self._agree(results, answers).index(False)
        got, expected = results[first], answers[first]
        if not self.cases:
            found = f"You have {_show(got)}."
        elif got is None:
            return "Your function returns nothing. End it with a return line; print is not enough."
        else:
            call = f"{_name(attempt)}({', '.join(map(_show, self.cases[first]))})"
            found = f"{call} gives {_show(got)}, and should give {_show(expected)}."
        return " ".join(filter(None, [found, *self._what_differs(got, expected)]))

    def _agree(self, got: Any, expected: Any) -> list[bool]:
        return list(map(self._same, got, expected, strict=True))

    def _what_differs(self, got: Any, expected: Any) -> list[str]:
        if not isinstance(expected, tuple):
            return [_common_slip(got, expected) or self._hint]
        if _count(got) != len(expected):
            return [f"It should have {len(expected)} parts, with commas between them."]
        got = tuple(got)
        if self._same(got[::-1], expected):
            return ["The parts are right, but in the reverse order."]
        wrong = [i for i, same in enumerate(self._agree(got, expected)) if not same]
        numbers = " and ".join(str(i + 1) for i in wrong)
        which = f"Part {numbers} is" if len(wrong) == 1 else f"Parts {numbers} are"
        rest = ", and the rest is right" if len(wrong) < len(expected) else ""
        return [f"{which} wrong{rest}.", *self._what_differs(got[wrong[0]], expected[wrong[0]])]


def _count(value: Any) -> int | None:
    """How many parts the value has, if it is a sequence."""
    return len(value) if isinstance(value, tuple | list) or np.ndim(value) > 0 else None


def _numbers(value: Any) -> NDArray[np.float64] | None:
    """The value as an array, if it holds only numbers. One number counts as an array of one."""
    try:
        array = np.atleast_1d(value)
    except ValueError:  # rows of different lengths
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def _common_slip(got: Any, expected: Any) -> str:
    ours, theirs = _numbers(expected), _numbers(got)
    if ours is None:
        return ""
    if theirs is None or theirs.shape != ours.shape:
        if ours.ndim > 1:
            return f"It should be an array of shape {ours.shape}."
        return (
            "It should be one number." if ours.size == 1 else f"It should be {ours.size} numbers."
        )
    if np.isnan(theirs).any() and not np.isnan(ours).any():
        return "A nan often comes from 0 / 0, or from the mean of no rows."
    if np.allclose(theirs, -ours):
        return "The sign is the wrong way round."
    if any(np.array_equal(theirs, ours.round(digits)) for digits in range(1, 7)):
        return "It looks rounded. Keep all the digits."
    return ""


def _has_blanks(attempt: Any) -> bool:
    """Whether a ... is left in the value, or in the function's code."""
    if isinstance(attempt, tuple | list):
        return any(part is ... for part in attempt)
    if not inspect.isfunction(attempt):
        return False
    # A lone constant, as in `u = ...`, or all the parts of a tuple, as in `return ..., ...`.
    constants = [c if isinstance(c, tuple) else (c,) for c in attempt.__code__.co_consts]
    return any(parts and all(part is ... for part in parts) for parts in constants)


def _explain(error: Exception, attempt: Callable[..., Any]) -> str:
    """The error, with the line of the reader's own code that led to it."""
    source = attempt.__code__.co_filename if inspect.isfunction(attempt) else None
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == source]
    place = f" at line {frames[-1].lineno}, `{frames[-1].line}`" if frames else ""
    return f"Your function stopped{place}.\n{describe(error)}"


def _name(function: Callable[..., Any]) -> str:
    return getattr(function, "__name__", "your function")


def _show(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_show, value))})"
    if _numbers(value) is None:
        return _name(value) if inspect.isroutine(value) else repr(value)
    return np.array2string(
        np.asarray(value),
        separator=", ",
        threshold=8,
        edgeitems=2,
        formatter={"float_kind": "{:.6g}".format, "int_kind": str},
    )
