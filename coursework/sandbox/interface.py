"""What every sandbox offers: a command that starts ``inside/runner.py``, and a way to end it."""

import os
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from importlib.metadata import requires, version
from pathlib import Path
from typing import Self

from packaging.requirements import Requirement

import lib
from coursework.sandbox.inside.watch import MB

LIB = Path(lib.__file__).resolve().parent
INSIDE = Path(__file__).resolve().with_name("inside")
# What the handout promises that a notebook can import, besides lib.
PACKAGES = ["numpy", "pandas", "matplotlib", "scipy", "statsmodels", "scikit-learn"]
SCRATCH_SPACE = 128 * MB
ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PIP_NO_INDEX": "1",  # a stray '%pip install' fails at once instead of waiting for a network
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


@dataclass(frozen=True)
class Limits:
    seconds: float = 30  # for one cell, or one call of a student's function
    megabytes: int = 2048

    @property
    def budget(self) -> float:
        """The seconds that a whole notebook may take."""
        return 20 * self.seconds


class Unavailable(Exception):
    """This sandbox does not work here. The message completes 'podman ...'."""


class Sandbox(ABC):
    name: str

    @abstractmethod
    def command(self, limits: Limits, label: str) -> list[str]:
        """Starts a fresh runner, which no other notebook shares."""

    def prepared(self) -> Self:
        """Itself, ready to start runners. Raises ``Unavailable`` if it cannot."""
        return self

    def environment(self) -> dict[str, str]:
        """The environment of the command itself."""
        return dict(os.environ)

    def readable(self) -> list[Path]:
        """The folders of this computer that it shows to a notebook."""
        return []

    def require_hidden(self, *paths: Path) -> None:
        for path in paths:
            for shown in self.readable():
                if path.resolve().is_relative_to(shown.resolve()):
                    raise ValueError(f"Students' code can read {shown}. Move {path} out of it.")

    def remove(self, label: str) -> None:
        """End whatever would outlive the command."""
        return


class Unsandboxed(Sandbox):
    """For the instructor's own code. It has the limits, and no isolation."""

    name = "none"

    def command(self, limits: Limits, label: str) -> list[str]:
        return [sys.executable, "-P", "-m", "inside.runner"]

    def inherited(self) -> dict[str, str]:
        return dict(os.environ)

    def environment(self) -> dict[str, str]:
        path = os.pathsep.join([str(LIB.parent), str(INSIDE.parent)])
        return {**self.inherited(), **ENVIRONMENT, "PYTHONPATH": path}


def requirements(*more: str) -> list[str]:
    """What the runner and a notebook may import, at this computer's versions."""
    needs = map(Requirement, requires("loess-course") or [])
    names = {*PACKAGES, "psutil", *more, *(need.name for need in needs if not need.marker)}
    return [f"{name}=={version(name)}" for name in sorted(names)]


def require(command: list[str], failure: str) -> None:
    """Raise ``Unavailable``, with the program's own last words, unless the command succeeds."""
    if not shutil.which(command[0]):
        raise Unavailable("is not installed.")
    run = subprocess.run(command, input="", capture_output=True, encoding="utf-8", errors="replace")
    if run.returncode:
        raise Unavailable(f"{failure}: {(run.stderr or run.stdout).strip()[-600:]}")
