"""One slip costs once: credit for later work that is wrong only because of an earlier answer.

The solution is never run on a student's own answers, since made-up ones agree with each other too.
"""

import contextlib
from functools import cached_property

import numpy as np

from coursework.assignment import Assignment, Slip
from coursework.grade.scoring.attempts import Attempt
from coursework.grade.scoring.running import END, Run, Unanswered
from coursework.key import Key, solve
from coursework.sandbox.inside.values import recast


class FollowThrough:
    """Takes the tests that failed, in order, and remembers the mistakes behind those it refuses."""

    def __init__(self, assignment: Assignment, key: Key, own: Run) -> None:
        self.assignment, self.key, self.own = assignment, key, own
        self.wrong: list[str] = []  # the answers that have lost marks
        self.slips: list[Slip] = []
        self.mended: Run | None = None
        self.keys: dict[tuple[Slip, ...], Key] = {(): key}

    def earns_credit(self, attempt: Attempt) -> bool:
        charged = {slip.identity for slip in self.slips}
        repeats = [slip for slip in attempt.question.slips if slip.identity in charged]
        return self._explains(attempt, []) or bool(self._recognise(attempt, repeats))

    def charge(self, attempt: Attempt) -> Slip | None:
        """Note a mistake that lost marks, and name it if it is one of the master's slips."""
        slip = self._recognise(attempt, attempt.question.slips if attempt.readings else [])
        self.wrong += [name for name in attempt.test.names if name not in self.wrong]
        return slip

    def _recognise(self, attempt: Attempt, slips: list[Slip]) -> Slip | None:
        """The first of these slips that explains the answer. Later work may now build on it."""
        for slip in slips:
            if slip not in self.slips and self._explains(attempt, [slip]):
                self.slips.append(slip)
                return slip
        return None

    def _explains(self, attempt: Attempt, more: list[Slip]) -> bool:
        """Whether the answer is right but for the mistakes so far, and these."""
        if attempt.readings and attempt.passes(self._key(self.slips + more)):
            return True
        # A second test of the same answer is no later work: it must not be given that answer.
        if not self.wrong or set(attempt.test.names) <= set(self.wrong):
            return False
        mended = Attempt.read(attempt.question, attempt.test, self._mended())
        here = [slip for slip in self.slips if slip in attempt.question.slips]
        return any(mended.passes(self._key(slips + more)) for slips in ([], here))

    @cached_property
    def overwritten(self) -> list[str]:
        """The set-up's arrays whose names the notebook reuses, as 'for temp in ...' would."""
        names = []
        set_up = solve(self.assignment.model_copy(update={"solution": self.assignment.setup}))
        for name in (name for name, v in vars(set_up).items() if isinstance(v, np.ndarray)):
            with contextlib.suppress(Unanswered):
                if recast(self.own.get(name, END), getattr(self.key, name)) is None:
                    names.append(name)
        return names

    def _mended(self) -> Run:
        """The student's notebook again, with right answers in place of the wrong ones."""
        names = [name for name in self.wrong if hasattr(self.key, name)]
        names += [name for name in self.overwritten if name not in names]
        if not self.mended or list(self.mended.mend) != names:
            right = {name: getattr(self.key, name) for name in names}
            self.mended = Run(self.own.session, self.own.cells, right)
        return self.mended

    def _key(self, slips: list[Slip]) -> Key:
        """The solution as it comes out after these slips."""
        if tuple(slips) not in self.keys:
            self.keys[tuple(slips)] = solve(self.assignment, slips)
        return self.keys[tuple(slips)]
