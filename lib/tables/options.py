"""What a reader can say about a file, and the error that asks them to."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any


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
    missing: Collection[str] = ()
    as_text: bool = False

    def __post_init__(self) -> None:
        self.missing = (
            [self.missing] if isinstance(self.missing, str) else [*map(str, self.missing)]
        )

    def check(self, workbook: bool) -> None:
        for refused, problem in [
            (self.decimal not in (None, ".", ","), 'decimal must be "." or ","'),
            (not re.fullmatch('[^"\n]', self.separator or ","), "separator must be one character"),
            (workbook and (self.separator or self.encoding), "xlsx has no separator or encoding"),
            (self.sheet and not workbook, "a text file has no sheets"),
            (self.header_row == [], "header_row needs a row, or 0 for none"),
            (isinstance(self.skip_rows, int), "skip_rows must be a list of rows, such as [2]"),
            (self.as_text and (self.decimal or self.date_format), "as_text converts no cells"),
        ]:
            if refused:
                raise TableError("option", problem)

    def add_to(self, error: TableError) -> TableError:
        """Make each fix repeat what its option already holds, so that it can replace that."""
        for fix in error.fixes.values():
            for name, value in fix.items():
                if isinstance(given := getattr(self, name), dict):
                    fix[name] = given | value
                elif given and name in ("skip_rows", "keep_rows", "missing"):
                    fix[name] = [*given, *value]
        return error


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
