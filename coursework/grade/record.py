"""The record: everything that was ever handed in, scored, marked or decided.

It is only ever added to. Even an undo is one more entry.
"""

import sqlite3
import time
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from coursework.folder import Edition
from coursework.grade.notebook import Notebook, Stamp
from coursework.grade.scoring.results import Score

TABLES = """
CREATE TABLE IF NOT EXISTS runs (id INTEGER PRIMARY KEY, time TEXT, command TEXT);
CREATE TABLE IF NOT EXISTS events (id INTEGER PRIMARY KEY, run INTEGER, kind TEXT, json TEXT);
CREATE TABLE IF NOT EXISTS notebooks (work TEXT PRIMARY KEY, json TEXT);
"""


class Event(BaseModel):
    pass


class Seen(Event):
    """A file was found in a download. It is seen again in each other download that has it."""

    code: str  # how the instructor names it. The same file has the same code in every download.
    path: str
    source: str = ""  # the name of the folder or zip
    download: str = ""  # a digest of all that the folder or zip held
    work: str = ""  # a digest of its cells, if it is a notebook
    stamp: Stamp = Stamp()
    fault: str = ""  # why it cannot count. With ``work``, it is for another assignment.
    untouched: bool = False
    late: bool = False
    old_status: str = ""  # from format 1, which kept no file that it could not score

    @property
    def failing(self) -> str:
        """What to call it, if it cannot count."""
        return self.old_status or ("wrong assignment" if self.work else "corrupt")

    def __str__(self) -> str:
        return f"{self.path} [{self.code}]"


class Credited(Event):
    file: str
    student: str
    by_instructor: bool = False
    sender_too: bool = False  # the sender's other files, where nothing shows whose they are


class Chosen(Event):
    file: str


class Withdrawn(Event):
    file: str


class Scored(Event):
    student: str
    work: str
    fingerprint: str  # of all that the score depends on
    scheme: str = ""  # of the assignment. Before format 3, it is the first edition's.
    score: Score | None = None
    error: str = ""


class Marked(Event):
    """One cell of ``marks.csv``, and the work that the marker was looking at."""

    student: str
    work: str
    column: str
    value: str
    version: int | None = None  # of the copy of marks.csv that it was typed in
    out_of: float | None = None  # the question's points. Before format 3, the first edition's.
    overrules: str = ""  # a different entry, which this marker could not see


class Updated(Event):
    before: Edition
    after: Edition


class Configured(Event):
    name: str
    value: str


class Undone(Event):
    run: int


KINDS = {kind.__name__: kind for kind in Event.__subclasses__()}
Entry = tuple[int, Event]  # with its run. The nth entry has the id n.


class Record:
    """SQLite, so that an interruption leaves no half entry, and two commands can run at once."""

    def __init__(self, path: Path) -> None:
        self.database = sqlite3.connect(path, timeout=60, check_same_thread=False)
        self.database.executescript(TABLES)
        self._entries: list[Entry] = []
        self.notebook = cache(self._read_notebook)

    def entries(self) -> list[Entry]:
        query = "SELECT run, kind, json FROM events WHERE id > ? ORDER BY id"
        for run, kind, text in self.database.execute(query, [len(self._entries)]).fetchall():
            self._entries.append((run, KINDS[kind].model_validate_json(text)))
        return self._entries

    def runs(self) -> list[tuple[int, str, str]]:
        return self.database.execute("SELECT * FROM runs ORDER BY id").fetchall()

    def _read_notebook(self, work: str) -> Notebook:
        [[text]] = self.database.execute("SELECT json FROM notebooks WHERE work = ?", [work])
        return Notebook.model_validate_json(text)


class Run:
    """What one command adds to the record. A command that adds nothing leaves no run."""

    def __init__(self, record: Record, command: str) -> None:
        self.database, self.command = record.database, command
        self.number: int | None = None

    def add(self, events: Iterable[Event], notebooks: Iterable[Notebook] = ()) -> None:
        rows = [(type(event).__name__, event.model_dump_json()) for event in events]
        if not rows:
            return
        with self.database as db:
            run = [time.strftime("%Y-%m-%d %H:%M"), self.command]
            if not self.number:
                self.number = db.execute("INSERT INTO runs VALUES (NULL, ?, ?)", run).lastrowid
            kept = [(notebook.work, notebook.model_dump_json()) for notebook in notebooks]
            db.executemany("INSERT OR IGNORE INTO notebooks VALUES (?, ?)", kept)
            entries = [(self.number, *row) for row in rows]
            db.executemany("INSERT INTO events VALUES (NULL, ?, ?, ?)", entries)
