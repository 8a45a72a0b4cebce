"""Marks and feedback in the forms that Canvas and Moodle take back. Only finished ones go."""

import json
import re

from coursework.grade.owners import Owners
from coursework.grade.reports.pages import feedback_page
from coursework.grade.reports.problems import Problem
from coursework.grade.senders import Sender
from coursework.grade.standing import Standing
from coursework.roster import CANVAS_COLUMNS
from coursework.storage import Table, as_csv, zipped

Uploads = tuple[dict[str, bytes], list[Problem]]
HOLDS_FEEDBACK = re.compile(r"\.(ipynb|zip$|html?$)", re.I)  # which a PDF cannot
UPLOADS = ["canvas.csv", "canvas-feedback.zip", "moodle.csv", "moodle-feedback.zip"]


def for_canvas(rows: list[Standing], owners: Owners) -> Uploads:
    if not any(row.student.canvas or _sender(row, owners, "Canvas") for row in rows):
        return {}, []
    assignment = rows[0].assignment
    table: Table = [
        [*CANVAS_COLUMNS, rows[0].state.settings.get("canvas_column") or assignment.name],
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
    return {"canvas.csv": as_csv(table), "canvas-feedback.zip": zipped(feedback)}, problems


def for_moodle(rows: list[Standing], owners: Owners, pages: dict[str, str]) -> Uploads:
    if not any(row.student.moodle or _sender(row, owners, "Moodle") for row in rows):
        return {}, []
    table: Table = [["Identifier", "Full name", "Grade", "Maximum grade", "Last modified (grade)"]]
    feedback, problems, most = {}, [], rows[0].assignment.points
    for row in filter(lambda row: row.complete, rows):
        sender = _sender(row, owners, "Moodle")
        if number := sender.id if sender else row.student.moodle:
            table.append([f"Participant {number}", row.student.name, row.total, most, ""])
            folder = f"Participant_{number}_assignsubmission_file"  # it reads only the number
            feedback[f"{folder}/{row.assignment.name}-feedback.html"] = pages[
                row.student.id
            ].encode()
        if not (number and 0 < (row.total or 0) <= most):
            cause = "its import skips 0, or more than the maximum" if number else "no participant"
            problems.append(Problem(row.student.id, "type in Moodle", f"{row.total:g}: {cause}"))
    return {"moodle.csv": as_csv(table), "moodle-feedback.zip": zipped(feedback)}, problems


def _sender(row: Standing, owners: Owners, lms: str) -> Sender | None:
    """Of the student's latest attempt, which is the one that the LMS will attach feedback to."""
    sent = [(f, s) for f in row.files if (s := owners.account(row.student, f)) and s.lms == lms]
    if not sent:
        return None
    last, _ = max(sent, key=lambda pair: pair[1].order or 0)
    downloads = row.state.downloads
    attempt = [sender for file, sender in sent if downloads(file.code) >= downloads(last.code)]
    return max(attempt, key=lambda s: (bool(HOLDS_FEEDBACK.search(s.part)), s.order or 0))


def _feedback_like(name: str, row: Standing) -> bytes:
    """Canvas gives the comment's file the name of the student's own, so it must be of that kind."""
    if name.lower().endswith(".zip"):
        return zipped({"feedback.html": feedback_page(row).encode()})
    if ".ipynb" not in name.lower():
        return feedback_page(row).encode()
    # Markdown passes HTML through only until a blank line.
    text = re.sub(r"\n\s+", "\n", feedback_page(row, whole=False))
    cell = {"cell_type": "markdown", "metadata": {}, "source": text}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook).encode()
