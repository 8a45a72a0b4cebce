"""No command, in any order, loses work or marks."""

import itertools
import json
import re
import zipfile

import pytest
from classroom import TINY, gradebook, load, problems, read_csv, save, solved, statuses, totals

from coursework.grade import batch

pytestmark = pytest.mark.usefixtures("quick_scores")
ROSTER = "id,name\na,Ann Roe\nb,Bo Lee\n"
SLIP = ("2 * values", "values")  # which leaves 5 of the 7 automatic marks


@pytest.fixture
def out(release_tiny, tiny, tmp_path, command):
    """A class of two, graded once. Ann has 7 and Bo has 5."""
    out = release_tiny(ROSTER)
    save(tmp_path / "in" / "a.ipynb", solved(tiny))
    save(tmp_path / "in" / "b.ipynb", solved(tiny, SLIP))
    command("grade", out, tmp_path / "in")
    return out


def code_of_file(command, out, student, text):
    [line] = [line for line in command("history", out, student).splitlines() if text in line]
    return re.search(r"\[(\w+)\]", line)[1]


def test_naming_another_assignments_folder_changes_nothing(out, tmp_path, command):
    for name in "ab":
        save(tmp_path / "hw4" / f"{name}.ipynb", solved(load("hw4"), student=name))
    assert "Nobody's marks changed" in command("grade", out, tmp_path / "hw4")
    assert "is hw4" in problems(out)["a", "wrong assignment"]
    save(tmp_path / "hw4" / "c.ipynb", solved(load("hw4")))
    assert "wrong assignment 2" in command("grade", out, tmp_path / "hw4")
    assert totals(out) == {"a": "7", "b": "5"}


@pytest.mark.parametrize("kind", ["pdf", "damaged", "unstamped hw4", "untouched", "endless"])
def test_an_unusable_file_never_displaces_a_scored_one(release_tiny, tiny, tmp_path, command, kind):
    out, first, late = release_tiny(ROSTER), tmp_path / "in", tmp_path / "late"
    save(first / "hw_a_attempt_2027-01-01-10-00-00_tiny.ipynb", solved(tiny))
    content = {
        "unstamped hw4": solved(load("hw4")) | {"metadata": {}},
        "untouched": tiny.notebook,
        "endless": solved(tiny, ("mean = x.mean()", "while True: pass")),
    }
    suffix = "pdf" if kind == "pdf" else "ipynb"
    save(late / f"hw_a_attempt_2027-01-09-10-00-00_tiny.{suffix}", content.get(kind, {}))
    for folder in first, late:
        command("grade", out, folder)
    assert totals(out)["a"] == "7"
    assert [detail for (id, _), detail in problems(out).items() if id == "a" and "01-09" in detail]


@pytest.mark.parametrize(
    "names",
    [
        ["roeann_77_99_tiny.ipynb", "roeann_LATE_77_100_tiny-1.ipynb"],
        [f"hw_a_attempt_2027-01-{day}-10-00-00_tiny.ipynb" for day in ("09", "10")],
        [f"5-6 - Ann Roe - {day}, 2027 1011 AM/tiny.ipynb" for day in ("Jan 31", "Feb 1")],
    ],
)
def test_the_lms_says_which_is_later_whatever_is_graded_last(
    release_tiny, tiny, tmp_path, command, names
):
    save(tmp_path / "old" / names[0], solved(tiny, student="a"))
    save(tmp_path / "new" / names[1], solved(tiny, SLIP, student="a"))
    for order in itertools.permutations(["old", "new"]):
        out = release_tiny(ROSTER, out=tmp_path / "-".join(order))
        for folder in order:
            command("grade", out, tmp_path / folder)
        assert totals(out)["a"] == "5" and ("a", "scores less") in problems(out)


def test_where_nothing_gives_an_order_the_instructor_chooses(out, tiny, tmp_path, command):
    save(tmp_path / "again" / "b.ipynb", solved(tiny))
    assert "b Bo Lee: 5 (needs marking) -> duplicate" in command("grade", out, tmp_path / "again")
    assert re.search(r"5 marks.*7 marks|7 marks.*5 marks", problems(out)["b", "duplicate"])
    command("grade", out, tmp_path / "again", "--choose")
    command("grade", out, tmp_path / "in")
    assert totals(out) == {"a": "7", "b": "7"}
    command("choose", out, code_of_file(command, out, "b", "from in"))
    save(tmp_path / "again" / "b.ipynb", solved(tiny, answer="A third try."))
    command("grade", out, tmp_path / "again")
    assert totals(out)["b"] == "5" and ("b", "not counted") in problems(out)


def test_only_the_withdraw_command_withdraws_work(out, tiny, tmp_path, command):
    (tmp_path / "in" / "a.ipynb").unlink()
    command("grade", out, tmp_path / "in")
    for names in ["a.ipynb", "b.ipynb"], ["b.ipynb"]:  # one student's zip, over the class's
        with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
            for name in names:
                archive.writestr(name, json.dumps(solved(tiny, *[SLIP][: name == "b.ipynb"])))
        command("grade", out, tmp_path / "class.zip")
    assert totals(out) == {"a": "7", "b": "5"}

    code = code_of_file(command, out, "b", "b.ipynb")
    command("withdraw", out, code)
    save(tmp_path / "in" / "b (1).ipynb", solved(tiny, SLIP))
    command("grade", out, tmp_path / "in")
    assert (statuses(out)["b"], totals(out)["b"]) == ("withdrawn", "")
    command("choose", out, code)
    assert totals(out)["b"] == "5"


def test_a_held_file_is_assigned_once(out, tiny, tmp_path, command):
    save(tmp_path / "canvas" / "married_77_1_tiny.ipynb", solved(tiny))
    command("grade", out, tmp_path / "canvas")
    command("assign", out, re.search(r"\[(\w+)\]", problems(out)["", "held"])[1], "a")
    save(tmp_path / "canvas" / "married_77_2_tiny.ipynb", solved(tiny, SLIP))
    command("grade", out, tmp_path / "canvas")
    assert totals(out)["a"] == "5" and ("", "held") not in problems(out)


def test_anonymous_folders_are_matched_by_one_command(release_tiny, tiny, tmp_path, command):
    out = release_tiny(ROSTER)
    for number, stamp in enumerate("ab"):
        folder = tmp_path / "in" / f"Participant_{number}_assignsubmission_file"
        save(folder / "tiny.ipynb", solved(tiny, student=stamp))
    assert "assign DIR --suggested" in command("grade", out, tmp_path / "in")
    command("assign", out, "--suggested")
    assert totals(out) == {"a": "7", "b": "7"}


def test_a_late_joiner_gets_their_held_file_and_nobody_elses(release_tiny, tiny, tmp_path, command):
    out = release_tiny(ROSTER)
    save(tmp_path / "in" / "c.ipynb", solved(tiny))
    save(tmp_path / "in" / "Ann Roe_8_assignsubmission_file" / "tiny.ipynb", solved(tiny, SLIP))
    command("grade", out, tmp_path / "in")
    release_tiny("id,name\nc,Ann Roe\n")
    command("grade", out)
    assert totals(out) == {"a": "5", "b": "", "c": "7"} and ("a", "check owner") in problems(out)


def test_each_run_says_whose_marks_changed_and_can_be_undone(out, tiny, tmp_path, command):
    before = gradebook(out)
    save(tmp_path / "again" / "b.ipynb", solved(tiny))
    said = command("grade", out, tmp_path / "again", "--choose")
    assert "b Bo Lee: 5 (needs marking) -> 7 (needs marking)" in said and "Ann" not in said
    assert read_csv(out / "changes.csv")[0]["columns"] == "q2"
    assert "7 (needs marking) -> 5" in command("undo", out)
    assert gradebook(out) == before and "grade again  (undone)" in command("history", out)
    command("undo", out, 3)  # the undo itself
    assert totals(out)["b"] == "7"
    for _ in range(2):
        command("undo", out)
    assert statuses(out) == {"a": "missing", "b": "missing"}
    with pytest.raises(SystemExit, match="nothing to undo"):
        command("undo", out)


def test_a_change_to_lib_or_to_the_master_regrades(
    out, release_tiny, tmp_path, command, monkeypatch
):
    (tmp_path / "lib").mkdir()
    monkeypatch.setattr(batch, "LIB", tmp_path / "lib")
    monkeypatch.setattr(batch, "software", batch.software.__wrapped__)
    command("grade", out)
    assert "Notebooks run" not in command("grade", out)
    (tmp_path / "lib" / "kernels.py").write_text("changed")
    assert "Notebooks run: 2 " in command("grade", out)
    (tmp_path / "tiny.md").write_text(TINY.read_text("utf-8").replace("98765", "5"), "utf-8")
    release_tiny(ROSTER, tmp_path / "tiny.md", update=True)
    chosen = command("choose", out, "a.ipynb")
    assert "an older master, lib or limit: 2" in chosen
    said = command("grade", out)
    assert "Notebooks run: 2 " in said and "an older master" not in said


def test_the_releases_own_files_and_a_damaged_zip_are_refused(out, tmp_path, command):
    for name in "students/a", "feedback", "private/data", "canvas-feedback.zip":
        with pytest.raises(SystemExit, match="is part of the release"):
            command("grade", out, out / name)
    with zipfile.ZipFile(path := tmp_path / "class.zip", "w") as archive:
        archive.writestr("a.ipynb", "{}")
    path.write_bytes(path.read_bytes().replace(b"PK\1\2", b"????"))
    with pytest.raises(SystemExit, match="not a folder, a whole zip or a notebook"):
        command("grade", out, path)


def test_late_files_are_flagged(release_tiny, tiny, tmp_path, command):
    out = release_tiny("id,name\na,A\nb,B\nc,C\n44,D\n")
    for name in (
        "hw_a_attempt_2027-01-09-17-00-40_t",
        "hw_b_attempt_2027-01-09-17-01-00_t",
        "d_LATE_44_1_t",
    ):
        save(tmp_path / "in" / f"{name}.ipynb", solved(tiny))
    save(tmp_path / "late" / "c.ipynb", solved(tiny))
    command("grade", out, tmp_path / "in", "--due", "2027-01-09 17:00")
    command("grade", out, tmp_path / "late", "--late")
    assert [row["late"] for row in gradebook(out).values()] == ["", "late", "late", "late"]


def test_a_file_in_two_downloads_outlasts_undoing_one_and_is_not_late(out, tiny, tmp_path, command):
    save(tmp_path / "full" / "a.ipynb", solved(tiny))
    command("grade", out, tmp_path / "full", "--late")
    assert not gradebook(out)["a"]["late"]
    command("undo", out, 1)
    assert totals(out) == {"a": "7", "b": ""} and gradebook(out)["a"]["late"]
    command("grade", out, tmp_path / "full")
    assert gradebook(out)["a"]["late"]
    command("grade", out, tmp_path / "in")
    assert not gradebook(out)["a"]["late"]


def test_two_notebooks_in_one_canvas_attempt_need_a_choice(release_tiny, tiny, tmp_path, command):
    out = release_tiny(ROSTER)
    save(tmp_path / "in" / "roeann_77_11_tiny.ipynb", solved(tiny, student="a"))
    save(tmp_path / "in" / "roeann_77_12_scratch.ipynb", solved(tiny, SLIP, student="a"))
    command("grade", out, tmp_path / "in")
    assert statuses(out)["a"] == "duplicate"


def test_a_file_sent_by_a_classmate_moves_alone(release_tiny, tiny, tmp_path, command):
    out, folder = release_tiny(ROSTER), tmp_path / "in" / "Bo Lee_12_assignsubmission_file"
    save(folder / "tiny.ipynb", solved(tiny, SLIP))
    save(folder / "ann.ipynb", solved(tiny))
    command("grade", out, tmp_path / "in")
    command("assign", out, code_of_file(command, out, "b", "ann.ipynb"), "a")
    (out / "marks.csv").write_text("id,q4\na,3\nb,0\n")
    command("grade", out)
    assert totals(out) == {"a": "10", "b": "5"} and ("a", "type in Moodle") in problems(out)
    assert [(r["Identifier"], r["Grade"]) for r in read_csv(out / "moodle.csv")] == [
        ("Participant 12", "5")
    ]


def test_a_joiner_cannot_take_over_an_id(out, release_tiny):
    with pytest.raises(ValueError, match="The id b is Bo Lee's"):
        release_tiny("id,name\nb,Dee New\n")


def test_choosing_a_whole_download_pins_only_those_who_resubmitted(
    release_tiny, tiny, tmp_path, command
):
    out = release_tiny(ROSTER)
    ann, bo = (f"{who}_assignsubmission_file/tiny.ipynb" for who in ("Ann Roe_1", "Bo Lee_2"))

    def download(name, anns, *options):
        save(tmp_path / name / ann, solved(tiny, answer=anns))
        save(tmp_path / name / bo, solved(tiny, SLIP))
        command("grade", out, tmp_path / name, *options)

    download("first", "One.")
    download("second", "Two.", "--choose")
    save(tmp_path / "emailed" / "b.ipynb", solved(tiny))
    command("grade", out, tmp_path / "emailed")
    assert statuses(out) == {"a": "needs marking", "b": "duplicate"}
    command("grade", out, tmp_path / "emailed", "--choose")
    download("third", "Three.", "--choose")  # which still holds Bo's first try
    assert totals(out)["b"] == "7" and "from third (7 marks), counts" in command(
        "history", out, "a"
    )


def test_every_fall_is_told_however_many(release_tiny, tiny, tmp_path, command):
    out = release_tiny("id,name\n" + "".join(f"s{n},S\n" for n in range(20)))
    for folder, edits in ("in", []), ("again", [SLIP]):
        for n in range(20):
            save(tmp_path / folder / f"s{n}.ipynb", solved(tiny, *edits))
        said = command("grade", out, tmp_path / folder, "--choose")
    assert "Marks FELL for 20" in said and said.count("-> 5 (needs marking), in q2, total") == 20
