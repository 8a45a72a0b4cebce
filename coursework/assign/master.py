"""Turn a master notebook into an assignment, with ``otter assign`` doing the splitting."""

import ast
import re
import tempfile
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


def load(master: Path) -> Assignment:
    cells = read_cells(master)
    data_code = [cell.source for cell in cells if "def make_data(" in cell.source]
    if len(data_code) != 1 or not data_code[0].lower().startswith("# ignore"):
        raise ValueError(f"{master} needs one cell that starts '# IGNORE' and defines make_data.")
    questions, setup = _outline(cells)

    with tempfile.TemporaryDirectory() as folder:
        built = run_otter(master.stem, cells, Path(folder), OTTER_SETTINGS)
        handout = nbformat.read(built / "student" / f"{master.stem}.ipynb", as_version=4)
        solved = nbformat.read(built / "autograder" / f"{master.stem}.ipynb", as_version=4)
        self_checks = {
            f"tests/{path.name}": self_check_text(path.read_text())
            for path in sorted((built / "student" / "tests").glob("*.py"))
        }
        for question in questions:
            if not question.written:
                question.tests = _read_tests(built / "autograder" / "tests" / f"{question.name}.py")
                question.points = sum(test.points for test in question.tests)

    tidy(handout)
    return Assignment(
        name=master.stem,
        questions=questions,
        notebook=handout,
        self_checks=self_checks,
        setup=setup,
        solution=[cell.source for cell in solved.cells if is_own_code(cell)],
        data_code=data_code[0],
    )


def read_cells(master: Path) -> list[Any]:
    if master.suffix not in (".md", ".ipynb"):
        raise ValueError(f"A master is a .md or .ipynb file, and {master} is neither.")
    try:
        cells = jupytext.read(master).cells
        return list(blocks.extract_all_fenced_otter_cells([c for c in cells if c.source.strip()]))
    except Exception as error:
        raise ValueError(f"{master} cannot be read as a master: {error}") from error


def _outline(cells: list[Any]) -> tuple[list[Question], list[str]]:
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
            questions.append(_begin_question(cell))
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
        question.slips += _read_slips(question.name, source, code)
    names = [question.name.lower() for question in questions]
    taken = {"id", "name", "status", "total", "comment", "adjustment", "late", "notes", "version"}
    if not names or len(set(names) - taken) < len(names) or not all(map(str.isidentifier, names)):
        raise ValueError(f"Each question needs a name of its own, such as q1. Found: {names}.")
    return questions, setup


def _read_slips(question: str, source: str, code: list[tuple[str, str]]) -> list[Slip]:
    try:
        written = ast.literal_eval(source.partition("=")[2].strip())
        changes = [(message, right, wrong) for message, (right, wrong) in written.items()]
    except ValueError, SyntaxError, TypeError, AttributeError:
        form = 'slips = {"What to tell the student.": ("right code", "wrong code")}'
        raise ValueError(f"Write the slips of {question} like this: {form}") from None
    slips = []
    for message, right, wrong in changes:
        cells = [n for n, (owner, cell) in enumerate(code) if owner == question and right in cell]
        if len(cells) != 1:
            raise ValueError(
                f"A slip of {question} changes {right!r}, which must be in just one cell of that "
                "question's solution. Correct the slip, or delete it."
            )
        slips.append(Slip(message=message, cell=cells[0], right=right, wrong=wrong))
    return slips


def _begin_question(cell: Any) -> Question:
    try:
        config = blocks.get_cell_config(cell)
        written = config.get("manual", False)
        points = config.get("points", 1) if written else 0
        return Question(name=config.get("name", ""), written=written, points=points)
    except Exception as error:  # from YAML, otter or pydantic
        raise ValueError(f"Write these settings like 'name: q1':\n{cell.source}") from error


def run_otter(name: str, cells: list[Any], folder: Path, settings: dict[str, Any]) -> Path:
    config = "\n".join(["# ASSIGNMENT CONFIG", *(f"{k}: {v}" for k, v in settings.items())])
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
    notebook.cells = [nbformat.v4.new_raw_cell(config), *cells]
    source = folder.resolve() / f"{name}.ipynb"
    nbformat.write(notebook, source)
    try:
        otter.assign.main(str(source), str(source.parent / "built"), no_run_tests=True)
    except Exception as error:  # otter reports faults in a master with many kinds of exception
        raise ValueError(f"otter could not read the master: {error}") from error
    return folder / "built"


def _read_tests(path: Path) -> list[Test]:
    if not path.exists():
        raise ValueError(f"Question {path.stem} needs tests, or 'manual: true'.")
    functions = [n for n in ast.parse(path.read_text()).body if isinstance(n, ast.FunctionDef)]
    if len({function.name for function in functions}) < len(functions):
        raise ValueError(f"Two tests of question {path.stem} have the same name.")
    for function in functions:
        function.decorator_list = []
    cases = ExceptionTestFile.from_file(str(path)).test_cases
    for function, case in zip(functions, cases, strict=True):
        if not case.hidden and re.search(r"(import|from) key\b", ast.unparse(function)):
            raise ValueError(f"{function.name} in {path.stem} uses the key. Is '# HIDDEN' missing?")
    return [
        Test(source=ast.unparse(function), points=case.points or 0, hidden=case.hidden)
        for function, case in zip(functions, cases, strict=True)
    ]
