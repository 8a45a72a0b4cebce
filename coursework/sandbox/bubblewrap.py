"""The sandbox for Linux. It shows this computer's own Python, so there is nothing to build."""

import itertools
import os
import site
import sys
from pathlib import Path
from typing import Self

from coursework.sandbox.inside.watch import SCRATCH_SPACE
from coursework.sandbox.interface import ENVIRONMENT, INSIDE, LIB, Limits, Sandbox, require

SYSTEM = ["/etc/alternatives", "/etc/ld.so.cache", "/usr/share/fonts", "/usr/share/zoneinfo"]


class Bubblewrap(Sandbox):
    name = "bubblewrap"

    def prepared(self) -> Self:
        require(self.command(Limits(), "trial"), "did not start")
        return self

    def environment(self) -> dict[str, str]:
        return {"PATH": os.environ["PATH"]}

    def require_hidden(self, *paths: Path) -> None:
        for path, shown in itertools.product(paths, [*_programs(), LIB, INSIDE]):
            if path.resolve().is_relative_to(shown.resolve()):
                raise ValueError(f"Students' code can read {shown}. Move {path} out of it.")

    def command(self, limits: Limits, label: str) -> list[str]:
        import matplotlib

        command = ["bwrap", "--unshare-all", "--unshare-user", "--disable-userns"]
        command += ["--cap-drop", "ALL", "--die-with-parent", "--new-session"]
        command += ["--proc", "/proc", "--dev", "/dev"]
        for scratch in ("/tmp", "/dev/shm", "/notebook"):
            command += ["--size", str(SCRATCH_SPACE), "--tmpfs", scratch]
        for path in _programs():
            command += ["--ro-bind-try", str(path), str(path)]
        for folder in (LIB, INSIDE):
            command += ["--ro-bind", str(folder), f"/course/{folder.name}"]
        # Without its list of fonts, matplotlib would spend seconds making one for every student.
        for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
            command += ["--ro-bind", str(fonts), f"/tmp/matplotlib/{fonts.name}"]
        command += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/notebook"]
        places = {
            "HOME": "/tmp",
            "MPLCONFIGDIR": "/tmp/matplotlib",
            "PATH": "/usr/bin:/bin",
            "PYTHONPATH": ":".join(["/course", *_packages()]),
        }
        command.append("--clearenv")
        for name, value in (ENVIRONMENT | places).items():
            command += ["--setenv", name, value]
        return [*command, os.path.realpath(sys.executable), "-m", "inside.runner"]


def _packages() -> list[str]:
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [*user, *site.getsitepackages()]


def _programs() -> list[Path]:
    """Programs and libraries. Nobody's home folder, and not the repository."""
    prefixes = [Path("/"), Path("/usr"), Path(sys.base_prefix).resolve()]
    return [
        *(prefix / name for prefix in prefixes for name in ("bin", "lib", "lib64")),
        *map(Path, SYSTEM + _packages()),
    ]
