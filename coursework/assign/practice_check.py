"""A practice copy's last self-check, which knows the right answers for the practice data.

This file is copied into each practice copy, beside the answers and the two modules that it uses.
"""

import json
from pathlib import Path
from typing import Any

from coursework.compare import close, likely_slip, shown
from coursework.sandbox.inside.values import decode


def check(question: str, variables: dict[str, Any]) -> None:
    text = Path(__file__).with_name("answers.json").read_text(encoding="utf-8")
    cases = json.loads(text, object_hook=decode)[question]
    for name in dict.fromkeys(case["name"] for case in cases):
        _check_answer(name, variables.get(name), [case for case in cases if case["name"] == name])


def _check_answer(name: str, answer: Any, cases: list[dict[str, Any]]) -> None:
    subject = f"On other data, what {name} returns" if callable(answer) else f"Your {name}"
    tries = [(c, answer(*c["args"], **c["kwargs"]) if callable(answer) else answer) for c in cases]
    for case, value in tries:
        if value is ... or value is None:
            raise AssertionError(f"{name} is not answered yet.")
        if not close(value, *case["right"]):
            named = (
                slip
                for slip in case["slips"]
                if all(close(v, c["slips"].get(slip, c["right"][0])) for c, v in tries)
            )
            hint = next(named, likely_slip(value, case["right"][0]))
            raise AssertionError(f"{subject} is {shown(value)}, which is not right. {hint}")
