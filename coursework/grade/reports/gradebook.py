"""Write ``gradebook.csv``, and say how it differs from the last one."""

import csv
import io
import time
from pathlib import Path

from coursework.grade.desk import Desk
from coursework.grade.standing import Standing
from coursework.storage import Table, as_csv, write

SHOWN = 15


def write_gradebook(desk: Desk, rows: list[Standing]) -> list[str]:
    path, last = desk.folder.root / "gradebook.csv", desk.folder.private / "last-gradebook.csv"
    before, lines = last.read_bytes() if last.exists() else b"", []
    names = [question.name for question in desk.assignment.questions]
    table: Table = [["id", "name", "status", *names, "total", "adjustment", "late"]]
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
