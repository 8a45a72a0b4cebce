"""The chapters' self-checking exercises, run as the page runs them but without a browser."""

import json
import re
import subprocess
import sys
from dataclasses import asdict

import nbformat
import pytest
from book_pages import CHAPTERS, ROOT

from course_book.exercises import read_exercises

RUN_WITH_NUMPY_ALONE = """
import json, sys
sys.path.insert(0, "book/python")
from page.exercise import NOTEBOOK_ONLY, run
sys.modules.update(dict.fromkeys(NOTEBOOK_ONLY))
exercises = json.load(sys.stdin)
print(json.dumps([[run(e["check"], e[k]) for k in ("starter", "solution")] for e in exercises]))
"""


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_has_two_whose_solutions_pass_and_whose_starters_run_but_do_not(chapter):
    exercises = read_exercises(ROOT / f"{chapter}.ipynb")
    assert len(exercises) >= 2
    process = subprocess.run(
        [sys.executable, "-c", RUN_WITH_NUMPY_ALONE],
        input=json.dumps([asdict(exercise) for exercise in exercises]),
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    for exercise, (starter, solution) in zip(exercises, json.loads(process.stdout), strict=True):
        assert starter.get("passed") is False, (exercise.name, starter)
        assert solution.get("passed") is True, (exercise.name, solution)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_each_exercise_has_a_check_of_its_own_that_is_out_of_sight_and_names_a_slip(chapter):
    exercises = read_exercises(ROOT / f"{chapter}.ipynb")
    checks = [re.match(r"\w*", exercise.name)[0] for exercise in exercises]
    assert len(set(checks)) == len(checks)
    for check, exercise in zip(checks, exercises, strict=True):
        assert f"{check} = lib.Check(" in exercise.check and "slips=" in exercise.check
    for cell in nbformat.read(ROOT / f"{chapter}.ipynb", as_version=4).cells:
        if "exercise-check" in cell.metadata.get("tags", []):
            assert "remove-cell" in cell.metadata.tags and cell.metadata.jupyter.source_hidden
            assert cell.source.startswith("#"), "JupyterLab shows a folded cell's first line"
