"""Write drawn questions as PDF, as QTI 1.2 for Canvas, and as Moodle XML."""

import base64
import io
import runpy
import zipfile
from dataclasses import dataclass
from pathlib import Path

import jinja2
import matplotlib.style
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from matplotlib.figure import Figure
from mdit_py_plugins.dollarmath import dollarmath_plugin
from playwright.sync_api import sync_playwright

from coursework.exam.bank import Source, blaming
from coursework.exam.question import TOLERANCE, Question, show

COURSE = Path(__file__).resolve().parents[2]
STYLE = {  # for a black-and-white printer
    "axes.prop_cycle": "cycler(color='kkkk', linestyle=['-', '--', ':', '-.'])",
    "axes.grid": True, "axes.axisbelow": True, "grid.color": "0.85", "lines.markersize": 3,
    "font.size": 9, "axes.titlesize": 9,
}  # fmt: skip
MARKDOWN = MarkdownIt("js-default").use(
    dollarmath_plugin, allow_digits=False, allow_space=False, renderer=lambda tex, _: convert(tex)
)
TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("coursework.exam"), autoescape=True)
TEMPLATES.globals.update(TOLERANCE=TOLERANCE, LETTERS="abcdefghijklmnopqrstuvwxyz")
TEMPLATES.filters.update(
    show=show,
    block=lambda text: MARKDOWN.render(show(text)),
    inline=lambda text: MARKDOWN.renderInline(show(text)),
    base64=lambda data: base64.b64encode(data).decode(),
)


@dataclass
class Item:
    """A drawn question, ready for a template."""

    source: Source
    q: Question
    png: bytes = b""

    def __post_init__(self) -> None:
        self.written = self.source.kind in ("calculate", "explain")
        self.points = len(self.q.steps) + bool(self.q.choices) if self.written else 2
        with blaming(self.source.path), matplotlib.style.context(["default", STYLE]):
            MARKDOWN.render(show([show(text) for text in (self.q.text, *self.q.steps)]))
            if self.q.plot:
                figure = Figure((6.5, 2.6 if self.q.panels == 1 else 2.1), layout="constrained")
                axes = figure.subplots(1, self.q.panels, sharey=True, squeeze=False)[0]
                self.q.plot(*axes)
                for number, ax in enumerate(axes if self.q.panels > 1 else [], 1):
                    ax.set_title(ax.get_title() or f"Panel {number}")
                    ax.label_outer()
                figure.savefig(buffer := io.BytesIO(), format="png", dpi=180)
                self.png = buffer.getvalue()


def render(template: str, **context: object) -> bytes:
    return TEMPLATES.get_template(template).render(context).encode()


def pdfs(pages: dict[str, bytes]) -> dict[str, bytes]:
    launch = runpy.run_path(str(COURSE / "book/_ext/course_book/chromium.py"))["launch_chromium"]
    printed = {}
    with sync_playwright() as playwright:
        tab = launch(playwright).new_page()
        for name, html in pages.items():
            tab.set_content(html.decode())
            printed[name] = tab.pdf(prefer_css_page_size=True, tagged=True)
    return printed


def canvas(groups: list[list[Item]], ident: str, **context: object) -> bytes:
    images = {
        f"images/{ident}_{i}_{j}.png": item.png
        for i, group in enumerate(groups, 1)
        for j, item in enumerate(group, 1)
        if item.png
    }
    context |= {"groups": groups, "ident": ident, "images": images}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ["imsmanifest.xml", f"{ident}/canvas.xml", f"{ident}/assessment_meta.xml"]:
            archive.writestr(name, render(Path(name).name, **context))
        for name, png in images.items():
            archive.writestr(name, png)
    return buffer.getvalue()
