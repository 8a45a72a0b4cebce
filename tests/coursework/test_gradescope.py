"""The autograder, against Gradescope's documented folders and ``results.json``."""

import json
import os
import subprocess
import zipfile

import pytest
from classroom import code_cell, load, save, solved

from coursework.assign.gradescope import gradescope_zip
from coursework.grade.gradescope import results
from coursework.sandbox import Unsandboxed

MSE = "np.mean((y - predicted) ** 2)"


def unpack(assignment, root):
    (root / "submission").mkdir(parents=True)
    (root / "a.zip").write_bytes(gradescope_zip(assignment, assignment.draw_data("a", "shared")))
    with zipfile.ZipFile(root / "a.zip") as archive:
        archive.extractall(root / "source")
    return root


def marks(found):
    return [test["score"] for test in found["tests"] if "score" in test]


def test_one_slip_costs_once_and_nothing_shows_before_it_is_published(tmp_path):
    hw4 = load("hw4")
    root = unpack(hw4, tmp_path)
    save(root / "submission" / "mine.ipynb", solved(hw4, (MSE, f"np.sqrt({MSE})")))
    save(root / "submission" / "hw4.ipynb", hw4.notebook)
    found = results(root, Unsandboxed())
    shown, first, second, *rest = found["tests"]
    assert (sum(marks(found)), first["max_score"] - first["score"]) == (15, 1)
    assert "Not right" in first["output"] and "earlier slip" in second["output"]
    assert {test["visibility"] for test in [first, second, *rest]} == {"after_published"}
    assert shown.keys() == {"name", "output"} and "q1: passed" not in shown["output"]
    assert not list(root.rglob("hw*.md"))


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([], "Upload your notebook for tiny"),
        (["essay.pdf"], "essay.pdf is not a notebook"),
        (["a.ipynb", "b.ipynb"], "2 different notebooks"),
    ],
)
def test_an_upload_that_cannot_be_marked_says_why_at_once(tiny, tmp_path, names, message):
    root = unpack(tiny, tmp_path)
    for name in names:
        save(root / "submission" / name, solved(tiny, answer=name))
    found = results(root, Unsandboxed())
    assert found["score"] == 0 and message in found["output"]


def test_its_two_scripts_work_in_a_bare_container_and_hide_the_solution(tiny, tmp_path, podman):
    root, notebook = unpack(tiny, tmp_path), solved(tiny, ("2 * values", "values"))
    probes = ["open('/autograder/source/assignment.json')", "open('/opt/course/planted', 'w')"]
    notebook["cells"] += map(code_cell, probes)
    save(root / "submission" / "tiny.ipynb", notebook)
    steps = "export SSL_CERT_FILE=$PIP_CERT; bash source/setup.sh && bash source/run_autograder"
    container = ["podman", "run", "--rm", "--volume", f"{root}:/autograder", "-w", "/autograder"]
    subprocess.run([*container, os.environ["COURSEWORK_BASE_IMAGE"], "sh", "-c", steps], check=True)
    found = json.loads((root / "results" / "results.json").read_text())
    assert marks(found) == [1, 0, 4]
    assert found["tests"][0]["output"].count("PermissionError") == 2
