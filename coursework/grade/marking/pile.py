"""The answers to mark, as the page shows them, and the marks that it sends back."""

import itertools
import json
import re
from typing import Any, Literal

from pydantic import BaseModel, Field

from coursework.assignment import Question
from coursework.grade.desk import Desk
from coursework.grade.record import Marked
from coursework.grade.reports.pages import markdown
from coursework.grade.sheet import number
from coursework.grade.standing import Standing
from coursework.rows import plain
from coursework.storage import digest


class Marking(BaseModel):
    student: str
    work: str
    question: str
    points: str
    ticks: list[Literal[0, 1, 2]]  # halves
    comment: str = Field(max_length=20_000)


def pile(desk: Desk) -> dict[str, Any]:
    # Shuffled, so that the order gives no name away, and the same in every sitting.
    rows = sorted(
        desk.standings().values(), key=lambda r: digest(desk.release.secret + r.student.id)
    )
    written = [question for question in desk.assignment.questions if question.written]
    return {
        "assignment": desk.assignment.name,
        "questions": {
            question.name: _question(question, rows[0].state.settings) for question in written
        },
        "answers": [
            _answer(row, question)
            for question in written
            for row in rows
            if row.work
            and (
                row.writing.answers[question.name]
                or row.points[question.name] is None
                or row.writing.elsewhere
            )
        ],
    }


def save_marking(desk: Desk, marking: Marking) -> None:
    state, name = desk.state(), marking.question
    written = {q.name: q for q in desk.assignment.questions if q.written}
    if name not in written or marking.work not in [f.work for f in state.by_owner[marking.student]]:
        raise ValueError("That answer is no longer this student's. Reload the page.")
    try:
        points = marking.points and number(marking.points, 0, written[name].points)
    except ValueError as error:
        raise ValueError(f"The mark {error}") from None
    ticks = json.dumps([points, marking.ticks])
    values = {name: points, f"{name} ticks": ticks, f"{name} comment": plain(marking.comment)}
    last = {mark.column: (mark.work, mark.value) for mark in state.marks[marking.student]}
    desk.run.add(
        Marked(student=marking.student, work=marking.work, column=column, value=value)
        for column, value in values.items()
        if last.get(column) != (marking.work, value)
    )


def criteria(rubric: str) -> tuple[list[str], str]:
    """The rows of the rubric's first table, or the items of its first list, and all the rest."""
    lines = rubric.splitlines()
    for pattern, heading in [(r"\|(?:\s*\d+\s*\|)?(.*?)\|?\s*$", 2), (r"(?:[-*]|\d+\.) (.*)", 0)]:
        matches = [re.match(pattern, line) for line in lines]
        start = next((n for n, match in enumerate(matches) if match), len(lines))
        found = list(itertools.takewhile(bool, matches[start:]))
        if items := [match[1].strip() for match in found[heading:] if match]:
            return items, "\n".join(lines[:start] + lines[start + len(found) :])
    return [], rubric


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
    facts = [n for n in question.quoted if score and n in score.facts]
    flags = ["Late"] if row.late else []
    if name in row.outdated:
        flags.append(f"Changed since it was given {row.outdated[name]}")
    return {
        "student": row.student.id,
        "name": row.student.name,
        "work": row.work,
        "question": name,
        "answer": markdown(row.writing.answers[name]),
        "elsewhere": markdown(row.writing.elsewhere),
        "numbers": [
            [n, score.own_facts.get(n, ""), f"{score.facts[n]:.6g}"] for n in facts if score
        ],
        "flags": flags,
        "points": row.marks.get(name, ""),
        "ticks": row.ticks(name),
        "comment": row.marks.get(f"{name} comment", ""),
    }
