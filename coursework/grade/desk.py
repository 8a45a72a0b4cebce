"""A release that is open for grading: the steps that every command shares."""

import contextlib
import shutil
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import Self

from coursework.assignment import Assignment
from coursework.folder import FORMAT, Folder
from coursework.grade import batch, migration, sheet
from coursework.grade.directory import Directory
from coursework.grade.owners import Owners
from coursework.grade.record import Configured, Credited, Record, Run, Scored, Updated
from coursework.grade.standing import Standing
from coursework.grade.state import State
from coursework.sandbox import Limits, find_sandbox
from coursework.storage import digest


class Desk:
    def __init__(self, root: Path, command: str) -> None:
        self.folder = Folder(root.resolve())
        self.release = self.folder.load()
        if not self.release.students:
            raise ValueError(f"{root} is for Gradescope. To grade here, release with --roster.")
        self.students, self.directory = self.release.students, Directory(self.release.students)
        self.sheet, self.sheet_read = self.folder.root / "marks.csv", ""
        self.record = Record(self.folder.private / "record.sqlite")
        self.run, self.earlier_runs = Run(self.record, command), self.record.runs()
        self.said: list[str] = []
        self._state_at = lru_cache(8)(self._replay)

    def __enter__(self) -> Self:
        if self.release.format == 1:
            self._migrate()
        return self

    def __exit__(self, *_: object) -> None:
        self.record.database.close()

    def state(self, version: int | None = None) -> State:
        latest = len(self.record.entries())
        return self._state_at(latest if version is None else min(version, latest))

    def _replay(self, version: int) -> State:
        entries = self.record.entries()
        editions = (event.before for _, event in entries if isinstance(event, Updated))
        return State(entries[:version], next(editions, self.release))

    @property
    def assignment(self) -> Assignment:
        return self.state().assignment

    def standings(self, version: int | None = None) -> dict[str, Standing]:
        state = self.state(version)
        return {student.id: Standing(student, state, self.record) for student in self.students}

    def owners(self) -> Owners:
        return Owners(self.directory, self.state())

    def configure(self, settings: dict[str, str]) -> None:
        now = self.state().settings
        new = {name: value for name, value in settings.items() if now.get(name, "") != value}
        self.run.add(Configured(name=name, value=value) for name, value in new.items())

    def hand_out(self) -> None:
        """Bring the handouts into line with the record, after an update or its undoing."""
        now = {**dict(self.state().edition), "assignment": self.assignment, "format": FORMAT}
        self.folder.hand_out(self.release.model_copy(update=now), self.release.assignment)

    def _migrate(self) -> None:
        run = Run(self.record, migration.COMMAND)
        if not self.record.entries():
            migration.migrate_results(self.folder, self.release, run)
        if self.sheet.exists():
            shutil.copyfile(self.sheet, self.folder.private / "marks-format-1.csv")
            self.read_sheet(run, keep_unknown=True)
        if any(row.marks.get("notes") for row in self.standings().values()):
            self.said.append("Columns of marks.csv that never counted are now under 'notes'.")
        (self.folder.root / "marking.html").unlink(missing_ok=True)
        self.release.format = FORMAT
        self.folder.save(self.release)

    def read_sheet(self, run: Run | None = None, keep_unknown: bool = False) -> None:
        """Record what was typed in marks.csv, as a run of its own."""
        if not self.sheet.exists():
            return
        # A spreadsheet may hold the file open, so that it cannot be refreshed. Read it only once.
        saved = digest((self.sheet.read_bytes(), self.sheet.stat().st_mtime_ns))
        read = Configured(name="sheet", value=saved)
        if saved == self.sheet_read or any(event == read for _, event in self.record.entries()):
            return
        rows = sheet.read(self.sheet, self.assignment, self.directory, keep_unknown)
        changes, versioned, kept = sheet.differences(rows, self.sheet, cache(self.standings))
        self.sheet_read = saved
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
        owners = self.owners()
        found = {file.code: owners.verdict(file).owner for file in self.state().held}
        self.run.add(Credited(file=code, student=owner) for code, owner in found.items() if owner)

    def limits(self) -> Limits:
        settings = self.state().settings
        seconds = float(settings.get("time_limit", Limits.seconds))
        return Limits(seconds, int(float(settings.get("memory_limit", Limits.megabytes))))

    def jobs(self) -> dict[str, list[batch.Job]]:
        """Every usable piece of work, by whether its score is current, stale, failed or absent."""
        state, jobs = self.state(), defaultdict(list)
        rules = digest((self.assignment.model_dump_json(), self.limits(), batch.software()))
        scheme = self.assignment.scheme
        for student, standing in self.standings().items():
            for work in dict.fromkeys(file.work for file in standing.usable):
                data, old = self.folder.read_data(student), state.scores.get((student, work))
                fingerprint = digest((rules, data))
                new = Scored(student=student, work=work, fingerprint=fingerprint, scheme=scheme)
                if old:
                    kind = "current" if old.fingerprint == fingerprint else "stale"
                else:
                    kind = "failed" if (student, work) in state.errors else "absent"
                jobs[kind].append(batch.Job(new, self.record.notebook(work).code, data))
        return jobs

    def score(self, sandbox_name: str | None, workers: int | None, also: list[str]) -> None:
        """Score the work that has no score, and also these other kinds."""
        by_kind, state = self.jobs(), self.state()
        jobs = [job for kind in ("absent", *also) for job in by_kind.pop(kind, [])]
        if not jobs:
            return
        sandbox = find_sandbox(sandbox_name)
        sandbox.require_hidden(self.folder.root, Path(__file__))
        earlier = {} if "current" in also else state.scores  # --again starts afresh
        results = batch.score_all(self.assignment, jobs, sandbox, self.limits(), workers)
        with contextlib.closing(results):
            for new in results:
                old = earlier.get((new.student, new.work))
                same_tests = old and (old.scheme or state.first.scheme) == new.scheme
                if old and old.score and new.score and same_tests:
                    new.score.keep(old.score)
                self.run.add([new])  # one at a time, so that an interrupted run resumes
        self.said.append(f"Notebooks run: {len(jobs)} (sandbox: {sandbox.name}).")
