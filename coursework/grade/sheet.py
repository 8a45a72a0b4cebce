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


def differences(
    rows: dict[str, Row], path: Path, standings: Standings
) -> tuple[list[Marked], bool, list[Marked]]:
    """The cells that differ from the sheet as it was written, or as it was last read.

    Also whether every row has its version, and the newer entries that this copy does not undo.
    """
    changes, kept, versioned = list[Marked](), list[Marked](), True
    for student, row in rows.items():
        now = standings(None)[student]
        version, seal = _version(row, student, now.assignment, path)
        then, where = standings(version)[student], f"{path}, {student}"
        last_read = {m.column: m.value for m in now.state.marks[student] if m.version == version}
        is_ours = version is not None and seal == _seal(then)
        versioned &= is_ours
        about = then.assignment if is_ours else now.assignment
        cells = {c: _value(row[c], c, about, where) for c in columns(about) if c in row}
        if version is not None and not is_ours:
            new, superseded = _from_another_copy(cells, seal, now, where)
            changes, kept = changes + new, kept + superseded
            continue
        for column, value in cells.items():
            cell = then.entry(column, value, version=version)
            written = plain(then.marks.get(column, ""))
            current = plain(now.marks.get(column, "")) if now.work == then.work else written
            last = last_read.get(column, written) if is_ours else written
            if value in (last, current) or not (value or is_ours):
                continue
            cell.overrules = current if current != written or not is_ours else ""
            # A cell that has gone back may be from another marker's copy of the same sheet.
            (kept if value == written else changes).append(cell)
    return changes, versioned, kept


def number(text: str, least: float, most: float, subject: str = "The mark") -> str:
    """A mark in one spelling. Raises ``ValueError`` unless it is a number in this range."""
    try:
        value = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        raise ValueError(f"{subject} is {text!r}, and must be a number from {least:g} to {most:g}.")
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
    typed = [now.entry(column, value, work=work) for column, value in cells.items() if value]
    new = [cell for cell in typed if (cell.column, cell.value) not in had]
    for cell in new:
        cell.overrules = dict(had).get(cell.column, "")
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
    ranges = {name: (0.0, points) for name, points in assignment.out_of.items()}
    ranges["adjustment"] = (-assignment.points, assignment.points)
    is_number = text and column in ranges
    return number(text, *ranges[column], f"{where}: {column}") if is_number else text


def read(path: Path, assignment: Assignment, roster: Directory, lenient: bool) -> dict[str, Row]:
    """Each student's row. If lenient, columns that mean nothing here become notes."""
    rows = read_rows(path)
    known = {name.lower(): name for name in ["id", "name", "version", *columns(assignment)]}
    headings = list(rows[0]) if rows else []
    known |= {other: name for other, name in SYNONYMS.items() if name not in headings}
    if rows and "id" not in headings:
        raise ValueError(f"{path} needs a column headed 'id'. It has: {', '.join(headings)}.")
    unknown = [h for h in headings if h not in known and any(row[h] for row in rows)]
    if unknown and not lenient:
        raise ValueError(
            f"{path} has a column {unknown[0]!r}, which would count for nothing. Marks go under a "
            "question's name or under 'adjustment' (as -2), and words under 'comment' or 'notes'."
        )
    renamed = [{known[h]: text for h, text in row.items() if h in known} for row in rows]
    for row, new in zip(rows, renamed, strict=True):
        if extra := [f"{heading}: {row[heading]}" for heading in unknown if row[heading]]:
            new["notes"] = "; ".join(filter(None, [new.get("notes"), *extra]))
    return _by_student(renamed, roster, path)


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
