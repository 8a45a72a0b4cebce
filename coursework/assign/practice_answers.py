"""Work out what ``practice_check.py`` needs: right and mistaken values, but no solution code."""

import contextlib
import json
import re
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from coursework import compare
from coursework.assign import practice_check
from coursework.assignment import Assignment, Question, Test
from coursework.key import Key, answer_key, run_test, solve
from coursework.sandbox.inside import values
from coursework.storage import Files

Case = dict[str, Any]
LAST_CHECK = """

@test_case(points=None, hidden=False, name="the answer itself")
def test_the_answer_itself(env):
    import runpy

    runpy.run_path("tests/answers/check.py")["check"]({question!r}, env)
"""


def exact_checks(assignment: Assignment, data: Files) -> Files:
    """The self-checks, each followed by a comparison with the real answer."""
    questions = [question for question in assignment.questions if question.tests]
    with answer_key(assignment, data) as key:
        cases = {question.name: _cases(assignment, question, key) for question in questions}
    modules = [Path(str(m.__file__)).read_text("utf-8") for m in (compare, values, practice_check)]
    files = {
        "tests/answers/answers.json": json.dumps(cases, default=values.encode),
        "tests/answers/check.py": re.sub(r"(?m)^from coursework.*\n", "", "\n\n".join(modules)),
    }
    for name in cases:
        text = re.sub("(?m)^points = .*", "points = 0", assignment.self_checks[f"tests/{name}.py"])
        files[f"tests/{name}.py"] = text.rstrip() + "\n" + LAST_CHECK.format(question=name)
    return files


def _cases(assignment: Assignment, question: Question, key: Key) -> list[Case]:
    cases = [case for test in question.tests if test.points for case in _observe(test, key)]
    for slip in question.slips:
        so_far = assignment.model_copy(update={"solution": assignment.solution[: slip.cell + 1]})
        slipped = solve(so_far, [slip])
        for case in cases:
            with contextlib.suppress(Exception):  # the slip may leave it with no value
                value = getattr(slipped, case["name"])
                value = value(*case["args"], **case["kwargs"]) if callable(value) else value
                if not compare.close(value, *case["right"]):
                    case["slips"][slip.message] = value
    return cases


def _observe(test: Test, key: Key) -> Iterator[Case]:
    """Run a test on the right answers, and see how it calls them and what it would accept."""
    calls: list[Case] = []
    comparisons: list[tuple[Any, tuple[Any, ...]]] = []

    def watched(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            result = function(*args, **kwargs)
            calls.append({"name": name, "args": args, "kwargs": kwargs, "right": [result]})
            return result

        return call

    def close(answer: Any, *accepted: Any) -> bool:
        comparisons.append((answer, accepted))
        return True

    right = {name: getattr(key, name) for name in test.names}
    answers = [watched(name, value) if callable(value) else value for name, value in right.items()]
    run_test(test, types.SimpleNamespace(**vars(key) | {"close": close}), answers)
    stored = [{"name": n, "right": [value]} for n, value in right.items() if not callable(value)]
    for case in calls + stored:
        [value] = case["right"]
        others = [v for answer, accepted in comparisons if answer is value for v in accepted]
        yield case | {"right": [value, *(v for v in others if v is not value)], "slips": {}}
