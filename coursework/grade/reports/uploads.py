"""Marks and feedback in the forms that Canvas and Moodle take back. Only finished ones go."""

import io
import json
import re
import zipfile
from collections.abc import Mapping

from coursework.assignment import Assignment
from coursework.grade.owners import Owners
from coursework.grade.reports.pages import feedback_page
from coursework.grade.reports.problems import Problem
from coursework.grade.senders import Sender
from coursework.grade.standing import Standing
from coursework.roster import CANVAS_COLUMNS
from coursework.storage import Table, as_csv

Uploads = tuple[dict[str, bytes], list[Problem]]
HOLDS_FEEDBACK = re.compile(r"\.(ipynb|zip$|html?$)", re.I)  # which a PDF cannot
UPLOADS = ["canvas.csv", "canvas-feedback.zip", "moodle.csv", "moodle-feedback.zip"]


def for_canvas(
    assignment: Assignment, rows: list[Standing], owners: Owners, column: str
) -> Uploads:
    if not any(row.student.canvas or _sender(row, owners, "Canvas") for row in rows):
        return {}, []
    table: Table = [
        [*CANVAS_COLUMNS, column],
        ["Points Possible", *[""] * (len(CANVAS_COLUMNS) - 1), assignment.points],
    ]
    feedback, problems = {}, []
    for row in filter(lambda row: row.complete, rows):
        sender, known = _sender(row, owners, "Canvas"), row.student.canvas
        if not known and sender and sender.id.isdigit():
            known = {"Student": row.student.name, "ID": sender.id}
        if known:
            table.append([*(known.get(name, "") for name in CANVAS_COLUMNS), row.total])
        else:
            detail = "has no Canvas id. Run 'release' with a new export, or type the mark in Canvas"
            problems.append(Problem(row.student.id, "not in canvas.csv", detail))
        if sender and sender.upload and HOLDS_FEEDBACK.search(sender.part):
            feedback[sender.part] = _feedback_like(sender.part, row)
        elif known and row.work:
            detail = "has no notebook in Canvas to attach it to. Send them their page in feedback/"
            problems.append(Problem(row.student.id, "feedback not in zip", detail))
    return {"canvas.csv": as_csv(table), "canvas-feedback.zip": _zipped(feedback)}, problems


def for_moodle(
    assignment: Assignment, rows: list[Standing], owners: Owners, pages: dict[str, str]
) -> Uploads:
    if not any(row.student.moodle or _sender(row, owners, "Moodle") for row in rows):
        return {}, []
    table: Table = [["Identifier", "Full name", "Grade", "Maximum grade", "Last modified (grade)"]]
    feedback, problems = {}, []
    for row in filter(lambda row: row.complete, rows):
        sender = _sender(row, owners, "Moodle")
        if number := sender.id if sender else row.student.moodle:
            table.append(
                [f"Participant {number}", row.student.name, row.total, assignment.points, ""]
            )
            folder = f"Participant_{number}_assignsubmission_file"  # it reads only the number
            feedback[f"{folder}/{assignment.name}-feedback.html"] = pages[row.student.id].encode()
        else:
            detail = "has no participant number. Type the mark in Moodle"
            problems.append(Problem(row.student.id, "not in moodle.csv", detail))
    return {"moodle.csv": as_csv(table), "moodle-feedback.zip": _zipped(feedback)}, problems


def _sender(row: Standing, owners: Owners, lms: str) -> Sender | None:
    """Of the student's latest attempt, which is the one that the LMS will attach feedback to."""
    if not (sent := owners.sent_by(row.student, row.files, lms)):
        return None
    last, _ = max(sent, key=lambda pair: pair[1].order or 0)
    downloads = row.state.downloads
    attempt = [sender for file, sender in sent if downloads(file.code) >= downloads(last.code)]
    return max(attempt, key=lambda s: (bool(HOLDS_FEEDBACK.search(s.part)), s.order or 0))


def _feedback_like(name: str, row: Standing) -> bytes:
    """Canvas gives the comment's file the name of the student's own, so it must be of that kind."""
    if name.lower().endswith(".zip"):
        return _zipped({"feedback.html": feedback_page(row).encode()})
    if ".ipynb" not in name.lower():
        return feedback_page(row).encode()
    # Markdown passes HTML through only until a blank line.
    text = re.sub(r"\n\s+", "\n", feedback_page(row, whole=False))
    cell = {"cell_type": "markdown", "metadata": {}, "source": text}
    return json.dumps(
        {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    ).encode()


def _zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue() if files else b""
