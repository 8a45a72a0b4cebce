"""A progress bar that appears only when the work turns out to be slow."""

import os
import sys
from collections.abc import Iterator, Sequence
from threading import Lock
from time import monotonic
from typing import Any

PATIENCE = 1.5  # seconds
ONE_BAR = Lock()


def progress[Step](steps: Sequence[Step], description: str) -> Iterator[Step]:
    """Yield the steps. Setting the environment variable TQDM_DISABLE hides the bar."""
    started = monotonic()
    for done, step in enumerate(steps):
        slow = monotonic() - started > PATIENCE and not os.environ.get("TQDM_DISABLE")
        if slow and not ONE_BAR.locked():
            from tqdm import tqdm

            screen: Any = _NotebookLine() if in_notebook() else sys.stderr
            with ONE_BAR:
                yield from tqdm(steps[done:], description, len(steps), False, screen, initial=done)
            return
        yield step


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class _NotebookLine:
    """One line of a cell's output, rewritten in place. Unlike a widget, it saves as nothing."""

    encoding = "utf-8"

    def __init__(self) -> None:
        from IPython.display import display

        self.handle = display({"text/plain": ""}, raw=True, display_id=True)  # type: ignore[no-untyped-call]

    def write(self, text: str) -> None:
        self.handle.update({"text/plain": text.strip()}, raw=True)
