"""The exercises and saved answers of the built book, as a reader meets them."""

import pytest
from book_pages import CHAPTERS, ROOT
from drawn import serious_findings
from in_page import call
from playwright.sync_api import expect

from course_book.exercises import read_exercises

CHAPTER = CHAPTERS[0]
EXERCISES = read_exercises(ROOT / f"{CHAPTER}.ipynb")
FIRST, SECOND, *_ = (exercise for exercise in EXERCISES if exercise.checked)
DRAWING = """picture = lib.Sketch("<b>Time</b>", "Height", title="A bump")
picture.scatter([1, 2, 3], [0, 5, 1])
picture.plot([1, 2, 3], [1, 4, 1], label="Curve")
picture.plot([1, 2, 3], ...)
display(picture)"""


@pytest.fixture
def page(open_page, served_site):
    return open_page(f"{served_site}/{CHAPTER}.html")


@pytest.fixture
def warm_page(shared_page, served_site):
    """The chapter, in which Python may be running already."""
    return shared_page(f"{served_site}/{CHAPTER}.html")


def box(page, exercise=FIRST):
    return page.locator(".exercise").nth(EXERCISES.index(exercise))


def attempt(page, code, exercise=FIRST):
    box(page, exercise).get_by_role("textbox").fill(code)
    box(page, exercise).get_by_role("button", name="Run and check").click()
    return box(page, exercise).locator(".exercise-output")


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_exercise_runs_in_pyodide(python_page, chapter):
    for exercise in read_exercises(ROOT / f"{chapter}.ipynb"):
        for code, passes in [(exercise.starter, False), (exercise.solution, True)]:
            result = call(python_page, "page.exercise.run", code=code)
            assert "error" not in result, (exercise.name, result["error"])
            expected = passes if exercise.checked else None
            assert result.get("passed") is expected, (exercise.name, result.get("verdict"))


def test_stop_during_the_download_blames_no_loop_and_a_double_click_runs_once(warm_page):
    page, held = warm_page, []
    page.context.route("**/files.json", lambda route: held.append(route))
    output = attempt(page, "while False: pass")
    expect(page.locator(".python-progress")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(output).to_have_text("Stopped. Python was still loading, so your code has not run.")
    page.context.unroute("**/files.json")
    box(page).get_by_role("textbox").fill(FIRST.solution)
    box(page).get_by_role("button", name="Run and check").dblclick()
    expect(output).to_contain_text("Right.")


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("np.ones(3).abs()", "Write np.abs(x), not x.abs()."),
        ("weights = ...\nprint(weights * 2)", "Line 1 still has a blank."),
        ("lib.Check((1, 2, 3))((1, 5, 3))", "Part 2 is wrong, and the rest is right."),
        (FIRST.name, "Begin with the line from lib.exercises.chapter01 import"),
    ],
)
def test_a_beginner_is_told_what_to_do(warm_page, code, advice):
    expect(attempt(warm_page, code)).to_contain_text(advice)


def test_an_exercise_draws_a_picture(warm_page):
    output = attempt(warm_page, DRAWING)
    expect(output.get_by_role("img", name="A bump: Height against <b>Time</b>")).to_be_visible()
    expect(output.locator(".lib-plot .lib-layer")).to_have_count(2)
    plot, curve = (output.locator(s).bounding_box() for s in (".lib-plot", ".lib-plot .lib-line"))
    assert plot["height"] > 150 and 0.9 < curve["width"] / plot["width"] < 1
    assert serious_findings(warm_page, ".exercise") == []


def test_each_kind_of_attempt_gets_its_answer(warm_page):
    page = warm_page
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


def test_an_endless_loop_ends_at_stop_or_when_another_exercise_runs(warm_page):
    page = warm_page
    endless = attempt(page, "while True: print(1)")
    expect(page.locator(".python-progress")).to_have_count(0)
    page.get_by_role("button", name="Stop").click()
    expect(endless).to_contain_text("Stopped. If your code never ends")
    attempt(page, "while True: pass")
    expect(attempt(page, SECOND.solution, SECOND)).to_contain_text("Right.")
    expect(endless).to_contain_text("Stopped, to run another exercise.")
    expect(page.get_by_role("button", name="Stop")).to_have_count(0)


def test_code_survives_a_reload_a_second_tab_and_starting_again(page):
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    editor = box(page).locator("textarea")
    editor.fill("mine = '</textarea>'")
    expect(box(other_tab).locator("textarea")).to_have_value("mine = '</textarea>'")
    page.reload()
    expect(editor).to_have_value("mine = '</textarea>'")
    expect(box(page, SECOND).locator("textarea")).to_have_value(SECOND.starter)
    page.get_by_role("button", name="Start again").click()
    expect(editor).to_have_value(FIRST.starter)
    page.get_by_role("button", name="Bring my code back").click()
    expect(editor).to_have_value("mine = '</textarea>'")


def test_starting_again_loses_no_draft_to_a_keystroke_a_reload_or_starting_again(page):
    editor = box(page).locator("textarea")
    again, back = (box(page).get_by_role("button", name=name) for name in ("again", "back"))
    editor.fill("first = 1")
    again.dblclick()
    expect(editor).to_have_value(FIRST.starter)
    editor.fill("second = 2")
    again.click()
    editor.press("Control+End")
    editor.press("#")
    page.reload()
    for draft in "second = 2", "first = 1", f"{FIRST.starter}#", "second = 2":
        back.click()
        expect(editor).to_have_value(draft)


def test_the_editor_indents_and_does_not_trap_the_keyboard(warm_page):
    page = warm_page
    editor = box(page).locator("textarea")
    editor.fill("")
    for keys in ["if a:", "\n", "b", "\n", "Shift+Tab", "c", "Home", "Tab"]:
        (editor.press if keys[0].isupper() else editor.press_sequentially)(keys)
        if keys == "c":
            expect(editor).to_have_value("if a:\n    b\nc")
    expect(editor).to_have_value("if a:\n    b\n    c")
    editor.press("Escape")
    editor.press("Tab")
    expect(box(page).locator(".exercise-run")).to_be_focused()


def test_a_browser_that_forbids_storage_says_so(page):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    box(page).locator("textarea").fill("mine = 1")
    expect(box(page).locator(".exercise-status")).to_contain_text("will not save your code")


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
        const editor = document.querySelector("[data-checked] textarea");
        editor.value = code;
        editor.dispatchEvent(new Event("input"));
    }"""
    window.evaluate(fill, FIRST.solution)
    window.find("[data-checked] textarea").send_keys("  # typed")
    window.goto(f"{served_site}/{CHAPTER}.html")
    editor = "document.querySelector('[data-checked] textarea')"
    assert window.evaluate(f"{editor}.value") == f"{FIRST.solution}  # typed"
    assert window.evaluate(f"{editor}.scrollHeight - {editor}.clientHeight") <= 1
    window.find("[data-checked] .exercise-run").click()
    button = "document.querySelector('[data-checked] .exercise-run')"
    output = "document.querySelector('[data-checked] .exercise-output').lastChild"
    assert window.evaluate(f"{button}.textContent === 'Stop' || {output} !== null"), "click missed"
    assert window.wait_for_function(f"{output}?.textContent").startswith("Right.")
