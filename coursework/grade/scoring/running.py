"""Run a notebook's cells in the sandbox, and read its answers."""

import builtins
import contextlib
import re
import time
from typing import Any

import cloudpickle

from coursework.sandbox import Limits, Sandbox
from coursework.sandbox.inside.watch import PATIENCE
from coursework.sandbox.process import Process, Stopped
from coursework.storage import Files

END = 10**6  # the number of an empty cell that follows the notebook's own


class Unanswered(Exception):
    """A test could not get what it needed from the notebook."""


class Blank(Unanswered):
    """The student did not try."""


class Interrupted(Unanswered):
    """The student's function overstepped a limit."""


class OverBudget(BaseException):
    """Not an ``Exception``, so that it ends the scoring and not just one test."""


def printable(text: object) -> str:
    return str(text)[:400].encode(errors="replace").decode()


class Session:
    """One student's sandbox, which is started again whenever their code ends it."""

    def __init__(self, data: Files, answers: list[str], sandbox: Sandbox, limits: Limits) -> None:
        self.start, self.sandbox, self.limits = {"files": data, "answers": answers}, sandbox, limits
        self.seconds_left = limits.budget
        self.stopped: list[str] = []
        self.missing: set[str] = set()  # packages that were used, and are not installed
        self.process: Process | None = None

    def ask(self, subject: str, **request: Any) -> dict[str, Any]:
        if self.seconds_left <= 0:
            raise OverBudget
        self.process = self.process or Process(self.sandbox, self.limits)
        start = time.monotonic()
        try:
            reply = self.process.ask(request, self.limits.seconds)
        except Stopped as stopped:
            self.process = None
            self.stopped.append(f"{subject} {stopped}")
            self.seconds_left -= self.limits.seconds
            raise
        self.seconds_left -= max((time.monotonic() - start) / PATIENCE, reply.get("seconds", 0))
        self.missing.update(str(name).partition(".")[0] for name in reply.get("missing", [])[:10])
        return reply

    def close(self) -> None:
        if self.process:
            self.process.close()


class Run:
    """One run from the top. If a statement ends Python, the rest are run again without it."""

    def __init__(self, session: Session, cells: dict[int, str], mend: dict[str, Any]) -> None:
        self.session, self.cells, self.mend = session, cells, mend
        self.label = "mended" if mend else "own"
        self.errors: dict[int, str] = {}
        self.outside: set[str] = set()  # errors about files and packages
        self.answered: dict[int, list[str]] = {}  # after each cell whose variables were kept
        self.left_out: list[tuple[int, dict[str, Any]]] = []  # the requests that ended Python
        self.process: Process | None = None

    def moments(self, question: str, names: list[str]) -> list[int]:
        """The cells after which an answer may be read, so that a name can be used again later.

        They are the question's self-check, the end, and the first that gave these names values.
        """
        self.finish()
        check = re.compile(rf"grader\.check\(.{question}.\)")
        checks = [n for n, source in self.cells.items() if check.match(source)]
        first = [n for n, answered in self.answered.items() if set(names) <= set(answered)]
        return list(dict.fromkeys([*checks[:1], END, *first[:1]]))

    def get(self, name: str, cell: int) -> Any:
        """A copy of a variable's value or, for a function, a stand-in that calls it."""
        reply = self._about("get", name, cell)
        if "function" in reply:
            return lambda *a, **k: self._about("call", name, cell, args=a, kwargs=k).get("value")
        if "blank" in reply:
            raise Blank(f"{name} is not answered.")
        if reply.get("value") is None:
            raise Unanswered(f"{name} has no value, or is not a number, array or function.")
        return reply["value"]

    def finish(self) -> None:
        session = self.session
        while self.process is None or self.process is not session.process:
            with contextlib.suppress(Stopped):
                mend = cloudpickle.dumps(self.mend).hex()  # pickles go in, and never come out
                session.ask("Set-up", do="begin", mend=mend, **session.start)
                self.process, self.answered = session.process, {}
                for number, source in [*self.cells.items(), (END, "")]:
                    self._run(number, source)

    def _run(self, number: int, source: str) -> None:
        count = self._step(number, do="parse", source=source).get("statements", 0)
        for index in range(min(count, len(source))):
            self._step(number, do="execute", index=index)
        keep = number == END or source.startswith("grader.check(")
        reply = self._step(number, do="end", moment=f"{self.label} {number}", keep=keep)
        if reply.get("kept"):
            self.answered[number] = reply["answered"]

    def _step(self, number: int, **request: Any) -> dict[str, Any]:
        if (number, request) in self.left_out:
            return {}
        subject = f"Code cell {number}" if 0 < number < END else "Set-up"
        try:
            reply = self.session.ask(subject, **request)
        except Stopped as stopped:
            self.errors[number] = f"A statement {stopped}, and was left out."
            self.left_out.append((number, request))
            raise
        if "error" in reply:
            error = printable(f"{reply['error']}: {reply.get('message')}")
            if self.errors.setdefault(number, error) == error and reply.get("environment"):
                self.outside.add(error)
        return reply

    def _about(self, do: str, name: str, cell: int, **call: Any) -> dict[str, Any]:
        self.finish()
        try:
            reply = self.session.ask(name, do=do, name=name, moment=f"{self.label} {cell}", **call)
        except Stopped as stopped:
            raise Interrupted(f"{name} {stopped}.") from None
        if "too_large" in reply:
            raise Unanswered(f"{name} has far too many values. Check the shapes of its parts.")
        if "error" in reply:
            # The student's own words could carry a hidden test's inputs into the feedback.
            kind = reply["error"] if str(reply["error"]) in vars(builtins) else "an error"
            raise Unanswered(f"{name} raised {kind}.")
        return reply
