"""Everything that deserves the instructor's look, with what to do about it."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from coursework.grade.owners import Owners
from coursework.grade.record import Seen
from coursework.grade.standing import Standing

# Most pressing first.
KINDS = ["held", "duplicate", "check owner", "not counted", "mark again", "two marks", "error"]
KINDS += ["corrupt", "wrong assignment", "environment", "limit", "pasted", "not in canvas.csv"]
KINDS += ["type in Moodle", "feedback not in zip", "scores less", "another's notebook", "unused"]
SHOWN = 15
PASTED = re.compile(r"(?m)^(\w+) *= *(?:np\.\w+|[-\[( ])*\d*\.\d{3}")  # a number, not its code


class Problem(NamedTuple):
    id: str
    kind: str
    detail: str


def find_problems(standings: list[Standing], owners: Owners) -> list[Problem]:
    problems = [Problem("", "held", _held(file, owners)) for file in standings[0].state.held]
    for row in standings:
        found = [*_about_files(row, owners), *_about_marks(row)]
        problems += [Problem(row.student.id, kind, detail) for kind, detail in found]
    return problems


def summarise(problems: list[Problem]) -> list[str]:
    counts = ", ".join(f"{kind} {n}" for kind, n in Counter(p.kind for p in problems).items())
    first = ["  " + ": ".join(filter(None, [p.kind, p.id, p.detail])) for p in problems[:SHOWN]]
    return [f"In problems.csv: {counts}.", *first] if problems else []


def _held(file: Seen, owners: Owners) -> str:
    verdict = owners.verdict(file)
    facts = [f"{file} {verdict.doubt}"]
    facts += [f"It {file.fault}"] if file.fault else []
    facts += [f"It was handed out to {file.stamp.student}"] if file.stamp.student else []
    likely = verdict.suggestion and f"'assign DIR --suggested' gives it to {verdict.suggestion}"
    return ". ".join([*facts, likely or "Use 'assign DIR CODE ID', or 'withdraw DIR CODE'"])


def _about_files(row: Standing, owners: Owners) -> Iterator[tuple[str, str]]:
    state, student = row.state, row.student.id
    if len(row.contenders) > 1:
        yield "duplicate", "'choose DIR CODE': " + " or ".join(map(row.describe, row.contenders))
    later = list(state.files)[state.choices[row.choice.code] :] if row.choice else []
    for file in row.files:
        error, other = state.errors.get((student, file.work)), row.score_of(file.work)
        if file not in row.usable:
            yield "unused" if row.file and not file.work else file.failing, f"{file} {file.fault}"
        elif error:
            yield "error", f"{file}: {error}"
        elif row.file and file.work != row.work and file.code in later:
            yield "not counted", f"{row.describe(file)} came after you chose {row.file}"
        elif row.file and file.work != row.work:
            less = other and row.score and row.score.total < other.total and not row.choice
            detail = f"{row.file} counts, and not {row.describe(file)}"
            yield "scores less" if less else "unused", detail
    if row.file:
        verdict = owners.verdict(row.file)
        likely = verdict.owner or verdict.suggestion
        if likely != student and not state.credits[row.file.code].by_instructor:
            doubt = verdict.doubt or f"now matches {verdict.owner}"
            yield "check owner", f"{row.file} {doubt}. It counts until you assign it"
        if row.file.stamp.student not in (None, student):
            yield "another's notebook", f"{row.file} was handed out to {row.file.stamp.student}"


def _about_marks(row: Standing) -> Iterator[tuple[str, str]]:
    for name, value in row.outdated.items():
        where = "" if name in row.writing.answers else " in marks.csv"
        yield "mark again", f"{name}{where} had {value}, but the work or its points have changed"
    for name, mark in {mark.column: mark for mark in row.state.marks[row.student.id]}.items():
        if mark.overrules and name in row.marks:
            yield "two marks", f"{name} was {mark.overrules!r}, and a sheet says {mark.value!r}"
    if not (score := row.score):
        return
    for text in dict.fromkeys(score.stopped):
        yield "limit", text
    failed = [c for checks in score.checks.values() for c in checks if c.points and not c.passed]
    if failed and score.environment:
        yield "environment", f"marks may have been lost because {'; '.join(score.environment)}"
    pasted = PASTED.findall("\n".join(row.record.notebook(row.work).code))
    if names := ", ".join(sorted({name for c in failed for name in c.yours if name in pasted})):
        yield "pasted", f"{names}: wrong here, but perhaps right with another version of lib"
