"""The program in the sandbox. Each line of JSON that it reads names a method of ``Runner``."""

import ast
import builtins
import functools
import gc
import json
import os
import pickle
import sys
import time
import types
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

from . import leniency, watch
from .values import MAX_REPLY, copied, decode, encode, recast

Reply = dict[str, Any]


def unwritten() -> None: ...


def is_blank(value: Any) -> bool:
    """Whether this is still the handout's ``...``, as a value or as a function's body."""
    if isinstance(value, types.FunctionType):
        code = value.__code__
        return code.co_code == unwritten.__code__.co_code and code.co_consts == (None,)
    return value is ...


def describe(error: BaseException) -> Reply:
    if isinstance(error, MemoryError):
        os._exit(watch.MEMORY)
    # Python has a private kind of SyntaxError, whose name would puzzle a student.
    kind = next(k.__name__ for k in type(error).__mro__ if not k.__name__.startswith("_"))
    outside = isinstance(error, OSError | ImportError)
    return {"error": kind, "message": str(error)[:300], "environment": outside}


class Runner:
    def __init__(self) -> None:
        sys.modules["otter"] = MagicMock()  # self-checks and exports have no part in grading
        self.module = sys.modules["__main__"] = types.ModuleType("__main__")
        self.variables = vars(self.module)
        vars(builtins).update(display=lambda *_, **__: None, get_ipython=lambda: self.shell)
        self.fresh = dict(self.variables)
        self.folder = Path.cwd()
        self.moments: dict[str, dict[str, Any]] = {}
        self.statements: list[ast.stmt | SyntaxError] = []  # of the current cell
        self.missing: list[str] = []
        leniency.find_data_anywhere(self.folder)

    @functools.cached_property
    def shell(self) -> Any:
        """IPython, for magics. It is slow to load, and most notebooks have none."""
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config

        own, config = dict(self.variables), Config(HistoryManager={"enabled": False})
        shell: Any = InteractiveShell.instance(config=config, user_module=self.module)
        shell.enable_matplotlib = lambda gui=None: (None, "agg")
        shell.showtraceback = lambda *args, **kwargs: None
        self.variables.pop("open", None)  # IPython's own, which would hide the lenient one
        self.fresh |= {name: value for name, value in self.variables.items() if name not in own}
        self.variables.update(own)
        return shell

    def limit(self, megabytes: int) -> Reply:
        watch.cap_memory(megabytes)
        return {}

    def begin(self, files: dict[str, str], answers: list[str], mend: str) -> Reply:
        """Start the notebook afresh. The answers in ``mend``, a pickle, are held at its values."""
        os.chdir(self.folder)
        for name, text in files.items():
            Path(name).write_text(text, encoding="utf-8")
        self.mended = pickle.loads(bytes.fromhex(mend))
        self.answers, self.answered = answers, set[str]()
        self._become(self.fresh)
        return {}

    def parse(self, source: str) -> Reply:
        """Begin a cell. The grader asks for each statement, so it knows which one oversteps."""
        statements = leniency.statements(source, lambda: self.shell.transform_cell(source))
        self.statements = list(statements)
        return {"statements": len(self.statements)}

    def execute(self, index: int) -> Reply:
        if isinstance(statement := self.statements[index], SyntaxError):
            raise statement
        code = compile(ast.Module([statement], []), "cell", "exec")
        before = dict(self.variables)
        try:
            leniency.despite_missing_packages(lambda: exec(code, self.variables), self.missing)
        finally:
            self._mend(finished=False)
        if isinstance(statement, ast.Import | ast.ImportFrom):  # 'import nunpy as np' keeps NumPy
            mocked = [name for name in before if isinstance(self.variables[name], MagicMock)]
            self.variables.update({name: before[name] for name in mocked})
        return {}

    def end(self, moment: str, keep: bool) -> Reply:
        """End a cell, and keep the variables if it gave a new answer."""
        self._mend(finished=True)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        answered = {name for name in self.answers if not is_blank(self.variables.get(name, ...))}
        if kept := keep or bool(answered - self.answered):
            copies = {name: copied(self.variables[name]) for name in answered}
            self.moments[moment] = self.variables | copies
        self.answered |= answered
        return {"kept": kept, "answered": sorted(answered)}

    def get(self, name: str, moment: str) -> Reply:
        value = self.moments[moment].get(name)
        if is_blank(value):
            return {"blank": True}
        return {"function": True} if callable(value) else {"value": value}

    def call(self, name: str, moment: str, args: list[Any], kwargs: Reply) -> Reply:
        self._become(self.moments[moment])  # for the other functions and variables that it uses
        call = functools.partial(self.variables[name], *args, **kwargs)
        return {"value": leniency.despite_missing_packages(call, self.missing)}

    def missed(self) -> list[str]:
        """The packages that are not installed, and were used as well as imported."""
        return [name for name in self.missing if getattr(sys.modules.get(name), "mock_calls", 0)]

    def _become(self, variables: dict[str, Any]) -> None:
        self.variables.clear()
        self.variables.update(variables)

    def _mend(self, finished: bool) -> None:
        for name, right in self.mended.items():
            own = self.variables.get(name, ...)
            fitted = None if callable(right) or own is ... else recast(right, own)
            if fitted is not None:
                self.variables[name] = fitted
            elif finished or own is ... or callable(right):  # else a list is still being filled
                self.variables[name] = copied(right)


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    runner = Runner()
    for stream in (0, 1, 2):  # whatever the notebook prints or asks goes nowhere
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    gc.freeze()  # collecting garbage among the packages' objects would take a tenth of the time
    gc.set_threshold(100_000)
    for line in requests:
        start = time.process_time()
        try:
            request = json.loads(line, object_hook=decode)
            watch.cap_time(request.pop("seconds"))
            outcome = getattr(runner, request.pop("do"))(**request)
        except BaseException as error:
            outcome = describe(error)
        outcome |= {"seconds": time.process_time() - start, "missing": runner.missed()}
        try:
            reply = json.dumps(outcome, default=encode)
        except BaseException as error:
            reply = json.dumps(describe(error))
        if len(reply) >= MAX_REPLY:
            reply = json.dumps({"too_large": True})
        print(reply, file=replies, flush=True)


if __name__ == "__main__":
    main()
