"""Write every report from the record, and say what changed."""

from collections import Counter

from coursework.grade.desk import Desk
from coursework.grade.reports import uploads
from coursework.grade.reports.gradebook import write_gradebook
from coursework.grade.reports.pages import feedback_page
from coursework.grade.reports.problems import KINDS, find_problems, summarise
from coursework.grade.reports.summary import summary_page
from coursework.grade.sheet import as_sheet
from coursework.storage import as_csv, write


def write_reports(desk: Desk) -> str:
    desk.read_sheet()  # again, in case it was saved while the notebooks ran
    root, rows, lines = desk.folder.root, list(desk.standings().values()), list(desk.said)
    try:
        write(desk.sheet, as_sheet(desk.assignment, rows))
    except PermissionError:
        lines.append("marks.csv is open in another program, so it was read but not refreshed.")

    owners = desk.owners()
    pages = {row.student.id: feedback_page(row) for row in rows}
    canvas, not_in_canvas = uploads.for_canvas(rows, owners)
    moodle, not_in_moodle = uploads.for_moodle(rows, owners, pages)
    problems = find_problems(rows, owners) + not_in_canvas + not_in_moodle
    problems.sort(key=lambda problem: KINDS.index(problem.kind))
    files = {"problems.csv": as_csv([["id", "problem", "detail"], *problems]), **canvas, **moodle}
    files["summary.html"] = summary_page(rows).encode()
    files = {name: content for name, content in files.items() if content}
    for student, page in pages.items():
        write(root / "feedback" / f"{student}.html", page)
    for name, content in files.items():
        write(root / name, content)
    for name in uploads.UPLOADS - files.keys():  # an old one must not be taken for new
        (root / name).unlink(missing_ok=True)
    lines += write_gradebook(desk, rows)

    statuses = Counter(row.status for row in rows)
    lines.append("Students: " + ", ".join(f"{s} {n}" for s, n in statuses.items()) + ".")
    lines += summarise(problems)
    lines.append(f"Wrote gradebook.csv, {', '.join(files)} and feedback/ in {root}.")
    if statuses["needs marking"]:
        lines.append("Use 'mark DIR' or marks.csv. Only finished totals go in an LMS's files.")
    if stale := len(desk.jobs()["stale"]):
        lines.append(f"Scores from an older master, lib or limit: {stale}. Run 'grade DIR'.")
    if desk.run.number:
        lines.append(f"This was run {desk.run.number}. 'undo DIR {desk.run.number}' takes it back.")
    return printable_lines(lines)


def printable_lines(lines: list[str]) -> str:
    """A file's name must not be able to send escapes to the terminal."""
    return "\n".join("".join(filter(str.isprintable, line[:400])) for line in lines)
