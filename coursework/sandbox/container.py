"""The sandbox for macOS and Windows, through Docker or Podman.

Their containers run Linux, so nothing of this computer's Python can be used in one. An image is
built with the same versions and a copy of ``lib``, and no folder is mounted.
"""

import contextlib
import os
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from coursework.sandbox.inside.watch import MAX_PROCESSES, PATIENCE, SCRATCH_SPACE
from coursework.sandbox.interface import (
    ENVIRONMENT,
    INSIDE,
    LIB,
    Limits,
    Sandbox,
    Unavailable,
    require,
    requirements,
)
from coursework.storage import digest, source_files, write

BASE_IMAGE = "docker.io/library/python:{}.{}-slim".format(*sys.version_info)
PROXIES = ["http_proxy", "https_proxy", "ftp_proxy", "all_proxy", "no_proxy"]
RECIPE = Path(__file__).with_name("templates") / "Dockerfile"


@dataclass(frozen=True)
class Container(Sandbox):
    name: str  # of the program: docker or podman
    image: str = ""

    def prepared(self) -> Self:
        require([self.name, "info"], "is installed, but not running")
        files = image_files()
        ready = replace(self, image=f"localhost/loess-coursework:{digest(files)[:16]}")
        try:
            require([self.name, "image", "inspect", ready.image], "has no image")
        except Unavailable:
            print("Building the sandbox's image, which needs the internet and a few minutes.")
            with tempfile.TemporaryDirectory() as folder:
                for name, content in files.items():
                    write(Path(folder, name), content)
                build = [self.name, "build", "--tag", ready.image, folder]
                require(build, "could not build its image", seconds=3600)
        require(ready.command(Limits(), f"coursework-trial-{os.getpid()}"), "did not start")
        return ready

    def command(self, limits: Limits, label: str) -> list[str]:
        command = [self.name, "run", "--rm", "--interactive", "--name", label, "--pull", "never"]
        command += ["--network", "none", "--read-only", "--log-driver", "none"]
        command += ["--user", "65534:65534", "--cap-drop", "all"]
        command += ["--security-opt", "no-new-privileges"]
        for scratch in ("/tmp", "/notebook"):
            command += ["--tmpfs", f"{scratch}:size={SCRATCH_SPACE},mode=1777"]
        command += ["--shm-size", str(SCRATCH_SPACE)]
        # watch.py keeps the limits. These two are the kernel's backstop.
        command += ["--memory", f"{2 * limits.megabytes}m", "--pids-limit", str(8 * MAX_PROCESSES)]
        # Both programs would pass on the instructor's proxy, password and all, unless it is set.
        command += [f"--env={name}=" for proxy in PROXIES for name in (proxy, proxy.upper())]
        if self.name == "podman":  # which would add writable folders
            command += ["--read-only-tmpfs=false"]
        lifetime = 3 * PATIENCE * limits.budget  # so that it ends even if the grader is killed
        watch = ["python3", "-m", "inside.watch", str(limits.megabytes), str(lifetime)]
        return [*command, self.image, *watch]

    def remove(self, label: str) -> None:
        with contextlib.suppress(Unavailable):  # it has ended already, or will by itself
            require([self.name, "kill", label], "did not stop it")


def image_files() -> dict[str, bytes]:
    """All that goes into the image. A change to any of it makes a new one."""
    recipe = RECIPE.read_text("utf-8").format(
        base=os.environ.get("COURSEWORK_BASE_IMAGE", BASE_IMAGE),
        packages=" ".join(requirements()),
        environment=" ".join(f"{name}={value}" for name, value in ENVIRONMENT.items()),
    )
    copied = {f"course/{name}": content for name, content in source_files(LIB, INSIDE).items()}
    return {"Dockerfile": recipe.encode(), **copied}
