"""Find the table among a file's rows: its names, its body, and the rows that may not be data."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import chain, islice, takewhile, zip_longest
from operator import indexOf
from typing import Any, NamedTuple

from lib.tables.files import Row, Rows, filled, lacks_a_name, usual_width
from lib.tables.options import Options, TableError
from lib.tables.values import MISSING

NUMBER = re.compile(r"[-+−($€£¥₹]*[.,]?\d[\d.,'\s]*(e[-+]?\d+)?[%)€]?", re.I)
DATE = re.compile(r"\d+[-/]\d+[-/\d:.+\sTZ]*")
NOTE = re.compile(r"(sources?|notes?)\b.*:|©", re.I)
MARK = re.compile(r"[#*]")  # starts a footnote, but also a label such as #8 screw
TOTAL = re.compile(r"(grand |sub)?(total[se]?|sum|summe|gesamt|insgesamt)\b", re.I)
MEAN = re.compile(r"(average|mean):?", re.I)


class Cells(NamedTuple):
    columns: dict[str, list[str]]
    rows: Sequence[int]  # their numbers
    doubts: list[TableError]


def find_table(rows: Rows, options: Options) -> Cells:
    """Each column's cells under its name."""
    header_row, skip, keep = options.header_row, options.skip_rows, options.keep_rows
    end = max(rows, default=0)
    if beyond := [n for n in [*(skip or ()), *keep] if n not in range(1, end + 1)]:
        raise TableError("option", f"it has no row {beyond[0]!r}: its rows run from 1 to {end}")
    for number in skip or ():
        rows.pop(number, None)
    if not rows:
        raise TableError("empty", "it is empty")
    header_row = _find_header(rows) if header_row is None else header_row
    above = sorted(header_row) if isinstance(header_row, Collection) else [header_row]
    if above != [0] and not rows.keys() >= set(above):
        raise TableError("option", f"header_row is {header_row}, but that row is empty or skipped")
    header = [rows.get(n) or ("",) * usual_width(rows.values())[0] for n in above]
    body = {n: row for n, row in rows.items() if n > above[-1] and row != header[-1]}
    doubts = []
    if options.row_names:
        if not lacks_a_name(header[-1], islice(body.values(), 3)):
            raise TableError("option", "row_names is for a header that is one cell short")
        header = [("", *row) for row in header]
    if not options.as_text:
        if not body:
            raise TableError("empty", "it has column names and no rows")
        if skip is None or skip:  # An empty list keeps every row.
            notes = {n: body.pop(n) for n in _footnotes(body, header[-1]) if n not in keep}
            doubts = _tell_of(notes, header[-1])
            _check_start(body, above[-1], header[-1], keep)
            _check_totals(body, keep)
    names = _names(header)
    if set(map(len, body.values())) - {len(names)}:
        body = _even(body, names, keep)
    cells = list(chain.from_iterable(body.values()))
    columns = [(name, cells[i :: len(names)]) for i, name in enumerate(names)]
    table = {name or f"column {i}": c for i, (name, c) in enumerate(columns, 1) if name or any(c)}
    return Cells(table, list(body), doubts)


def _find_header(rows: Rows) -> int:
    """The first row with a name for most columns. A title fills fewer."""
    top = dict(islice(rows.items(), 200))
    width, _ = usual_width(top.values())
    most = max(filled(row) for row in top.values() if len(row) == width)
    top = {n: row for n, row in top.items() if not row[0].startswith("# ") or len(row) == width}
    named = (n for n, r in top.items() if filled(r) > most / 2 or len(r) == width == 2 and not r[0])
    row = top[number := next((n for n in named if not any(top[n][width:])), min(top))]
    below = next((top[n] for n in top if n > number), ())
    if {"number", "date"} & set(map(_kind, row)) and (not _years(row) or _years(below)):
        above = top.get(number - 1, ())
        if len(above) > width and set(map(_kind, above)) == {"word"}:
            return number - 1  # most rows leave off their last cells
        fixes: Any = {
            "it is the names": {"header_row": number},
            "there are none": {"header_row": 0},
        }
        if number - 1 in top and len(top[number - 1]) == 1 == width - 1:
            fixes["the commas are decimal"] = {"separator": ";"}
        raise TableError("header", f"{_show(number, row)} looks like data, not names", fixes)
    return number


def _names(header: list[Row]) -> list[str]:
    """One name for each column, or "". A name in an upper row spans the gaps to its right."""
    names, spans = [], [""] * len(header)
    for cells in zip(*header, strict=False):
        spans = [
            cell or (span if cells[-1] else "") for cell, span in zip(cells, spans, strict=True)
        ]
        names.append(" ".join(" ".join(spans).split()))
    uses = Counter(names)
    return [f"{n} (column {i})" if n and uses[n] > 1 else n for i, n in enumerate(names, start=1)]


def _footnotes(body: Rows, header: Row) -> list[int]:
    """The last rows, if they are remarks that a mark, an empty row or a colon sets apart."""
    last = body[max(body)]
    if not (filled(last) == 1 or NOTE.match(last[0]) or MARK.match(last[0])):
        return []
    first_rows = [*islice(body.values(), min(60, max(1, len(body) // 2)))]
    kinds = [set(map(_kind, cells)) for cells in zip_longest(*first_rows, fillvalue="")]

    def is_remark(row: Row) -> bool:
        """A row of data has a figure under figures, or else fills the columns as the others do."""
        fits = [_kind(cell) in {"", *usual} for cell, usual in zip(row, kinds, strict=False)]
        figure = any(
            fit and _kind(c) not in ("", "word") for fit, c in zip(fits, row, strict=False)
        )
        is_data = fits[0] and (figure or len(row) == len(header) and all(fits))
        marked = MARK.match(row[0]) and not is_data
        return bool(filled(row) == 1 or NOTE.match(row[0]) or marked)

    notes = sorted(takewhile(lambda n: is_remark(body[n]), reversed(body)))
    for i, number in enumerate(notes if len(notes) < len(body) else []):
        first = body[number][0]
        apart = number - 1 not in body or ": " in first
        if (
            NOTE.match(first)
            or MARK.match(first)
            or apart
            and " " in first
            and _kind(first) == "word"
        ):
            return notes[i:]
    return []


def _tell_of(notes: Rows, header: Row) -> list[TableError]:
    """Only a row that calls itself a note or a source, and is no whole row, goes unsaid."""
    whole = [n for n, row in notes.items() if filled(row) == len(row) == len(header) > 1]
    unsure = [n for n, row in notes.items() if n in whole or not NOTE.match(row[0])]
    if not unsure:
        return []
    more = f", with {len(unsure) - 1} more" * (len(unsure) > 1)
    problem = f"{_show(unsure[0], notes[unsure[0]])} was left out as a footnote{more}"
    fixes = {"keep as data": {"keep_rows": unsure}, "leave out": {"skip_rows": unsure}}
    return [TableError("row", problem, fixes, lead="At the table's end, ")]


def _even(body: Rows, names: list[str], keep: Collection[int]) -> Rows:
    """The rows at the header's width. To keep one short row is to say that all end in gaps."""
    width, named = len(names), max((i + 1 for i, name in enumerate(names) if name), default=1)
    long = [n for n, row in body.items() if any(row[width:])]
    short = [n for n, row in body.items() if len(row) < named]
    if odd := sorted(long + (short if set(keep).isdisjoint(short) else [])):
        row = body[odd[0]]
        fixes: Any = {}
        if len(odd) <= min(20, len(body) / 2):
            fixes["leave such rows out"] = {"skip_rows": odd}
        elif ";" in "".join(row):
            fixes["semicolons split it"] = {"separator": ";"}
        if lacks_a_name(tuple(names), body.values()):
            fixes["the first column names the rows"] = {"row_names": True}
        if not long:
            fixes["short rows end in empty cells"] = {"keep_rows": short[:1]}
        problem = f"{_show(odd[0], row)} has {len(row)} cells where the header has {width}"
        raise TableError("row", problem, fixes)
    return {n: (row + ("",) * width)[:width] for n, row in body.items()}


def _check_start(body: Rows, above: int, header: Row, keep: Collection[int]) -> None:
    """Ask about first rows that may be more names, units or metadata."""
    numbers = list(islice(body, 60))
    columns = list(zip_longest(*(body[n] for n in numbers), fillvalue=""))
    lower = [set(map(_kind, cells[len(cells) * 2 // 3 :])) - {""} for cells in columns]
    figures = [(c, *k) for c, k in zip(columns, lower, strict=True) if k in ({"number"}, {"date"})]
    start = min((indexOf(map(_kind, cells), kind) for cells, kind in figures), default=0)
    words_above_figures = any("word" in map(_kind, cells[:start]) for cells, _ in figures)
    first = body[n := numbers[0]]
    neighbours = zip(header, header[1:], first[1:], strict=False)
    spanning_name = any(left and name in ("", left) and cell for left, name, cell in neighbours)
    if n not in keep and (words_above_figures or spanning_name and (not first[0] or _years(first))):
        fixes: Any = {"leave out": {"skip_rows": numbers[: start or 1]}}
        if start <= 1:
            fixes["it is the names"] = {"header_row": n}
            fixes["it continues the names"] = {"header_row": [above, n]}
        fixes["keep as data"] = {"keep_rows": [n]}
        raise TableError("row", f"{_show(n, first)} looks like names, units or notes", fixes)


def _check_totals(body: Rows, keep: Collection[int]) -> None:
    """Ask about a summary row. A label that repeats is a category."""
    ends = [*islice(body, 1000), *islice(reversed(body), 3)]
    labels = {n: next(filter(None, body[n])) for n in ends}
    for n, label in labels.items():
        summary = TOTAL.match(label) or MEAN.fullmatch(label) and n == max(ends)
        if summary and n not in keep and [*labels.values()].count(label) == 1:
            fixes = {"leave out": {"skip_rows": [n]}, "keep as data": {"keep_rows": [n]}}
            raise TableError("row", f"{_show(n, body[n])} looks like a summary", fixes)


@lru_cache(1000)
def _kind(cell: str) -> str:
    if cell.lower() in MISSING:
        return ""
    return "number" if NUMBER.fullmatch(cell) else "date" if DATE.fullmatch(cell) else "word"


def _years(row: Row) -> bool:
    """Whether the row's numbers are a run of years, as the names of a wide table are."""
    cells = [cell for cell in row if _kind(cell) in ("number", "date")]
    years = [int(cell) for cell in cells if re.fullmatch(r"(1[89]|20)\d\d", cell)]
    return len(cells) == len(years) > 1 and 0 < abs(years[1] - years[0]) <= 10


def _show(number: int, row: Row) -> str:
    return f"row {number}, {[cell[:40] for cell in row if cell][:5]},"
