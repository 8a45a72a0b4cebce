"""Read a reader's own file: `files` gives rows, `layout` the table, and `columns` its values."""

from __future__ import annotations

import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lib.tables import files, layout
from lib.tables.columns import Array, Column
from lib.tables.options import EVERY_COLUMN, Options
from lib.tables.options import TableError as TableError
from lib.tables.shortcut import read_clean

if TYPE_CHECKING:
    import pandas as pd


class Table(NamedTuple):
    columns: dict[str, Array]
    doubts: list[TableError]


def read_table(path: str | Path, **options: Any) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file, of up to 100 MB, as a DataFrame.

    Start with no options. Where the file could be read in two ways, the error names the row and
    the option that settles it. A doubtful column stays text, with a warning that does the same.

    Parameters
    ----------
    path : str or Path
        The file.
    **options
        ``separator=";"``, ``encoding="cp1250"`` or ``sheet="Pay"``, for how it was saved.
        ``header_row=3`` (0 for none), ``skip_rows=[2]`` and ``keep_rows=[9]``, counting from 1.
        ``row_names=True``, if the header leaves out the first column.
        ``decimal=","``, ``date_format="%d/%m/%Y"`` and ``missing=["-99"]`` (these two also as a
        dict, by column) and ``suffixes={"rate": ["b"]}``, for its cells; or ``as_text=True``, to
        convert none.

    Examples
    --------
    >>> with open("pay.csv", "w") as file:
    ...     print("Pay survey", "school;wage", "12;5,5", "16;9,25", sep="\\n", file=file)
    >>> lib.read_table("pay.csv")
       school  wage
    0      12  5.50
    1      16  9.25
    """
    import pandas as pd

    columns, doubts = read_columns(path, **options)
    if doubts:
        more = [f"{len(doubts) - 5} more columns stay text."] if doubts[5:] else []
        warnings.warn("\n".join([*map(str, doubts[:5]), *more]), stacklevel=2)
    table = pd.DataFrame(columns)
    table.attrs = {"doubts": {doubt.column: str(doubt) for doubt in doubts}} if doubts else {}
    return table


def read_columns(path: str | Path, **given: Any) -> Table:
    """`read_table` with NumPy alone: an array for each column, and the doubts as data."""
    path, options = Path(path).expanduser(), Options(**given)
    try:
        options.check(workbook := files.is_workbook(path))
        if workbook:
            rows = files.read_sheet(path, options.sheet, options.decimal or ".")
            return _convert(layout.find_table(rows, options), options, ",")
        text, doubts = files.decode(path, options.encoding)
        table = _read_text(*files.find_separator(text, options.separator), options)
        return Table(table.columns, doubts + table.doubts)
    except TableError as error:
        error.lead = f"Cannot read {path.name}: "
        raise options.add_to(error) from None


def _read_text(text: str, separator: str, options: Options) -> Table:
    def plainly(text: str) -> Table:
        rows = files.split_text(text, separator)
        return _convert(layout.find_table(rows, options), options, separator)

    if options == Options() and (cells := read_clean(text, separator, lambda t: plainly(t)[0])):
        rows = range(2, 2 + len(next(iter(cells.values()))))
        rest = {name: list(map(str.strip, c)) for name, c in cells.items() if c.dtype == object}
        table = _convert(layout.Cells(rest, rows, []), options, separator)
        return Table(cells | table.columns, table.doubts)
    return plainly(text)


def _convert(cells: layout.Cells, options: Options, separator: str) -> Table:
    if unknown := {*options.codes, *options.suffixes} - {*cells.columns, EVERY_COLUMN}:
        raise TableError("option", f"it has no column {min(unknown)!r}")
    columns = [Column(name, column, cells.rows, options) for name, column in cells.columns.items()]
    if options.as_text:
        return Table({column.name: column.as_text("") for column in columns}, [])
    commas = separator == ","
    stated = options.date_format
    dates = {c.name: found for c in columns if (found := c.stated_dates()) is not None}
    if stated == "%Y" and len(dates) > 1:
        fixes = {name: {"date_format": {name: "%Y"}} for name in dates}
        raise TableError("option", "several columns could hold the years", fixes)
    if isinstance(stated, str):
        options.date_format = dict.fromkeys(dates, stated)
    # Another column never converts this one, but its 0,5 does put 1.234 in doubt.
    top = "\n".join(["\n".join(column.cells[:100]) for column in columns])
    point = commas and not ("," in top and re.search(r"(?m)^-?[\d.]+,\d\d?$", top))
    arrays, doubts = {}, []
    for column in columns:
        try:
            name = column.name
            arrays[name] = dates[name] if name in dates else column.convert(commas, point)
        except TableError as doubt:
            arrays[name] = column.as_text()
            doubts.append(options.add_to(doubt))
    answered = {*dates, *(doubt.column for doubt in doubts if doubt.cause != "decimal")}
    if stated and not (answered >= set(stated) if isinstance(stated, dict) else answered):
        raise TableError("option", f"no column fits date_format={stated!r}")
    return Table(arrays, [*map(options.add_to, cells.doubts), *doubts])
