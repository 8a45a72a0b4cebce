"""The limits on time, memory and processes.

The grader watches the last two from outside. It cannot see into a container, which may be in a
virtual machine, so there this file is the first process, and watches the runner.
"""

import contextlib
import os
import shutil
import signal
import sys
import time

import psutil

MB = 2**20
MAX_PROCESSES = 32
SCRATCH_SPACE = 128 * MB
PATIENCE = 10  # the clock may run this many times the CPU limit: only code that waits gets there
INTERVAL = 0.1
MEMORY, PROCESSES, TIME = 9, 102, 27  # exit statuses. The first is SIGKILL, and the last SIGPROF.
CAUSES = {
    MEMORY: "ran out of memory",
    PROCESSES: f"started more than {MAX_PROCESSES} processes",
    TIME: "ran for more than the time limit",
}


def family(parent: psutil.Process) -> list[psutil.Process]:
    try:
        return [parent, *parent.children(recursive=True)]
    except psutil.Error:
        return []


def overstepped(parent: psutil.Process, megabytes: int) -> int:
    """Which of ``CAUSES`` this process and its descendants have given, or 0."""
    processes = memory = 0
    for member in family(parent):
        with contextlib.suppress(psutil.Error):
            used = member.memory_info().rss
            processes, memory = processes + bool(used), memory + used
    return MEMORY if memory > megabytes * MB else PROCESSES if processes > MAX_PROCESSES else 0


def cap_memory(megabytes: int) -> None:
    """The kernel's backstop, for an allocation that is quicker than the watch."""
    if sys.platform == "linux":
        import resource

        for kind, most in [(resource.RLIMIT_DATA, 2 * megabytes * MB), (resource.RLIMIT_CORE, 0)]:
            with contextlib.suppress(ValueError):  # the limit is lower already
                resource.setrlimit(kind, (most, most))


def cap_time(seconds: float) -> None:
    """End this process after so much more CPU time, which other programs cannot use up."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def supervise(megabytes: int, lifetime: float) -> int:
    shutil.copytree("/course/matplotlib", os.environ["MPLCONFIGDIR"])  # its list of fonts
    runner = psutil.Popen([sys.executable, "-m", "inside.runner"], cwd="/notebook")
    end = time.monotonic() + lifetime
    while runner.poll() is None and time.monotonic() < end:
        if status := overstepped(psutil.Process(), megabytes):
            return status
        time.sleep(INTERVAL)
    return abs(runner.returncode or 0)


if __name__ == "__main__":
    sys.exit(supervise(int(sys.argv[1]), float(sys.argv[2])))
