"""Write every report from the record, and say what changed."""

import csv
import io
import time
from collections import Counter
from pathlib import Path

from coursework.grade.desk import Desk
from coursework.grade.reports import uploads
from coursework.grade.reports.pages import feedback_page
from coursework.grade.reports.problems import KINDS, Problem, find_problems
from coursework.grade.sheet import as_sheet
from coursework.grade.standing import Standing
from coursework.storage import as_csv, write

SHOWN = 15
UPLOADS = ["canvas.csv", "canvas-feedback.zip", "moodle.csv", "moodle-feedback.zip"]
ADVICE = {
    "held": "Give a held file an owner with 'assign DIR CODE ID', or accept the suggested owners "
    "with 'assign DIR --suggested'. 'withdraw DIR CODE' dismisses one.",
    "duplicate": "Settle a duplicate with 'choose DIR CODE'. To prefer all the work in one folder, "
    "grade it with --choose.",
}


def write_reports(desk: Desk) -> str:
    desk.read_sheet()  # again, in case it was saved while the notebooks ran
    root, assignment, rows = desk.folder.root, desk.assignment, list(desk.standings().values())
    state, lines = rows[0].state, desk.said
    try:
        write(desk.sheet, as_sheet(assignment, rows))
    except PermissionError:
        lines.append("marks.csv is open in another program, so it was read but not refreshed.")

    owners = desk.owners(state)
    pages = {row.student.id: feedback_page(row) for row in rows}
    column = state.settings.get("canvas_column") or assignment.name
    canvas, not_in_canvas = uploads.for_canvas(assignment, rows, owners, column)
    moodle, not_in_moodle = uploads.for_moodle(assignment, rows, owners, pages)
    problems = find_problems(state, rows, owners) + not_in_canvas + not_in_moodle
    problems.sort(key=lambda problem: KINDS.index(problem.kind))
    files = {"problems.csv": as_csv([["id", "problem", "detail"], *problems]), **canvas, **moodle}
    files = {name: content for name, content in files.items() if content}
    for student, page in pages.items():
        write(root / "feedback" / f"{student}.html", page)
    for name, content in files.items():
        write(root / name, content)
    for name in {*UPLOADS, "marking.html"} - files.keys():  # an old one must not be taken for new
        (root / name).unlink(missing_ok=True)
    lines += _write_gradebook(desk, rows)

    statuses = Counter(row.status for row in rows)
    lines.append("Students: " + ", ".join(f"{s} {n}" for s, n in statuses.items()) + ".")
    lines += _summarise(problems)
    lines.append(f"Wrote gradebook.csv, {', '.join(files)} and feedback/ in {root}.")
    if waiting := statuses["needs marking"]:
        left_out = " The files for the LMS leave them out until then." if canvas or moodle else ""
        lines.append(f"Still to mark: {waiting}. Use 'mark DIR', or marks.csv.{left_out}")
    if desk.run.number:
        lines.append(f"This was run {desk.run.number}. 'undo DIR {desk.run.number}' takes it back.")
    return printable_lines(lines)


def printable_lines(lines: list[str]) -> str:
    """A file's name must not be able to send escapes to the terminal."""
    return "\n".join("".join(filter(str.isprintable, line[:400])) for line in lines)


def _write_gradebook(desk: Desk, rows: list[Standing]) -> list[str]:
    path, last = desk.folder.root / "gradebook.csv", desk.folder.private / "last-gradebook.csv"
    before, lines = last.read_bytes() if last.exists() else b"", []
    names = [question.name for question in desk.assignment.questions]
    table: uploads.Table = [["id", "name", "status", *names, "total", "adjustment", "late"]]
    for row in rows:
        extras = [row.total, row.adjustment, "late" if row.late else ""]
        table.append([row.student.id, row.student.name, row.status, *row.points.values(), *extras])
    after = as_csv(table)
    if path.exists() and path.read_bytes() not in (before, after):
        kept = path.rename(path.with_name(time.strftime("gradebook-edited-%Y%m%d-%H%M%S.csv")))
        lines.append(
            f"gradebook.csv had been edited, so it is kept as {kept.name}. "
            "Only marks typed in marks.csv join the total."
        )
    write(path, after)
    lines += _report_changes(before, after, names, path.with_name("changes.csv"))
    write(last, after)
    return lines


def _report_changes(before: bytes, after: bytes, questions: list[str], path: Path) -> list[str]:
    def read(content: bytes) -> dict[str, dict[str, str]]:
        return {row["id"]: row for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))}

    def outcome(row: dict[str, str]) -> str:
        status, total = row.get("status", "missing"), row.get("total")
        return f"{total} ({status})" if total else status

    old, changes = read(before), []
    for student, new in read(after).items():
        was = old.get(student, {})
        moved = [name for name in [*questions, "adjustment"] if was.get(name, "") != new[name]]
        if moved or outcome(was) != outcome(new):
            changes.append([student, new["name"], outcome(was), outcome(new), " ".join(moved)])
    write(path, as_csv([["id", "name", "before", "after", "columns"], *changes]))
    if not changes:
        return ["Nobody's marks changed."]
    changes.sort(key=lambda change: change[2] == "missing")  # first marks are the least news
    lines = [
        f"  {student} {name}: " + (f"{was} -> {now}" if was != now else f"{columns}; still {now}")
        for student, name, was, now, columns in changes[:SHOWN]
    ]
    more = f" (all are in {path.name})" if len(changes) > SHOWN else ""
    return [f"Marks changed for {len(changes)}{more}:", *lines]


def _summarise(problems: list[Problem]) -> list[str]:
    kinds = Counter(problem.kind for problem in problems)
    if not kinds:
        return []
    pressing = [p for p in problems if KINDS.index(p.kind) < KINDS.index("missing")][:SHOWN]
    return [
        "In problems.csv: " + ", ".join(f"{kind} {n}" for kind, n in kinds.items()) + ".",
        *("  " + ": ".join(filter(None, [p.kind, p.id, p.detail])) for p in pressing),
        *(advice for kind, advice in ADVICE.items() if kind in kinds),
    ]
