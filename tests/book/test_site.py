"""What the built pages hold, read as files. tests/browser has what needs a browser."""

import gzip
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from book_pages import CHAPTERS, NOTEBOOKS, PAGES, READING_ORDER, ROOT
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import lib

WARNING = r"\w*Warning: |Traceback \(most recent|\d+%\|.*\|"
REPR = r"\b[VH]Box\(|interactive\(|Slider\(|Chart\(|<Axes|<Figure|<matplotlib\.| at 0x[0-9a-f]+"
MARKUP = r"```|:::|\{(note|tip|warning|ref|doc|eval-rst)\}|\{\{|\$\$|\*\*\w|\]\(\S+\)|\.\. \w+::"


@cache
def parse(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@cache
def anchors(path):
    return {element["id"] for element in parse(path).find_all(id=True)}


def article(site, page):
    return parse(site / f"{page}.html").select_one("article.bd-article")


def test_every_notebook_and_page_is_in_the_contents():
    sources = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("book/*.ipynb"), *ROOT.glob("book/*.md")]
    assert {path.relative_to(ROOT).with_suffix("").as_posix() for path in sources} == set(PAGES)
    assert [int(Path(name).name[:2]) for name in CHAPTERS] == list(range(1, len(CHAPTERS) + 1))


@pytest.mark.parametrize("page", PAGES)
def test_a_page_has_no_template_code_or_dead_link_in_jupyterlab(page):
    [source] = ROOT.glob(f"{page}.*")
    text = source.read_text("utf-8")
    if source.suffix == ".ipynb":
        cells = nbformat.reads(text, as_version=4).cells
        text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    shown = BeautifulSoup(MarkdownIt().enable("table").render(text), "html.parser")
    assert "{{ " not in shown.text
    links = [urlsplit(link["href"]) for link in shown.select("a[href]")]
    paths = [url.path for url in links if not url.scheme]
    assert [path for path in paths if not (source.parent / path).exists()] == []


def test_the_welcome_page_lists_every_chapter(site):
    listed = [link["href"] for link in article(site, "book/welcome").select("ol a")]
    assert listed == [f"../{chapter}.html" for chapter in READING_ORDER]


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_notebooks_are_stored_plain(page):
    notebook = nbformat.read(ROOT / f"{page}.ipynb", as_version=4)
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    for cell in notebook.cells:
        assert not cell.get("outputs") and not cell.get("execution_count")
        if cell.cell_type == "markdown":  # JupyterLab would show a MyST directive or role as text.
            assert not re.search(r"^(```|:::)+\{|\{[a-z:]+\}`", cell.source, re.MULTILINE)


@pytest.mark.parametrize("page", PAGES)
def test_nothing_shows_that_a_reader_should_not_see(site, page):
    content = article(site, page)
    assert not content.select(".stderr, .traceback, .system-message, .problematic")
    for output in content.select(".cell_output"):
        assert not re.search(f"{WARNING}|{REPR}", output.get_text())
    blocks = content.select("pre, code, .math, .sig, .field-list strong")
    code = {id(text) for block in blocks for text in block.strings}
    prose = "".join(text for text in content.strings if id(text) not in code)
    assert not re.findall(f".{{0,30}}(?:{MARKUP}).{{0,30}}", prose)


@pytest.mark.parametrize("page", PAGES)
def test_every_figure_has_its_own_sentence_of_alt_text(site, page):
    texts = [image.get("alt", "") for image in article(site, page).select("img")]
    assert [text for text in texts if len(text.split()) < 8] == []
    assert len(set(texts)) == len(texts)


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_every_described_figure_is_drawn(site, page):
    cells = nbformat.read(ROOT / f"{page}.ipynb", as_version=4).cells
    described = [cell.metadata.mystnb.image.alt for cell in cells if "mystnb" in cell.metadata]
    assert [image["alt"] for image in article(site, page).select(".cell_output img")] == described


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_has_an_explorer_questions_and_solved_exercises(site, chapter):
    content = article(site, chapter)
    assert content.select(".lib-explorer input[type=range]")
    assert len(content.select(".lib-quiz fieldset")) >= 3
    assert "lib.Question" not in "".join(code.text for code in content.select(".cell_input"))

    exercises = [title for title in content.select("h3") if title.text.startswith("Exercise")]
    assert len(exercises) >= 4
    for number, title in enumerate(exercises, start=1):
        assert title.text.startswith(f"Exercise {CHAPTERS.index(chapter) + 1}.{number}:")
        assert len(title.parent.select("details.solution:not([open])")) == 1
    contents = parse(site / f"{chapter}.html").select("#pst-page-toc-nav a")
    assert contents and "Solution" not in [entry.text.strip() for entry in contents]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_is_under_300_kb_gzipped(site, chapter):
    assert len(gzip.compress((site / f"{chapter}.html").read_bytes())) < 300_000


def test_a_page_loads_no_search_index(site):
    scripts = [script["src"] for script in parse(site / "book/welcome.html").select("script[src]")]
    assert scripts and not [name for name in scripts if "search" in name]


def test_every_link_within_the_site_leads_somewhere(site):
    broken = []
    for path in [*(site / f"{page}.html" for page in PAGES), *site.glob("slides/*.html")]:
        for element in parse(path).select("a[href], link[href], [src]"):
            url = urlsplit(element.get("href") or element["src"])
            if url.scheme:
                assert element.name == "a" or url.scheme == "data", f"{path} loads {url.geturl()}"
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if not target.is_file() or url.fragment and url.fragment not in anchors(target):
                broken.append(f"{path.name}: {url.geturl()}")
    assert broken == []


def test_the_reference_describes_every_public_name(site):
    entries = article(site, "book/api").select("article > section > section > dl.py")
    described = {entry.dt["id"].split(".")[-1] for entry in entries if entry.dd.text.strip()}
    assert described == set(lib.__all__), "list each name in book/api.md, and give it a docstring"


def test_the_reference_describes_a_parameter_once_and_shows_real_defaults(site):
    reference = article(site, "book/api")
    names = {name: getattr(lib, name) for name in lib.__all__} | {"lib": lib}
    for default in reference.select(".default_value"):
        eval(default.text, names)  # NameError, if it is undefined.
    for fields in reference.select(".field-list ul"):
        items = [" ".join(item.text.split()).partition(" – ") for item in fields.select("li")]
        descriptions = [description for *_, description in items if description]
        assert len(set(descriptions)) == len(descriptions)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_links_to_its_slides_terms_and_calls(site, chapter):
    content = article(site, chapter)
    assert content.select_one(".to-slides a")["href"] == f"../slides/{Path(chapter).name}.html"
    assert len(content.select("a.term")) >= 3
    code = "".join(cell.text for cell in content.select(".cell_input pre"))
    called = {name for name in re.findall(r"\blib\.(\w+)\(", code) if name in lib.__all__}
    assert called <= {link["href"].partition("#lib.")[2] for link in content.select("a.call")}


def test_an_everyday_word_is_a_term_only_where_the_glossary_says_so(site):
    users = [name for name in CHAPTERS if article(site, name).select("a[href$='#term-ties']")]
    assert CHAPTERS[1] in users and CHAPTERS[9] not in users


def test_a_glossary_entry_leads_to_its_definition_and_its_uses(site):
    entry = article(site, "book/glossary").find(id="term-span").find_next_sibling("dd")
    page, _, anchor = entry.a["href"].partition("#")
    assert parse((site / "book" / page).resolve()).find(id=anchor).parent.name == "strong"
    users = [name for name in CHAPTERS if article(site, name).select("a[href$='#term-span']")]
    listed = [link["href"].partition(".html")[0] for link in entry.select(".uses a")]
    assert listed == [f"../{name}" for name in users] and len(users) > 3


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_each_prediction_has_a_folded_answer(site, chapter):
    parts = article(site, chapter).select("p > strong:first-child, details.answer:not([open])")
    order = [part.name for part in parts if part.name == "details" or part.text == "Predict first."]
    assert order and order == ["strong", "details"] * (len(order) // 2)


def test_the_site_holds_no_source_but_its_own_pages(site):
    files = [path.relative_to(site) for path in site.rglob("*") if path.is_file()]
    sources = {path for path in files if path.suffix in (".md", ".ipynb", ".py")}
    expected = {Path("_sources", page) for page in PAGES}
    assert {path.with_suffix("") for path in sources if path.parts[0] != "_static"} == expected
    zips = {path.stem for path in files if path.suffix == ".zip" and "runtime" not in path.parts}
    assert zips == {"course", *(master.stem for master in ROOT.glob("coursework/masters/*.md"))}
