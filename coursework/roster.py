"""Read a class list: a table of ids and names, or an export from one of the four usual LMSs."""

import re
import unicodedata
from pathlib import Path

from pydantic import BaseModel

from coursework.rows import ROUNDED_ID, Row, read_rows

MAX_STUDENTS = 10_000
CANVAS_COLUMNS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
# Whatever an email address may hold, if every system allows it in a folder's name.
SAFE_ID = re.compile(
    r"(?i)(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w[-\w.@'+&=!#$%^`{}~]{0,63}(?<!\.)"
)
# Headings, with only their letters. The first of these that every student has gives the ids.
IDS = ["id", "studentid", "studentnumber", "idnumber", "orgdefinedid", "userid", "username"]
IDS += ["emailaddress", "email", "identifier"]
NAMES = ["name", "fullname", "studentname", "student"]
GIVEN_NAMES, FAMILY_NAMES = ["firstname", "givenname"], ["lastname", "surname", "familyname"]


class Student(BaseModel):
    id: str
    name: str
    aliases: list[str] = []  # a username, an email address, a second number
    canvas: dict[str, str] = {}  # the columns that Canvas wants back in an import
    moodle: str = ""  # the participant number, from a grading worksheet

    @property
    def identifiers(self) -> set[str]:
        canvas = [self.canvas.get(column, "") for column in CANVAS_COLUMNS[1:4]]
        return {text.casefold() for text in [self.id, *self.aliases, *canvas] if text}


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def words(text: str) -> list[str]:
    return [letters(word) for word in re.findall(r"[^\W_]+", text)]


def spellings(name: str) -> set[str]:
    """The name with its words in each rotation: an LMS may put the family name first or last."""
    parts = name.replace(",", " ").split()
    return {letters("".join(parts[i:] + parts[:i])) for i in range(len(parts))} - {""}


def read_roster(path: Path) -> list[Student]:
    table = read_rows(path)
    if len(table) > MAX_STUDENTS:
        raise ValueError(f"{path} has {len(table):,} rows. The limit is {MAX_STUDENTS:,}.")
    rows = [{letters(heading): text for heading, text in row.items()} for row in table]
    headings = set(rows[0] if rows else [])
    split = {"lastname", "firstname", "section"} <= headings
    canvas = "id" in headings and "name" not in headings and ("student" in headings or split)
    rows = [row for row in rows if not _is_summary(row) and (not canvas or _is_canvas_student(row))]
    if not rows:
        raise ValueError(f"{path} lists no students.")
    ids = [heading for heading in IDS if heading in headings]
    if not ids or not headings & {*NAMES, *FAMILY_NAMES, "identifier"}:
        raise ValueError(
            f"{path} needs the columns 'id' and 'name', or to be a class list as Canvas, Moodle, "
            f"Blackboard or Brightspace exports it. It has: {', '.join(table[0])}."
        )
    column = next((h for h in ids if h == "id" or all(row[h] for row in rows)), ids[0])
    students = [_student(row, column, canvas) for row in rows]
    students = [student for student in students if student.id or student.name]
    _check_ids(students, path)
    return students


def _student(row: Row, column: str, canvas: bool) -> Student:
    def first(headings: list[str]) -> str:
        return next(filter(None, map(row.get, headings)), "")

    name = first(NAMES) or f"{first(GIVEN_NAMES)} {first(FAMILY_NAMES)}".strip()
    if canvas:
        columns = {heading: row.get(letters(heading), "") for heading in CANVAS_COLUMNS}
        columns["Student"] = _canvas_name(row)
        return Student(id=row["id"], name=columns["Student"], canvas=columns)
    # Brightspace puts # before an identifier, and Moodle's worksheet has 'Participant 88'.
    ids = {heading: row.get(heading, "").removeprefix("#") for heading in IDS}
    participant = re.fullmatch(r"Participant ?(\d+)", ids["identifier"], re.I)
    moodle = participant[1] if participant else ""
    student_id = moodle if moodle and column == "identifier" else ids[column]
    aliases = [ids[heading] for heading in IDS[:-1] if ids[heading] and heading != column]
    name = name or (moodle and f"Participant {moodle}")
    return Student(id=student_id, name=name, aliases=aliases, moodle=moodle)


def _canvas_name(row: Row) -> str:
    return row["student"] if "student" in row else f"{row['lastname']}, {row['firstname']}"


def _is_summary(row: Row) -> bool:
    return letters(next(filter(None, row.values()), "")) in ("total", "totals", "average")


def _is_canvas_student(row: Row) -> bool:
    """An export also has a row of points possible, and the account behind 'Student View'."""
    if _canvas_name(row) in ("Student, Test", "Test Student") and not row.get("sisuserid"):
        return False
    return any(row.get(letters(column)) for column in CANVAS_COLUMNS[1:])


def _check_ids(students: list[Student], path: Path) -> None:
    seen: dict[str, Student] = {}
    for student in students:
        if not student.id:
            raise ValueError(f"{path}: {student.name!r} has no id.")
        if ROUNDED_ID.fullmatch(student.id):
            raise ValueError(
                f"{path}: a spreadsheet has rounded the id of {student.name!r} to {student.id}. "
                "Export the roster again, and use it without saving it from the spreadsheet."
            )
        if not SAFE_ID.fullmatch(student.id):
            raise ValueError(
                f"{path}: the id {student.id!r} of {student.name!r} is not a safe folder name. "
                "Use up to 64 letters, digits and . _ - @ ' +, starting with a letter or digit."
            )
        # On macOS and Windows, folders that differ only by case are the same folder.
        if (first := seen.setdefault(student.id.casefold(), student)) is not student:
            raise ValueError(
                f"{path}: duplicate id {student.id!r}, for {first.name!r} and {student.name!r}."
            )
