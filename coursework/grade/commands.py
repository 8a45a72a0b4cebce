"""The instructor's commands. Each adds to the record, and then every report is derived afresh."""

from collections import Counter
from pathlib import Path

from coursework.grade import migration
from coursework.grade.desk import Desk, Machine, open_desk
from coursework.grade.files import Found, read_submissions
from coursework.grade.record import Chosen, Credited, Seen, Undone, Withdrawn
from coursework.grade.reports.uploads import UPLOADS
from coursework.grade.reports.write import printable_lines, write_reports
from coursework.grade.state import State
from coursework.sandbox import SANDBOXES
from coursework.storage import digest


def grade(
    root: Path,
    source: Path | None,
    machine: Machine,
    settings: dict[str, str] | None = None,
    *,
    again: bool = False,
    late: bool = False,
    choose: bool = False,
) -> str:
    """Add what is new in the source, and bring every score up to date."""
    if (late or choose) and not source:
        raise ValueError("--late and --choose are about a folder of submissions. Name one.")
    with open_desk(root, f"grade {source.resolve().name if source else ''}".strip()) as desk:
        desk.read_sheet()  # now, so that a slip in it shows before the long part
        found = _read_source(desk, source) if source else []
        new = _record_files(desk, found, late)
        desk.configure(settings or {})
        desk.credit()
        if choose:
            _choose_all(desk, [file for file, _ in found])
        if source:
            desk.said.append(f"Files: {len(found)}, of which {new} are new.")
        desk.score(machine, "stale", "failed", *(["current"] if again else []))
        return write_reports(desk)


def assign(root: Path, code: str, student: str, machine: Machine) -> str:
    """Say whose a file is. If its sender is unknown, their other held files follow it."""
    with open_desk(root, f"assign {code} {student}") as desk:
        desk.read_sheet()
        state, owner = desk.state(), _student(desk, student)
        file = _file(state, code)
        unknown = not desk.owners(state).by_evidence(file).owner
        desk.run.add(
            [Credited(file=file.code, student=owner, by_instructor=True, sender_too=unknown)]
        )
        desk.credit()
        now = desk.state()
        followed = [str(f) for f in state.held if f != file and now.owner(f.code) == owner]
        desk.said += [f"From the same sender, so also {owner}'s: {other}" for other in followed]
        return _settle(desk, machine)


def assign_suggested(root: Path, machine: Machine) -> str:
    with open_desk(root, "assign --suggested") as desk:
        desk.read_sheet()
        owners = desk.owners(state := desk.state())
        suggested = {file.code: owners.verdict(file).suggestion for file in state.held}
        if not any(suggested.values()):
            raise ValueError("No held file has a suggested owner. Assign each one by its code.")
        desk.run.add(
            Credited(file=f, student=s, by_instructor=True, sender_too=True)
            for f, s in suggested.items()
            if s
        )
        return _settle(desk, machine)


def choose(root: Path, code: str, machine: Machine) -> str:
    """Make this file the one that counts for its owner, until another is chosen."""
    with open_desk(root, f"choose {code}") as desk:
        desk.read_sheet()
        file = _file(state := desk.state(), code)
        if not file.work:
            raise ValueError(f"{file} {file.fault}, so it cannot count.")
        if not state.owner(file.code):
            raise ValueError(f"{file} has no owner yet. Use 'assign' first.")
        desk.run.add(_choice(state, file))
        return _settle(desk, machine)


def withdraw(root: Path, code: str, machine: Machine) -> str:
    """Stop counting a file. It stays in the record, and 'choose' brings it back."""
    with open_desk(root, f"withdraw {code}") as desk:
        desk.read_sheet()
        desk.run.add([Withdrawn(file=_file(desk.state(), code).code)])
        return _settle(desk, machine)


def undo(root: Path, number: int | None, machine: Machine) -> str:
    """Take back a run: by default, the last one that still stands."""
    with open_desk(root, "undo") as desk:
        undone = desk.state().undone
        runs = {n: what for n, _, what in desk.record.runs() if what != migration.COMMAND}
        standing = [
            n for n, what in runs.items() if n not in undone and not what.startswith("undo")
        ]
        if number is None and not standing:
            raise ValueError("There is nothing to undo.")
        number = standing[-1] if number is None else number
        if number not in runs or number in undone:
            raise ValueError(f"There is no run {number} to undo. 'history' lists them.")
        desk.read_sheet()
        desk.run.command = f"undo {number}"
        desk.run.add([Undone(run=number)])
        desk.said.append(f"Undid run {number}: {runs[number]}.")
        return _settle(desk, machine)


def history(root: Path, student: str | None) -> str:
    """The runs so far, or else every file that one student has handed in."""
    with open_desk(root, "history") as desk:
        state = desk.state()
        lines = [
            f"{number:>3}  {time}  {command}{'  (undone)' if number in state.undone else ''}"
            for number, time, command in desk.record.runs()
        ]
        if student:
            row, lines = desk.standings()[_student(desk, student)], []
            for file in row.handed_in:
                score = row.score_of(file.work)
                fate = "counts" if file == row.file else "" if file in row.files else "withdrawn"
                facts = [file.fault, f"{score.total:g} automatic marks" if score else "", fate]
                lines.append(f"{file} from {file.source}: {', '.join(filter(None, facts))}")
        return printable_lines(lines or ["Nothing yet."])


def _settle(desk: Desk, machine: Machine) -> str:
    desk.credit()
    desk.score(machine)
    return write_reports(desk)


def _read_source(desk: Desk, source: Path) -> list[Found]:
    if desk.folder.private.is_relative_to(source.resolve()):
        raise ValueError(f"{source} contains the release. Give a folder of submissions only.")
    own = [desk.folder.root / name for name in ("students", "private", "feedback", *UPLOADS)]
    if any(map(source.resolve().is_relative_to, own)):
        raise ValueError(f"{source} is part of the release. Give a folder of submissions.")
    SANDBOXES["bubblewrap"].require_hidden(source)
    handed_out = [*desk.assignment.self_checks, *desk.folder.read_data(desk.students[0].id)]
    found = read_submissions(source, desk.assignment, {Path(name).name for name in handed_out})
    notebooks = [file for file, _ in found if file.work]
    for other, count in Counter(file.stamp.assignment for file in notebooks).most_common(1):
        if other not in (None, desk.assignment.name) and count > max(2, 0.8 * len(notebooks)):
            raise ValueError(
                f"{source} holds {other}, and this release is {desk.assignment.name}. "
                "Nothing was added."
            )
    return found


def _record_files(desk: Desk, found: list[Found], late: bool) -> int:
    """Record the download, unless it has been seen as it is. Returns how many files are new."""
    state, codes = desk.state(), {file.code for file, _ in found}
    facts = {"download": digest(sorted(codes))[:16], "late": late}
    desk.run.add(
        (
            file.model_copy(update=facts)
            for file, _ in found
            if not any(
                seen.download == facts["download"] and seen.late >= late
                for seen in state.sightings[file.code]
            )
        ),
        [notebook for _, notebook in found if notebook],
    )
    return len(codes - state.files.keys())


def _choose_all(desk: Desk, files: list[Seen]) -> None:
    """Choose each student's work in this source, where it holds just one piece of theirs."""
    state, codes = desk.state(), {file.code for file in files}
    for standing in desk.standings().values():
        here = [file for file in standing.usable if file.code in codes and not file.untouched]
        if len({file.work for file in here}) == 1 and standing.choice != here[-1]:
            desk.run.add(_choice(state, here[-1]))


def _choice(state: State, file: Seen) -> list[Chosen]:
    """It lifts the withdrawal of any copy, too."""
    copies = [f for f in state.by_owner[state.owner(file.code)] if f.work == file.work]
    return [Chosen(file=f.code) for f in [*(f for f in copies if f.code in state.withdrawn), file]]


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
