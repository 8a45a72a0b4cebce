"""Hold what the book says to what its code computes.

Each notebook has a file in prose/. Its `phrases` are f-strings that must appear in the text,
and its `comparisons` are expressions that must be true, both over the notebook's own variables.
Its `settings` are the figures in the text that are inputs, not results, such as the 95 of a band.
"""

import re
import tomllib
from pathlib import Path

import nbformat
import pytest
from prose_runner import run_cells

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted([*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("book/*.ipynb")])
FIGURE = re.compile(r"\d+\.\d+|\d[\d,]*(?=%)")


class Page:
    def __init__(self, path):
        cells = nbformat.read(path, 4).cells
        self.code = [cell.source for cell in cells if cell.cell_type == "code"]
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        self.text = re.sub("</?span>", "", text).replace("−", "-")
        self.variables = run_cells(self.code, path.parent)
        claims = tomllib.loads((ROOT / f"tests/book/prose/{path.stem}.toml").read_text("utf-8"))
        self.comparisons, self.settings = claims["comparisons"], claims["settings"]
        self.phrases = [self.fill_in(phrase).replace("−", "-") for phrase in claims["phrases"]]

    def fill_in(self, phrase):
        return eval(f"rf'''{phrase}'''", self.variables)


@pytest.fixture(scope="module", params=NOTEBOOKS, ids=lambda path: path.stem)
def page(request):
    return Page(request.param)


def test_the_numbers_are_those_that_the_code_gives(page):
    assert page.phrases
    assert [phrase for phrase in page.phrases if phrase not in page.text] == []


def test_the_comparisons_hold(page):
    assert page.comparisons
    assert [claim for claim in page.comparisons if not eval(claim, page.variables)] == []


def test_every_decimal_and_percentage_is_a_checked_result_or_a_listed_setting(page):
    unchecked = re.sub(r"(Exercise|span|Span) [\d.]+", "", page.text)
    checked = {figure for phrase in page.phrases for figure in FIGURE.findall(phrase)}
    assert set(FIGURE.findall(unchecked)) - checked - set(page.settings) == set()


def test_the_r_code_that_is_shown_is_the_code_that_made_the_figures():
    text = "\n".join(cell.source for cell in nbformat.read(ROOT / "book/from-r.ipynb", 4).cells)
    shown = re.findall(r"```r\n(.*?)\n```", text, re.S)
    assert shown
    assert "\n\n".join(shown) in (ROOT / "tests/reference/mgcv.R").read_text("utf-8")
