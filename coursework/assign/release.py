"""Write the handouts: one folder for each student on a roster, or one for everybody."""

import json
import secrets
from pathlib import Path

from tqdm import tqdm

from coursework.assign import library, master, trial
from coursework.assign.enrolment import merge
from coursework.assign.gradescope import gradescope_zip
from coursework.assignment import Assignment
from coursework.folder import Folder, Release
from coursework.roster import read_roster
from coursework.storage import digest, write, write_files

SHARED = "shared"  # stands in for an id when there is no roster
# Format 1 did not record its master. This is the substance of hw1 to hw4 as they were then.
FORMAT_1_PUBLIC = {"830a9d8fae87", "3000794350b1", "5b119a69ed5c", "f8115ee66d0d"}
PUBLIC_MASTER = """
Note: this master and its solutions are as public as the repository. Each student's own data
defeats copied numbers, but not copied code. That is fine for practice and low stakes. If the marks
matter, start a private master and change its questions: in place of 'release ...', write
'new {name} ../private-masters'."""


def release(
    name_or_path: str,
    roster: Path | None,
    out: Path,
    update: bool = False,
    allow_public_solution: bool = False,
) -> str:
    """Write or extend a release folder, and return a summary."""
    listed = read_roster(roster) if roster else []
    folder, source = Folder(out), library.find(name_or_path)
    assignment, public = master.load(source), source.is_relative_to(library.REPOSITORY)
    notes = [PUBLIC_MASTER.format(name=assignment.name)] if public else []
    if folder.release.exists():
        record = folder.load()
        current = assignment.notebook["cells"]
        assignment.retired = [cell for cell in record.assignment.handed_out if cell not in current]
        _check_same_kind(record, assignment, bool(listed))
        if (public and record.private_master) or name_or_path in library.shipped():
            _check_not_private(record, assignment)
        if _has_changed(record.assignment, assignment, update):
            trial.try_out(assignment)
            if not public and record.private_master == "":
                notes = _check_secrecy(assignment, allow_public_solution)
    elif update:
        raise ValueError(f"{out} holds no release to update. Check --out, or leave out --update.")
    elif out.exists() and any(out.glob("[!.]*")):
        raise ValueError(f"{out} already holds other files. Choose a new or empty folder.")
    else:
        trial.try_out(assignment)
        notes = notes or _check_secrecy(assignment, allow_public_solution)
        record = Release(secret=secrets.token_hex(32), assignment=assignment, students=[])

    earlier, before = record.assignment, len(record.students)
    record.students, remarks = merge(record.students, listed)
    record.assignment, record.private_master = assignment, "" if public else str(source)
    folder.save(record)
    _write_handouts(folder, record, earlier)
    if listed:
        lines = [
            f"Released {assignment.name}. Students: {len(record.students)}. "
            f"New: {len(record.students) - before}.",
            f"Give each student their folder in {out / 'students'}, and keep the rest to yourself.",
        ]
    else:
        write(out / "gradescope.zip", gradescope_zip(assignment, folder.read_data(SHARED)))
        lines = [
            f"Give everyone {out / 'handout'}.",
            f"Upload {out / 'gradescope.zip'} to Gradescope. It holds the solutions.",
        ]
    return "\n".join(lines + remarks + notes)


def _write_handouts(folder: Folder, record: Release, earlier: Assignment) -> None:
    assignment, ids = record.assignment, [student.id for student in record.students]
    write(folder.private / "solution.ipynb", json.dumps(assignment.solved(), indent=1))
    for student_id in tqdm(ids or [SHARED], "Writing", disable=None):
        if not folder.data(student_id).exists():
            draft = folder.data(f".{student_id}")
            write_files(draft, assignment.draw_data(record.secret, student_id))
            draft.rename(folder.data(student_id))
        stamp = student_id if ids else None
        target = folder.root / "students" / student_id if ids else folder.root / "handout"
        files = assignment.handout(stamp) | folder.read_data(student_id)
        write_files(target, files, replacing=earlier.handout(stamp))


def _check_secrecy(assignment: Assignment, allowed: bool) -> list[str]:
    """A private master is of no use if copying the public solution gets a pass."""
    earned = trial.public_solution_earns(assignment)
    possible = sum(question.points for question in assignment.questions if not question.written)
    finding = (
        f"The public solution earns {sum(earned.values()):g} of this master's {possible:g} "
        f"automatic marks, on {', '.join(earned)}."
    )
    if sum(earned.values()) > possible / 2 and not allowed:
        raise ValueError(
            f"{finding} Change what those questions ask, until it earns half or less. To release "
            "it as it is, add --allow-public-solution."
        )
    return [finding] if earned else []


def _check_same_kind(record: Release, assignment: Assignment, has_roster: bool) -> None:
    earlier = record.assignment
    if earlier.name != assignment.name:
        raise ValueError(f"That folder holds {earlier.name}. Choose another for {assignment.name}.")
    if bool(record.students) != has_roster:
        how = "with" if record.students else "without"
        raise ValueError(f"That folder was released {how} a roster. Do so again, or use another.")


def _check_not_private(record: Release, public: Assignment) -> None:
    private = record.private_master
    if private is None and _substance(record.assignment) not in FORMAT_1_PUBLIC:
        private = "its path"
    if private:
        raise ValueError(
            f"That folder was released from a private master, and {public.name} is the public "
            f"one. In place of {public.name}, give {private}."
        )


def _substance(assignment: Assignment) -> str:
    """A digest of what the questions ask, and how the solution answers them."""
    answers = [cell for cell in assignment.solution if "SOLUTION" in cell]
    return digest([question.prompt for question in assignment.questions] + answers)[:12]


def _has_changed(earlier: Assignment, assignment: Assignment, update: bool) -> bool:
    if earlier.data_code != assignment.data_code:
        raise ValueError("The master's data cell has changed since the release. Use a new folder.")
    changed = earlier.model_dump() != assignment.model_dump()
    if changed and not update:
        raise ValueError(
            "This master differs from the one that was released. Add --update to replace the "
            "tests and any untouched notebooks. Data and marks stay as they are."
        )
    return changed
