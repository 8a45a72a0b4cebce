"""A release that is open for grading: the steps that every command shares."""

import contextlib
import shutil
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from coursework.folder import FORMAT, Folder
from coursework.grade import batch, migration, sheet
from coursework.grade.directory import Directory
from coursework.grade.owners import Owners
from coursework.grade.record import Configured, Credited, Marked, Record, Run, Scored
from coursework.grade.standing import Standing
from coursework.grade.state import State
from coursework.sandbox import Limits, find_sandbox
from coursework.storage import digest


@dataclass(frozen=True)
class Machine:
    """How to run notebooks on this computer. It has no bearing on the marks."""

    sandbox: str | None = None  # the first that works
    jobs: int | None = None  # one for each core


class Desk:
    def __init__(self, root: Path, command: str) -> None:
        self.folder = Folder(root.resolve())
        self.release = self.folder.load()
        if not self.release.students:
            raise ValueError(f"{root} is for Gradescope. To grade here, release with --roster.")
        self.assignment, self.students = self.release.assignment, self.release.students
        self.directory = Directory(self.students)
        self.sheet = self.folder.root / "marks.csv"
        self.record = Record(self.folder.private / "record.sqlite")
        self.run = Run(self.record, command)
        self.said: list[str] = []

    def state(self, version: int | None = None) -> State:
        return State([e for e in self.record.entries() if version is None or e.id <= version])

    def standings(self, version: int | None = None) -> dict[str, Standing]:
        state = self.state(version)
        return {s.id: Standing(s, self.assignment, state, self.record) for s in self.students}

    def owners(self, state: State) -> Owners:
        return Owners(self.directory, self.assignment.name, state)

    def configure(self, settings: dict[str, str]) -> None:
        now = self.state().settings
        self.run.add(
            Configured(name=n, value=v) for n, v in settings.items() if now.get(n, "") != v
        )

    def migrate(self) -> None:
        if self.release.format == FORMAT:
            return
        run = Run(self.record, migration.COMMAND)
        if not self.record.entries():
            migration.migrate_results(self.folder, self.release, run)
        if self.sheet.exists():
            shutil.copyfile(self.sheet, self.folder.private / "marks-format-1.csv")
            self.read_sheet(run, keep_unknown=True)
        if any(row.marks.get("notes") for row in self.standings().values()):
            self.said.append(
                "marks.csv had columns that never counted. They are now under 'notes'. "
                "A late penalty belongs under 'adjustment', as a negative number."
            )
        self.release.format = FORMAT
        self.folder.save(self.release)

    def read_sheet(self, run: Run | None = None, keep_unknown: bool = False) -> None:
        """Record what was typed in marks.csv, as a run of its own."""
        if not self.sheet.exists():
            return
        # A spreadsheet may hold the file open, so that it cannot be refreshed. Read it only once.
        saved = digest((self.sheet.read_bytes(), self.sheet.stat().st_mtime_ns))
        read = Configured(name="sheet", value=saved)
        if any(entry.event == read for entry in self.record.entries()):
            return
        typed = [entry.event for entry in self.record.entries() if isinstance(entry.event, Marked)]
        changes, versioned, kept = sheet.read_changes(
            self.sheet, self.assignment, self.directory, cache(self.standings), typed, keep_unknown
        )
        if kept:
            cells = ", ".join(f"{cell.column} for {cell.student}" for cell in kept[:8])
            self.said.append(
                f"This marks.csv is older than {len(kept)} entries, which were kept ({cells}). "
                "To change one, open the file afresh and do it there."
            )
        if changes or kept or not versioned:  # read again, it could mark newer work
            (run or Run(self.record, "read marks.csv")).add([*changes, read])

    def credit(self) -> None:
        """Give an owner to each held file that now has an exact one. An owner is never changed."""
        state = self.state()
        owners = self.owners(state)
        verdicts = {file.code: owners.verdict(file).owner for file in state.held}
        self.run.add(
            Credited(file=code, student=owner) for code, owner in verdicts.items() if owner
        )

    def limits(self) -> Limits:
        settings = self.state().settings
        seconds = float(settings.get("time_limit", Limits.seconds))
        return Limits(seconds, int(float(settings.get("memory_limit", Limits.megabytes))))

    def jobs(self) -> dict[str, list[batch.Job]]:
        """Every usable piece of work, by whether its score is current, stale, failed or absent."""
        state, jobs = self.state(), defaultdict(list)
        rules = digest((self.assignment.model_dump_json(), self.limits(), batch.software()))
        for student, standing in self.standings().items():
            for work in dict.fromkeys(file.work for file in standing.usable):
                data, old = self.folder.read_data(student), state.scores.get((student, work))
                new = Scored(student=student, work=work, fingerprint=digest((rules, data)))
                if old:
                    kind = "current" if old.fingerprint == new.fingerprint else "stale"
                else:
                    kind = "failed" if (student, work) in state.errors else "absent"
                jobs[kind].append(batch.Job(new, self.record.notebook(work).code, data))
        return jobs

    def score(self, machine: Machine, *also: str) -> None:
        """Score the work that has no score, and also these other kinds."""
        by_kind = self.jobs()
        jobs = [job for kind in ("absent", *also) for job in by_kind.pop(kind, [])]
        limits, kept = self.limits(), sum(map(len, by_kind.values()))
        if jobs:
            sandbox = find_sandbox(machine.sandbox)
            sandbox.require_hidden(self.folder.root, Path(__file__))
            results = batch.score_all(self.assignment, jobs, sandbox, limits, machine.jobs)
            with contextlib.closing(results):
                for result in results:
                    self.run.add([result])  # one at a time, so that an interrupted run resumes
        if jobs or also:
            where = f" (sandbox: {sandbox.name})" if jobs else ""
            self.said.append(f"Notebooks run: {len(jobs)}{where}. Scored already: {kept}.")


@contextlib.contextmanager
def open_desk(root: Path, command: str) -> Iterator[Desk]:
    desk = Desk(root, command)
    with contextlib.closing(desk.record.database):
        desk.migrate()
        yield desk
