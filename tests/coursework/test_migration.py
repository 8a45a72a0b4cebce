"""The stored folders must never be regenerated: they stand for instructors' old releases."""

import shutil
from pathlib import Path

import pytest
from classroom import feedback, gradebook, problems, read_csv, totals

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
    assert Folder(out).load().format == 2

    for folder in "second", "first":  # the resubmission still outlasts the first batch
        assert "Nobody's marks changed" in command("grade", out, old / "term" / folder)
    for _ in range(3):
        command("undo", out)
    assert totals(out) == {id: row["total"] for id, row in before.items()}
    with pytest.raises(SystemExit, match="nothing to undo"):
        command("undo", out)


def test_a_public_master_in_format_1_can_be_updated_though_it_has_been_reworded(old, release_tiny):
    out = release_tiny("id,name\nlate,Lou\n", "hw3", out=old / "public", update=True)
    assert "big_estimates" in (out / "students" / "late" / "hw3.ipynb").read_text("utf-8")
