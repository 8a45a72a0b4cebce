"""Talk to one runner in a sandbox, and stop it when it oversteps a limit."""

import contextlib
import json
import math
import secrets
import subprocess
import tempfile
import threading
import time
from typing import Any

import psutil

from coursework.sandbox.inside import values, watch
from coursework.sandbox.interface import Limits, Sandbox

START_SECONDS = 30


class Stopped(Exception):
    """The notebook's process is gone. The message completes 'Cell 3 ...'."""


class Process:
    def __init__(self, sandbox: Sandbox, limits: Limits) -> None:
        self.sandbox, self.limits = sandbox, limits
        self.label = f"coursework-{secrets.token_hex(8)}"
        self.deadline = math.inf
        self.overstepped = 0  # or one of watch.CAUSES
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.child = psutil.Popen(
            sandbox.command(limits, self.label),
            cwd=self.folder.name,
            env=sandbox.environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Ctrl-C must not look like a student's crash. The second is for Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            self.ask({"do": "limit", "megabytes": limits.megabytes}, START_SECONDS)
        except Stopped as stopped:
            raise RuntimeError(f"Python {stopped} before the first cell") from None

    def ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        self.deadline = time.monotonic() + watch.PATIENCE * seconds
        request = request | {"seconds": seconds}
        line, reply, status = None, None, 0
        # Any reply may be forged, so one that makes no sense counts as a crash.
        with contextlib.suppress(Exception):
            self.child.stdin.write(json.dumps(request, default=values.encode).encode() + b"\n")
            self.child.stdin.flush()
            line = self.child.stdout.readline(values.MAX_REPLY)
            reply = json.loads(line, object_hook=values.decode)
        self.deadline = math.inf
        if isinstance(reply, dict):
            return reply
        if not line:  # its exit status tells which limit it reached
            with contextlib.suppress(psutil.TimeoutExpired):
                status = abs(self.child.wait(START_SECONDS) or 0) % 128  # signal n is -n or 128 + n
        self.close()
        raise Stopped(watch.CAUSES.get(self.overstepped or status, "crashed Python"))

    def close(self) -> None:
        self.closed.set()
        self._kill()
        self.child.wait()
        self.child.stdout.close()
        with contextlib.suppress(OSError):
            self.child.stdin.close()
        self.folder.cleanup()

    def _kill(self) -> None:
        self.sandbox.remove(self.label)
        for member in watch.family(self.child):
            with contextlib.suppress(psutil.Error):
                member.kill()

    def _watch(self) -> None:
        while not self.overstepped and not self.closed.wait(watch.INTERVAL):
            late = watch.TIME if time.monotonic() > self.deadline else 0
            self.overstepped = late or watch.overstepped(self.child, self.limits.megabytes)
        if self.overstepped:
            self._kill()
