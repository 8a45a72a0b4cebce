"""The book's own Sphinx extension, on a book of two pages with the real configuration."""

import shutil
import subprocess

import nbformat
import pytest
from book_pages import ROOT, build_book
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_book.members import entries_in
from course_book.repository import REMOTE
from course_book.slides import render_markdown, split_into_slides


@pytest.fixture
def small_book(tmp_path):
    """Returns a function that builds a book whose one chapter has the given code cell."""
    shutil.copytree(ROOT / "book/_static", tmp_path / "book/_static")
    (tmp_path / "book/_ext").symlink_to(ROOT / "book/_ext")  # It then finds the fetched Pyodide.
    shutil.copy(ROOT / "book/setup.md", tmp_path / "book")
    config = (ROOT / "_config.yml").read_text("utf-8").replace("- coursework.practice", "")
    (tmp_path / "_config.yml").write_text(config.replace("  url: ", '  url: ""  # '), "utf-8")
    (tmp_path / "book/api.md").write_text("# API\n")
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: book/setup\nchapters: [{file: one}, {file: book/api}]\n"
    )

    def build(code):
        chapter = tmp_path / "one.ipynb"
        if not chapter.exists():
            cells = [new_markdown_cell("# One"), new_code_cell(code)]
            kernel = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), chapter)
        return build_book(tmp_path, tmp_path)

    return build


def test_binder_buttons_follow_the_remote_and_a_rebuild_is_never_stale(small_book, tmp_path):
    code = "print(open('input.txt').read())"
    (tmp_path / "input.txt").write_text("first-result")
    site = small_book(code)
    pages = [site / "one.html", site / "book/setup.html"]
    assert not any("mybinder.org" in page.read_text("utf-8") for page in pages)

    remote = "https://someone:a-secret-token@github.com/owner/course.git"
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    subprocess.run(["git", "remote", "add", "origin", remote], cwd=tmp_path, check=True)
    (tmp_path / "input.txt").write_text("second-result")
    small_book(code)
    chapter, setup = (BeautifulSoup(page.read_text("utf-8"), "html.parser") for page in pages)
    binder = "https://mybinder.org/v2/gh/owner/course/main?urlpath=lab/tree"
    assert chapter.find("a", href=f"{binder}/one.ipynb")
    assert setup.find("a", href=f"{binder}/notebooks")
    assert "second-result" in chapter.text
    built = [path for path in site.parent.rglob("*") if path.is_file()]
    assert not any(b"a-secret-token" in path.read_bytes() for path in built)


def test_a_printed_line_stays_whole_wherever_the_kernel_flushes(small_book):
    site = small_book("print(6 * 7, end=' ', flush=True); print('wages')")
    assert "42 wages" in (site / "one.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("code", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("import warnings; warnings.warn('Look out')", "stderr")],
)
def test_an_error_or_a_warning_in_a_notebook_fails_the_build(small_book, code, cause):
    with pytest.raises(AssertionError, match=cause):
        small_book(code)


@pytest.mark.parametrize(
    "remote",
    [
        "https://github.com/owner/my.course",
        "https://github.com/owner/my.course.git/",
        "https://user:p@ss@github.com/owner/my.course.git",
        "git@github.com:owner/my.course.git",
        "ssh://git@github.com:22/owner/my.course.git",
    ],
)
def test_every_spelling_of_a_remote_gives_the_same_address(remote):
    assert REMOTE.fullmatch(remote).groups() == ("github.com", "owner", "my.course")


@pytest.mark.parametrize("remote", ["", "/srv/git/course.git", "https://example.org/owner/course"])
def test_other_remotes_give_no_address(remote):
    assert not REMOTE.fullmatch(remote)


def test_cells_become_slides_by_their_metadata():
    kinds = [None, "slide", "-", None, "-", "skip", "slide", "notes"]
    cells = [
        new_markdown_cell(str(i), metadata={"slideshow": {"slide_type": kind}} if kind else {})
        for i, kind in enumerate(kinds)
    ]
    slides = [[cell.source for cell in slide] for slide in split_into_slides(cells)]
    assert slides == [["1", "2", "4"], ["6"]]


def test_a_slide_takes_its_heading_lead_in_and_question_from_the_chapter():
    marked = {"metadata": {"slideshow": {"slide_type": "slide"}}}
    question = "**Predict first.** Wider?"
    answer = '<details class="answer"><summary>Answer</summary>\n\nYes.\n\n</details>'
    cells = [
        new_markdown_cell("## Bands\n\n### Ties\n\nWords.\n\nCount them."),
        new_code_cell("# a comment", **marked),
        new_markdown_cell(question),
        new_code_cell("explore()", **marked),
        new_markdown_cell(answer, **marked),
    ]
    assert [[cell.source for cell in slide] for slide in split_into_slides(cells)] == [
        ["## Ties", "Count them.", "# a comment"],
        ["## Ties", question, "explore()"],
        ["## Ties", question, answer],
    ]
    assert render_markdown(answer, "notebooks/a").strip() == "<p>Yes.</p>"


@pytest.mark.parametrize("order", [["figure", "question"], ["question", "figure"]])
def test_an_answer_shows_the_figure_that_its_question_is_about(order):
    drawn = [new_output("display_data", {"image/png": ""})]
    parts = {
        "figure": new_code_cell("plot()", outputs=drawn),
        "question": new_markdown_cell("**Predict first.** Wider?"),
    }
    answer = new_markdown_cell("#### Answer", metadata={"slideshow": {"slide_type": "slide"}})
    [slide] = split_into_slides([new_markdown_cell("## Bands"), *map(parts.get, order), answer])
    assert [cell.source for cell in slide[:3]] == ["## Bands", "plot()", parts["question"].source]


def test_slides_keep_maths_and_link_back_to_the_book():
    html = render_markdown(r"\$5, $a_1<b_1$, [x](../book/api.md#fits), [y](b.ipynb)", "notebooks/a")
    assert "$5" in html and r"\(a_1&lt;b_1\)" in html
    assert 'href="../book/api.html#fits"' in html and 'href="../notebooks/b.html"' in html


@pytest.mark.parametrize(
    ("code", "linked"),
    [
        ("curve = lib.smooth(x, y)\ncurve.slope().plot()", ["lib.Curve.slope"]),
        (
            "fits = {s: lib.Loess(s).fit(x, y) for s in spans}\nfits[1].predict(2)",
            ["lib.Loess.fit", "lib.Fit.predict"],
        ),
        ("bands = [lib.bootstrap_band(f)]\n[b.width for b in bands]", ["lib.Band.width"]),
        ("curve = lib.smooth(x, y)\ncurve = other()\ncurve.slope()", []),
        ("sm.OLS(y, x).fit().predict()", []),
        ("loess(y ~ x)", []),
    ],
)
def test_a_method_is_linked_only_when_its_object_comes_from_lib(code, linked):
    entries = {"lib.Curve.slope", "lib.Loess.fit", "lib.Fit.predict", "lib.Band.width"}
    assert list(entries_in(code, {}, entries).values()) == linked
