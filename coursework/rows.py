"""Read an instructor's spreadsheet as rows of text."""

import re
import unicodedata
from pathlib import Path

from lib.tables import TableError, read_columns

Row = dict[str, str]
ROUNDED_ID = re.compile(r"\d[.,]?\d*E\+\d+", re.I)  # as a spreadsheet shortens it: 1.23457E+11
ADVICE = "Save it as 'CSV UTF-8', with one table whose headings are in the first row."


def read_rows(path: Path) -> list[Row]:
    """The rows that are not empty, under lower-case headings."""
    try:
        table = read_columns(path, as_text=True)
    except TableError as error:
        raise ValueError(f"Cannot read {path}: {error.problem}. {ADVICE}") from None
    for doubt in table.doubts:
        print(f"Note: {path}: {doubt.problem}. If names look wrong, save it as 'CSV UTF-8'.")
    headings = [" ".join(str(heading).lower().split()) for heading in table.columns]
    if repeated := {heading for heading in headings if headings.count(heading) > 1}:
        raise ValueError(f"{path} has more than one column called {min(repeated)!r}.")
    cells = zip(*table.columns.values(), strict=True)
    rows = [dict(zip(headings, map(plain, row), strict=True)) for row in cells]
    return [row for row in rows if any(row.values())]


def loosely(student_id: str) -> str:
    """What is left of an id after a spreadsheet or a careless typist has had it."""
    return student_id.casefold().lstrip("0")


def plain(cell: str) -> str:
    """One spelling for accents and spaces, and 4001 for a whole number saved as 4001.0."""
    text = unicodedata.normalize("NFC", cell).replace("\N{NO-BREAK SPACE}", " ")
    text = text.replace("\r\n", "\n").replace("\0", "").strip()
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)
