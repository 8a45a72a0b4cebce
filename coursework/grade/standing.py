"""One student's row of the gradebook, derived from the record and from nothing else."""

import json
from datetime import datetime
from functools import cache, cached_property
from typing import Any

from coursework.grade.notebook import Writing
from coursework.grade.record import Marked, Record, Seen
from coursework.grade.scoring.results import Score
from coursework.grade.senders import sender_of
from coursework.grade.state import State
from coursework.roster import Student

PERSONAL = ("adjustment", "notes")  # the columns that are about the student, and not the work


class Standing:
    def __init__(self, student: Student, state: State, record: Record) -> None:
        self.student, self.state, self.record = student, state, record
        self.assignment = state.assignment
        self.handed_in = state.by_owner[student.id]
        gone = {file.work or file.code for file in self.handed_in if file.code in state.withdrawn}
        self.files = [file for file in self.handed_in if (file.work or file.code) not in gone]
        mine = {file.code: file for file in self.files if file.work}
        self.choice = next((mine[code] for code in reversed(state.choices) if code in mine), None)
        self.usable = [f for f in mine.values() if not f.fault or f.code in state.choices]
        self.contenders = [self.choice] if self.choice else self._contenders()
        self.file = self.contenders[0] if len(self.contenders) == 1 else None
        self.work = self.file.work if self.file else ""
        self.score = self.score_of(self.work)
        self._writing = cache(self._read_writing)

    def score_of(self, work: str) -> Score | None:
        scored = self.state.scores.get((self.student.id, work))
        return scored.score if scored else None

    def describe(self, file: Seen) -> str:
        score = self.score_of(file.work)
        return f"{file} from {file.source}" + (f" ({score.total:g} marks)" if score else "")

    def _contenders(self) -> list[Seen]:
        """One file for each piece of work that nothing is known to supersede."""

        def worth(file: Seen) -> tuple[bool, bool]:
            return not file.untouched, bool(self.score_of(file.work))

        top = max(map(worth, self.usable), default=None)
        best = sorted((f for f in self.usable if worth(f) == top), key=lambda file: file.path)
        places = {
            file.code: (sender.lms, sender.order)
            for file in best
            if (sender := sender_of(file.path)) and sender.order is not None
        }
        last = set(dict(sorted(places.values())).items())  # for each LMS
        latest = {f.work: f for f in best if places.get(f.code) in last}
        for newest in list(latest.values()):
            # Canvas numbers files, not attempts. Two that only ever came together are one attempt.
            for file in best:
                both = {places.get(f.code, ("",))[0] for f in (file, newest)} == {"Canvas"}
                if both and self.state.downloads(file.code) <= self.state.downloads(newest.code):
                    latest.setdefault(file.work, file)
        dated = {file.work for file in best if file.code in places}
        return list(({f.work: f for f in best if f.work not in dated} | latest).values())

    @property
    def writing(self) -> Writing:
        return self._writing(self.work)

    def _read_writing(self, work: str) -> Writing:
        return self.record.notebook(work).writing(self.assignment) if work else Writing({}, "")

    def _subject(self, column: str, work: str) -> object:
        """What an entry in this column is about. When that changes, the entry no longer applies."""
        if not work:
            return None
        writing, question = self._writing(work), column.split()[0]
        if question in writing.answers:
            return writing.answers[question] or writing.elsewhere
        code = self.record.notebook(work).code
        return (writing.answers, code) if column == "comment" else code

    def entry(self, column: str, value: str, **more: Any) -> Marked:
        """The event that gives this row's work a mark or a comment."""
        out_of = self.assignment.out_of.get(column.removesuffix(" ticks"))
        about = {"student": self.student.id, "work": self.work, "out_of": out_of}
        return Marked.model_validate({"column": column, "value": value} | about | more)

    def applies(self, mark: Marked, work: str) -> bool:
        if mark.out_of not in (None, self.assignment.out_of.get(mark.column.split()[0])):
            return False
        if mark.column in PERSONAL or mark.work == work:
            return True
        return self._subject(mark.column, mark.work) == self._subject(mark.column, work)

    @cached_property
    def marks(self) -> dict[str, str]:
        """The instructor's entries that apply to the work that counts, by column."""
        given = self.state.marks[self.student.id]
        return {mark.column: mark.value for mark in given if self.applies(mark, self.work)}

    @cached_property
    def outdated(self) -> dict[str, str]:
        """Marks that were given to other work, or out of other points, and not given again."""
        last = {mark.column: mark for mark in self.state.marks[self.student.id]}
        unmarked = [name for name in self.assignment.out_of if self.work and name not in self.marks]
        return {
            name: f"{mark.value} out of {mark.out_of or 0:g}"
            for name in unmarked
            if (mark := last.get(name)) and mark.value
        }

    @cached_property
    def points(self) -> dict[str, float | None]:
        points: dict[str, float | None] = {}
        for question in self.assignment.questions:
            name = question.name
            checks = self.score.checks.get(name, []) if self.score else []
            if self.marks.get(name):
                points[name] = min(float(self.marks[name]), question.points)
            elif checks and sum(check.points for check in checks) == question.points:
                points[name] = sum(check.points for check in checks if check.passed)
            else:
                blank = self.score and question.written and not self._subject(name, self.work)
                points[name] = 0 if blank and name not in self.outdated else None
        return points

    @property
    def followed(self) -> dict[str, float]:
        """The marks that count and were earned by follow-through, by question."""
        checks = self.score.checks if self.score else {}
        earned = {name: sum(c.points for c in checks[name] if c.followed) for name in checks}
        return {name: n for name, n in earned.items() if n and not self.marks.get(name)}

    def ticks(self, question: str) -> list[int]:
        """The halves given for each part of the rubric, unless the mark has been changed since."""
        points, ticks = json.loads(self.marks.get(f"{question} ticks", '["", []]'))
        return list(ticks) if points == self.marks.get(question) else []

    @property
    def adjustment(self) -> float | None:
        return float(self.marks["adjustment"]) if self.marks.get("adjustment") else None

    @property
    def complete(self) -> bool:
        return None not in self.points.values() and not self.outdated

    @property
    def total(self) -> float | None:
        given = sum(points or 0 for points in self.points.values())
        return max(given + (self.adjustment or 0), 0) if self.score or self.complete else None

    @property
    def status(self) -> str:
        if self.score:
            return "graded" if self.complete else "needs marking"
        if self.contenders:
            return "error" if self.file else "duplicate"
        if self.files:
            return max(file.failing for file in self.files)
        return "withdrawn" if self.handed_in else "missing"

    @property
    def late(self) -> bool:
        """Whether no copy of the work that counts is known to have come in time."""
        copies = [file for file in self.files if file.work == self.work]
        return bool(self.work) and all(map(self._is_late, copies))

    def _is_late(self, file: Seen) -> bool:
        sender, due = sender_of(file.path), self.state.settings.get("due")
        if sender and sender.time and due:
            return sender.time.replace(second=0) > datetime.fromisoformat(due)
        return self.state.flagged_late(file.code) or bool(sender and sender.late)
