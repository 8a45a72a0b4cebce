"""Turn a master notebook into an assignment, with ``otter assign`` doing the splitting."""

import ast
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import otter.assign
from otter.assign import blocks
from otter.assign.utils import is_ignore_cell
from otter.test_files import ExceptionTestFile

from coursework.assign.handout import self_check_text, tidy
from coursework.assignment import Assignment, Question, Slip, Test, is_own_code

OTTER_SETTINGS = {
    "tests": {"files": True, "ok_format": False},
    "check_all_cell": True,
    "export_cell": False,
    "generate": False,
    "show_question_points": True,
}
TAKEN = {"id", "name", "status", "total", "comment", "adjustment", "late", "notes", "version"}


def load(master: Path) -> Assignment:
    assignment, faults = read(master)
    refuse(faults)
    return assignment


def refuse(faults: list[str]) -> None:
    if faults:
        raise ValueError("\n- ".join(["The master needs correcting.", *faults]))


def read(master: Path) -> tuple[Assignment, list[str]]:
    """The assignment and its faults. Those that leave no assignment are raised, with the rest."""
    cells, faults = read_cells(master), list[str]()
    questions, setup = _outline(cells, faults)
    data_code = [cell.source for cell in cells if "def make_data(" in cell.source] or [""]
    if len(data_code) != 1 or not data_code[0].lower().startswith("# ignore"):
        faults.append("It needs one cell that starts '# IGNORE' and defines make_data.")
    names = [question.name.lower() for question in questions]
    if not names or len(set(names) - TAKEN) < len(names) or not all(map(str.isidentifier, names)):
        refuse([*faults, f"Each question needs a name of its own, such as q1. Found: {names}."])

    with tempfile.TemporaryDirectory() as folder:
        try:
            built = run_otter(master.stem, cells, Path(folder), OTTER_SETTINGS)
        except Exception as error:  # otter reports faults with many kinds of exception
            refuse([*faults, f"otter could not read it: {error}"])
        handout = nbformat.read(built / "student" / f"{master.stem}.ipynb", as_version=4)
        solved = nbformat.read(built / "autograder" / f"{master.stem}.ipynb", as_version=4)
        self_checks = {
            f"tests/{path.name}": self_check_text(path.read_text())
            for path in sorted((built / "student" / "tests").glob("*.py"))
        }
        for question in (question for question in questions if not question.written):
            question.tests = _read_tests(built / f"autograder/tests/{question.name}.py", faults)
            question.points = sum(test.points for test in question.tests)

    tidy(handout)
    assignment = Assignment(
        name=master.stem,
        questions=questions,
        notebook=handout,
        self_checks=self_checks,
        setup=setup,
        solution=[cell.source for cell in solved.cells if is_own_code(cell)],
        data_code=data_code[0],
    )
    return assignment, faults


def read_cells(master: Path) -> list[Any]:
    if master.suffix not in (".md", ".ipynb"):
        raise ValueError(f"A master is a .md or .ipynb file, and {master} is neither.")
    try:
        cells = jupytext.read(master).cells
        return list(blocks.extract_all_fenced_otter_cells([c for c in cells if c.source.strip()]))
    except Exception as error:
        raise ValueError(f"{master} cannot be read as a master: {error}") from error


def _outline(cells: list[Any], faults: list[str]) -> tuple[list[Question], list[str]]:
    """List the questions and the set-up code, and label each written question's cells."""
    questions: list[Question] = []
    setup = []
    code: list[tuple[str, str]] = []  # the solution's cells, each with its question's name
    declared: list[tuple[Question, str]] = []
    inside: list[blocks.BlockType] = []
    for cell in cells:
        begun = [kind for kind in blocks.BlockType if blocks.is_block_boundary_cell(cell, kind)]
        inside += begun
        if begun == [blocks.BlockType.QUESTION]:
            questions.append(_begin_question(cell, faults))
        elif inside and blocks.is_block_boundary_cell(cell, inside[-1], end=True):
            inside.pop()
        elif is_ignore_cell(cell):
            if inside and questions and re.search(r"^slips\b", cell.source, re.M):
                declared.append((questions[-1], cell.source))
        elif cell.cell_type == "code" and blocks.BlockType.TESTS not in inside:
            code.append((questions[-1].name if questions and inside else "", cell.source))
            setup += [] if questions else [cell.source]
        elif questions and inside and cell.cell_type == "markdown":
            question = questions[-1]
            if inside[-1] is blocks.BlockType.SOLUTION:
                question.rubric = f"{question.rubric}\n\n{cell.source}".strip()
            else:
                question.prompt = f"{question.prompt}\n\n{cell.source}".strip()
                if question.written:
                    cell.metadata["answers"] = question.name

    for question, source in declared:
        question.slips += _read_slips(question.name, source, code, faults)
    return questions, setup


def _read_slips(
    question: str, source: str, code: list[tuple[str, str]], faults: list[str]
) -> Iterator[Slip]:
    try:
        for message, (right, wrong, *name) in ast.literal_eval(source.partition("=")[2]).items():
            cells = [n for n, (q, cell) in enumerate(code) if q == question and right in cell]
            if len(cells) == 1:
                change = {"cell": cells[0], "right": right, "wrong": wrong}
                yield Slip(message=message, name="".join(name), **change)
            else:
                where = "which must be in just one cell of that question's solution"
                faults.append(f"A slip of {question} changes {right!r}, {where}.")
    except ValueError, SyntaxError, TypeError, AttributeError:
        form = 'slips = {"What to tell the student.": ("right code", "wrong code")}'
        faults.append(f"Write the slips of {question} like this: {form}")


def _begin_question(cell: Any, faults: list[str]) -> Question:
    try:
        config = blocks.get_cell_config(cell)
        written = config.get("manual", False)
        points = config.get("points", 1) if written else 0
        return Question(name=config.get("name", ""), written=written, points=points)
    except Exception:  # from YAML, otter or pydantic
        faults.append(f"Write these settings like 'name: q1':\n{cell.source}")
        return Question(name="")


def run_otter(name: str, cells: list[Any], folder: Path, settings: dict[str, Any]) -> Path:
    config = "\n".join(["# ASSIGNMENT CONFIG", *(f"{k}: {v}" for k, v in settings.items())])
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
    notebook.cells = [nbformat.v4.new_raw_cell(config), *cells]
    source = folder.resolve() / f"{name}.ipynb"
    nbformat.write(notebook, source)
    otter.assign.main(str(source), str(source.parent / "built"), no_run_tests=True)
    return folder / "built"


def _read_tests(path: Path, faults: list[str]) -> list[Test]:
    if not path.exists():
        faults.append(f"Question {path.stem} needs tests, or 'manual: true'.")
        return []
    functions = [n for n in ast.parse(path.read_text()).body if isinstance(n, ast.FunctionDef)]
    if len({function.name for function in functions}) < len(functions):
        faults.append(f"Two tests of question {path.stem} have the same name.")
        return []
    cases = ExceptionTestFile.from_file(str(path)).test_cases
    for function, case in zip(functions, cases, strict=True):
        function.decorator_list = []
        if not case.hidden and re.search(r"(import|from) key\b", ast.unparse(function)):
            faults.append(f"{function.name} in {path.stem} uses the key. Is '# HIDDEN' missing?")
    return [
        Test(source=ast.unparse(function), points=case.points or 0, hidden=case.hidden)
        for function, case in zip(functions, cases, strict=True)
    ]
