"""From a CSV, TSV or xlsx file to rows of text, numbered as a spreadsheet numbers them."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sized
from itertools import islice
from pathlib import Path
from typing import Any

from lib.tables.options import TableError

Row = tuple[str, ...]
Rows = dict[int, Row]

MAX_BYTES, MAX_CELLS = 100_000_000, 20_000_000
SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
ENCODINGS = {"Western European": "cp1252", "Central European": "cp1250", "Cyrillic": "cp1251"}
OTHER_FORMATS = {  # by their first bytes
    "an xls or password-protected workbook": rb"\xd0\xcf\x11\xe0",
    "an ods spreadsheet": rb"PK.{28}mimetype",
    "a Stata dta file": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00",
    "an SPSS sav file": rb"\$FL[23]",
    "a Parquet file": rb"PAR1\x15",
    "a compressed or R data file": rb"\x1f\x8b|RD[AX]\d\n",
    "a PDF": rb"%PDF",
    "JSON": rb'(\xef\xbb\xbf)?\s*(\[\s*[\[{]|\{\s*")',
    "a web page or XML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml)",
}


def is_workbook(path: Path) -> bool:
    """Whether the file is xlsx and not text. Anything else is refused by name."""
    _check_size(path.stat().st_size)
    with path.open("rb") as file:
        start = file.read(200)
    for kind, signature in OTHER_FORMATS.items():
        if re.match(signature, start, re.DOTALL):
            raise TableError("format", f"it is {kind}. Save its table as CSV or xlsx")
    return start.startswith(b"PK\x03\x04")


def decode(path: Path, encoding: str | None) -> tuple[str, list[TableError]]:
    """The file's text, and a doubt if it is not Unicode."""
    from bs4.dammit import UnicodeDammit

    stated = [encoding.lower()] if encoding else []
    decoded = UnicodeDammit(path.read_bytes() or b"\n", stated, user_encodings=["utf-8", "cp1252"])
    text, used = decoded.unicode_markup or "", decoded.original_encoding or ""
    fixes = {script: {"encoding": name} for script, name in ENCODINGS.items()}
    if "\0" in text or not (used in stated if stated else used.startswith(("utf", "cp1252"))):
        raise TableError("encoding", f"it is not {encoding or 'UTF-8'} text", fixes)
    doubt = f"{path.name} is not UTF-8, so it was read as Western European text"
    return text, [TableError("encoding", doubt, fixes)] if used == "cp1252" and not stated else []


def find_separator(text: str, separator: str | None) -> tuple[str, str]:
    """The text, less Excel's hint (which it does not show as a row), and its separator."""
    if hint := re.match(r"sep=(.)\r?\n", text):
        text, separator = text[hint.end() :], separator or hint[1]
    separator = separator or _vote(text)
    _check_size(cells=text.count(separator) + text.count("\n"))
    return text, separator


def split_text(text: str, separator: str) -> Rows:
    rows = _number(_split(text, separator, strict=True))
    # R's write.table quotes the names of the rows, and leaves their column out of the header.
    quoted = re.match(r'".*"\r?\n"', text) and 1 in rows and 2 in rows and 3 in rows
    if quoted and lacks_a_name(rows[1], islice(rows.values(), 1, None)) and len(rows[1]) > 1:
        rows[1] = ("", *rows[1])
    return rows


def lacks_a_name(header: Row, body: Iterable[Row]) -> bool:
    """Whether every row is one cell longer than the header, and not just by a last separator."""
    ends = [row[len(header) :] for row in body]
    return set(map(len, ends)) == {1} and any(map(any, ends))


def read_sheet(path: Path, sheet: str | None, decimal: str) -> Rows:
    import openpyxl

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            _check_size(sum(member.file_size for member in zipfile.ZipFile(file).infolist()))
            book, found = openpyxl.load_workbook(file, read_only=True, data_only=True), {}
            for page in book.worksheets:
                if page.title == sheet or not sheet and page.sheet_state == "visible":
                    page.reset_dimensions()  # Some programs record the wrong ones.
                    found[page.title] = _number(_sheet_rows(page, decimal))
    except KeyError, OSError, SyntaxError, zipfile.BadZipFile:
        raise TableError("format", "it is a zip, or not a readable xlsx workbook") from None
    # A sheet of notes has at most one cell in a row.
    tables = [name for name, rows in found.items() if any(filled(r) > 1 for r in rows.values())]
    tables = tables or [name for name in found if found[name]] or list(found)[:1]
    if len(tables) != 1:
        fixes = {name: {"sheet": name} for name in tables or book.sheetnames}
        raise TableError(
            "sheet", f"it has {'several sheets' if tables else 'no such sheet'}", fixes
        )
    rows = found[tables[0]]
    width = max(map(len, rows.values()), default=0)
    return {number: row + ("",) * (width - len(row)) for number, row in rows.items()}


def filled(row: Row) -> int:
    return len(row) - row.count("")


def usual_width(rows: Iterable[Sized]) -> tuple[int, int]:
    """The commonest number of cells in a row, and how many rows have it."""
    return max(Counter(map(len, rows)).items(), key=lambda item: item[::-1], default=(0, 0))


def _split(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    def lines() -> Iterator[str]:
        for line in io.StringIO(text, newline=""):
            # A comment's quotation marks open no cell.
            is_comment = reader.line_num == finished and _is_comment(line, separator)
            yield line.replace('"', "'") if is_comment else line

    source = lines() if "#" in text else io.StringIO(text, newline="")
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
    finished = 0
    try:
        for row in reader:
            finished = reader.line_num
            yield row
    except csv.Error:
        problem = f"a quotation mark is unclosed or out of place by line {reader.line_num}"
        raise TableError("quote", problem) from None


def _is_comment(line: str, separator: str) -> bool:
    """Whether a line starts with # and words, and is no valid row on its own."""
    try:
        if re.match(r"#+ ?[^\W\d]|#+ ", line):
            next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False


def _vote(text: str) -> str:
    """The separator that splits most of the first rows evenly. Cells seldom hold a tab."""
    if re.match(r'"[^"]*"( "[^"]*")+\r?\n', text):  # as R's write.table writes its names
        return " "
    start = text[:100_000]
    top = {
        s: list(islice(filter(any, _split(start, s)), 200 if s in start else 0))
        for s in [*SEPARATORS, " "]
    }
    votes = {s: usual_width(row for row in rows if len(row) > 1)[1] for s, rows in top.items()}
    best = [s for s in SEPARATORS if votes[s] == max(map(votes.__getitem__, SEPARATORS))]
    if votes[best[0]] <= len(top[" "]) / 4 < votes[" "] / 2:
        fixes = {"several columns": {"separator": " "}, "one column": {"separator": "\t"}}
        raise TableError("separator", "spaces may separate its columns", fixes)
    if len(best) > 1 and best[0] != "\t":
        fixes = {SEPARATORS[s]: {"separator": s} for s in best}
        raise TableError("separator", f"{' or '.join(fixes)} could separate its columns", fixes)
    return best[0] if votes[best[0]] else ","


def _sheet_rows(page: Any, decimal: str) -> Iterator[list[str]]:
    width = 0
    for number, row in enumerate(page.rows, start=1):
        if row:  # Every row will be filled out to the widest.
            _check_size(cells=(width := max(width, len(row))) * number)
        yield [_text(cell, decimal) for cell in row]


def _text(cell: Any, decimal: str) -> str:
    if isinstance(cell.value, float):
        return str(cell.value).replace(".", decimal)
    if type(cell.value) is int and set(cell.number_format) == {"0"}:
        return str(cell.value).zfill(len(cell.number_format))  # an id shown with leading zeros
    return "" if cell.value is None else str(cell.value)


def _number(rows: Iterable[list[str]]) -> Rows:
    stripped = (tuple(map(str.strip, row)) for row in rows)
    return {number: row for number, row in enumerate(stripped, start=1) if any(row)}


def _check_size(size: int = 0, cells: int = 0) -> None:
    if size > MAX_BYTES or cells > MAX_CELLS:
        limit = f"{MAX_BYTES / 1e6:.0f} MB" if size else f"{MAX_CELLS:,} cells"
        raise TableError("size", f"it holds more than the limit of {limit}")
