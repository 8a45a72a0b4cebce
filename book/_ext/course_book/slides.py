"""Make a slide deck of each chapter from the cells that the book's build has just run."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from pygments import highlight
from pygments.lexers import PythonLexer
from sphinx.application import Sphinx

from course_book.listings import WrappingFormatter

HIDING_TAGS = {"remove-input", "hide-input"}
HEADING = re.compile(r"^#{1,3} (?!Answer$|Solution$)(.*)", re.MULTILINE)
QUESTION = "**Predict first.**"
ANSWER = re.compile(r'<details class="answer">\s*<summary>.*?</summary>|</details>|^#+ Answer$')


@dataclass(frozen=True)
class Deck:
    name: str
    chapter: str
    title: str
    slides: list[list[NotebookNode]]


def split_into_slides(cells: list[NotebookNode]) -> list[list[NotebookNode]]:
    """A cell marked "slide" starts a slide, one marked "-" continues it, and the rest stay out."""
    slides: list[list[NotebookNode]] = []
    for number, cell in enumerate(cells):
        kind = cell.metadata.get("slideshow", {}).get("slide_type")
        if kind in ("slide", "subslide"):
            above = cells[:number]
            words = [new_markdown_cell(text) for text in context(cell, above)]
            slides.append([*words[:1], *figure_in_question(cell, above), *words[1:], cell])
        elif kind in ("-", "fragment") and slides:
            slides[-1].append(cell)
    return slides


def context(cell: NotebookNode, above: list[NotebookNode]) -> list[str]:
    """What a slide that starts with this cell needs from the chapter above it, as Markdown."""
    texts = [other.source for other in above if other.cell_type == "markdown"]
    heading = [f"## {title}" for title in HEADING.findall("\n".join(texts))[-1:]]
    if cell.cell_type == "markdown":
        if ANSWER.match(cell.source):
            return heading + [text for text in texts if text.startswith(QUESTION)][-1:]
        return [] if HEADING.match(cell.source) else heading
    if not above or above[-1].cell_type != "markdown":
        return heading
    if texts[-1].startswith(QUESTION):
        return [*heading, texts[-1]]
    lead_in = texts[-1].strip().split("\n\n")[-1]
    explains_itself = shows(cell, "image/png") or shows(cell, "text/html", "lib-quiz")
    return heading if explains_itself or lead_in.startswith(("#", "</")) else [*heading, lead_in]


def figure_in_question(cell: NotebookNode, above: list[NotebookNode]) -> list[NotebookNode]:
    """For a question or its answer, the figure that stands next to the question in the chapter."""
    reach = 2 if ANSWER.match(cell.source) else 1 if cell.source.startswith(QUESTION) else 0
    return [other for other in above[len(above) - reach :] if shows(other, "image/png")]


def shows(cell: NotebookNode, kind: str, holding: str = "") -> bool:
    outputs = [output.get("data", {}) for output in cell.get("outputs", [])]
    return any(kind in data and holding in data[kind] for data in outputs)


def delimit_maths(tex: str, options: dict[str, Any]) -> str:
    tex = tex.replace("&", "&amp;").replace("<", "&lt;")
    return rf"\[{tex}\]" if options["display_mode"] else rf"\({tex}\)"


MARKDOWN = (
    MarkdownIt("commonmark")
    .enable("table")
    .use(dollarmath_plugin, double_inline=True, renderer=delimit_maths)
    .use(amsmath_plugin)
)


def render_markdown(source: str, chapter: str) -> str:
    """HTML in which links to other notebooks and pages lead to the book, and answers show."""

    def to_book(link: re.Match[str]) -> str:
        return f'href="../{posixpath.normpath(posixpath.join(chapter, "..", link[1]))}.html'

    html = MARKDOWN.render(ANSWER.sub("", source))
    html = html.replace("<p><strong>Predict first.", '<p class="question"><strong>Predict first.')
    return re.sub(r'href="([^":#]+)\.(?:ipynb|md)(?=["#])', to_book, html)


def render_code(cell: NotebookNode) -> str:
    """The cell's code, unless it is hidden or a picture or a table needs the room."""
    if (
        shows(cell, "image/png")
        or shows(cell, "text/html")
        or HIDING_TAGS & set(cell.metadata.get("tags", []))
    ):
        return ""
    return str(highlight(cell.source, PythonLexer(), WrappingFormatter()))


def collect_decks(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    decks = []
    for chapter in app.env.collect_relations():  # in the order of the contents
        if Path(app.env.doc2path(chapter)).suffix == ".ipynb":
            executed = Path(app.outdir).parent / "jupyter_execute" / f"{chapter}.ipynb"
            if slides := split_into_slides(nbformat.read(executed, as_version=4).cells):
                title = app.env.titles[chapter].astext()
                decks.append(Deck(posixpath.basename(chapter), chapter, title, slides))

    renderers = {"render_markdown": render_markdown, "render_code": render_code}
    for deck in decks:
        yield f"slides/{deck.name}", {"deck": deck, **renderers}, "deck.html"
    yield "slides/index", {"decks": decks, "title": "Slides"}, "decks.html"


def setup(app: Sphinx) -> None:
    app.connect("html-collect-pages", collect_decks)
