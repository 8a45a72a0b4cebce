"""The chapters' exercises, run as the page runs them but without a browser."""

import json
import re
import subprocess
import sys
import tomllib
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

import nbformat
import pytest
from book_pages import CHAPTERS, ROOT
from mutants import survivors

from course_book.exercises import Exercise, read_exercises

RUN_WITH_NUMPY_ALONE = """
import json, sys
sys.path.insert(0, "book/python")
from page.exercise import NOTEBOOK_ONLY, run
sys.modules.update(dict.fromkeys(NOTEBOOK_ONLY))
exercises = json.load(sys.stdin)
print(json.dumps([[run(e[k]) for k in ("starter", "solution")] for e in exercises]))
"""
each_chapter = pytest.mark.parametrize("chapter", CHAPTERS)


def exercises_of(chapter):
    return read_exercises(ROOT / f"{chapter}.ipynb")


@each_chapter
def test_each_cell_runs_alone_and_only_the_solution_passes(chapter):
    exercises = exercises_of(chapter)
    assert sum(exercise.checked for exercise in exercises) >= 2
    process = subprocess.run(
        [sys.executable, "-c", RUN_WITH_NUMPY_ALONE],
        input=json.dumps([asdict(exercise) for exercise in exercises]),
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    for exercise, (starter, solution) in zip(exercises, json.loads(process.stdout), strict=True):
        assert [starter.get("error"), solution.get("error")] == [None, None], exercise.name
        verdicts = [starter.get("passed"), solution.get("passed")]
        expected = [False, True] if exercise.checked else [None, None]
        assert verdicts == expected, (exercise.name, solution.get("verdict"))
        assert exercise.checked or solution["printed"] or solution["pictures"]


@each_chapter
def test_every_exercise_with_code_runs_in_the_page_or_says_why_not(chapter):
    kinds, has_code, title = {}, set(), None
    for cell in nbformat.read(ROOT / f"{chapter}.ipynb", as_version=4).cells:
        if cell.cell_type == "markdown":
            for heading in re.findall(r"^#{1,3} (.*)", cell.source, re.MULTILINE):
                title = heading if heading.startswith("Exercise ") else None
        if title:
            tags = {"exercise", "no-code", "notebook-only"} & set(cell.metadata.get("tags", []))
            kinds.setdefault(title, []).extend(tags)
            if cell.cell_type == "code":
                has_code.add(title)
    unclear = sorted(title for title in has_code if len(kinds[title]) != 1)
    assert unclear == [], "give each a starter, or tag its heading no-code or notebook-only"
    allowed = 2 if "your-own-data" in chapter else 1
    assert list(kinds.values()).count(["notebook-only"]) <= allowed


@each_chapter
def test_each_check_is_outside_the_notebook_and_has_cases_and_slips(chapter):
    assert "lib.Check" not in (ROOT / f"{chapter}.ipynb").read_text("utf-8")
    exercises = exercises_of(chapter)
    assert len({exercise.name for exercise in exercises}) == len(exercises)
    module = import_module(f"lib.exercises.chapter{Path(chapter).name[:2]}")
    checks = {name: check for name, check in vars(module).items() if name.startswith("check_")}
    assert sorted(checks) == sorted(e.name.partition("(")[0] for e in exercises if e.checked)
    assert [name for name, c in checks.items() if len(c.cases) == 1 or not c._slips] == []


@each_chapter
def test_every_mutant_of_a_solution_fails_its_check_or_is_listed_as_equivalent(chapter):
    listing = Path(__file__).with_name("equivalent") / f"{Path(chapter).name}.toml"
    listed = tomllib.loads(listing.read_text("utf-8")) if listing.exists() else {}
    assert all(listed.values()), "say why each is right"
    passed = set()
    for exercise in (exercise for exercise in exercises_of(chapter) if exercise.checked):
        tried, found = survivors(exercise)
        assert tried or not re.search(r"^def ", exercise.solution, re.MULTILINE), exercise.name
        passed |= found
    lines = "".join(f'\n{json.dumps(name)} = ""' for name in sorted(passed - set(listed)))
    if lines:
        advice = f"Add cases that refuse these, or list them with a reason in {listing}:"
        pytest.fail(advice + lines, pytrace=False)
    assert set(listed) == passed, "these are listed, but no longer survive"


WEAK = """
def worst(e, count):
    return np.sort(e**2)[-count:].sum()
check_it = lib.Check(lambda e, n: sum(sorted(e * e)[::-1][:n]), cases={})
check_it(worst)
"""


def test_mutation_finds_what_weak_cases_let_through_and_nothing_once_they_are_strong():
    def found(cases):
        return survivors(Exercise("check_it(worst)", WEAK.format(cases)))[1]

    equivalent = {"check_it: e = abs(e)", "check_it: return abs(np.sort(e ** 2)[-count:].sum())"}
    sorted_rows = "(np.array([1.0, 3, 4]), 2), (np.array([0.0, 1, 5]), 2)"
    assert found(f"[{sorted_rows}]") == equivalent | {
        "check_it: count is ignored",
        "check_it: return (e ** 2)[-count:].sum()",
    }
    assert found(f"[{sorted_rows}, (np.array([-6.0, 1, 2, 3]), 1)]") == equivalent


def test_mutation_follows_a_value_back_through_a_loop_that_may_never_end():
    solution = "n = 0\nwhile n < 4:\n    n += 2\ncheck_it = lib.Check(4)\ncheck_it(n)"
    assert survivors(Exercise("check_it(n)", solution))[1] == {
        "check_it: while n < 3:",
        "check_it: n += 1",
    }
