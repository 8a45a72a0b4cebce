"""Run a notebook, try every test, and explain each one that fails."""

import contextlib
import re
from numbers import Real

from coursework import compare
from coursework.assignment import Assignment, is_answer
from coursework.grade.scoring.attempts import Attempt
from coursework.grade.scoring.follow_through import FollowThrough
from coursework.grade.scoring.results import Check, Score
from coursework.grade.scoring.running import Blank, OverBudget, Run, Session, Unanswered, printable
from coursework.key import Key, answer_key
from coursework.sandbox import Limits, Sandbox
from coursework.storage import Files


def score(
    assignment: Assignment,
    code: list[str],
    data: Files,
    sandbox: Sandbox,
    limits: Limits,
    strict: bool = True,
) -> Score:
    cells = _cells_to_run(assignment, code)
    session = Session(data, assignment.answers, sandbox, limits)
    run = Run(session, cells, mend={})
    with answer_key(assignment, data, strict) as key, contextlib.closing(session):
        try:
            # Feedback quotes values, errors and self-checks, so they precede any hidden input.
            attempts = [
                Attempt.read(q, test, run) for q in assignment.questions for test in q.tests
            ]
            errors = sorted(run.errors.items())
            for attempt in sorted(attempts, key=lambda attempt: attempt.test.hidden):
                attempt.failure = attempt.failure_against(key)
        except OverBudget:
            raise TimeoutError(f"used up all {limits.budget:g} seconds") from None
        handed_out = {cell["source"] for cell in assignment.handed_out}
        written = {n: source for n, source in cells.items() if source not in handed_out}
        words = set(re.findall(r"\w+", "\n".join(written.values())))
        missing = sorted(session.missing & words)  # so never a test's input
        for attempt in attempts:  # an answer that none of their own cells sets was not attempted
            absent = [name for name in attempt.test.names if name not in words]
            if absent and attempt.failure and not attempt.readings:
                attempt.failure = Blank(f"{absent[0]} is not answered.")

        quoted = [name for question in assignment.questions for name in question.quoted]
        own = {name: value for attempt in attempts for name, value in attempt.values.items()}
        facts = {n: getattr(key, n) for n in quoted if isinstance(getattr(key, n, None), Real)}
        result = Score(
            checks={q.name: [] for q in assignment.questions if not q.written},
            errors={n: text for n, text in errors if n > 0 and n in written},
            stopped=list(session.stopped),
            environment=[f"{name} is not installed" for name in missing] + sorted(run.outside),
            facts=facts,
            own_facts={name: compare.shown(own[name]) for name in facts if name in own},
        )
        session.seconds_left = limits.budget  # follow-through can only add marks
        follow_through = FollowThrough(assignment, key, run)
        for attempt in attempts:
            result.checks[attempt.question.name].append(_check(attempt, key, follow_through))
    return result


def _cells_to_run(assignment: Assignment, code: list[str]) -> dict[int, str]:
    # The handout's set-up goes first, as cells 0, -1, ..., in case the student deleted it.
    cells = enumerate([*assignment.setup, *code], start=1 - len(assignment.setup))
    # A spare copy of an unanswered cell would wipe out the real answer.
    blanks = {cell["source"] for cell in assignment.handed_out if is_answer(cell)}
    return {n: source for n, source in cells if not (source in blanks and "..." in source)}


def _check(attempt: Attempt, key: Key, follow_through: FollowThrough) -> Check:
    test, failure = attempt.test, attempt.failure
    check = Check(about=test.about, points=test.points, passed=failure is None)
    if failure is None:
        return check
    if isinstance(failure, Unanswered) or (isinstance(failure, AssertionError) and not test.hidden):
        check.remark = printable(failure)
    if not test.points:
        return check

    values = {name: value for name, value in attempt.values.items() if not callable(value)}
    right = {name: getattr(key, name) for name in test.names if hasattr(key, name)}
    check.yours = {name: compare.shown(value) for name, value in values.items()}
    check.right = {name: compare.shown(v) for name, v in right.items() if not callable(v)}
    with contextlib.suppress(OverBudget):
        if not isinstance(failure, Blank) and follow_through.earns_credit(attempt):
            return check.model_copy(update={"passed": True, "followed": True, "remark": ""})
        if slip := follow_through.charge(attempt):
            check.remark = slip.message
    for name in (attempt.values.keys() - values.keys()) & check.right.keys():
        check.remark = f"{name} is a function or method, and not its result. Is a () missing?"
    for name in filter(right.__contains__, values):
        if not check.remark and not compare.close(values[name], right[name]):
            hint = compare.likely_slip(values[name], right[name])
            check.remark = hint and f"{name}: {hint}"
    return check
