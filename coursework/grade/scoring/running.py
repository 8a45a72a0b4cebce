"""Run a notebook's cells in the sandbox, and read its answers."""

import builtins
import re
import time
from typing import Any

from coursework.sandbox import Limits, Sandbox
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
        self.data, self.answers, self.sandbox, self.limits = data, answers, sandbox, limits
        self.seconds_left = limits.budget
        self.stopped: list[str] = []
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
        self.seconds_left -= time.monotonic() - start
        return reply

    def close(self) -> None:
        if self.process:
            self.process.close()


class Run:
    """One run from the top. If a cell kills Python, the rest are run again without that cell."""

    def __init__(
        self, session: Session, cells: dict[int, str], mend: dict[str, Any] | None = None
    ) -> None:
        self.session, self.cells, self.mend = session, cells, mend or {}
        self.label = "mended" if mend else "own"
        self.errors: dict[int, str] = {}
        self.environment: dict[str, None] = {}  # an ordered set
        self.answered: dict[int, list[str]] = {}  # after each cell whose variables were kept
        self.typed: set[str] = set()  # answers that were typed in, and not computed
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
        if reply.get("typed") is True:
            self.typed.add(name)
        return reply["value"]

    def finish(self) -> None:
        session = self.session
        while self.process is None or self.process is not session.process:
            try:
                start = {"files": session.data, "answers": session.answers, "mend": self.mend}
                session.ask("Set-up", do="begin", **start)
            except Stopped:
                continue
            self.process, self.answered = session.process, {}
            all(self._run(number, source) for number, source in [*self.cells.items(), (END, "")])

    def _run(self, number: int, source: str) -> bool:
        subject = f"Code cell {number}" if 0 < number < END else "Set-up"
        moment, keep = f"{self.label} {number}", number == END or source.startswith("grader.check(")
        try:
            reply = self.session.ask(subject, do="run", source=source, moment=moment, keep=keep)
        except Stopped as stopped:
            self.errors[number] = f"It {stopped}, and was left out."
            self.cells.pop(number, None)
            return False
        if "error" in reply:
            self.errors[number] = printable(f"{reply['error']}: {reply.get('message')}")
            if reply.get("environment"):
                self.environment[self.errors[number]] = None
        self._note_missing(reply)
        if reply.get("kept"):
            self.answered[number] = reply["answered"]
        return True

    def _about(self, do: str, name: str, cell: int, **call: Any) -> dict[str, Any]:
        self.finish()
        try:
            reply = self.session.ask(name, do=do, name=name, moment=f"{self.label} {cell}", **call)
        except Stopped as stopped:
            raise Interrupted(f"{name} {stopped}.") from None
        self._note_missing(reply)
        if "too_large" in reply:
            raise Unanswered(f"{name} has far too many values. Check the shapes of its parts.")
        if "error" in reply:
            # The student's own words could carry a hidden test's inputs into the feedback.
            kind = reply["error"] if str(reply["error"]) in vars(builtins) else "an error"
            raise Unanswered(f"{name} raised {kind}.")
        return reply

    def _note_missing(self, reply: dict[str, Any]) -> None:
        for module in reply.get("missing", [])[:10]:
            package = str(module).partition(".")[0]
            if any(package in source for source in self.cells.values()):  # so never a test's input
                self.environment[printable(f"{package} is not installed")] = None
