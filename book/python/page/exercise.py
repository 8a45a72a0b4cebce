"""Run a reader's attempt at an exercise as a notebook would run its cell."""

import ast
import contextlib
import io
import linecache
import traceback
from typing import Any, NoReturn

import numpy as np

import lib
from lib.explorers.advice import blank_lines, describe
from lib.explorers.checks import Verdict

CELL = "your code"
LONGEST_OUTPUT = 10_000
MOST_PICTURES = 12
NOTEBOOK_ONLY = {"IPython", "matplotlib", "pandas", "scipy", "sklearn", "statsmodels"}


class Printed(io.StringIO):
    """Keeps only the start, so that a loop that prints cannot fill the memory."""

    def write(self, text: str) -> int:
        if (room := LONGEST_OUTPUT - self.tell()) > 0:
            super().write(text if len(text) < room else f"{text[:room]}\n(The rest is left out.)")
        return len(text)


def run(code: str) -> dict[str, Any]:
    """What the code printed and drew, and then its verdict or its error."""
    printed = Printed()
    outcome: dict[str, Any] = {}

    def display(*values: Any) -> None:
        for value in values:
            if isinstance(value, Verdict):
                outcome.update(verdict=value._repr_html_(), passed=value.passed)
            elif not isinstance(value, lib.Sketch):
                print(repr(value))
            elif len(outcome.setdefault("pictures", [])) < MOST_PICTURES:
                outcome["pictures"].append(value._repr_html_())
            else:
                raise RuntimeError(f"The page shows at most {MOST_PICTURES} pictures at a time.")

    variables = dict(__name__="__main__", np=np, lib=lib, input=no_input, display=display)
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        try:
            if (value := run_cell(code, variables)) is not None:
                display(value)
        except BaseException as error:  # exit() too
            outcome["error"] = explain(error, code)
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


def explain(error: BaseException, code: str) -> str:
    lines = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == CELL]
    place = f"Line {lines[-1].lineno}: {lines[-1].line}\n" if lines else ""
    if isinstance(error, ModuleNotFoundError) and str(error.name).split(".")[0] in NOTEBOOK_ONLY:
        return (
            f"{place}This needs {error.name}. The page has only NumPy and lib, "
            "and draws with lib.Sketch. The notebook has everything."
        )
    text = place + describe(error).replace(f'File "{CELL}", l', "L")
    if isinstance(error, NameError):
        text += (
            "\nIn the page, an exercise starts with np and lib, and none of the chapter's names."
        )
    if blanks := blank_lines(code):
        text += f"\nLine {blanks[0]} still has a blank. Replace the ... there with your own code."
    return text


def no_input(prompt: str = "") -> NoReturn:
    raise RuntimeError("input() cannot ask in the page. Write the value in the code.")
