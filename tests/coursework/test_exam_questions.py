"""Every question has one right answer, which depends on the draw. EXAM_DRAWS=1000 looks harder."""

import os
import re
from collections import Counter
from functools import cache

import exam_solvers
import pytest
from exam_solvers import NUMBER, Printed, numbers

from coursework.exam import bank, formats
from coursework.exam.question import TOLERANCE, show

DRAWS = int(os.environ.get("EXAM_DRAWS", 15))
SOURCES = {path.stem: bank.load(path) for path in bank.FILES}
every_question = pytest.mark.parametrize("name", SOURCES)


@cache
def draws(name):
    return SOURCES[name].variants("test", range(max(DRAWS, 50)))


def agrees(choice, expected):
    if isinstance(expected, str):
        return bool(re.search(rf"\b{re.escape(expected)}\b", choice))
    return numbers(choice)[-1] == pytest.approx(expected, rel=6e-4, abs=1e-9)  # four figures


def test_every_chapter_has_five_questions_and_all_four_kinds():
    for chapter in range(1, 14):
        kinds = [s.kind for name, s in SOURCES.items() if name.startswith(f"c{chapter:02}_")]
        assert len(kinds) >= 5 and len(set(kinds)) == 4
    assert all(source.chapter == int(name[1:3]) for name, source in SOURCES.items())


@every_question
def test_the_printed_question_leads_to_the_key_and_to_no_other_answer(name):
    for q in draws(name)[:DRAWS]:
        expected = getattr(exam_solvers, name)(Printed(q))
        if SOURCES[name].kind == "calculate":
            assert q.answer == pytest.approx(expected, rel=1e-4)
            margin = TOLERANCE * abs(q.answer)
            assert abs(float(f"{expected:.3g}") - q.answer) <= margin
            assert all(abs(slip - q.answer) > 2 * margin for slip in q.slips.values())
            assert show(q.answer) in show(q.steps[-1])
        elif SOURCES[name].kind == "flaw":
            claims = zip(q.choices, expected, strict=True)
            assert [claim for claim, fact in claims if not agrees(claim, fact)] == [q.answer]
        else:
            assert [choice for choice in q.choices if agrees(choice, expected)] == [q.answer]


@every_question
def test_knowing_the_source_does_not_give_the_answer(name):
    def commonest(values):
        return Counter(values).most_common(1)[0][1] / len(questions)

    questions = draws(name)
    if SOURCES[name].kind == "calculate":
        assert commonest(show(q.answer) for q in questions) <= 0.25
        return
    # A blind guess is right once in len(choices). Neither a place nor a wording does much better.
    limit = 1 / len(questions[0].choices) + 0.25
    assert commonest(q.choices.index(q.answer) for q in questions) <= limit
    assert commonest(q.answer for q in questions) <= limit
    if all(re.fullmatch(NUMBER, choice) for choice in questions[0].choices):
        sizes = [(numbers(q.answer), numbers(" ".join(q.choices))) for q in questions]
        assert commonest(sorted(choices).index(*answer) for answer, choices in sizes) <= limit
    right = {re.sub(NUMBER, "#", q.answer) for q in questions}
    wrong = {re.sub(NUMBER, "#", c) for q in questions for c in q.choices if c != q.answer}
    assert right <= wrong


@every_question
def test_every_draw_asks_as_much_and_prints_cleanly(name):
    questions = draws(name)
    assert len({(len(q.steps), len(q.choices), q.panels) for q in questions}) == 1
    assert all(bool(q.plot) == (SOURCES[name].kind == "figure") for q in questions)
    for q in questions[:4]:
        for text in [q.text, *q.steps, *q.choices, *q.slips]:
            html = formats.MARKDOWN.render(show(text))
            assert not re.search(r"[*|{}]|___|\b(nan|inf|np)\b|\d\.\d{7}|<(ul|ol|pre)", html)
