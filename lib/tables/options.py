"""What a reader can say about a file, and the error that asks them to."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np

EVERY_COLUMN = "*"


@dataclass
class Options:
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    header_row: int | list[int] | None = None
    skip_rows: Collection[int] | None = None
    keep_rows: Collection[int] = ()
    decimal: str | None = None
    date_format: str | dict[str, str] | None = None
    missing: Collection[str] | dict[str, Collection[str]] = ()
    suffixes: dict[str, Collection[str]] = field(default_factory=dict)
    row_names: bool = False
    as_text: bool = False

    def __post_init__(self) -> None:
        self.codes = _by_column(self.missing)

    def check(self, workbook: bool) -> None:
        for refused, problem in [
            (self.decimal not in (None, ".", ","), 'decimal must be "." or ","'),
            (not re.fullmatch('[^"\n]', self.separator or ","), "separator must be one character"),
            (workbook and (self.separator or self.encoding), "xlsx has no separator or encoding"),
            (self.sheet and not workbook, "a text file has no sheets"),
            (self.header_row == [], "header_row needs a row, or 0 for none"),
            (isinstance(self.skip_rows, int), "skip_rows must be a list of rows, such as [2]"),
            (not isinstance(self.suffixes, dict), 'suffixes must be like {"rate": ["b"]}'),
            (self.as_text and (self.decimal or self.date_format), "as_text converts no cells"),
        ]:
            if refused:
                raise TableError("option", problem)

    def add_to(self, error: TableError) -> TableError:
        """Make each fix repeat what its option already holds, so that it can replace that."""
        for fix in error.fixes.values():
            for name, value in fix.items():
                given = getattr(self, name)
                if name == "missing":
                    codes = {k: self.codes.get(k, []) + v for k, v in _by_column(value).items()}
                    codes = self.codes | codes
                    fix[name] = codes[EVERY_COLUMN] if [*codes] == [EVERY_COLUMN] else codes
                elif isinstance(given, dict):
                    fix[name] = given | value
                elif given and name in ("skip_rows", "keep_rows"):
                    fix[name] = [*given, *value]
        return error


def _by_column(missing: Any) -> dict[str, list[str]]:
    if not isinstance(missing, dict):
        missing = {EVERY_COLUMN: missing} if np.size(missing) else {}
    return {
        name: [str(code) for code in ([codes] if np.isscalar(codes) else codes)]
        for name, codes in missing.items()
    }


@dataclass(eq=False)
class TableError(ValueError):
    """A cause for programs, a sentence for people, and the options that would settle it."""

    cause: str
    problem: str
    fixes: dict[str, Any] = field(default_factory=dict)  # options, by what they would mean
    column: str | None = None
    lead: str = ""

    def __str__(self) -> str:
        fixes = [f"{k}={v!r} ({why})" for why, fix in self.fixes.items() for k, v in fix.items()]
        advice = f" Pass {' or '.join(fixes)} to read_table." if fixes else ""
        return f"{self.lead}{self.problem}.{advice}"
