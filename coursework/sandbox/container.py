"""The sandbox for macOS and Windows, through Docker or Podman.

Their containers run Linux, so nothing of this computer's Python can be used in one. An image is
built with the same versions and a copy of ``lib``, and no folder is mounted.
"""

import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from coursework.sandbox.inside.watch import MAX_PROCESSES
from coursework.sandbox.interface import (
    ENVIRONMENT,
    INSIDE,
    LIB,
    SCRATCH_SPACE,
    Limits,
    Sandbox,
    Unavailable,
    require,
    requirements,
)
from coursework.storage import digest, source_files, write

BASE_IMAGE = "docker.io/library/python:{}.{}-slim".format(*sys.version_info)
RECIPE = """\
FROM {base}
RUN python3 -m pip install --no-cache-dir --only-binary :all: {packages}
RUN MPLCONFIGDIR=/course/matplotlib python3 -c "import matplotlib.pyplot"
COPY course /course
RUN python3 -m compileall -q /course && chmod -R a+rX /course
ENV PYTHONPATH=/course HOME=/tmp MPLCONFIGDIR=/tmp/matplotlib {environment}
"""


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
            ready._build(files)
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
        if self.name == "podman":  # which would add writable folders, and this computer's proxy
            command += ["--read-only-tmpfs=false", "--http-proxy=false"]
        lifetime = 3 * limits.budget + 600  # so that it ends even if the grader is killed
        watch = ["python3", "-m", "inside.watch", str(limits.megabytes), str(lifetime)]
        return [*command, self.image, *watch]

    def remove(self, label: str) -> None:
        subprocess.run([self.name, "kill", label], capture_output=True)

    def _build(self, files: dict[str, bytes]) -> None:
        print(
            f"Building the sandbox's image with {self.name}. The first time, this needs the "
            "internet and takes a few minutes.",
            file=sys.stderr,
        )
        with tempfile.TemporaryDirectory() as folder:
            for name, content in files.items():
                write(Path(folder, name), content)
            require([self.name, "build", "--tag", self.image, folder], "could not build its image")


def image_files() -> dict[str, bytes]:
    """All that goes into the image. A change to any of it makes a new one."""
    recipe = RECIPE.format(
        base=os.environ.get("COURSEWORK_BASE_IMAGE", BASE_IMAGE),
        packages=" ".join(requirements()),
        environment=" ".join(f"{name}={value}" for name, value in ENVIRONMENT.items()),
    )
    copied = {f"course/{name}": content for name, content in source_files(LIB, INSIDE).items()}
    return {"Dockerfile": recipe.encode(), **copied}
