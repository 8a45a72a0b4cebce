"""Write the handouts: one folder for each student on a roster, or one for everybody."""

import secrets
from pathlib import Path

from coursework.assign import library, master, trial
from coursework.assign.enrolment import merge
from coursework.assign.gradescope import gradescope_zip
from coursework.assignment import Assignment
from coursework.folder import SHARED, Edition, Folder, Release
from coursework.grade import commands
from coursework.roster import read_roster
from coursework.storage import write

PUBLIC_MASTER = """
Note: this master and its solutions are as public as the repository. Each student's own data
defeats copied numbers, but not copied code. For marks that matter, see 'exam' and 'new'."""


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
    (assignment, faults), public = master.read(source), source.is_relative_to(library.REPOSITORY)
    if exists := folder.release.exists():
        record = folder.load()
        assignment = assignment.succeeding(record.assignment)
        _check_fits(record, assignment, bool(listed))
        _check_not_private(record, public, by_name=name_or_path in library.shipped())
    elif update:
        raise ValueError(f"{out} holds no release to update. Check --out, or leave out --update.")
    elif any(out.glob("[!.]*")):
        raise ValueError(f"{out} already holds other files. Choose a new or empty folder.")
    else:
        record = Release(secret=secrets.token_hex(32), assignment=assignment, students=[])
    earlier, known = record.assignment, len(record.students)
    if (changed := earlier.model_dump() != assignment.model_dump()) and not update:
        raise ValueError("This master differs from the one released. Add --update to replace it.")
    if changed or faults or not exists:
        is_new = not exists or record.private_master == ""  # as a private master
        secret = is_new and not (public or allow_public_solution)
        master.refuse(faults + trial.faults(assignment, secret))
    students, notes = merge(record.students, listed), [PUBLIC_MASTER] if public else []

    edition = Edition(assignment=assignment, private_master="" if public else str(source))
    if changed and listed:
        notes.insert(0, commands.run("update", out, edition=edition))
        record = folder.load()
    folder.hand_out(record.model_copy(update={**dict(edition), "students": students}), earlier)
    if listed:
        lines = [
            f"Released {assignment.name}. Students: {len(students)}. New: {len(students) - known}.",
            f"Give each student their folder in {out / 'students'}, and keep the rest to yourself.",
        ]
    else:
        write(out / "gradescope.zip", gradescope_zip(assignment, folder.read_data(SHARED)))
        lines = [
            f"Give everyone {out / 'handout'}.",
            f"Upload {out / 'gradescope.zip'} to Gradescope. It holds the solutions.",
        ]
    return "\n".join(lines + notes)


def _check_fits(record: Release, assignment: Assignment, has_roster: bool) -> None:
    earlier = record.assignment
    if earlier.name != assignment.name:
        raise ValueError(f"That folder holds {earlier.name}. Choose another for {assignment.name}.")
    if bool(record.students) != has_roster:
        how = "with" if record.students else "without"
        raise ValueError(f"That folder was released {how} a roster. Do so again, or use another.")
    if earlier.data_code != assignment.data_code:
        raise ValueError("The master's data cell has changed since the release. Use a new folder.")


def _check_not_private(record: Release, public: bool, by_name: bool) -> None:
    if public and (path := record.private_master):
        raise ValueError(f"That folder was released from a private master. Give its path, {path}.")
    if by_name and record.private_master is None:
        raise ValueError(
            "That folder does not say whether it was released from a private master. Give the "
            f"master's path, which for a public one is in {library.MASTERS}."
        )
