"""Write ``gradebook.csv``, and say how it differs from the last one."""

import csv
import io
import time
from pathlib import Path

from coursework.grade.desk import Desk
from coursework.grade.standing import Standing
from coursework.storage import Table, as_csv, write

SHOWN = 15
LAST_COLUMNS = ["total", "adjustment", "late", "follow-through"]


def write_gradebook(desk: Desk, rows: list[Standing]) -> list[str]:
    path, last = desk.folder.root / "gradebook.csv", desk.folder.private / "last-gradebook.csv"
    before, lines = last.read_bytes() if last.exists() else b"", []
    names = [question.name for question in desk.assignment.questions]
    table: Table = [["id", "name", "status", *names, *LAST_COLUMNS]]
    for row in rows:
        followed = ", ".join(f"{name}: {points:g}" for name, points in row.followed.items())
        extras = [row.total, row.adjustment, "late" if row.late else "", followed]
        table.append([row.student.id, row.student.name, row.status, *row.points.values(), *extras])
    after = as_csv(table)
    if path.exists() and path.read_bytes() not in (before, after):
        kept = path.rename(path.with_name(time.strftime("gradebook-edited-%Y%m%d-%H%M%S.csv")))
        lines.append(f"gradebook.csv had been edited, and is kept as {kept.name}. Use marks.csv.")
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

    old, changes, fell, others = read(before), [], list[str](), list[str]()
    marks = [*questions, "total"]
    for student, new in read(after).items():
        was = old.get(student, {})
        moved = [name for name in [*questions, "adjustment"] if was.get(name, "") != new[name]]
        if moved or outcome(was) != outcome(new):
            changes.append([student, new["name"], outcome(was), outcome(new), " ".join(moved)])
            lower = [n for n in marks if float(new[n] or -1) < float(was.get(n) or -1)]
            line = f"  {student} {new['name']}: {outcome(was)} -> {outcome(new)}"
            (fell if lower else others).append(line + (f", in {', '.join(lower)}" if lower else ""))
    write(path, as_csv([["id", "name", "before", "after", "columns"], *changes]))
    lines = [f"Marks FELL for {len(fell)}:", *fell] if fell else []  # every one, however many
    if others:
        lines += [f"Marks changed for {len(others)} (all are in {path.name}):", *others[:SHOWN]]
    return lines or ["Nobody's marks changed."]
