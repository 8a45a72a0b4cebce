"""Keep right work from being lost to a slip beside it, or to the student's own computer."""

import ast
import builtins
import contextlib
import functools
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import numpy as np
import pandas as pd

import lib

STARTS_A_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[\w@]")


def statements(source: str, as_python: Callable[[], str]) -> Iterator[ast.stmt | SyntaxError]:
    """A cell's statements. Where one cannot be parsed, its error takes its place."""
    text = source
    for translated in (False, True):
        with contextlib.suppress(SyntaxError):
            text = as_python() if translated else source  # without its magics
            yield from ast.parse(text).body
            return
    lines = text.splitlines(keepends=True)
    starts = [0, *(n for n, line in enumerate(lines) if n and STARTS_A_STATEMENT.match(line))]
    done = 0
    for place, start in enumerate(starts):
        if start < done:
            continue
        errors = []
        for end in [*starts[place + 1 : place + 20], len(lines)]:  # a string may span several
            try:
                yield from ast.parse("\n" * start + "".join(lines[start:end])).body
                done = end
                break
            except SyntaxError as error:
                errors.append(error)
        else:
            yield errors[0]


def despite_missing_packages(action: Callable[[], Any], missing: list[str]) -> Any:
    """Do it, with a stand-in that does nothing for each package that is not installed.

    Most are imported and never used, or only draw a plot.
    """
    while True:
        try:
            return action()
        except ModuleNotFoundError as error:
            if not error.name or error.name in sys.modules:
                raise
            missing.append(error.name)
            sys.modules[error.name] = stand_in = MagicMock(__path__=[], __spec__=None)
            if error.name == "google.colab":
                uploads = {path.name: path.read_bytes() for path in Path().glob("*.csv")}
                stand_in.files.upload.return_value = uploads


def find_data_anywhere(folder: Path) -> None:
    """Let a path from another computer, or from Colab, open the file of that name in here."""

    def located(path: Any) -> Any:
        if not isinstance(path, str | Path) or os.path.exists(path):
            return path
        name = re.sub(r" ?\(\d+\)(?=\.\w+$)", "", re.split(r"[\\/]", str(path))[-1])
        return str(folder / name) if os.path.isfile(folder / name) else path

    def lenient(read: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(read)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            mode = args[1] if len(args) > 1 else kwargs.get("mode", "r")
            reading = not (isinstance(mode, str) and set(mode) & set("wax"))
            return read(*map(located if reading else lambda p: p, args[:1]), *args[1:], **kwargs)

        return wrapper

    readers = [(builtins, "open"), (io, "open"), (np, "loadtxt"), (np, "genfromtxt")]
    for module, name in [*readers, (pd, "read_csv"), (lib, "read_table")]:
        setattr(module, name, lenient(getattr(module, name)))
