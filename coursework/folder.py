"""The release folder: where everything is kept."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from coursework.assignment import Assignment
from coursework.roster import Student
from coursework.storage import Files, read_files, write, write_files

FORMAT = 2


class Version(BaseModel):
    format: int = FORMAT


class Release(Version):
    """What ``release`` remembers. A shared release has no students."""

    secret: str
    assignment: Assignment
    students: list[Student]
    private_master: str | None = None  # its path, or "" for a public one. Format 1 does not say.


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def private(self) -> Path:
        return self.root / "private"

    @property
    def release(self) -> Path:
        return self.private / "release.json"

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
        text = self.release.read_bytes()
        if (found := Version.model_validate_json(text).format) > FORMAT:
            raise ValueError(f"{self.root} has format {found}, which needs a newer coursework.")
        return Release.model_validate_json(text)

    def save(self, release: Release) -> None:
        self.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        write(self.release, release.model_dump_json(indent=1))
        write_files(self.root, {".gitignore": "*\n"})  # in case it is inside a repository
