import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from classroom import CANVAS, TINY, snapshot
from hypothesis import given
from hypothesis import strategies as st

from coursework.__main__ import main
from coursework.assign import library, master, release
from coursework.compare import close
from coursework.folder import Folder
from coursework.roster import read_roster

ROSTER = "id,name\n007,Zoë Ash\nb.lee,Bo Lee\n"


def edited(tmp_path, old, new):
    assert old in TINY.read_text()
    (tmp_path / "tiny.md").write_text(TINY.read_text().replace(old, new))
    return tmp_path / "tiny.md"


@pytest.mark.parametrize(
    "content",
    [
        ROSTER.encode(),
        ROSTER.replace("\n", "\r\n").encode("utf-8-sig"),
        ROSTER.replace(",", ";").encode("cp1252"),
        ROSTER.replace(",", "\t").encode("utf-16"),
        "Class list\n\n Name , ID ,Email\nZoë Ash, 007 ,z\n,,\nBo Lee,b.lee,b\n\n".encode(),
    ],
)
def test_rosters_as_spreadsheets_save_them(tmp_path, content):
    (tmp_path / "roster.csv").write_bytes(content)
    students = read_roster(tmp_path / "roster.csv")
    assert [(s.id, s.name) for s in students] == [("007", "Zoë Ash"), ("b.lee", "Bo Lee")]


@pytest.mark.parametrize(
    ("roster", "expected"),
    [
        ("Student ID,Name\n007,Zoë Ash\n", "007"),
        (  # Canvas, with the names split
            "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section\n"
            "    Points Possible,,,,,\nAsh,Zoë,4001,007,zash,Econ 1\n"
            "Student,Test,4999,,5f3a,Econ 1\n",
            "4001",
        ),
        (
            "First name,Last name,ID number,Email address\nZoë,Ash,007,z@example.org\n",
            "007",
        ),  # Moodle
        ("First name,Surname,ID number,Email address\nZoë,Ash,,z@example.org\n", "z@example.org"),
        ("Identifier,Full name,Status,Grade\nParticipant 88,Zoë Ash,Submitted,\n", "88"),
        (
            "Identifier,Full name,Email address,Grade\n"
            "Participant 88,Zoë Ash,z@example.org,7\nTotal,,,7\n",
            "z@example.org",
        ),
        ('"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"Ash"\t"Zoë"\t"zash"\t""\n', "zash"),
        (  # Brightspace
            "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
            "#007,#zash,Ash,Zoë,#\n",
            "007",
        ),
    ],
)
def test_class_lists_as_each_lms_exports_them(tmp_path, roster, expected):
    (tmp_path / "roster.csv").write_text(roster, encoding="utf-8")
    [student] = read_roster(tmp_path / "roster.csv")
    assert student.id == expected and student.name in ("Zoë Ash", "Ash, Zoë")


def test_an_export_of_students_who_were_listed_by_hand_keeps_their_ids(release_tiny):
    release_tiny(ROSTER)
    students = Folder(release_tiny(CANVAS)).load().students
    assert {s.id: s.canvas["ID"] for s in students} == {"007": "4001", "b.lee": "4002"}


@pytest.mark.parametrize(
    "change", [("", ""), ("Points Possible", "Points\xa0possibles"), ("4001", "4001.0")]
)
def test_a_canvas_export_lists_only_real_students(release_tiny, change):
    out = release_tiny(CANVAS.replace(*change))
    assert sorted(path.name for path in (out / "students").iterdir()) == ["4001", "4002"]


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("id,name\na1,Ann\nA1,Al\n", "duplicate id 'A1', for 'Ann' and 'Al'"),
        ("id,name\na1,Ann\n,Al\n", "'Al' has no id"),
        ("number,name\n1,Ann\n", "needs the columns 'id' and 'name'"),
        ("id,name\n", "lists no students"),
        ("id,name\n1.2E+11,Ann\n", "a spreadsheet has rounded the id of 'Ann'"),
        *[
            (f"id,name\n{bad},Ann\n", "not a safe folder name")
            for bad in ["../up", "a/b", "a\\b", ".a", "a.", "NUL", "a b", "=1", "x" * 65]
        ],
    ],
)
def test_a_bad_roster_is_refused_and_nothing_is_written(release_tiny, tmp_path, roster, message):
    with pytest.raises(ValueError, match=message):
        release_tiny(roster)
    assert not (tmp_path / "out").exists()


def test_each_student_gets_their_own_data_and_nothing_secret(release_tiny):
    out = release_tiny(ROSTER)
    record = json.loads((out / "private" / "release.json").read_text(encoding="utf-8"))
    assert record["format"] == 3
    first, second = (out / "students" / name / "data.csv" for name in ("007", "b.lee"))
    assert first.read_text() != second.read_text()
    text = b"".join(snapshot(out / "students").values()).decode()
    for secret in [record["secret"], "x.mean()", "98765", "a hidden message", "rubric", "Zoë"]:
        assert secret not in text


def test_data_depend_on_the_secret(tiny):
    assert tiny.draw_data("a", "007") == tiny.draw_data("a", "007") != tiny.draw_data("b", "007")


def test_releasing_again_adds_late_joiners_and_changes_nothing_else(release_tiny):
    out = release_tiny(ROSTER)
    (out / "students" / "007" / "tiny.ipynb").write_text("work in progress")
    before = snapshot(out / "students")
    (out / "students" / "b.lee" / "data.csv").unlink()
    after = snapshot(release_tiny("id,name\nlate,Lou\n007,Zoë Ash\n") / "students")
    assert before.items() <= after.items()
    assert {path.parts[0] for path in after.keys() - before.keys()} == {"late"}


def test_an_id_that_lost_its_zeros_is_not_a_new_student(release_tiny):
    release_tiny(ROSTER)
    with pytest.raises(ValueError, match="has '7' where the release has '007'"):
        release_tiny(ROSTER.replace("007", "7"))


def test_a_changed_master_needs_update_and_spares_work_and_data(release_tiny, tmp_path):
    students = release_tiny(ROSTER) / "students"
    (students / "007" / "tiny.ipynb").write_text("work in progress")
    before = snapshot(students)
    source = edited(tmp_path, "## The mean", "## The average")
    with pytest.raises(ValueError, match="--update"):
        release_tiny(ROSTER, source)
    release_tiny(ROSTER, source, update=True)
    changed = [path for path, content in snapshot(students).items() if content != before[path]]
    assert [path.as_posix() for path in changed] == ["b.lee/tiny.ipynb"]
    with pytest.raises(ValueError, match="data cell has changed"):
        release_tiny(ROSTER, edited(tmp_path, "50, 20", "60, 20"), update=True)


def test_a_folder_in_use_is_refused(release_tiny, tmp_path):
    out = release_tiny(ROSTER)
    with pytest.raises(ValueError, match="holds tiny"):
        release_tiny(ROSTER, library.find("hw1"))
    with pytest.raises(ValueError, match="released with a roster"):
        release.release(str(TINY), None, out)
    with pytest.raises(ValueError, match="already holds other files"):
        release.release(str(TINY), None, tmp_path)
    with pytest.raises(ValueError, match="no release to update"):
        release.release(str(TINY), None, tmp_path / "typo", update=True)
    (out / "private" / "release.json").write_text('{"format": 4}')
    with pytest.raises(ValueError, match="format 4"):
        release_tiny(ROSTER)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("name: q2", "name q2", "(?s)settings like.*name q2"),
        ("x.mean()  # SOLUTION", "x.mean()\nother = 1  # SOLUTION", "earns marks on q1"),
        ("name: q2", "name: q1", "a name of its own"),
        ("# IGNORE\n", "", "defines make_data"),
        ("# END TESTS", "# END SOLUTION", "otter could not read"),
    ],
)
def test_a_faulty_master_is_refused(tmp_path, old, new, message):
    with pytest.raises(ValueError, match=message):
        release.release(str(edited(tmp_path, old, new)), None, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_all_of_a_masters_faults_are_listed_at_once(tmp_path):
    slips = '{"Hm": ("x.sum", "x"), "Oh": ("x.maen()", "x.mean(")}'
    faults = [
        ("x.mean()", "x.maen()", "code fails: AttributeError"),
        ("# HIDDEN\ndef test_mean", "def test_mean", "test_mean in q1 uses the key"),
        (
            "## The mean\n",
            f"## The mean\n```python\n# IGNORE\nslips = {slips}\n```\n",
            "A slip of q1",
        ),
        ("", "", "'x.mean(' is not valid Python"),
        ("return 2 * values", "return 3 * values", "solution fails a test of q2"),
        ("[0]  # SOLUTION", "[0]\nother = 1  # SOLUTION", "blank handout earns marks on q3"),
        ("manual: true\n", "", "q4 needs tests"),
    ]
    text = TINY.read_text()
    for old, new, _ in faults:
        text = text.replace(old, new)
    (tmp_path / "tiny.md").write_text(text)
    with pytest.raises(ValueError) as refusal:
        release.release(str(tmp_path / "tiny.md"), None, tmp_path / "out")
    assert not [message for _, _, message in faults if message not in str(refusal.value)]
    assert not (tmp_path / "out").exists()


def test_new_starts_a_master_outside_the_repository_only(tmp_path, capsys):
    main(["new", "hw1", str(tmp_path)])
    assert "public solutions earn full marks" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="already exists"):
        main(["new", "hw1", str(tmp_path)])
    with pytest.raises(SystemExit, match="inside the repository"):
        main(["new", "hw1", str(library.REPOSITORY / "mine")])


def test_a_private_master_that_the_public_solution_passes_is_refused(tmp_path):
    source = library.start_private(library.find("hw1"), tmp_path)
    text = source.read_text("utf-8").replace("Bikes in a heatwave", "Boats")
    source.write_text(text.replace("< 2].mean()", "< 2.1].mean()"), "utf-8")
    with pytest.raises(ValueError, match=r"public solution earns 1[56] of this master's 16"):
        release.release(str(source), None, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_private_master_that_asks_other_things_is_released(tmp_path):
    source = tmp_path / "hw1.md"
    shutil.copyfile(TINY, source)
    (tmp_path / "roster.csv").write_text(ROSTER, encoding="utf-8")
    said = release.release(str(source), tmp_path / "roster.csv", tmp_path / "out")
    assert "Students: 2" in said and "public" not in said


@pytest.mark.parametrize("recorded", [True, False])  # format 1 did not record the master
def test_an_update_never_swaps_the_public_master_for_a_private_one(
    release_tiny, tmp_path, recorded
):
    source = library.start_private(library.find("hw2"), tmp_path)
    source.write_text(
        source.read_text("utf-8")
        .replace("guide[3]  #", "guide[2]  #")
        .replace('"guide[3]"', '"guide[2]"'),
        "utf-8",
    )
    folder = Folder(release_tiny(ROSTER, source))
    if not recorded:
        folder.save(folder.load().model_copy(update={"private_master": None}))
    before = snapshot(folder.root)
    with pytest.raises(ValueError, match="released from a private master"):
        release_tiny(ROSTER, "hw2", update=True)
    if recorded:
        with pytest.raises(ValueError, match="released from a private master"):
            release_tiny(ROSTER, library.find("hw2"), update=True)
    assert snapshot(folder.root) == before
    release_tiny(ROSTER, source, update=True)


def test_files_are_utf8_under_any_locale(tmp_path):
    source = edited(tmp_path, "The mean is positive.", "The mean is over 0 °C.")
    source.write_text(source.read_text("utf-8").replace("of your data", "in °C"), "utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": ""}
    command = [sys.executable, "-m", "coursework", "release", source, "--out", tmp_path / "out"]
    without = os.environ | ascii_only | {"PYTHONUTF8": "0"}
    refused = subprocess.run(command, env=without, capture_output=True)
    assert b"Set PYTHONUTF8=1" in refused.stderr and not (tmp_path / "out").exists()
    subprocess.run(command, env=os.environ | ascii_only, check=True, capture_output=True)
    with zipfile.ZipFile(tmp_path / "out" / "gradescope.zip") as archive:
        assert "in °C" in archive.read("assignment.json").decode("utf-8")
        assert archive.read("python-version") == b"3.15"
    assert r"0 \xb0C" in (tmp_path / "out/handout/tests/q1.py").read_text("ascii")


def test_a_master_may_be_a_notebook(tmp_path, tiny):
    assert master.load(library.start_private(TINY, tmp_path / "tiny.ipynb")) == tiny


@given(st.lists(st.floats(0.01, 1e9), min_size=2, max_size=5))
def test_close_allows_six_figures_and_nothing_looser(values):
    assert close([float(f"{value:.6g}") for value in values], values)
    assert not close([values[0] * 1.001, *values[1:]], values)
    assert not close(values[0], [values[0]] * 2)
    assert not any(close(junk, values) for junk in (None, ..., "text", {}, [[1], [1, 2]]))
