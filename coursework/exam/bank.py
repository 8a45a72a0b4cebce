"""Read the questions' files, choose among them, and draw their numbers."""

import hashlib
import runpy
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from coursework.exam.question import TOLERANCE, Question, Redraw, require, show

FILES = sorted(Path(__file__).with_name("questions").glob("[!_.]*.py"))
KINDS = "calculate", "figure", "flaw", "explain"
TRIES = 10_000


def generator(*keys: object) -> np.random.Generator:
    """A stream for each purpose, so that one more version leaves the others as they were."""
    return np.random.default_rng(int.from_bytes(hashlib.sha256(repr(keys).encode()).digest()))


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        frames = traceback.walk_tb(error.__traceback__)
        line = "".join([f", line {n}" for f, n in frames if f.f_code.co_filename == str(path)][-1:])
        raise ValueError(f"{path}{line}: {type(error).__name__}: {error}") from error


@dataclass
class Source:
    """A question's file."""

    path: Path
    chapter: int
    kind: str
    minutes: int
    draw: Callable[[np.random.Generator], Question]

    def variants(self, seed: str, labels: Iterable[object]) -> list[Question]:
        with blaming(self.path):
            drawn = [self._first_fair(generator(seed, self.path.stem, label)) for label in labels]
            if {len(q.steps) for q in drawn} != {len(drawn[0].steps) or 1}:
                raise ValueError("every draw needs the same number of steps, and at least one")
            return drawn

    def _first_fair(self, rng: np.random.Generator) -> Question:
        """Draw until no slip or wrong choice can pass for the answer."""
        for _ in range(TRIES):
            with suppress(Redraw):
                return self._checked(self.draw(rng), rng)
        raise ValueError(f"none of {TRIES} draws met 'require' and had distinct answers")

    def _checked(self, q: Question, rng: np.random.Generator) -> Question:
        answers = [q.answer, *q.slips.values()]
        if self.kind == "calculate":
            gaps = np.diff(np.sort(np.asarray_chkfinite(answers, float)))
            require(np.all(gaps > 3 * TOLERANCE * abs(q.answer)))
            return replace(q, choices=())
        choices = [*map(show, q.choices)] or [*map(str, rng.permutation([*map(show, answers)]))]
        if show(q.answer) not in choices or len(choices) < 2:
            raise ValueError("the answer must be one of two or more choices")
        require(len(set(choices)) == len(choices))
        return replace(q, answer=show(q.answer), choices=choices)


def load(path: Path) -> Source:
    with blaming(path):
        match runpy.run_path(str(path)):
            case {"CHAPTER": int(c), "KIND": kind, "MINUTES": int(m), "draw": draw} if (
                kind in KINDS and m > 0
            ):
                return Source(path, c, kind, m, draw)
        raise ValueError(f"define draw(rng), a whole CHAPTER and MINUTES, and a KIND from {KINDS}")


def choose(pool: list[Source], own: list[Source], minutes: int, seed: str) -> list[Source]:
    """Fill the time, always from the chapter and then the kind with the fewest questions yet."""
    least, most = sum(s.minutes for s in own), sum(s.minutes for s in own + pool)
    least = least or min((s.minutes for s in pool), default=1)
    if not least <= minutes <= most:
        raise ValueError(f"These questions fill {least} to {most} minutes. Change --minutes.")
    chosen, rest = list(own), sorted(pool, key=lambda s: generator(seed, s.path.stem).random())
    while rest := [s for s in rest if s.minutes + sum(c.minutes for c in chosen) <= minutes]:
        used = Counter(key for s in chosen for key in (s.chapter, s.kind))
        rest.sort(key=lambda s: (used[s.chapter], used[s.kind]))
        chosen.append(rest.pop(0))
    return sorted(chosen, key=lambda s: (s.chapter, s.minutes))
