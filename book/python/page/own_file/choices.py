"""What the reader can choose from a table, and which choice to start with."""

import re
from typing import Any

import numpy as np

from lib.tables import Table, TableError
from page.own_file.analysis import COLOURS, present

PREVIEW_ROWS, PREVIEW_COLUMNS = 4, 30
ROW_NUMBER = re.compile(r"(.*[\W_])?id|column 1|index|rownames|n[or]\.?|#", re.IGNORECASE)


def question(error: TableError) -> dict[str, Any]:
    """`read_table`'s message, with a button in place of each piece of advice."""
    answers = [
        {"words": words, "options": fix, "code": ", ".join(f"{k}={v!r}" for k, v in fix.items())}
        for words, fix in error.fixes.items()
    ]
    return {"text": f"{error.lead}{error.problem}.", "answers": answers, "column": error.column}


def offer(table: Table) -> dict[str, Any]:
    columns = table.columns
    levels = {name: len(set(c[present(c)].tolist())) for name, c in columns.items()}
    varied = [name for name in columns if levels[name] > 1]
    doubtful = [doubt.column for doubt in table.doubts if doubt.column]

    def of_kind(kinds: str, also: list[str] = doubtful) -> list[str]:
        return [name for name in varied if columns[name].dtype.kind in kinds or name in also]

    menus = {
        "x": of_kind("ifM"),
        "y": of_kind("ifb"),
        "group": [name for name in of_kind("ifbO") if levels[name] <= len(COLOURS)],
        "cluster": varied,
        "controls": of_kind("ifbO"),
    }

    def last_resort(name: str) -> tuple[bool, bool]:
        return bool(ROW_NUMBER.fullmatch(name)), name in doubtful

    ys = sorted(menus["y"], key=last_resort)
    xs = sorted(menus["x"], key=lambda name: (levels[name] < 4, *last_resort(name)))
    pair = next(({"x": x, "y": y} for x in xs for y in ys if x != y), None)
    if pair and last_resort(pair["y"]) != (False, False):  # The one good column is the outcome.
        pair = next(({"x": x, "y": ys[0]} for x in xs if x != ys[0]), pair)
    result: dict[str, Any] = {"menus": menus, "start": pair, "preview": _preview(table)}
    result["doubts"] = [question(doubt) for doubt in table.doubts]
    if not pair:
        found = f"only {xs[0]!r}" if xs else "none"
        problem = f"A curve needs two columns of numbers that vary (x may be dates). Found {found}"
        result["question"] = question(TableError("cell", problem))
    return result


def _preview(table: Table) -> list[list[str]]:
    """The names and the first rows, as they were understood."""
    shown = []
    for name, column in list(table.columns.items())[:PREVIEW_COLUMNS]:
        top = column[:PREVIEW_ROWS]
        texts = np.datetime_as_string(top, "auto") if top.dtype.kind == "M" else top.tolist()
        cells = [
            str(text)[:40] if there else "" for text, there in zip(texts, present(top), strict=True)
        ]
        shown.append([name, *cells])
    return [list(row) for row in zip(*shown, strict=True)]
