"""Bring the results of a format 1 release into the record. Its own files are left as they are."""

from pathlib import PureWindowsPath

from pydantic import BaseModel

from coursework.folder import Folder, Release
from coursework.grade.files import describe
from coursework.grade.notebook import Notebook
from coursework.grade.record import Chosen, Credited, Event, Run, Scored
from coursework.grade.scoring.results import Score

COMMAND = "open a format 1 release"


class Result(BaseModel):
    """``private/results/<id>.json``, which held only the last notebook that was graded."""

    status: str
    notes: list[tuple[str, str]] = []
    source: str = ""
    replaced: dict[str, str] = {}
    file: str = ""
    notebook: Notebook | None = None
    score: Score | None = None
    error: str = ""


def migrate_results(folder: Folder, release: Release, run: Run) -> None:
    events: list[Event] = []
    notebooks = []
    for student in release.students:
        path = folder.private / "results" / f"{student.id}.json"
        result = Result.model_validate_json(path.read_bytes()) if path.exists() else None
        if not result or result.status == "missing":
            continue
        notes = "; ".join(detail for _, detail in result.notes)
        fault = "" if result.notebook else f"could not be scored ({notes})"
        name = result.file or f"{student.id}'s earlier upload"
        file = describe(name, result.notebook, fault, release.assignment)
        file.source, file.fault = PureWindowsPath(result.source).name, fault
        file.old_status = "" if result.notebook else result.status
        events += [file, Credited(file=file.code, student=student.id)]
        if result.notebook:
            notebooks.append(result.notebook)
            outcome = result.model_dump(include={"score", "error"})
            events.append(Scored(student=student.id, work=file.work, fingerprint="", **outcome))
        if result.notebook and result.replaced:  # so that the earlier work does not contest it
            events.append(Chosen(file=file.code))
    run.add(events, notebooks)
