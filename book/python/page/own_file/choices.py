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
        "y": of_kind("ifb", doubtful + [name for name in varied if levels[name] == 2]),
        "group": [name for name in of_kind("ifbO") if levels[name] <= len(COLOURS)],
        "cluster": varied,
        "time": of_kind("ifM"),
        "controls": of_kind("ifbO"),
    }

    def why_not(role: str, name: str) -> str:
        if levels[name] < 2:
            return "only one value" if levels[name] else "empty"
        kind = {"M": "dates", "b": "true or false"}.get(columns[name].dtype.kind, "text")
        if role == "group" and kind != "dates":
            return f"{levels[name]:,} values, and {len(COLOURS)} is the most"
        return f"text with {levels[name]:,} values" if kind == "text" else kind

    def last_resort(name: str) -> tuple[bool, bool]:
        """Row numbers come last, and before them doubtful columns and labels."""
        return bool(ROW_NUMBER.fullmatch(name)), columns[name].dtype == object

    ys = sorted(menus["y"], key=last_resort)
    xs = sorted(menus["x"], key=lambda name: (levels[name] < 4, *last_resort(name)))
    pair = next(({"x": x, "y": y} for x in xs for y in ys if x != y), None)
    if pair and last_resort(pair["y"]) != (False, False):  # The one good column is the outcome.
        pair = next(({"x": x, "y": ys[0]} for x in xs if x != ys[0]), pair)
    result: dict[str, Any] = {"menus": menus, "start": pair, "preview": _preview(table)}
    result["unfit"] = {
        role: [[name, why_not(role, name)] for name in columns if name not in menu]
        for role, menu in menus.items()
    }
    result["doubts"] = [question(doubt) for doubt in table.doubts]
    if not pair:
        found = f"only {xs[0]!r}" if xs else "none"
        needs = "two columns of numbers that vary (x may be dates, and y yes or no)"
        problem = f"A curve needs {needs}. Found {found}"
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
