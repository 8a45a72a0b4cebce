"""The answers to mark, as the page shows them, and the marks that it sends back."""

import json
from typing import Any, Literal

from pydantic import BaseModel

from coursework.assignment import Question
from coursework.grade.desk import Desk
from coursework.grade.reports.pages import criteria, markdown
from coursework.grade.sheet import number
from coursework.grade.standing import Standing
from coursework.rows import plain
from coursework.storage import digest


class Marking(BaseModel):
    points: str
    ticks: list[Literal[0, 1, 2]]  # halves
    comment: str


class Change(BaseModel):
    student: str
    work: str
    question: str
    out_of: float
    before: Marking  # as this page last had it from the record
    after: Marking


def pile(desk: Desk) -> dict[str, Any]:
    # Shuffled, so that the order gives no name away, and the same in every sitting.
    rows = list(desk.standings().values())
    rows.sort(key=lambda row: digest(desk.release.secret + row.student.id))
    written = [question for question in desk.assignment.questions if question.written]
    return {
        "assignment": desk.assignment.name,
        "questions": {q.name: _question(q, desk.state().settings) for q in written},
        "answers": [_answer(row, q) for q in written for row in rows if _has_answer(row, q.name)],
    }


def save(desk: Desk, change: Change) -> dict[str, Any]:
    """Record only what the marker changed, unless someone else has changed it meanwhile."""
    row, name = desk.standings()[change.student], change.question
    before, after, now = change.before, change.after, Marking(**_marking(row, name))
    if (change.work, change.out_of) != (row.work, row.assignment.out_of.get(name)):
        raise ValueError("This answer or its points have changed. Reload the page.")
    values, refusal = {}, ""
    if (after.points, after.ticks) != (before.points, before.ticks):
        points = after.points and number(after.points, 0, change.out_of)
        if now.points in (before.points, points):
            values = {name: points, f"{name} ticks": json.dumps([points, after.ticks])}
        else:
            refusal = f"The mark was made {now.points or 'blank'} elsewhere, and you gave {points}."
    if after.comment != before.comment:
        if now.comment == plain(before.comment):
            values[f"{name} comment"] = plain(after.comment)
        else:
            refusal += f" The comment was changed elsewhere. Yours was: {after.comment}"
    desk.run.add(row.entry(column, value) for column, value in values.items())
    return {"saved": _marking(desk.standings()[change.student], name), "refusal": refusal.strip()}


def _has_answer(row: Standing, name: str) -> bool:
    answers, elsewhere = row.writing
    return bool(row.work and (answers[name] or elsewhere or row.points[name] is None))


def _marking(row: Standing, name: str) -> dict[str, Any]:
    comment = row.marks.get(f"{name} comment", "")
    return {"points": row.marks.get(name, ""), "ticks": row.ticks(name), "comment": comment}


def _question(question: Question, settings: dict[str, str]) -> dict[str, Any]:
    items, rest = criteria(question.rubric)
    return {
        "title": question.title,
        "points": question.points,
        "prompt": markdown(question.prompt.partition("\n")[2]),
        "criteria": [markdown(item) for item in items],
        "guidance": markdown(rest.removeprefix("**Rubric**")),
        "bank": json.loads(settings.get(f"{question.name} bank", "[]")),
    }


def _answer(row: Standing, question: Question) -> dict[str, Any]:
    name, score = question.name, row.score
    facts, own = (score.facts, score.own_facts) if score else ({}, {})
    flags = ["Late"] if row.late else []
    if name in row.outdated:
        flags.append(f"Mark it again: it had {row.outdated[name]}")
    return {
        "student": row.student.id,
        "name": row.student.name,
        "work": row.work,
        "question": name,
        "answer": markdown(row.writing.answers[name]),
        "elsewhere": markdown(row.writing.elsewhere),
        "numbers": [[n, own.get(n, ""), f"{facts[n]:.6g}"] for n in question.quoted if n in facts],
        "flags": flags,
        "saved": _marking(row, name),
    }
