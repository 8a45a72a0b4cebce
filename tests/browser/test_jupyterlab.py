"""The explorers and the quiz in a real JupyterLab, served on loopback."""

import json
import os
import re
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import nbformat
import pytest
from book_pages import NOTEBOOKS, ROOT
from drawn import BANDS, band_area, brightness, drag, picture
from engines import PATIENCE
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

import lib
from course_book.exercises import read_exercises
from lib.explorers.bands import SPANS

CHAPTERS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
ARGUMENTS = {"explore_span": "range(50), [i % 7 for i in range(50)]", "explore_coverage": "n_rep=5"}
OFFLINE = [
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
]


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """A JupyterLab with settings of its own: its folder, and what it says of its address."""
    home, folder = tmp_path_factory.mktemp("jupyter"), tmp_path_factory.mktemp("notebooks")
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    settings = home / "lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    environment = {**os.environ, **dict.fromkeys(places, str(home))}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += ["--expose-app-in-browser", *OFFLINE]
    with (home / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE
        while "is running at" not in (home / "log").read_text():
            assert server.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.2)
        yield folder, json.loads(next(home.glob("jpserver-*.json")).read_text())
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def run_all(lab, open_page, numbers=count()):  # noqa: B008
    """Open a notebook of these cells and run them all."""
    folder, server = lab

    def run(*cells):
        name = f"notebook-{next(numbers)}"
        cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, folder / f"{name}.ipynb")
        url = f"{server['url']}lab/workspaces/{name}/tree/{name}.ipynb?token={server['token']}"
        page = open_page(url, viewport={"width": 1300, "height": 1000})
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        )
        command(page, "notebook:run-all-cells")
        assert (
            page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts()
            == []
        )
        return page

    return run


def command(page, name, **arguments):
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
    page.evaluate(script, [name, arguments])


def test_every_slider_of_every_explorer_redraws(run_all):
    names = [name for name in lib.__all__ if name.startswith("explore_")]
    page = run_all("import lib", *(f"lib.{name}({ARGUMENTS.get(name, '')})" for name in names))
    for number in range(1, len(names) + 1):
        page.evaluate("i => jupyterapp.shell.currentWidget.content.scrollToItem(i)", number)
        widget = page.locator(".jp-Notebook .jp-Cell").nth(number).locator(".lib-widget")
        readout = widget.get_by_role("status")
        readout.wait_for()
        assert widget.get_by_role("slider").count() > 0
        for slider in widget.get_by_role("slider").all():
            slider.scroll_into_view_if_needed()
            before, words = picture(widget), readout.inner_text()
            track = widget.locator(".noUi-base").first.bounding_box()
            on_the_left = slider.bounding_box()["x"] < track["x"] + track["width"] / 2
            drag(page, slider, track["x"] + track["width"] * on_the_left)
            expect(readout).not_to_have_text(words, use_inner_text=True)
            assert picture(widget) != before, names[number - 1]


def test_the_band_widens_by_keyboard_and_the_kernel_sees_it(run_all):
    page = run_all("import lib\nexplorer = lib.explore_bands()\nexplorer", "explorer.values")
    explorer, slider = page.locator(BANDS), page.get_by_role("slider", name="Span")
    slider.scroll_into_view_if_needed()
    expect(slider).to_have_attribute("aria-valuetext", "4")
    at_4 = band_area(explorer)

    slider.click()
    for span in reversed(SPANS[SPANS.index(0.4) : -1]):
        page.keyboard.press("ArrowLeft")
        expect(slider).to_have_attribute("aria-valuetext", f"{span:g}")
    assert band_area(explorer) > 1.4 * at_4

    page.get_by_role("button", name="Motorcycle").click()
    expect(explorer.get_by_text("Head acceleration (g)")).to_be_visible()
    last = page.locator(".jp-Notebook .jp-Cell").last
    last.locator(".cm-content").click()
    command(page, "notebook:run-cell")
    expect(last).to_contain_text("{'data': 'Motorcycle', 'span': 0.4}")

    last.locator(".cm-content").fill("explorer.sliders['span'].value = 2")
    command(page, "notebook:run-cell")
    expect(slider).to_have_attribute("aria-valuetext", "2")

    assert brightness(explorer, "color") < 80
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    page.wait_for_selector("body[data-jp-theme-light=false]", state="attached")
    assert brightness(explorer, "color") > 200


def test_a_quiz_gives_feedback_and_answers_and_solutions_stay_folded(run_all):
    answer = '<details class="answer"><summary>Answer</summary>\n\nIt **widens**.\n\n</details>'
    choices = {"$5 or $6": "Too low.", "$7": "That is the mean."}
    page = run_all(
        f"import lib\nlib.quiz(lib.Question('From $1 to $2?', {choices}, answer='$7'))",
        new_markdown_cell(answer),
        new_markdown_cell("### Exercise 1.1: Add"),
        new_markdown_cell("#### Solution", metadata={"jp-MarkdownHeadingCollapsed": True}),
        new_markdown_cell("The hidden reasoning."),
        "answer = 6 * 7",
        new_markdown_cell("### Exercise 1.2: Show"),
        "print('Ran:', answer)",
    )
    expect(page.get_by_text("Ran: 42")).to_be_visible()
    expect(page.get_by_text("The hidden reasoning.").last).to_be_hidden()

    quiz = page.locator(".lib-quiz")
    quiz.get_by_text("$5 or $6").click()
    expect(quiz.locator(".lib-feedback:visible")).to_have_text("Not quite. Too low.")
    page.keyboard.press("ArrowDown")
    expect(quiz.locator(".lib-feedback:visible")).to_have_text("Right. That is the mean.")
    assert quiz.locator("mjx-container").count() == 0

    shown = page.locator(".jp-RenderedMarkdown details")
    shown.locator("strong").wait_for(state="attached")
    expect(shown.locator("strong")).to_be_hidden()
    shown.locator("summary").click()
    expect(shown.locator("strong")).to_be_visible()


def test_an_exercise_is_checked_and_draws_and_no_click_shows_its_answer(run_all):
    exercise = next(e for e in read_exercises(CHAPTERS[0]) if e.checked)
    drawing = "picture = lib.Sketch()\npicture.plot([1, 2], [3, 5])\ndisplay(picture)"
    page = run_all("import numpy as np\nimport lib", exercise.starter, exercise.solution, drawing)
    expect(page.locator(".lib-verdict strong")).to_have_text(["Not finished.", "Right."])
    for cell in page.locator(".jp-Notebook .jp-InputArea").all():
        cell.click()
    assert "lib.Check" not in page.locator(".jp-Notebook").inner_text()
    page.locator(".lib-sketch").last.scroll_into_view_if_needed()
    assert page.locator(".lib-sketch .lib-plot .lib-line").last.bounding_box()["height"] > 150


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_no_chapter_ends_inside_a_solution(chapter):
    # Run All finishes by selecting the last cell, which unfolds the section that holds it.
    cells = nbformat.read(chapter, as_version=4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert re.findall(r"^#+ (.*)", text, re.MULTILINE)[-1] != "Solution"


def test_prices_are_not_typeset_as_maths(run_all):
    notebooks = [ROOT / f"{page}.ipynb" for page in NOTEBOOKS]
    cells = [cell for path in notebooks for cell in nbformat.read(path, as_version=4).cells]
    priced = [c.source for c in cells if c.cell_type == "markdown" and r"\$" in c.source]
    text = "\n\n".join([*priced, "$x$ marks the end"])
    shown = run_all(new_markdown_cell(text), "pass").locator(".jp-RenderedMarkdown")
    shown.locator("p", has_text="marks the end").locator("mjx-container").wait_for(state="attached")
    assert len(re.findall(r"\$\d", shown.text_content())) == text.count(r"\$") > 0
