"""Check-yourself questions in a published page."""

import pytest
from playwright.sync_api import expect

import lib


@pytest.fixture
def two_quizzes(tmp_path):
    choices = {"A width": "That is a bandwidth.", "A share": "So the <b>width</b> varies."}
    html = lib.quiz(lib.Question("What is a span?", choices, answer="A share")).to_html()
    file = tmp_path / "quiz.html"
    file.write_text(f"<!doctype html><meta charset=utf-8>{html}{html}", "utf-8")
    return file


@pytest.mark.parametrize("scripts", [True, False])
def test_touch_and_keyboard_give_feedback_in_that_quiz_alone(open_page, two_quizzes, scripts):
    page = open_page(two_quizzes, has_touch=True, java_script_enabled=scripts)
    first, second = (
        quiz.locator(".lib-feedback:visible") for quiz in page.locator(".lib-quiz").all()
    )
    expect(first).to_have_count(0)
    page.get_by_text("A width").first.tap()
    expect(first).to_have_text("Not quite. That is a bandwidth.")
    expect(second).to_have_count(0)

    for key in "Tab", "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(second).to_have_text("Right. So the <b>width</b> varies.")
    expect(first).to_have_text("Not quite. That is a bandwidth.")
    assert page.url == two_quizzes.as_uri()


def test_the_answers_show_only_in_print(open_page, two_quizzes):
    page = open_page(two_quizzes)
    answers = page.locator(".lib-answers").first
    expect(answers).to_be_hidden()
    page.emulate_media(media="print")
    expect(answers).to_be_visible()
    expect(answers).to_contain_text("1. B. A share")
    expect(answers).to_contain_text("So the <b>width</b> varies.")
