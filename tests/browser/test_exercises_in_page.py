"""The exercises and saved answers of the built book, as a reader meets them."""

import pytest
from book_pages import CHAPTERS, ROOT
from in_page import call
from playwright.sync_api import expect
from test_pages import serious_findings

from course_book.exercises import read_exercises

CHAPTER = CHAPTERS[0]
FIRST, SECOND, *_ = read_exercises(ROOT / f"{CHAPTER}.ipynb")


@pytest.fixture
def page(open_page, served_site):
    return open_page(f"{served_site}/{CHAPTER}.html")


def attempt(page, code, number=0):
    exercise = page.locator(".exercise").nth(number)
    exercise.get_by_role("textbox").fill(code)
    exercise.get_by_role("button", name="Run and check").click()
    return exercise.locator(".exercise-output")


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_exercise_runs_in_pyodide(python_page, chapter):
    for exercise in read_exercises(ROOT / f"{chapter}.ipynb"):
        for code, passes in [(exercise.starter, False), (exercise.solution, True)]:
            result = call(python_page, "page.exercise.run", check=exercise.check, code=code)
            assert result.get("passed") is passes, (exercise.name, result)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_shows_its_editors_and_fetches_no_python(open_page, served_site, chapter):
    page, requests = open_page("about:blank"), []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto(f"{served_site}/{chapter}.html")
    editors = page.locator(".exercise textarea").all()
    starters = [exercise.starter for exercise in read_exercises(ROOT / f"{chapter}.ipynb")]
    assert [editor.input_value() for editor in editors] == starters
    expect(page.locator(".tag_exercise .cell_input:visible")).to_have_count(0)
    assert "lib.Check" not in page.locator("article").text_content()
    assert [url for url in requests if "/runtime/" in url or "worker.js" in url] == []


def test_each_kind_of_attempt_gets_its_answer(page):
    expect(attempt(page, FIRST.starter)).to_contain_text("Not finished.")
    expect(attempt(page, "x = (1,\ny = 2")).to_contain_text("SyntaxError")
    expect(attempt(page, "\n1 / 0")).to_contain_text("Line 2: 1 / 0")
    expect(attempt(page, "import pandas")).to_contain_text("This needs pandas.")
    expect(attempt(page, "def f(): f()\nf()")).to_contain_text("RecursionError")
    expect(attempt(page, "raise SystemExit")).to_contain_text("SystemExit")
    expect(attempt(page, "input()")).to_contain_text("cannot ask")
    expect(attempt(page, "print('long' * 10**6)")).to_contain_text("The rest is left out.")
    output = attempt(page, "print('<b>$x$</b>')")
    expect(output).to_contain_text("<b>$x$</b>")
    expect(output).to_contain_text(f"end with the line {FIRST.name}")
    expect(attempt(page, FIRST.solution)).to_contain_text("Right.")
    assert serious_findings(page, ".exercise") == []


def test_an_endless_loop_ends_at_stop_or_when_another_exercise_runs(page):
    endless = attempt(page, "while True: print(1)")
    expect(page.locator(".python-progress")).to_have_count(0)
    page.get_by_role("button", name="Stop").click()
    expect(endless).to_contain_text("Stopped.")
    attempt(page, "while True: pass")
    expect(attempt(page, SECOND.solution, number=1)).to_contain_text("Right.")
    expect(endless).to_contain_text("Stopped.")
    expect(page.get_by_role("button", name="Stop")).to_have_count(0)


def test_code_survives_a_reload_a_second_tab_and_starting_again(page):
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    editor = page.locator(".exercise textarea").first
    editor.fill("mine = '</textarea>'")
    expect(other_tab.locator(".exercise textarea").first).to_have_value("mine = '</textarea>'")
    page.reload()
    expect(editor).to_have_value("mine = '</textarea>'")
    expect(page.locator(".exercise textarea").nth(1)).to_have_value(SECOND.starter)
    page.get_by_role("button", name="Start again").click()
    expect(editor).to_have_value(FIRST.starter)
    page.get_by_role("button", name="Bring my code back").click()
    expect(editor).to_have_value("mine = '</textarea>'")


def test_the_editor_indents_and_does_not_trap_the_keyboard(page):
    editor = page.locator(".exercise textarea").first
    editor.fill("")
    for keys in ["if a:", "\n", "b", "\n", "Shift+Tab", "c", "Home", "Tab"]:
        (editor.press if keys[0].isupper() else editor.press_sequentially)(keys)
        if keys == "c":
            expect(editor).to_have_value("if a:\n    b\nc")
    expect(editor).to_have_value("if a:\n    b\n    c")
    editor.press("Escape")
    editor.press("Tab")
    expect(page.locator(".exercise-run").first).to_be_focused()


def test_a_browser_that_forbids_storage_says_so(page):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    page.locator(".exercise textarea").first.fill("mine = 1")
    expect(page.locator(".exercise-status").first).to_contain_text("will not save your code")


@pytest.mark.parametrize("from_disk", [False, True])
def test_quiz_answers_survive_a_reload_until_cleared(open_page, site, served_site, from_disk):
    page = open_page(f"{site.as_uri() if from_disk else served_site}/{CHAPTER}.html")
    choice = page.locator(".lib-quiz fieldset").nth(1).locator(".lib-choice").nth(1)
    choice.locator("label").click()
    page.reload()
    expect(choice.locator(".lib-feedback")).to_be_visible()
    expect(page.locator(".lib-quiz :checked")).to_have_count(1)
    page.get_by_role("button", name="Clear my answers").click()
    expect(page.locator(".lib-quiz :checked")).to_have_count(0)
    page.reload()
    expect(page.locator(".lib-quiz :checked")).to_have_count(0)


def test_from_disk_an_exercise_shows_its_code_and_how_to_run_it(open_page, site):
    cell = open_page(site / f"{CHAPTER}.html").locator(".tag_exercise").first
    expect(cell.locator(".cell_input")).to_be_visible()
    expect(cell.locator(".exercise")).to_contain_text("run.py serve")


def test_an_exercise_is_solved_and_kept_in_other_browsers(other_browser, served_site):
    window = other_browser.goto(f"{served_site}/{CHAPTER}.html")
    fill = """code => {
        const editor = document.querySelector(".exercise textarea");
        editor.value = code;
        editor.dispatchEvent(new Event("input"));
    }"""
    window.evaluate(fill, FIRST.solution)
    window.find(".exercise textarea").send_keys("  # typed")
    window.goto(f"{served_site}/{CHAPTER}.html")
    editor = "document.querySelector('.exercise textarea')"
    assert window.evaluate(f"{editor}.value") == f"{FIRST.solution}  # typed"
    assert window.evaluate(f"{editor}.scrollHeight - {editor}.clientHeight") <= 1
    window.find(".exercise-run").click()
    button = "document.querySelector('.exercise-run')"
    output = "document.querySelector('.exercise-output').lastChild"
    assert window.evaluate(f"{button}.textContent === 'Stop' || {output} !== null"), "click missed"
    assert window.wait_for_function(f"{output}?.textContent").startswith("Right.")
