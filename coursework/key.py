"""The answer key: the master's solution, run on one student's data, outside the sandbox."""

import ast
import contextlib
import functools
import io
import sys
import tempfile
import types
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from coursework import compare
from coursework.assignment import Assignment, Slip, Test
from coursework.sandbox.inside.values import copied
from coursework.storage import Files, write_files

Key = types.ModuleType


@contextlib.contextmanager
def answer_key(assignment: Assignment, data: Files) -> Iterator[Key]:
    """The right answers for this data. ``solve`` and ``run_test`` work inside the block."""
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),  # lib's progress bars
        warnings.catch_warnings(action="ignore"),
    ):
        write_files(Path(folder), data)
        yield solve(assignment)


def solve(
    assignment: Assignment, slips: Sequence[Slip] = (), given: Mapping[str, Any] | None = None
) -> Key:
    """Run the solution, perhaps making some slips, or taking some answers as given."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    key = types.ModuleType("key")
    vars(key)["close"] = compare.close
    for cell in with_slips(assignment, slips):
        for code in _compiled(cell):
            try:
                exec(code, vars(key))
            except Exception:  # a mistake may well break a later step, which then has no answer
                if not (slips or given):
                    raise
            vars(key).update({name: copied(value) for name, value in (given or {}).items()})
    plt.close("all")
    return key


def with_slips(assignment: Assignment, slips: Sequence[Slip]) -> list[str]:
    cells = list(assignment.solution)
    for slip in slips:
        cells[slip.cell] = cells[slip.cell].replace(slip.right, slip.wrong)
    return cells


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
def _compiled(cell: str) -> list[types.CodeType]:
    """A cell's statements, less those that only draw."""
    statements = [s for s in ast.parse(cell).body if not _only_draws(s)]
    return [compile(ast.Module([statement], []), "solution", "exec") for statement in statements]


def _only_draws(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return all(map(_only_draws, statement.body + statement.orelse))
    return isinstance(statement, ast.Expr) and ast.unparse(statement).startswith("plt.")
