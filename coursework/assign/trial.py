"""Try a master before anyone is given it."""

import ast

from coursework.assign import library, master
from coursework.assignment import Assignment
from coursework.grade.scoring.results import Score
from coursework.grade.scoring.score import score
from coursework.key import answer_key
from coursework.sandbox import Limits, Unsandboxed


def faults(assignment: Assignment, must_be_secret: bool) -> list[str]:
    """Where the solution fails, and where the handout gives marks away."""
    found = []
    for slip in (slip for question in assignment.questions for slip in question.slips):
        try:
            ast.parse(assignment.solution[slip.cell].replace(slip.right, slip.wrong))
        except SyntaxError as error:
            found.append(f"The slip that writes {slip.wrong!r} is not valid Python: {error.msg}.")
    cells = [cell for cell in assignment.notebook["cells"] if cell["cell_type"] == "code"]
    try:
        with answer_key(assignment, assignment.draw_data("trial", "trial"), strict=False) as key:
            found += [f"The master's code fails: {error}" for error in key.__errors__]
        solved = _score(assignment, assignment.solution)
        found += _leaks(assignment) if must_be_secret else []
        blank = _score(assignment, [f"{cell['source']}\n" for cell in cells])  # as if edited
    except Exception as error:  # in make_data, or of syntax
        return [*found, f"The master's code fails: {type(error).__name__}: {error}"]
    for name, checks in solved.checks.items():
        failed = [c.remark or c.about for c in checks if c.followed or not c.passed]
        found += [f"The master's solution fails a test of {name}: {text}" for text in failed]
        if blank.points(name):
            found.append(f"The blank handout earns marks on {name}. Is '# SOLUTION' missing?")
    return found


def _leaks(assignment: Assignment) -> list[str]:
    """A private master is of no use if copying the public solution most like it gets a pass."""
    texts = {path: path.read_text("utf-8") for path in map(library.find, library.shipped())}
    public = master.load(max(texts, key=lambda p: sum(a in texts[p] for a in assignment.answers)))
    result = _score(assignment, [cell for cell in public.solution if cell not in public.setup])
    possible = sum(question.points for question in assignment.questions if not question.written)
    fault = (
        f"The public solution earns {result.total:g} of this master's {possible:g} automatic "
        f"marks, on {', '.join(filter(result.points, result.checks))}. Change what they ask, "
        "until it earns half or less, or else add --allow-public-solution."
    )
    return [fault] if result.total > possible / 2 else []


def _score(assignment: Assignment, code: list[str]) -> Score:
    data = assignment.draw_data("trial", "trial")
    return score(assignment, code, data, Unsandboxed(), Limits(seconds=120), strict=False)
