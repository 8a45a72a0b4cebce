"""What every sandbox offers: a command that starts ``inside/runner.py``, and a way to end it."""

import os
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import requires, version
from pathlib import Path
from typing import Self

from packaging.requirements import Requirement

import lib

LIB = Path(lib.__file__).resolve().parent
INSIDE = Path(__file__).resolve().with_name("inside")
# What the handout promises that a notebook can import, besides lib.
PACKAGES = ["numpy", "pandas", "matplotlib", "scipy", "statsmodels", "scikit-learn"]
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
    seconds: float = 30  # of CPU time, for one statement or one call of a student's function
    megabytes: int = 2048

    @property
    def budget(self) -> float:
        """The seconds that a whole notebook may take."""
        return 20 * self.seconds


class Unavailable(Exception):
    """This sandbox does not work here. The message completes 'podman ...'."""


class Sandbox:
    name: str

    def command(self, limits: Limits, label: str) -> list[str]:
        """Starts a fresh runner, which no other notebook shares."""
        raise NotImplementedError

    def prepared(self) -> Self:
        """Itself, ready to start runners. Raises ``Unavailable`` if it cannot."""
        return self

    def environment(self) -> dict[str, str]:
        """The environment of the command itself."""
        return dict(os.environ)

    def require_hidden(self, *paths: Path) -> None:
        """Raise if a notebook could read any of these."""

    def remove(self, label: str) -> None:
        """End whatever would outlive the command."""


class Unsandboxed(Sandbox):
    """For the instructor's own code. It has the limits, and no isolation."""

    name = "none"

    def command(self, limits: Limits, label: str) -> list[str]:
        return [sys.executable, "-P", "-m", "inside.runner"]

    def environment(self) -> dict[str, str]:
        path = os.pathsep.join([str(LIB.parent), str(INSIDE.parent)])
        return {**os.environ, **ENVIRONMENT, "PYTHONPATH": path}


def requirements(*more: str) -> list[str]:
    """What the runner and a notebook may import, at this computer's versions."""
    needs = map(Requirement, requires("loess-course") or [])
    names = {need.name for need in needs if not need.marker} | {"cloudpickle", "psutil"}
    return [f"{name}=={version(name)}" for name in sorted(names.union(PACKAGES, more))]


def require(command: list[str], failure: str, seconds: float = 120) -> None:
    """Raise ``Unavailable``, with the program's own last words, unless the command succeeds."""
    try:
        run = subprocess.run(command, input=b"", capture_output=True, timeout=seconds)
    except FileNotFoundError:
        raise Unavailable("is not installed.") from None
    except subprocess.TimeoutExpired:
        raise Unavailable(f"{failure}: it gave no answer in {seconds:g} seconds.") from None
    if run.returncode:
        words = (run.stderr or run.stdout).decode(errors="replace")
        raise Unavailable(f"{failure}: {words.strip()[-600:]}")
