"""An assignment as it is stored in a release: its handout, its tests and its solution."""

import ast
import copy
import hashlib
import json
import re
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic import BaseModel

from coursework.storage import Files, digest

STAMP_FORMAT = 1


def is_answer(cell: dict[str, Any]) -> bool:
    """Whether this cell of a handout is for the student to fill in."""
    return "otter_answer_cell" in cell["metadata"].get("tags", [])


def is_own_code(cell: dict[str, Any]) -> bool:
    """Whether this is a code cell from the master, and not one that otter added."""
    added = cell["source"].startswith(("grader.check", "# Initialize Otter"))
    return cell["cell_type"] == "code" and not added


class Test(BaseModel):
    source: str  # one function, whose parameters name variables in the student's notebook
    points: float
    hidden: bool

    @property
    def definition(self) -> ast.FunctionDef:
        [function] = ast.parse(self.source).body
        assert isinstance(function, ast.FunctionDef)
        return function

    @cached_property
    def names(self) -> list[str]:
        return [parameter.arg for parameter in self.definition.args.args]

    @cached_property
    def about(self) -> str:
        unnamed = "A hidden test" if self.hidden else "A self-check"
        return ast.get_docstring(self.definition) or unnamed


class Slip(BaseModel, frozen=True):
    """A usual mistake: what to tell a student, and the change to the solution that makes it."""

    message: str
    cell: int  # of the solution
    right: str
    wrong: str
    name: str = ""  # shared by the slips that are one mistake, made in several questions

    @property
    def identity(self) -> str:
        return self.name or self.message


class Question(BaseModel):
    name: str
    points: float = 0
    written: bool = False
    prompt: str = ""
    rubric: str = ""  # with the sample answer
    tests: list[Test] = []
    slips: list[Slip] = []

    @property
    def title(self) -> str:
        return self.prompt.partition("\n")[0].lstrip("# ") or self.name

    @property
    def quoted(self) -> list[str]:
        """The variables that the rubric names in backticks."""
        return list(dict.fromkeys(re.findall(r"`(\w+)`", self.rubric)))


class Assignment(BaseModel):
    name: str
    questions: list[Question]
    notebook: dict[str, Any]  # the handout
    self_checks: Files
    setup: list[str]  # the code cells before the first question
    solution: list[str]  # every code cell, with the answers in
    data_code: str  # defines make_data(rng)
    retired: list[dict[str, Any]] = []  # cells that only earlier versions of the handout had

    @property
    def handed_out(self) -> list[dict[str, Any]]:
        """Every cell that a student may have been given."""
        return [*self.retired, *self.notebook["cells"]]

    def succeeding(self, *others: Assignment) -> Self:
        """Itself, knowing the cells of these other versions too."""
        versions: list[Assignment] = [self, *others]
        cells = {json.dumps(c): c for version in versions for c in version.handed_out}
        retired = [cell for cell in cells.values() if cell not in self.notebook["cells"]]
        return self.model_copy(update={"retired": retired})

    @property
    def out_of(self) -> dict[str, float]:
        return {question.name: question.points for question in self.questions}

    @property
    def points(self) -> float:
        return sum(self.out_of.values())

    @property
    def scheme(self) -> str:
        """A digest of all that decides which answers are right."""
        tests = {q.name: [(test.source, test.points) for test in q.tests] for q in self.questions}
        return digest((tests, self.solution))

    @property
    def answers(self) -> list[str]:
        """The variables that earn marks, in the order of the tests."""
        tests = [test for question in self.questions for test in question.tests if test.points]
        return list(dict.fromkeys(name for test in tests for name in test.names))

    def draw_data(self, secret: str, student_id: str) -> Files:
        """One student's CSV files, which depend on nothing but the secret and their id."""
        digest = hashlib.sha256(f"{secret}/{student_id}".encode()).digest()
        namespace: dict[str, Any] = {}
        exec(self.data_code, namespace)
        tables = namespace["make_data"](np.random.default_rng(int.from_bytes(digest)))
        return {
            name: table.to_csv(index=False, lineterminator="\n") for name, table in tables.items()
        }

    def handout(self, student_id: str | None = None) -> Files:
        """The notebook, stamped with whom it is for, and its self-checks."""
        notebook = copy.deepcopy(self.notebook)
        stamp = {"format": STAMP_FORMAT, "assignment": self.name, "student": student_id}
        notebook["metadata"]["coursework"] = stamp
        return {f"{self.name}.ipynb": json.dumps(notebook, indent=1) + "\n", **self.self_checks}

    def solved(self) -> dict[str, Any]:
        """The notebook as a student with full marks would hand it in."""
        notebook, answers = copy.deepcopy(self.notebook), iter(self.solution)
        rubrics = {question.name: question.rubric for question in self.questions}
        for cell in notebook["cells"]:
            if is_own_code(cell):
                cell["source"] = next(answers)
            elif is_answer(cell):
                cell["source"] = rubrics.get(cell["metadata"].get("answers"), "")
        return notebook
