"""Otter's autograder for Gradescope, holding the data, the answer key and a copy of ``lib``."""

import ast
import shutil
import tempfile
import textwrap
from importlib.metadata import requires
from pathlib import Path
from typing import Any

from coursework import compare
from coursework.assign import master
from coursework.assignment import Assignment
from coursework.sandbox.interface import LIB, PACKAGES
from coursework.storage import Files, write_files


def gradescope_zip(source: Path, assignment: Assignment, data: Files) -> bytes:
    key = "\n\n".join([Path(compare.__file__).read_text("utf-8"), *assignment.solution, ""])
    needs = [need for need in requires("loess-course") or [] if "extra ==" not in need]
    settings = master.OTTER_SETTINGS | {
        "generate": {"show_hidden": True},  # once the marks are published
        "autograder_files": [*data, "key.py", "lib"],
        "requirements": [*needs, *(name for name in PACKAGES if name not in " ".join(needs))],
    }
    cells = master.read_cells(source)
    hidden = {t.source: t.about for q in assignment.questions for t in q.tests if t.hidden}
    for cell in cells:
        _make_discreet(cell, hidden)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        write_files(folder, {**data, "key.py": key})
        shutil.copytree(LIB, folder / "lib", ignore=shutil.ignore_patterns("__pycache__"))
        built = master.run_otter(source.stem, cells, folder, settings)
        return next((built / "autograder").glob("*.zip")).read_bytes()


def _make_discreet(cell: Any, hidden: dict[str, str]) -> None:
    """otter quotes the line on which a test fails, so make that a line which gives nothing away."""
    if cell.cell_type != "code":
        return
    try:
        function = ast.parse(cell.source).body[0]
    except (SyntaxError, IndexError):
        return
    if isinstance(function, ast.FunctionDef) and (about := hidden.get(ast.unparse(function))):
        body = textwrap.indent("\n".join(map(ast.unparse, function.body)), "    ")
        failure = f"raise AssertionError({f'Not right: {about}'!r}) from None"
        function.body = ast.parse(f"try:\n{body}\nexcept Exception:\n    {failure}").body
        settings = cell.source.splitlines()[: function.lineno - 1]
        cell.source = "\n".join([*settings, ast.unparse(function)])
