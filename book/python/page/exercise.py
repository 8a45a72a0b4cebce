"""Run a reader's attempt at an exercise as a notebook would run its cell."""

import ast
import contextlib
import io
import linecache
import traceback
from typing import Any, NoReturn

import numpy as np

import lib
from lib.explorers.checks import Verdict

CELL = "your code"
LONGEST_OUTPUT = 10_000
NOTEBOOK_ONLY = {"IPython", "matplotlib", "pandas", "scipy", "sklearn", "statsmodels"}


class Printed(io.StringIO):
    """Keeps only the start, so that a loop that prints cannot fill the memory."""

    def write(self, text: str) -> int:
        if (room := LONGEST_OUTPUT - self.tell()) > 0:
            super().write(text if len(text) < room else f"{text[:room]}\n(The rest is left out.)")
        return len(text)


def run(check: str, code: str) -> dict[str, Any]:
    """What the code printed, and then its verdict or its error."""
    variables = {"__name__": "__main__", "np": np, "lib": lib, "input": no_input}
    exec(check, variables)
    printed, outcome = Printed(), {}
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        try:
            value = run_cell(code, variables)
            if isinstance(value, Verdict):
                outcome = {"verdict": value._repr_html_(), "passed": value.passed}
            elif value is not None:
                print(repr(value))
        except BaseException as error:  # exit() too
            outcome = {"error": explain(error)}
    return {"printed": printed.getvalue(), **outcome}


def run_cell(code: str, variables: dict[str, Any]) -> Any:
    """The value of the last line, if it has one."""
    linecache.cache[CELL] = (len(code), None, code.splitlines(keepends=True), CELL)
    cell = ast.parse(code, CELL)
    last = cell.body[-1] if cell.body else None
    if not isinstance(last, ast.Expr):
        return exec(compile(cell, CELL, "exec"), variables)
    cell.body.pop()
    exec(compile(cell, CELL, "exec"), variables)
    return eval(compile(ast.Expression(last.value), CELL, "eval"), variables)


def explain(error: BaseException) -> str:
    lines = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == CELL]
    text = f"Line {lines[-1].lineno}: {lines[-1].line}\n" if lines else ""
    text += "".join(traceback.format_exception_only(error)).replace(f'  File "{CELL}", l', "L")
    if isinstance(error, ModuleNotFoundError) and str(error.name).split(".")[0] in NOTEBOOK_ONLY:
        text = text.partition("ModuleNotFoundError")[0]
        text += f"This needs {error.name}. The page has only NumPy and lib; the notebook has both."
    elif isinstance(error, NameError):
        text += "In the page, an exercise starts with np and lib, and none of the chapter's names."
    return text.strip()


def no_input(prompt: str = "") -> NoReturn:
    raise RuntimeError("input() cannot ask in the page. Write the value in the code.")
