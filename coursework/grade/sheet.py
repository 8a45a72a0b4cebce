"""``marks.csv``: the instructor's marks, as a spreadsheet that can be edited.

Each row names the version of the record that it was written from. So only the cells that were
changed count, they go to the work that the row was about, and an old copy erases nothing. Nor
does a sheet from a second marker's copy of the release, whose record has gone its own way.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from coursework.assignment import Assignment
from coursework.grade.directory import Directory
from coursework.grade.record import Marked
from coursework.grade.standing import Standing
from coursework.rows import ROUNDED_ID, Row, loosely, plain, read_rows
from coursework.storage import as_csv, digest

SYNONYMS = {"comments": "comment", "feedback": "comment", "note": "notes"}
SORTED_APART = (
    "Was one column sorted without the others? Undo that, or delete the file to get it back as it "
    "was at the last run."
)
Standings = Callable[[int | None], dict[str, Standing]]  # at a version, or now


def columns(assignment: Assignment) -> dict[str, bool]:
    """Those that can be typed in, and whether each is there from the start."""
    questions = {question.name: question.written for question in assignment.questions}
    comments = {f"{name} comment": False for name, written in questions.items() if written}
    return questions | comments | {"adjustment": True, "comment": True, "notes": False}


def as_sheet(assignment: Assignment, standings: list[Standing]) -> bytes:
    used = {column for row in standings for column, value in row.marks.items() if value}
    used |= {name for row in standings for name in row.outdated}
    shown = [name for name, always in columns(assignment).items() if always or name in used]
    body = [
        [row.student.id, row.student.name, *(row.marks.get(name, "") for name in shown)]
        + [f"{assignment.name} v{row.state.version}-{_seal(row)} for {row.student.id}"]
        for row in standings
    ]
    return as_csv([["id", "name", *shown, "version"], *body])


class Reading(NamedTuple):
    changes: list[Marked]
    versioned: bool  # every row has its version
    kept: list[Marked]  # what an earlier copy changed, and this one has as it was before


def read_changes(
    path: Path,
    assignment: Assignment,
    directory: Directory,
    standings: Standings,
    typed: list[Marked],
    keep_unknown: bool = False,
) -> Reading:
    """The cells that differ from the sheet as it was written, or as it was last read."""
    earlier = {(mark.version, mark.student, mark.column): mark for mark in typed}
    changes: list[Marked] = []
    kept: list[Marked] = []
    reverted, same_copy, versioned = [], False, True
    rows = _by_student(_rows(path, assignment, keep_unknown), directory, path)
    for student, row in rows.items():
        version, seal = _version(row, student, assignment, path)
        then, now = standings(version)[student], standings(None)[student]
        where = f"{path}, {student}"
        cells = {c: _value(row[c], c, assignment, where) for c in columns(assignment) if c in row}
        is_ours = version is not None and seal == _seal(then)
        versioned &= is_ours
        if version is not None and not is_ours:
            new, superseded = _from_another_copy(cells, seal, now, where)
            changes, kept = changes + new, kept + superseded
            continue
        for column, value in cells.items():
            cell = Marked(
                student=student, work=then.work, column=column, value=value, version=version
            )
            last = None if version is None else earlier.get((version, student, column))
            if last and last.value == value:
                same_copy = True
            elif now.work == then.work and value == plain(now.marks.get(column, "")):
                continue
            elif value == plain(then.marks.get(column, "")):
                reverted += [cell] if last else []
            elif value or version is not None:  # else the file may just never have had this cell
                changes.append(cell)
    # A cell that has gone back may be a correction, or another marker's copy of the same sheet.
    meant = [cell for cell in reverted if same_copy or (cell.value and not changes)]
    return Reading(changes + meant, versioned, kept + [c for c in reverted if c not in meant])


def number(text: str, least: float, most: float) -> str:
    """A mark in one spelling. Raises ``ValueError`` unless it is a number in this range."""
    try:
        value = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        raise ValueError(f"is {text!r}, and must be a number from {least:g} to {most:g}, or empty.")
    return f"{value + 0:g}"


def _seal(row: Standing) -> str:
    """The row's work and all its marks so far, which tell one record's version 9 from another's."""
    marks = [(mark.work, mark.column, mark.value) for mark in row.state.marks[row.student.id]]
    return f"{row.work[:6]}-{digest(marks)[:4]}"


def _from_another_copy(
    cells: Row, seal: str, now: Standing, where: str
) -> tuple[list[Marked], list[Marked]]:
    """The entries that this record has never had, and those that it has had and then replaced."""
    student, prefix = now.student.id, seal.partition("-")[0]
    works = [file.work for file in now.handed_in if prefix and file.work.startswith(prefix)]
    if prefix and not works and any(cells.values()):
        raise ValueError(
            f"{where}: these marks are for a notebook that this copy of the release does not have "
            "as theirs. Move the file aside, grade or assign that notebook here, and put it back."
        )
    work = works[0] if works else ""
    had = [(m.column, plain(m.value)) for m in now.state.marks[student] if now.applies(m, work)]
    typed = [Marked(student=student, work=work, column=c, value=v) for c, v in cells.items() if v]
    new = [cell for cell in typed if (cell.column, cell.value) not in had]
    return new, [c for c in typed if c not in new and dict(had)[c.column] != c.value]


def _version(row: Row, student: str, assignment: Assignment, path: Path) -> tuple[int | None, str]:
    found = re.fullmatch(r"(.+) v(\d+)-?(\S*) for (.+)", row.get("version", ""), re.I)
    if found and found[1].casefold() != assignment.name.casefold():
        raise ValueError(
            f"{path} holds marks for {found[1]}, and this release is {assignment.name}. Move it to "
            "its own folder. The right one will be written again."
        )
    if found and found[4].casefold() != student.casefold():
        raise ValueError(f"{path} has the id {student} on the row for {found[4]}. {SORTED_APART}")
    return (int(found[2]), found[3].lower()) if found else (None, "")


def _value(text: str, column: str, assignment: Assignment, where: str) -> str:
    text = re.sub(r"^'(?=[=+\-@])", "", text)
    ranges = {question.name: (0.0, question.points) for question in assignment.questions}
    ranges["adjustment"] = (-assignment.points, assignment.points)
    try:
        return number(text, *ranges[column]) if text and column in ranges else text
    except ValueError as error:
        raise ValueError(f"{where}: {column} {error}") from None


def _rows(path: Path, assignment: Assignment, keep_unknown: bool) -> list[Row]:
    rows = read_rows(path)
    known = {name.lower(): name for name in ["id", "name", "version", *columns(assignment)]}
    headings = list(rows[0]) if rows else []
    known |= {other: name for other, name in SYNONYMS.items() if name not in headings}
    if rows and "id" not in headings:
        raise ValueError(f"{path} needs a column headed 'id'. It has: {', '.join(headings)}.")
    unknown = [h for h in headings if h not in known and any(row[h] for row in rows)]
    if unknown and not keep_unknown:
        written = [question.name for question in assignment.questions if question.written]
        raise ValueError(
            f"{path} has a column {unknown[0]!r}, which would count for nothing. Marks go under a "
            f"question's name, such as {(written or ['q1'])[0]}. Marks to add or take off (as -2) "
            "go under 'adjustment', words for the student under 'comment', and your own under "
            "'notes'."
        )
    renamed = [{known[h]: text for h, text in row.items() if h in known} for row in rows]
    for row, new in zip(rows, renamed, strict=True):
        if extra := [f"{heading}: {row[heading]}" for heading in unknown if row[heading]]:
            new["notes"] = "; ".join(filter(None, [new.get("notes"), *extra]))
    return renamed


def _by_student(rows: list[Row], directory: Directory, path: Path) -> dict[str, Row]:
    by_id = defaultdict(set)
    for student in directory.students:
        by_id[loosely(student)].add(student)
    found: dict[str, Row] = {}
    for row in rows:
        if not row["id"]:
            raise ValueError(f"{path} has a row with no id: {', '.join(row.values())}.")
        # A spreadsheet drops leading zeros, and may round a long id.
        named = directory.named(row.get("name", ""))
        matches = named if ROUNDED_ID.fullmatch(row["id"]) else by_id[loosely(row["id"])]
        if len(matches) > 1:
            matches = matches & named or matches & {row["id"]}
        if len(matches) != 1:
            raise ValueError(f"{path}: the id {row['id']!r} is not that of one known student.")
        [student] = matches
        if named and student not in named:
            raise ValueError(
                f"{path} has the id {row['id']} beside the name {row['name']!r}, but that id is "
                f"{directory.students[student].name}'s. {SORTED_APART}"
            )
        if found.setdefault(student, row) is not row:
            raise ValueError(f"{path} has more than one row for {student}.")
    return found
