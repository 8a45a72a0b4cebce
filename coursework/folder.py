"""The release folder: where everything is kept."""

import json
from pathlib import Path

from pydantic import BaseModel
from tqdm import tqdm

from coursework.assignment import Assignment
from coursework.roster import Student
from coursework.storage import Files, read_files, write, write_files

FORMAT = 3
SHARED = "shared"  # stands in for an id when there is no roster


class Edition(BaseModel):
    """The part of a release that an update replaces."""

    assignment: Assignment
    private_master: str | None = None  # its path, or "" for a public one. Format 1 does not say.


class Release(Edition):
    """What ``release`` remembers. A shared release has no students."""

    format: int = FORMAT
    secret: str
    students: list[Student]


class Folder:
    def __init__(self, root: Path) -> None:
        self.root, self.private = root, root / "private"
        self.release = self.private / "release.json"

    def data(self, student_id: str) -> Path:
        """Grading reads this copy, so it does not matter what happens to the student's."""
        return self.private / "data" / student_id

    def read_data(self, student_id: str) -> Files:
        if not self.data(student_id).is_dir():
            raise ValueError(f"The release has no data for {student_id}. Run 'release' again.")
        return read_files(self.data(student_id))

    def load(self) -> Release:
        if not self.release.is_file():
            raise ValueError(f"{self.root} is not a folder made by 'release'.")
        stored = json.loads(self.release.read_bytes())
        if (found := stored["format"]) > FORMAT:
            raise ValueError(f"{self.root} has format {found}, which needs a newer coursework.")
        return Release.model_validate(stored)

    def save(self, release: Release) -> None:
        self.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        write(self.release, release.model_dump_json(indent=1))
        write_files(self.root, {".gitignore": "*\n"})  # in case it is inside a repository

    def hand_out(self, release: Release, earlier: Assignment) -> None:
        """Save the release, and write each handout that is absent or is still the earlier one."""
        self.save(release)
        assignment, ids = release.assignment, [student.id for student in release.students]
        write(self.private / "solution.ipynb", json.dumps(assignment.solved(), indent=1))
        for student_id in tqdm(ids or [SHARED], "Writing", disable=None):
            if not self.data(student_id).exists():
                draft = self.data(f".{student_id}")
                write_files(draft, assignment.draw_data(release.secret, student_id))
                draft.rename(self.data(student_id))
            stamp = student_id if ids else None
            target = self.root / "students" / student_id if ids else self.root / "handout"
            files = assignment.handout(stamp) | self.read_data(student_id)
            write_files(target, files, replacing=earlier.handout(stamp))
