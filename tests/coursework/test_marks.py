"""``marks.csv``, and the files that take the marks back to an LMS."""

import json
import re
import shutil
import zipfile

import nbformat
import pytest
from classroom import (
    CANVAS,
    TINY,
    feedback,
    gradebook,
    problems,
    read_csv,
    save,
    solved,
    statuses,
    totals,
)

from coursework.grade.reports import write

pytestmark = pytest.mark.usefixtures("quick_scores")
FIRST = "hw_007_attempt_2027-01-01-10-00-00_tiny.ipynb"
SECOND = FIRST.replace("01-01", "01-02")


@pytest.fixture
def out(release_tiny, tiny, tmp_path, command):
    out = release_tiny("id,name\n007,Zoë Ash\n123456789012,Bo Lee\n")
    save(tmp_path / "in" / FIRST, solved(tiny))
    command("grade", out, tmp_path / "in")
    return out


def type_in(out, student, **cells):
    """Edit marks.csv as a spreadsheet would, and return what was saved."""
    rows = [row | (cells if row["id"] == student else {}) for row in read_csv(out / "marks.csv")]
    headings = list({heading: None for row in rows for heading in row})
    lines = [headings, *([row.get(heading, "") for heading in headings] for row in rows)]
    text = "".join(";".join(line) + "\n" for line in lines)
    (out / "marks.csv").write_text(text, encoding="utf-8")
    return text


def test_marks_as_a_european_excel_saves_them(out, command):
    typed = (
        "id;name;q4;Comments;adjustment\r\n7;Zoë Ash;2,5;Très <b>;-1\r\n1,23457E+11;Bo Lee;1;;\r\n"
    )
    (out / "marks.csv").write_bytes(typed.encode("cp1252"))
    command("grade", out)
    assert totals(out) == {"007": "8.5", "123456789012": ""}
    assert gradebook(out)["123456789012"]["q4"] == "1"
    assert "Très &lt;b&gt;" in feedback(out, "007") and "adjustment of -1" in feedback(out, "007")
    assert "Nobody's marks changed" in command("grade", out)


def test_a_changed_answer_needs_marking_again_until_it_is_marked(out, tiny, tmp_path, command):
    type_in(out, "007", q4="3", q3="1", adjustment="-1", comment="Well put.")
    command("grade", out)
    assert totals(out)["007"] == "6"
    save(tmp_path / "in" / SECOND, solved(tiny, ("x.mean()", "x.mean() + 0"), answer="New."))
    for _ in range(2):
        command("grade", out, tmp_path / "in")
        row = gradebook(out)["007"]
        assert (row["status"], row["q3"], row["q4"]) == ("needs marking", "4", "")
        assert ("007", "mark again") in problems(out)
    assert "Well put" not in feedback(out, "007")
    type_in(out, "007", q4="3", q3="4")
    command("grade", out)
    assert (statuses(out)["007"], totals(out)["007"]) == ("graded", "9")
    command("choose", out, FIRST)
    assert totals(out)["007"] == "6"


def test_a_mark_stays_when_only_the_code_changes(out, tiny, tmp_path, command):
    type_in(out, "007", q4="3")
    save(tmp_path / "in" / SECOND, solved(tiny, ("2 * values", "values")))
    command("grade", out, tmp_path / "in")
    assert (statuses(out)["007"], totals(out)["007"]) == ("graded", "8")


def test_an_old_copy_neither_erases_marks_nor_marks_new_work(out, tiny, tmp_path, command):
    blank = (out / "marks.csv").read_text(encoding="utf-8")
    marked = type_in(out, "007", q4="3")
    command("grade", out)
    (out / "marks.csv").write_text(blank, encoding="utf-8")
    assert "which were kept (q4 for 007)" in command("grade", out)
    assert totals(out)["007"] == "10"
    save(tmp_path / "in" / SECOND, solved(tiny, answer="New."))
    command("grade", out, tmp_path / "in")
    (out / "marks.csv").write_text(marked, encoding="utf-8")
    command("grade", out)
    assert statuses(out)["007"] == "needs marking"


def test_a_file_without_versions_does_not_mark_work_that_arrives_with_it(
    out, tiny, tmp_path, command
):
    for arrival in FIRST, SECOND:
        save(
            tmp_path / "in" / arrival,
            solved(tiny, answer="New." if arrival == SECOND else "My own words."),
        )
        (out / "marks.csv").write_text("id,q4\n007,3\n")
        command("grade", out, tmp_path / "in")
    assert statuses(out)["007"] == "needs marking"


def test_a_mark_can_be_cleared_undone_or_left_open_in_excel(out, command, monkeypatch):
    for typed, total in ("3", "10"), ("", "7"):
        type_in(out, "007", q4=typed)
        command("grade", out)
        assert totals(out)["007"] == total
    command("undo", out)
    assert totals(out)["007"] == "10"

    def locked(path, content, write=write.write):
        if path.name == "marks.csv":
            raise PermissionError
        write(path, content)

    monkeypatch.setattr(write, "write", locked)
    type_in(out, "007", q4="1")
    assert "open in another program" in command("grade", out) and totals(out)["007"] == "8"
    command("undo", out)
    assert totals(out)["007"] == "10"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("id,q4\n007,4\n", "007: q4 is '4', and must be a number from 0 to 3"),
        ("id,q4\n007,nan\n", "must be a number"),
        ("id,q4\n008,1\n", "'008' is not that of one known student"),
        ("id,q4\n007,1\n7,2\n", "more than one row"),
        ("id,q4\n007,1\n,2\n", "a row with no id: , 2"),
        ("id,q4,version\n007,1,hw2 v3 for 007\n", "holds marks for hw2"),
        ("id,q4,version\n007,1,tiny v3 for 123456789012\n", "one column sorted without"),
        ("id,mark\n007,1\n", "a column 'mark', which would count for nothing"),
        ("id,q4,late penalty\n007,1,2\n", "'late penalty'.*under 'adjustment'"),
        ("id,name,q4\n007,Bo Lee,1\n123456789012,Zoë Ash,2\n", "one column sorted without"),
    ],
)
def test_a_slip_in_marks_csv_is_refused_and_loses_nothing(out, command, typed, message):
    before = gradebook(out)
    (out / "marks.csv").write_text(typed, encoding="utf-8")
    with pytest.raises(SystemExit, match=message):
        command("grade", out)
    assert (out / "marks.csv").read_text(encoding="utf-8") == typed and gradebook(out) == before


def test_an_edited_gradebook_is_set_aside(out, command):
    (out / "gradebook.csv").write_text("typed here by mistake")
    assert "had been edited" in command("grade", out)
    assert next(out.glob("gradebook-edited-*.csv")).read_text() == "typed here by mistake"


def test_canvas_gets_only_whole_totals_and_hears_of_a_late_joiner(
    release_tiny, tiny, tmp_path, command
):
    release_tiny(CANVAS)
    out = release_tiny("id,name\nlate,Lou Day\n4005,Max Poe\n")
    uploads = [
        "ashzoe_LATE_4001_52_tiny-1.ipynb",
        "leebo_4002_53_tiny.ipynb",
        "poemax_4005_54_t.ipynb",
    ]
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        for name in [*uploads, "late.ipynb", "ashzoe_LATE_4001_55_notes.pdf"]:
            archive.writestr(name, json.dumps(solved(tiny)))
    (out / "marks.csv").write_text("id,q4\n")
    command("grade", out, tmp_path / "submissions.zip", "--canvas-column", "Homework 1")
    (out / "marks.csv").write_text("id,q4\n4001,2\nlate,3\n4005,0\n")
    assert "not in canvas.csv: late" in command("grade", out)
    assert (out / "canvas.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1",
        "Points Possible,,,,,10",
        '"Ash, Zoë",4001,007,zash,Econ 1,9',
        "Max Poe,4005,,,,7",
    ]
    with zipfile.ZipFile(out / "canvas-feedback.zip") as archive:
        assert archive.namelist() == [uploads[0], uploads[2]]
        notebook = nbformat.reads(archive.read(uploads[0]).decode(), as_version=4)
    nbformat.validate(notebook)
    assert "9 out of 10" in notebook.cells[0].source


def test_a_student_whose_feedback_canvas_cannot_carry_is_named(
    release_tiny, tiny, tmp_path, command
):
    out = release_tiny(CANVAS)
    save(tmp_path / "in" / "ashzoe_4001_11_tiny.pdf", {})
    save(tmp_path / "in" / "4001.ipynb", solved(tiny, answer=""))
    assert "feedback not in zip: 4001" in command("grade", out, tmp_path / "in")
    assert not (out / "canvas-feedback.zip").exists()


def test_without_a_notebook_only_a_full_set_of_marks_makes_a_total(release_tiny, command):
    out = release_tiny(CANVAS)
    for typed, imported in ("id,q4\n4001,3\n", []), ("id,q1,q2,q3,q4\n4001,1,0,4,3\n", ["8"]):
        (out / "marks.csv").write_text(typed)
        command("grade", out)
        assert [row["tiny"] for row in read_csv(out / "canvas.csv")[1:]] == imported


def test_moodle_gets_a_worksheet_and_a_zip_that_its_importers_read(
    release_tiny, tiny, tmp_path, command
):
    out = release_tiny("id,name\na,Zoë Ash\nb,Bo Lee\n")
    for sender in "Zoë Ash_88", "Bo Lee_89":
        save(tmp_path / "in" / f"{sender}_assignsubmission_file" / "tiny.ipynb", solved(tiny))
    command("grade", out, tmp_path / "in")
    type_in(out, "a", q4="2")
    command("grade", out)
    [row] = read_csv(out / "moodle.csv")
    assert {
        "Identifier": "Participant 88",
        "Grade": "9",
        "Last modified (grade)": "",
    }.items() <= row.items()
    with zipfile.ZipFile(out / "moodle-feedback.zip") as archive:
        [name] = archive.namelist()
        assert archive.read(name).decode() == feedback(out, "a")
    assert re.split("[_/]", name)[1:4] == ["88", "assignsubmission", "file"]


def test_a_correction_counts_while_the_sheet_stays_open(out, command):
    type_in(out, "007", q4="2")
    command("grade", out)
    opened = (out / "marks.csv").read_bytes()
    for mark, total in ("3", "10"), ("1", "8"), ("2", "8"):
        (out / "marks.csv").write_bytes(opened)
        type_in(out, "007", q4=mark)
        said = command("grade", out)
        assert totals(out)["007"] == total
    assert "open the file afresh" in said  # a cell as it was written may be another marker's copy


def test_a_sheet_from_a_second_markers_copy_adds_marks_and_erases_none(
    release_tiny, tiny, tmp_path, command
):
    out, theirs = release_tiny("id,name\na,Ann\nb,Bo\nc,Cy\n"), tmp_path / "theirs"
    for student in "abc":
        save(tmp_path / "in" / f"{student}.ipynb", solved(tiny))
    command("grade", out, tmp_path / "in")
    type_in(out, "c", q4="1")
    command("grade", out)
    shutil.copytree(out, theirs)
    for copy, student, mark in (out, "a", "3"), (out, "c", "2"), *[(theirs, "b", m) for m in "132"]:
        type_in(copy, student, q4=mark)
        command("grade", copy)
    shutil.copyfile(theirs / "marks.csv", out / "marks.csv")
    assert "which were kept (q4 for c)" in command("grade", out)
    assert totals(out) == {"a": "10", "b": "9", "c": "9"}
    type_in(theirs, "a", q4="1")
    shutil.copyfile(theirs / "marks.csv", out / "marks.csv")
    assert "two marks: a: q4 was '3', and a sheet says '1'" in command("grade", out)
    assert [id for id, kind in problems(out) if kind == "two marks"] == ["a"]

    save(tmp_path / "new" / "b.ipynb", solved(tiny, answer="Only they have this."))
    command("grade", theirs, tmp_path / "new", "--choose")
    type_in(theirs, "b", q4="0")
    shutil.copyfile(theirs / "marks.csv", out / "marks.csv")
    with pytest.raises(SystemExit, match="b: these marks are for a notebook that this copy"):
        command("grade", out)


@pytest.mark.parametrize(
    ("roster", "own", "other"),
    [
        (CANVAS, "ashzoe_4001_11_tiny", "guestgus_77_12_tiny"),
        (
            "id,name\n4001,Zoë Ash\n",
            "Zoë Ash_88_assignsubmission_file/tiny",
            "Gus Guest_77_assignsubmission_file/tiny",
        ),
    ],
)
def test_a_stranger_who_sends_a_students_file_gets_neither_marks_nor_feedback(
    release_tiny, tiny, tmp_path, command, roster, own, other
):
    out = release_tiny(roster)
    save(tmp_path / "in" / f"{other}.ipynb", solved(tiny))
    save(tmp_path / "in" / f"{own}.ipynb", {})
    command("grade", out, tmp_path / "in")
    command("assign", out, re.search(r"\[(\w{5})", problems(out)["", "held"])[1], "4001")
    type_in(out, "4001", q4="3")
    command("grade", out)
    with zipfile.ZipFile(next(out.glob("*-feedback.zip"))) as archive:
        [name] = archive.namelist()
    assert "_77_" not in name


def test_two_markers_of_one_sheet_who_disagree_are_told(out, command):
    blank = (out / "marks.csv").read_bytes()
    for mark, told in ("3", False), ("3", False), ("1", True):
        (out / "marks.csv").write_bytes(blank)
        type_in(out, "007", q4=mark)
        assert ("q4 was '3', and a sheet says '1'" in command("grade", out)) == told
    assert "two marks" in command("grade", out)  # until one of them settles it
    type_in(out, "007", q4="2")
    assert "two marks" not in command("grade", out)


def with_points(tmp_path, old, new):
    (tmp_path / "tiny.md").write_text(TINY.read_text().replace(f"points: {old}", f"points: {new}"))
    return tmp_path / "tiny.md"


@pytest.mark.parametrize("points", [8, 2])
def test_new_points_need_new_marks_and_the_update_can_be_undone(
    release_tiny, tiny, tmp_path, command, points
):
    out = release_tiny(CANVAS)
    save(tmp_path / "in" / "4001.ipynb", solved(tiny))
    command("grade", out, tmp_path / "in")
    old_copy = type_in(out, "4001", q4="3")  # typed, and not yet read
    handout = (out / "students/4002/tiny.ipynb").read_text()
    release_tiny(CANVAS, with_points(tmp_path, 3, points), update=True)
    number, *_, name = command("history", out).splitlines()[-1].split()
    assert name == "update" and (out / "students/4002/tiny.ipynb").read_text() != handout
    for sheet in (out / "marks.csv").read_text(), old_copy:
        (out / "marks.csv").write_text(sheet)
        command("grade", out)
        assert statuses(out)["4001"] == "needs marking" and not read_csv(out / "canvas.csv")[1:]
        assert "3 out of 3" in problems(out)["4001", "mark again"]
    type_in(out, "4001", q4=str(points))
    command("grade", out)
    assert [row["tiny"] for row in read_csv(out / "canvas.csv")] == [str(7 + points)] * 2

    command("undo", out, number)
    assert [row["tiny"] for row in read_csv(out / "canvas.csv")] == ["10", "10"]
    assert (out / "students/4002/tiny.ipynb").read_text() == handout
    release_tiny(CANVAS)  # which needs no --update, since it is the master again


def test_a_score_out_of_other_points_is_never_exported(out, release_tiny, tmp_path, command):
    type_in(out, "007", q4="3")
    release_tiny("id,name\n007,Zoë Ash\n", with_points(tmp_path, 4, 6), update=True)
    assert (statuses(out)["007"], gradebook(out)["007"]["q3"]) == ("needs marking", "")
    command("undo", out)
    assert (statuses(out)["007"], totals(out)["007"]) == ("graded", "10")


def test_totals_that_moodles_import_skips_are_named(release_tiny, tiny, tmp_path, command):
    people = {
        "o'neil@example.org": "Al O'Neil",
        "bo+1@example.org": "Bo Lee",
        "c@example.org": "Cy",
    }
    rows = [f"Participant {n},{name},{mail}" for n, (mail, name) in enumerate(people.items(), 1)]
    out = release_tiny("\n".join(["Identifier,Full name,Email address", *rows]))
    for n, name in enumerate(people.values(), 1):
        folder = f"{name.replace("'", '')}_{n}_assignsubmission_file"
        save(tmp_path / "in" / folder / "tiny.ipynb", solved(tiny))
    command("grade", out, tmp_path / "in")
    for student, adjustment in zip(people, ["-10", "1", ""], strict=True):
        type_in(out, student, q4="3", adjustment=adjustment)
        command("grade", out)
    assert list(totals(out).values()) == ["0", "11", "10"]
    assert [id for id, kind in problems(out) if kind == "type in Moodle"] == list(people)[:2]


def test_a_moodle_groups_number_is_never_taken_for_a_participants(
    release_tiny, tiny, tmp_path, command
):
    out = release_tiny("id,name\na,Ann Red\n")
    save(tmp_path / "in/Team Red_12_assignsubmission_file/tiny.ipynb", solved(tiny, student="a"))
    command("grade", out, tmp_path / "in")
    command("assign", out, re.search(r"\[(\w{5})", problems(out)["", "held"])[1], "a")
    type_in(out, "a", q4="3")
    command("grade", out)
    assert totals(out) == {"a": "10"} and not (out / "moodle.csv").exists()
