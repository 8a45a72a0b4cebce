"""Convert a column of text, on its own evidence, if that can be done in only one way."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import compress, takewhile
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lib.tables import values
from lib.tables.codes import likely_codes
from lib.tables.options import EVERY_COLUMN, Options, TableError

Array = NDArray[Any]
Ways = dict[str, Callable[[str], float]]  # by the decimal mark or date format that asks for each
ABBREVIATION = re.compile("[A-Z]{2,4}")
SUFFIXED = re.compile(r"(.*[\d%]|:)\s*([^\d%]{1,12})")
DATES_LIKE_NUMBERS = {
    "%m.%Y": ("a month", r"(0?[1-9]|1[0-2])\.(19|20)\d\d"),
    "%Y%m": ("a month", r"(18|19|20)\d\d(0[1-9]|1[0-2])"),
    "%Y%m%d": ("a date", r"(18|19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])"),
}


class Column:
    """A column's cells, with their row numbers and what the reader has said about them."""

    def __init__(self, name: str, cells: list[str], rows: Sequence[int], options: Options) -> None:
        self.name, self.all_cells, self.rows, self.decimal = name, cells, rows, options.decimal
        stated = options.date_format
        self.date_format = stated.get(name) if isinstance(stated, dict) else stated
        self.settled = name in options.codes  # The reader has listed this column's codes.
        codes = options.codes.get(EVERY_COLUMN, []) + options.codes.get(name, [])
        self.codes = {code.lower() for code in codes}
        if suffixes := options.suffixes.get(name):
            ending = re.compile(rf"(?<=[\d:%])\s*({'|'.join(map(re.escape, suffixes))})$")
            self.all_cells = cells = [ending.sub("", cell) for cell in cells]
        absent = values.MISSING | self.codes
        self.cells, self.present = cells, np.ones(len(cells), bool)
        if not absent.isdisjoint(map(str.lower, set(cells))):
            present = [cell.lower() not in absent for cell in cells]
            self.cells, self.present = list(compress(cells, present)), np.array(present, bool)

    def as_text(self, empty: str | None = None) -> Array:
        """Only empty cells and the reader's codes are missing."""
        column = np.array(self.all_cells, object)
        for i in np.flatnonzero(~self.present):
            column[i] = empty if column[i].lower() in {"", *self.codes} else column[i]
        return column

    def as_labels(self) -> Array:
        """Text in which NA is missing too. Among abbreviations it may be Namibia."""
        column = self.as_text()
        marked = [i for i in np.flatnonzero(~self.present) if column[i] in values.NEVER_LABELS]
        if marked and not self.settled:
            if "NA" in column[marked] and any(map(ABBREVIATION.fullmatch, self.cells)):
                problem = "could be an abbreviation or a missing value"
                raise self._doubt("code", "NA", problem, self._missing_or_real(["NA"]))
            column[marked] = None
        return column

    def stated_dates(self) -> Array | None:
        found = self._read({f: partial(values.date, f) for f in [self.date_format] if f})
        return self._dates(*found.values()) if found and self.cells else None

    def convert(self, commas: bool, point: bool) -> Array:
        """Numbers, dates, booleans or text, or a TableError if the column is in doubt.

        `commas` says that commas separate the file's columns, and `point` that 1.234 is a decimal.
        """
        column = self._convert(commas, point)
        if column.dtype.kind in "if" and not self.settled and (codes := likely_codes(column)):
            cell = self.all_cells[np.argmax(column == float(codes[0]))]
            codes = [code.replace(".", self.decimal or ".") for code in codes]
            problem = "looks like a code for a missing value"
            raise self._doubt("code", cell, problem, self._missing_or_real(codes))
        return column

    def _convert(self, commas: bool, point: bool) -> Array:
        text = "\n".join(["", *self.cells, ""])
        if self._all("true|false"):
            return self._with_gaps(np.array([cell.lower() == "true" for cell in self.cells]))
        if not any(digit in text for digit in "0123456789") or re.search(
            r"\n(0\d\d+|\d{20,})\n", text
        ):
            return self.as_labels()  # words, or codes such as 02134
        self._check_labels(text, commas)
        unit = next((unit for unit in "$€£¥₹%" if unit in text), "")
        marks = self.decimal or ("." if point and ("," not in text or unit in [*"$£¥₹"]) else ".,")
        with suppress(ValueError, OverflowError):  # the usual cases, at NumPy's speed
            if self._all(r"\d{4}-\d\d-\d\d([ T][\d:.]+)?"):
                return self._dates(np.array(self.cells, "M8[us]"))
            if re.fullmatch(r"[-+\d\n.eE]*" if marks == "." else r"[-+\d\n]*", text):
                kind, dtype = (float, "float64") if re.search("[.eE]", text) else (int, "int64")
                return self._with_gaps(np.fromiter(map(kind, self.cells), dtype))

        numbers: Ways = {mark: partial(values.number, mark, unit) for mark in marks}
        if found := self._read(numbers):
            mark, result = self._agreed(found)
            whole = mark not in text and (result % 1 == 0).all() and abs(result).max() < 2**53
            return self._with_gaps(result.astype(np.int64) if whole else result)
        examples = self.cells[0], self.cells[len(self.cells) // 2]
        dates: Ways = {f: partial(values.date, f) for c in examples for f in values.date_formats(c)}
        if found := self._read(dates):
            return self._dates(self._agreed(found)[1])
        if self.decimal and self._read({m: partial(values.number, m, unit) for m in ".,"}):
            cell = next(cell for cell in self.cells if not isfinite(numbers[marks](cell)))
            raise self._doubt("decimal", cell, f"does not fit decimal={self.decimal!r}")
        self._check_odd_cells(numbers | dates)
        return self.as_labels()

    def _read(self, ways: Ways) -> dict[str, Array]:
        """The column in each way that reads every cell."""
        read = {way: list(takewhile(isfinite, map(cache(ways[way]), self.cells))) for way in ways}
        return {way: np.array(read[way]) for way in ways if len(read[way]) == len(self.cells)}

    def _agreed(self, found: dict[str, Array]) -> tuple[str, Array]:
        """The column's one reading. A two-digit year always has a rival, in another century."""
        way, first = next(iter(found.items()))
        differs = np.any([first != other for other in found.values()], axis=0)
        overruled = self.date_format and re.match("%[dm].%[dm]", way)
        if not (differs.any() or "%y" in way or overruled):
            return way, first
        i = int(differs.argmax())
        if way in ".,":
            fixes: dict[str, Any] = {f"{found[m][i]:.12g}": {"decimal": m} for m in found}
            raise self._doubt("decimal", self.cells[i], f"could be {' or '.join(fixes)}", fixes)
        problem = "is an ambiguous date"
        if self.date_format:
            i = [isfinite(values.date(self.date_format, c)) for c in self.cells].index(False)
            problem = f"does not fit {self.date_format!r}"
        days = {f: f"{np.datetime64(int(found[f][i]), 'us').item():%d %B %Y}" for f in found}
        fixes = {days[f].lstrip("0"): {"date_format": {self.name: f}} for f in found}
        raise self._doubt("date", self.cells[i], problem, fixes)

    def _check_labels(self, text: str, commas: bool) -> None:
        """Doubt a column that only looks like numbers or dates."""
        cell = next((cell for cell in self.cells if not cell.isdigit()), "")
        if "-\n" in text and self._all(r"\d+-?") or self._all(r"\(\d\d?\)"):
            raise self._doubt("cell", cell, "may be a label. If it is negative, write it as -5")
        if self._all(r"\d{4}[-/]\d\d") and all(map(values.is_fiscal_year, self.cells)):
            raise self._doubt("date", cell, "looks like a fiscal year. Keep only its first year")
        fixes: dict[str, Any] = {"a number": {"decimal": "," if "," in cell else "."}}
        for spelling, (kind, pattern) in DATES_LIKE_NUMBERS.items():
            if not self.decimal and self._all(pattern):
                fixes = {kind: {"date_format": {self.name: spelling}}} | fixes
                raise self._doubt("date", self.cells[0], f"could be {kind} or a number", fixes)
        if not self.decimal and commas and "," in cell and self._all(r"\d\d?(,[1-9]\d?)?"):
            raise self._doubt("decimal", cell, "could be a list or a number", fixes)

    def _check_odd_cells(self, ways: Ways) -> None:
        """Doubt a column that is mostly numbers or dates."""
        sample = Counter(self.cells[:: len(self.cells) // 200 + 1])
        score, way = max((sum(sample[c] for c in sample if isfinite(ways[w](c))), w) for w in ways)
        if score >= sample.total() / 2:
            odd = [cell for cell in dict.fromkeys(self.cells) if not isfinite(ways[way](cell))]
            problem = f"is not a {'number' if way in '.,' else 'date'} like the others"
            suffixed = [m for m in map(SUFFIXED.fullmatch, odd) if m and isfinite(ways[way](m[1]))]
            if suffixed:
                flagged = filter(None, map(SUFFIXED.fullmatch, odd))
                suffixes = {"suffixes": {self.name: sorted({match[2] for match in flagged})}}
                fixes: Any = {"read the value without it": suffixes}
                raise self._doubt("cell", suffixed[0][0], "has a suffix that others lack", fixes)
            # To call a mistyped value missing would throw it away.
            if mistyped := [cell for cell in odd if re.match(r"(?![<>≤≥]).*\d", cell)]:
                raise self._doubt("cell", mistyped[0], f"{problem}. Correct it in the file")
            fixes = {"treat as missing": {"missing": odd}} if len(odd) <= 10 else {}
            raise self._doubt("cell", odd[0], problem, fixes)

    def _missing_or_real(self, codes: list[str]) -> dict[str, Any]:
        meanings = {"treat as missing": codes, "keep as data": []}
        return {words: {"missing": {self.name: listed}} for words, listed in meanings.items()}

    def _with_gaps(self, found: Array) -> Array:
        """Put NaN for the missing cells. The code -99 also matches -99.0."""
        codes = [values.number(self.decimal or ".", "", code) for code in self.codes]
        coded = np.isin(found, codes) & (found.dtype != bool)
        if self.present.all() and not coded.any():
            return found
        column = np.full(len(self.present), np.nan)
        column[self.present] = np.where(coded, np.nan, found)
        return column

    def _dates(self, microseconds: Array) -> Array:
        column = np.full(len(self.present), np.datetime64("NaT", "us"))
        column[self.present] = microseconds.astype(np.int64)
        return column

    def _all(self, pattern: str) -> bool:
        return all(map(re.compile(pattern, re.IGNORECASE).fullmatch, self.cells))

    def _doubt(self, cause: str, cell: str, problem: str, fixes: Any = ()) -> TableError:
        problem = f"{cell[:40]!r} in row {self.rows[self.all_cells.index(cell)]} {problem}"
        return TableError(
            cause, problem, dict(fixes), self.name, f"Column {self.name!r} stays text: "
        )
