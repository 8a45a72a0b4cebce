"""``grade`` from end to end, running the notebooks."""

import json
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import zipfile

import psutil
import pytest
from classroom import TINY, code_cell, feedback, gradebook, problems, read_csv, save, solved, totals

from coursework.__main__ import main

NASTY = "=HYPERLINK(1)<script>alert(1)</script>"


def test_every_student_gets_a_row_and_every_file_an_account(release_tiny, tiny, tmp_path, sandbox):
    ids = ["007", "zip", "blank", "missing", "corrupt", "twice", "same", "other", "copier"]
    out = release_tiny("id,name\n" + "".join(f"{id},{NASTY}\n" for id in ids))
    inbox = tmp_path / "in"
    notebook = solved(tiny, answer=NASTY)
    notebook["metadata"]["kernelspec"]["name"] = "conda-env-mine"
    for name in ["007", "twice", "same", "same (1)", "stranger"]:
        save(inbox / f"{name}.ipynb", notebook)
    with zipfile.ZipFile(inbox / "zip_2027_01_02T10_11_12_131415.zip", "w") as archive:
        archive.writestr("tiny.ipynb", json.dumps(notebook))
        archive.writestr("lib/__init__.py", "raise SystemExit")
        archive.writestr("data.csv", "x\n1\n1\n")
    shutil.copytree(out / "students" / "blank", inbox / "blank")
    (inbox / "corrupt.ipynb").write_text('{"cells": [')
    save(inbox / "twice (2).ipynb", solved(tiny))
    save(inbox / "other.ipynb", notebook | {"metadata": {"coursework": {"assignment": "hw2"}}})
    theirs = sum(map(float, (out / "students/007/data.csv").read_text().split()[1:])) / 9
    save(inbox / "copier.ipynb", solved(tiny, ("x.mean()", str(theirs)), student="007"))
    (out / "students" / "007" / "data.csv").write_text("x\n1\n1\n")

    main(["grade", str(out), str(inbox), "--sandbox", sandbox.name, "--time-limit", "600"])

    rows = gradebook(out)
    assert list(rows["007"]) == [
        "id",
        "name",
        "status",
        "q1",
        "q2",
        "q3",
        "q4",
        "total",
        "adjustment",
        "late",
        "follow-through",
    ]
    assert {id: (row["status"], row["total"]) for id, row in rows.items()} == {
        "007": ("needs marking", "7"),
        "zip": ("needs marking", "7"),
        "blank": ("graded", "0"),
        "missing": ("missing", ""),
        "corrupt": ("corrupt", ""),
        "twice": ("duplicate", ""),
        "same": ("needs marking", "7"),
        "other": ("wrong assignment", ""),
        "copier": ("needs marking", "6"),
    }
    found = problems(out).keys()
    assert {("", "held"), ("twice", "duplicate"), ("copier", "another's notebook")} <= found
    assert ("blank", "corrupt") not in found
    assert rows["007"]["name"] == read_csv(out / "marks.csv")[0]["name"] == f"'{NASTY}"
    assert not (out / "canvas.csv").exists()

    for id in ids:
        page = feedback(out, id)
        assert not [
            s for s in ("<script>", "key.", "98765", "hidden message", "rubric") if s in page
        ]
    page = feedback(out, "copier")
    assert "The mean of your data." in page and "6 out of 10 so far" in page
    assert f"Your <code>mean</code> is {theirs:.6g}" in page
    assert feedback(out, "blank").lower().count("not answered") == 4


def test_the_summary_counts_students_by_slip_and_names_nobody(
    release_tiny, tiny, tmp_path, command
):
    out = release_tiny("id,name\n" + "".join(f"pupil{n},Ann Roe\n" for n in range(5)))
    for n, wrong in enumerate(["-x.mean()", "-x.mean()", "100 * x.mean()", "x.mean()"]):
        save(tmp_path / "in" / f"pupil{n}.ipynb", solved(tiny, ("x.mean()", wrong)))
    command("grade", out, tmp_path / "in")
    text = " ".join(re.sub("<[^>]*>", " ", (out / "summary.html").read_text()).split())
    assert "4 of 5 students" in text and "Ann" not in text and "pupil" not in text
    assert "2 q1 mean: It has the wrong sign. 1 q1 mean: It is out by a factor of 100" in text
    assert "The mean 0.2 / 1 25%" in text and "A function 2.0 / 2 100%" in text
    assert "In words 4 still to mark" in text


def test_right_values_are_shown_only_on_request(release_tiny, tiny, tmp_path, command):
    out = release_tiny("id,name\na,Ann\n")
    right = sum(map(float, (out / "students/a/data.csv").read_text().split()[1:])) / 9
    save(
        tmp_path / "in" / "a.ipynb", solved(tiny, ("x.mean()", "__import__('absent_package').f(x)"))
    )
    for options, shown in (
        ([], False),
        (["--show-answers"], True),
        ([], True),
        (["--no-show-answers"], False),
    ):
        command("grade", out, *options, tmp_path / "in")
        assert (f"{right:.6g}" in feedback(out, "a")) == shown
    assert "absent_package is not installed" in problems(out)["a", "environment"]


def test_an_update_leaves_the_marks_of_earlier_handouts_alone(
    release_tiny, tiny, tmp_path, command
):
    out, notebook = release_tiny("id,name\na,Ann\n"), solved(tiny, answer="")
    notebook["cells"].append(code_cell("mean = ..."))  # a spare copy of the blank cell
    save(tmp_path / "in" / "a.ipynb", notebook)
    text = TINY.read_text("utf-8").replace("What did you find?", "What have you found?")
    (tmp_path / "tiny.md").write_text(text.replace("mean = x", "# Average x.\nmean = x"), "utf-8")
    release_tiny("id,name\na,Ann\n", tmp_path / "tiny.md", update=True)
    release_tiny("id,name\nb,Bo\n", tmp_path / "tiny.md")
    command("grade", out, tmp_path / "in")
    assert (gradebook(out)["a"]["status"], totals(out)["a"]) == ("graded", "7")


def scores_recorded(out):
    try:
        database = sqlite3.connect(f"{(out / 'private/record.sqlite').as_uri()}?mode=ro", uri=True)
        return database.execute("SELECT * FROM events WHERE kind = 'Scored'").fetchall()
    except sqlite3.OperationalError:
        return []


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("cause", ["Ctrl-C", "kill", "a worker dies"])
def test_an_interrupted_run_resumes(release_tiny, tiny, tmp_path, command, cause):
    out = release_tiny("id,name\na,Ann\nb,Bo\n")
    waiting, go = tmp_path / "waiting", tmp_path / "go"
    wait = f"import os, time\nopen({str(waiting)!r}, 'w').close()\n"
    wait += f"while not os.path.exists({str(go)!r}): time.sleep(0.1)\nmean ="
    save(tmp_path / "in" / "a.ipynb", solved(tiny))
    save(tmp_path / "in" / "b.ipynb", solved(tiny, ("mean =", wait)))
    start = [sys.executable, "-m", "coursework", "grade", out, tmp_path / "in", "--no-sandbox"]
    with subprocess.Popen(
        [*start, "--time-limit", "600"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
    ) as run:
        while run.poll() is None and not (waiting.exists() and scores_recorded(out)):
            time.sleep(0.1)
        family = psutil.Process(run.pid).children()
        workers = [child for child in family if "spawn_main" in " ".join(child.cmdline())]
        if cause == "a worker dies":
            workers[0].kill()
        else:
            run.send_signal(signal.SIGINT if cause == "Ctrl-C" else signal.SIGTERM)
        said = run.communicate(timeout=300)[1]
    go.touch()
    assert "Run the same command again" in said and "Traceback" not in said
    assert not any(worker.is_running() for worker in workers)
    said = command("grade", out, tmp_path / "in")
    assert "Notebooks run: 1 " in said and "Marks changed for 2" in said
    assert totals(out) == {"a": "7", "b": "7"}
