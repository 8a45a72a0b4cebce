"""The stored folders must never be regenerated: they stand for instructors' old releases."""

import shutil
from pathlib import Path

import pytest
from classroom import feedback, gradebook, problems, read_csv, statuses, totals

from coursework.assign import library
from coursework.folder import Folder


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old"))


def test_a_release_in_format_1_still_grades(old, command):
    command("grade", old / "release", old / "submissions")
    assert totals(old / "release") == {"007": "9"}


def test_a_term_in_format_1_opens_whole_without_its_submissions(old, command):
    out = old / "term" / "release"
    before, typed = gradebook(out), (out / "marks.csv").read_bytes()
    said = command("grade", out)
    assert "Nobody's marks changed" in said and "under 'notes'" in said
    for id, row in gradebook(out).items():
        assert before[id].items() <= row.items()
    assert "Très bien" in feedback(out, "4001") and "4003.pdf" in problems(out)["4003", "corrupt"]
    assert read_csv(out / "marks.csv")[1]["notes"] == "late penalty: 2"
    assert (out / "private" / "marks-format-1.csv").read_bytes() == typed
    assert Folder(out).load().format == 3

    for folder in "second", "first":  # the resubmission still outlasts the first batch
        assert "Nobody's marks changed" in command("grade", out, old / "term" / folder)
    for _ in range(3):
        command("undo", out)
    assert totals(out) == {id: row["total"] for id, row in before.items()}
    with pytest.raises(SystemExit, match="nothing to undo"):
        command("undo", out)


def test_a_public_master_in_format_1_can_be_updated_though_it_has_been_reworded(old, release_tiny):
    out = release_tiny("id,name\nlate,Lou\n", library.find("hw3"), out=old / "public", update=True)
    assert "big_estimates" in (out / "students" / "late" / "hw3.ipynb").read_text("utf-8")


@pytest.fixture
def term(tmp_path):
    """Releases of hw1 and hw5 in format 2, graded with the lib and the scoring of that time."""
    shutil.unpack_archive(Path(__file__).with_name("format-2.zip"), tmp_path)
    return tmp_path


def test_a_term_in_format_2_opens_whole_and_a_mark_that_falls_is_told(term, command):
    out = term / "hw1"
    before = gradebook(out)
    assert [row["total"] for row in before.values()] == ["20", "16.5", "4", "16", ""]
    assert "withdraw di.ipynb  (undone)" in command("history", out)
    said = command("grade", out)
    assert "Marks FELL for 1:\n  cy Cy Poe: 4 (graded) -> 0 (graded)" in said  # made-up answers
    for student in "ann", "bo", "ed":
        assert before[student].items() <= gradebook(out)[student].items()
    assert (statuses(out)["di"], totals(out)["di"]) == ("graded", "19")  # typed, and not yet read
    assert "Très bien" in feedback(out, "ann") and "stranger" in problems(out)["", "held"]
    assert not [kind for _, kind in problems(out) if kind == "check owner"]
    assert gradebook(out)["bo"]["follow-through"] == "q5: 2, q6: 2, q7: 1"
    command("undo", out)
    assert totals(out)["cy"] == "4"


def test_hw5_in_progress_keeps_its_marks_under_another_lib(term, command, release_tiny):
    """Ann pasted the numbers that the old lib printed, and was graded then. Bo's code runs now."""
    out = term / "hw5"
    assert "FELL" not in command("grade", out, term / "computed")
    assert totals(out) == {"ann": "16", "bo": "16"}
    command("grade", out, term / "pasted", "--choose")  # never graded with the lib that gave them
    assert "effect_lower" in problems(out)["bo", "pasted"] and totals(out)["ann"] == "16"
    release_tiny("id,name\nann,Ann Roe\n", "hw5", out=out, update=True)  # it has the same data
