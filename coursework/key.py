"""The answer key: the master's solution, run on one student's data, outside the sandbox."""

import ast
import contextlib
import functools
import io
import sys
import tempfile
import types
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from coursework import compare
from coursework.assignment import Assignment, Slip, Test
from coursework.storage import Files, write_files

Key = types.ModuleType


@contextlib.contextmanager
def answer_key(assignment: Assignment, data: Files, strict: bool = True) -> Iterator[Key]:
    """The right answers for this data. ``solve`` and ``run_test`` work inside the block."""
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),  # lib's progress bars
        warnings.catch_warnings(action="ignore"),
    ):
        write_files(Path(folder), data)
        key = solve(assignment)
        if strict and key.__errors__:
            raise ValueError(f"The solution fails: {key.__errors__[0]}")
        yield key


def solve(assignment: Assignment, slips: Sequence[Slip] = ()) -> Key:
    """Run the solution, perhaps making some slips. Its errors are kept in ``__errors__``."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    key = types.ModuleType("key")
    vars(key).update(close=compare.close, __errors__=[])
    cells = list(assignment.solution)
    for slip in slips:
        cells[slip.cell] = cells[slip.cell].replace(slip.right, slip.wrong)
    for cell in cells:
        for line, code in _compiled(cell):
            try:
                exec(code, vars(key))
            except Exception as error:
                key.__errors__.append(f"{type(error).__name__}: {error}, in {line!r}")
    plt.close("all")
    return key


def run_test(test: Test, key: Any, answers: Sequence[Any]) -> None:
    """Call a test, in which ``import key`` gives this key. It raises if the answers fail."""
    namespace: dict[str, Any] = {}
    exec(test.source, namespace)
    sys.modules["key"] = key
    try:
        namespace[test.definition.name](*answers)
    finally:
        del sys.modules["key"]


@functools.lru_cache(maxsize=1024)
def _compiled(cell: str) -> list[tuple[str, types.CodeType]]:
    """A cell's statements, each with its first line, less those that only draw."""
    return [
        (cell.splitlines()[s.lineno - 1], compile(ast.Module([s], []), "solution", "exec"))
        for s in ast.parse(cell).body
        if not _only_draws(s)
    ]


def _only_draws(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return all(map(_only_draws, statement.body + statement.orelse))
    return isinstance(statement, ast.Expr) and ast.unparse(statement).startswith("plt.")
