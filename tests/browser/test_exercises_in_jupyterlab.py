"""The cells that the page runs give the same verdicts in JupyterLab."""

import nbformat
from book_pages import CHAPTERS, ROOT
from playwright.sync_api import expect
from test_jupyterlab import lab, run_all  # noqa: F401

from course_book.exercises import TAGS


def test_run_all_passes_an_unfinished_exercise_and_its_check_stays_folded(run_all):  # noqa: F811
    cells = nbformat.read(ROOT / f"{CHAPTERS[0]}.ipynb", as_version=4).cells
    exercise = [cell for cell in cells if set(TAGS) & set(cell.metadata.get("tags", []))][:3]
    page = run_all("import numpy as np\nimport lib", *exercise)
    expect(page.locator(".lib-verdict strong")).to_have_text(["Not finished.", "Right."])
    assert "lib.Check" not in page.locator(".jp-Notebook").inner_text()
