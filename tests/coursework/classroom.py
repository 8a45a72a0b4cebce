"""Helpers for playing the instructor and the students."""

import csv
import functools
import json
from pathlib import Path
from unittest.mock import patch

from coursework import key
from coursework.assign import library, master
from coursework.assignment import is_answer
from coursework.grade.scoring import follow_through
from coursework.grade.scoring.score import score
from coursework.sandbox import Limits, Unsandboxed

TINY = Path(__file__).with_name("tiny.md")
PATIENT = Limits(seconds=600)  # so that a busy machine costs no marks
KEYS = {}
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (55),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Ash, Zoë",4001,007,zash,Econ 1,9.00,90
"Lee, Bo",4002,,blee,Econ 1,,
"Student, Test",4999,,5f3a,Econ 1,,
"""


@functools.cache
def load(name):
    return master.load(library.find(name))


def marked(name, code):
    """The score of this code on one student's data. It is our own, so it needs no sandbox."""
    assignment = load(name)
    data = assignment.draw_data("secret", "ann")
    with patch.object(key, "solve", solve_once), patch.object(follow_through, "solve", solve_once):
        return score(assignment, code, data, Unsandboxed(), PATIENT)


def solve_once(assignment, slips=(), solve=key.solve):
    """``marked`` always uses the same data, so its answer keys can be shared."""
    which = (assignment.name, *assignment.solution, *slips)
    if which not in KEYS:
        KEYS[which] = solve(assignment, slips)
    return KEYS[which]


def lost(name, code):
    """The marks that this code loses on each question."""
    result = marked(name, code)
    missed = {q.name: q.points - result.points(q.name) for q in load(name).questions if q.tests}
    return {question: points for question, points in missed.items() if points}


def solved(assignment, *edits, answer="My own words.", student=None):
    """A full-marks notebook, with each (old, new) replacement made in its code."""
    notebook = assignment.solved()
    notebook["metadata"]["coursework"] = {"assignment": assignment.name, "student": student}
    for old, new in edits:
        [cell] = [c for c in notebook["cells"] if c["cell_type"] == "code" and old in c["source"]]
        cell["source"] = cell["source"].replace(old, new)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown" and is_answer(cell):
            cell["source"] = answer
    return notebook


def code_cell(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}


def code_of(notebook):
    return [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]


def save(path, notebook):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def gradebook(folder):
    return {row["id"]: row for row in read_csv(folder / "gradebook.csv")}


def snapshot(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def totals(folder):
    return {id: row["total"] for id, row in gradebook(folder).items()}


def statuses(folder):
    return {id: row["status"] for id, row in gradebook(folder).items()}


def problems(folder):
    return {(row["id"], row["problem"]): row["detail"] for row in read_csv(folder / "problems.csv")}


def feedback(folder, student):
    return (folder / "feedback" / f"{student}.html").read_text(encoding="utf-8")
