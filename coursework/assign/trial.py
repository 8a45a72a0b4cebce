"""Try a master before anyone is given it."""

import ast

from coursework.assign import library, master
from coursework.assignment import Assignment
from coursework.grade.scoring.results import Score
from coursework.grade.scoring.score import score
from coursework.key import with_slips
from coursework.sandbox import Limits, Unsandboxed


def try_out(assignment: Assignment) -> None:
    """Refuse a master whose solution fails a test, or whose handout gives marks away."""
    try:
        solved = _score(assignment, assignment.solution)
        for question in assignment.questions:
            for slip in question.slips:
                ast.parse(with_slips(assignment, [slip])[slip.cell])
    except Exception as error:
        raise ValueError(f"The master's code fails: {type(error).__name__}: {error}") from error
    cells = [cell for cell in assignment.notebook["cells"] if cell["cell_type"] == "code"]
    blank = _score(assignment, [f"{cell['source']}\n" for cell in cells])  # as if edited
    for name, checks in solved.checks.items():
        if failed := [c.remark or c.about for c in checks if c.followed or not c.passed]:
            raise ValueError(f"The master's solution fails a test of {name}: {failed[0]}")
        if blank.points(name):
            raise ValueError(f"The blank handout earns marks on {name}. Is '# SOLUTION' missing?")


def public_solution_earns(assignment: Assignment) -> dict[str, float]:
    """The marks, by question, of a student who copies the best of the public solutions."""
    best: dict[str, float] = {}
    for name in library.shipped():
        path = library.find(name)
        text = path.read_text(encoding="utf-8")
        if 2 * sum(answer in text for answer in assignment.answers) >= len(assignment.answers):
            public = master.load(path)
            given = [cell for cell in public.solution if cell not in public.setup]
            result = _score(assignment, given)
            earned = {name: result.points(name) for name in result.checks if result.points(name)}
            best = max(best, earned, key=lambda marks: sum(marks.values()))
    return best


def _score(assignment: Assignment, code: list[str]) -> Score:
    data = assignment.draw_data("trial", "trial")
    return score(assignment, code, data, Unsandboxed(), Limits(seconds=120))  # our own code
