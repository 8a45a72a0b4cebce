"""The instructor's commands. Each adds to the record, and then every report is derived afresh."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from coursework.folder import Edition
from coursework.grade import migration
from coursework.grade.desk import Desk
from coursework.grade.files import Found, read_submissions
from coursework.grade.record import Chosen, Credited, Seen, Undone, Updated, Withdrawn
from coursework.grade.reports.uploads import UPLOADS
from coursework.grade.reports.write import printable_lines, write_reports
from coursework.grade.state import State
from coursework.sandbox import SANDBOXES
from coursework.storage import digest


def run(
    command: str, folder: Path, sandbox: str | None = None, jobs: float = 0, **options: Any
) -> str:
    """Run one of ``COMMANDS``, which returns the kinds of scored work to score again."""
    with Desk(folder, command) as desk:
        desk.read_sheet()  # now, so that a slip in it shows before the long part
        rescore = next(c for c in COMMANDS if c.__name__ == command)(desk, **options)
        desk.credit()
        desk.score(sandbox, int(jobs), rescore or [])
        return write_reports(desk)


def grade(
    desk: Desk, submissions: Path | None, again: bool, late: bool, choose: bool, **settings: Any
) -> list[str]:
    """Add what is new in the submissions, and bring every score up to date."""
    if submissions:
        desk.run.command += f" {submissions.resolve().name}"
        found = _read_source(desk, submissions)
        _record_files(desk, found, late)
        if choose:
            _choose_all(desk, {file.code for file, _ in found})
    elif late or choose:
        raise ValueError("--late and --choose are about a folder of submissions. Name one.")
    desk.configure({n: str(value or "") for n, value in settings.items() if value is not None})
    return ["stale", "failed", *(["current"] if again else [])]


def assign(desk: Desk, code: str | None, student: str | None, suggested: bool) -> None:
    """Say whose a file is. If its sender is unknown, their other held files follow it."""
    state, owners = desk.state(), desk.owners()
    if suggested and not code:
        given = [(file, s) for file in state.held if (s := owners.verdict(file).suggestion)]
    elif code and student and not suggested:
        given = [(_file(state, code), _student(desk, student))]
    else:
        raise ValueError("Give a file's code and a student's id, or else --suggested.")
    if not given:
        raise ValueError("No held file has a suggested owner. Assign each one by its code.")
    desk.run.command += " --suggested" if suggested else f" {code} {student}"
    for file, owner in given:
        unknown = not owners.by_evidence(file).owner
        credit = Credited(file=file.code, student=owner, by_instructor=True, sender_too=unknown)
        desk.run.add([credit])


def choose(desk: Desk, code: str) -> None:
    """Make this file the one that counts for its owner, until another is chosen."""
    file = _file(state := desk.state(), code)
    if not file.work:
        raise ValueError(f"{file} {file.fault}, so it cannot count.")
    if not state.owner(file.code):
        raise ValueError(f"{file} has no owner yet. Use 'assign' first.")
    desk.run.command += f" {code}"
    copies = [f for f in state.by_owner[state.owner(file.code)] if f.work == file.work]
    withdrawn = [copy for copy in copies if copy.code in state.withdrawn]
    desk.run.add(Chosen(file=chosen.code) for chosen in [*withdrawn, file])


def withdraw(desk: Desk, code: str) -> None:
    """Stop counting a file. It stays in the record, and 'choose' brings it back."""
    desk.run.command += f" {code}"
    desk.run.add([Withdrawn(file=_file(desk.state(), code).code)])


def update(desk: Desk, edition: Edition) -> None:
    desk.run.add([Updated(before=desk.release, after=edition)])
    desk.hand_out()


def undo(desk: Desk, number: int | None) -> list[str]:
    """Take back a run: by default, the last one that still stands."""
    state = desk.state()
    runs = {n: what for n, _, what in desk.earlier_runs if what != migration.COMMAND}
    runs = {n: what for n, what in runs.items() if n not in state.undone}
    if number is None:
        number = max((n for n, what in runs.items() if not what.startswith("undo")), default=0)
    if number not in runs:
        raise ValueError("There is nothing to undo there. 'history' lists the runs.")
    desk.run.command += f" {number}"
    desk.run.add([Undone(run=number)])
    desk.said.append(f"Undid run {number}: {runs[number]}.")
    if desk.state().edition == state.edition:
        return []
    desk.hand_out()
    return ["stale"]


COMMANDS: list[Callable[..., list[str] | None]] = [grade, assign, choose, withdraw, update, undo]


def history(folder: Path, student: str | None) -> str:
    """The runs so far, or else every file that one student has handed in."""
    with Desk(folder, "history") as desk:
        lines = [
            f"{number:>3}  {time}  {command}{'  (undone)' if number in desk.state().undone else ''}"
            for number, time, command in desk.record.runs()
        ]
        if student:
            row, lines = desk.standings()[_student(desk, student)], []
            for file in row.handed_in:
                fate = "counts" if file == row.file else "" if file in row.files else "withdrawn"
                lines.append(", ".join(filter(None, [row.describe(file), file.fault, fate])))
        return printable_lines(lines or ["Nothing yet."])


def _read_source(desk: Desk, source: Path) -> list[Found]:
    if desk.folder.private.is_relative_to(source.resolve()):
        raise ValueError(f"{source} contains the release. Give a folder of submissions only.")
    own = [desk.folder.root / name for name in ("students", "private", "feedback", *UPLOADS)]
    if any(map(source.resolve().is_relative_to, own)):
        raise ValueError(f"{source} is part of the release. Give a folder of submissions.")
    SANDBOXES["bubblewrap"].require_hidden(source)
    handed_out = [*desk.assignment.self_checks, *desk.folder.read_data(desk.students[0].id)]
    return read_submissions(source, desk.assignment, {Path(name).name for name in handed_out})


def _record_files(desk: Desk, found: list[Found], late: bool) -> None:
    """Record the download, unless it has been seen as it is."""
    state, codes = desk.state(), {file.code for file, _ in found}
    download, new = digest(sorted(codes))[:16], []
    for file, _ in found:
        if not any(s.download == download and s.late >= late for s in state.sightings[file.code]):
            new.append(file.model_copy(update={"download": download, "late": late}))
    desk.run.add(new, [notebook for _, notebook in found if notebook])
    desk.said.append(f"Files: {len(found)}, of which {len(codes - state.files.keys())} are new.")


def _choose_all(desk: Desk, codes: set[str]) -> None:
    """Choose each student's one piece of work among these files, unless it counts already."""
    desk.credit()
    for row in desk.standings().values():
        here = [file for file in row.usable if file.code in codes and not file.untouched]
        if len({file.work for file in here}) != 1 or (file := here[-1]).work == row.work:
            continue
        # A whole download repeats the old files of those who have not resubmitted through it.
        if len(row.state.downloads(file.code)) == 1 or row.usable[-1].work == file.work:
            desk.run.add([Chosen(file=file.code)])


def _file(state: State, code: str) -> Seen:
    """By its path, its code, or the first four or more characters of that."""
    start = code.strip("[]")
    files = state.files.values()
    matches = [f for f in files if f.path == code or (len(start) > 3 and f.code.startswith(start))]
    if len(matches) != 1:
        raise ValueError(
            f"{code} is not the code of one file. The codes are in square brackets in "
            "problems.csv, and 'history DIR ID' lists a student's."
        )
    return matches[0]


def _student(desk: Desk, text: str) -> str:
    if found := desk.directory.by_id.get(text.casefold()):
        return found
    raise ValueError(f"{text} is not on the roster. To add a student, run 'release' again.")
