"""What runs on Gradescope: score one submission as ``grade`` does, and write ``results.json``."""

import json
from pathlib import Path
from typing import Any

from coursework.assignment import Assignment, Question
from coursework.grade.files import read_submissions
from coursework.grade.scoring.results import Check, Score
from coursework.grade.scoring.score import score
from coursework.sandbox import Limits, Sandbox, Unsandboxed
from coursework.sandbox.inside.watch import cap_memory
from coursework.storage import read_files, write

Results = dict[str, Any]
HOME = "/opt/home"  # made by setup.sh


class AnotherUser(Unsandboxed):
    """Gradescope gives each submission a container, in which only the grader should be root."""

    def command(self, limits: Limits, label: str) -> list[str]:
        nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--no-new-privs"]
        return [*nobody, "env", f"--chdir={HOME}", f"HOME={HOME}", *super().command(limits, label)]


def results(root: Path, sandbox: Sandbox) -> Results:
    """The marks stay hidden until they are published. Only self-checks show at once."""
    assignment = Assignment.model_validate_json((root / "source/assignment.json").read_bytes())
    data = read_files(root / "source/data")
    found = read_submissions(root / "submission", assignment, set(data))
    usable = [(file, notebook) for file, notebook in found if notebook and not file.fault]
    worked = [pair for pair in usable if not pair[0].untouched] or usable
    if len({file.work for file, _ in worked}) != 1:
        faults = [f"{file.path} {file.fault}." for file, _ in found if file.fault]
        said = [f"{len(worked)} different notebooks were uploaded."] if worked else faults
        said.append(f"Nothing was marked. Upload your notebook for {assignment.name} alone.")
        return {"score": 0, "output": " ".join(said)}
    try:
        result = score(assignment, worked[0][1].code, data, sandbox, Limits())
    except TimeoutError as error:
        return {"score": 0, "output": f"Your notebook {error}. Look for an endless loop."}

    questions = [question for question in assignment.questions if not question.written]
    marks = [
        {
            "name": question.title,
            "score": result.points(question.name),
            "max_score": question.points,
            "output": "\n".join(_explain(c) for c in result.checks[question.name] if c.points),
            "visibility": "after_published",
        }
        for question in questions
    ]
    # A notebook chooses the words of its errors, but they come before any test has run.
    errors = [f"Code cell {number}: {error}" for number, error in result.errors.items()]
    shown = [line for question in questions for line in _self_checks(question, result)] + errors
    return {"tests": [{"name": "Self-checks", "output": "\n".join(shown)}, *marks]}


def _self_checks(question: Question, result: Score) -> list[str]:
    return [
        f"{question.name}: {'passed' if check.passed else check.remark or 'failed'}"
        for test, check in zip(question.tests, result.checks[question.name], strict=True)
        if not (test.hidden or test.points)
    ]


def _explain(check: Check) -> str:
    if check.followed:
        return f"Right apart from an earlier slip, which costs you only once: {check.about}"
    yours = [f"Your {name} is {value}." for name, value in check.yours.items()]
    verdict = "Right:" if check.passed else "Not right:"
    return " ".join([verdict, check.about, *yours, check.remark]).strip()


if __name__ == "__main__":
    cap_memory(Limits.megabytes)
    root = Path("/autograder")
    write(root / "results/results.json", json.dumps(results(root, AnotherUser())))
