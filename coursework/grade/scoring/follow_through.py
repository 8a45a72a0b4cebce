"""One slip costs once: credit for later work that is wrong only because of an earlier answer."""

import contextlib
import json
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from coursework.assignment import Assignment, Slip
from coursework.grade.scoring.attempts import Attempt
from coursework.grade.scoring.mending import mend, set_up_arrays
from coursework.grade.scoring.running import END, Run, Unanswered
from coursework.key import Key, solve
from coursework.sandbox.inside.values import encode, recast


class FollowThrough:
    """Takes the tests that failed, in order, and remembers the mistakes behind those it refuses."""

    def __init__(self, assignment: Assignment, key: Key, own: Run, cells: dict[int, str]) -> None:
        self.assignment, self.key, self.own, self.cells = assignment, key, own, cells
        self.wrong: dict[str, Any] = {}  # the student's value, or None if there is none
        self.slips: list[Slip] = []
        self.mended: Run | None = None
        self.keys: dict[object, Key] = {}

    def earns_credit(self, attempt: Attempt) -> bool:
        # A second test of the same answer is no later work: it must not be given that answer.
        is_new = bool(set(attempt.test.names) - set(self.wrong))
        if is_new and self.wrong and self._passes_when_mended(attempt):
            return True
        given = self._given(attempt)
        if not (attempt.readings and (given or self.slips)):
            return False
        # Numbers that are all typed in agree with each other just as well when they are copied.
        if self.own.typed >= set(attempt.test.names) and self.own.typed & set(given):
            return False
        if attempt.passes(self._key(self.slips, given)):
            return True
        charged = {slip.message for slip in self.slips}
        repeats = [slip for slip in attempt.question.slips if slip.message in charged]
        return bool(self._recognise(attempt, repeats, given))

    def charge(self, attempt: Attempt) -> Slip | None:
        """Note a mistake that lost marks, and name it if it is one of the master's slips."""
        given = self._given(attempt)
        self.wrong = {name: attempt.values.get(name) for name in attempt.test.names} | self.wrong
        return self._recognise(attempt, attempt.question.slips, given)

    def _recognise(self, attempt: Attempt, slips: list[Slip], given: dict[str, Any]) -> Slip | None:
        """The first of these slips that explains the answer. Later work may now build on it."""
        for slip in slips if attempt.readings else []:
            if slip not in self.slips and attempt.passes(self._key([*self.slips, slip], given)):
                self.slips.append(slip)
                return slip
        return None

    @cached_property
    def overwritten(self) -> list[str]:
        """The set-up's arrays whose names the notebook reuses, as 'for temp in ...' would."""
        names = []
        for name in set_up_arrays(self.assignment, self.key):
            with contextlib.suppress(Unanswered):
                if recast(self.own.get(name, END), getattr(self.key, name)) is None:
                    names.append(name)
        return names

    def _passes_when_mended(self, attempt: Attempt) -> bool:
        """Run the student's notebook again, with right answers in place of the wrong ones."""
        names = [name for name in self.wrong if hasattr(self.key, name)] + self.overwritten
        if not self.mended or self.mended.mend["names"] != names:
            self.mended = Run(self.own.session, self.cells, mend(self.assignment, self.key, names))
        return Attempt.read(attempt.question, attempt.test, self.mended).passes(self.key)

    def _given(self, attempt: Attempt) -> dict[str, Any]:
        """The student's earlier wrong answers, where the solution can work from them."""
        again = attempt.test.names if set(attempt.test.names) <= set(self.wrong) else []
        given = {}
        for name, value in self.wrong.items():
            right = getattr(self.key, name, None)
            if name in again or value is None or callable(value) != callable(right):
                continue
            usable = value if callable(value) else recast(value, right)
            if callable(usable) or _is_finite(usable):
                given[name] = usable
        return given

    def _key(self, slips: list[Slip], given: dict[str, Any]) -> Key:
        """The solution as it comes out after these slips and answers."""
        which = (tuple(slips), tuple(given))
        if which not in self.keys:
            results: dict[str, list[str]] = {name: [] for name in given}
            noted = {n: _noting(v, results[n]) if callable(v) else v for n, v in given.items()}
            key = solve(self.assignment, slips, noted)
            # A function that always returns the same thing would make any later work trivial.
            trivial = any(len(found) > 1 and len(set(found)) == 1 for found in results.values())
            self.keys[which] = self.key if trivial else key
        return self.keys[which]


def _noting(function: Callable[..., Any], results: list[str]) -> Callable[..., Any]:
    def noted(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        if not _is_finite(result):
            raise ValueError("The solution cannot work from this.")
        results.append(json.dumps(result, default=encode))
        return result

    return noted


def _is_finite(value: Any) -> bool:
    """An infinity can hang linear algebra, and the solution runs with no time limit."""
    try:
        return bool(np.isfinite(np.asarray(value, dtype=float)).all())
    except TypeError, ValueError, OverflowError:
        return False
