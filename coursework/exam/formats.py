"""Write drawn questions as PDF, as QTI 1.2 for Canvas, and as Moodle XML."""

import base64
import io
import runpy
import zipfile
from dataclasses import dataclass
from itertools import product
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
    block=lambda text: MARKDOWN.render(show(text).replace(" = ", "\N{NBSP}=\N{NBSP}")),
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
            MARKDOWN.render(show([self.q.text, *self.q.steps]))  # so that a fault names its file
            if self.q.plot:
                figure = Figure((6.5, 2.6 if self.q.panels == 1 else 2.1), layout="constrained")
                axes = figure.subplots(1, self.q.panels, sharey=True, squeeze=False)[0]
                self.q.plot(*axes)
                for number, ax in enumerate(axes if self.q.panels > 1 else [], 1):
                    ax.set_title(ax.get_title() or f"Panel {number}")
                    ax.label_outer()
                figure.savefig(buffer := io.BytesIO(), format="png", dpi=180)
                self.png = buffer.getvalue()


def render(template: str, context: dict[str, object], **more: object) -> bytes:
    return TEMPLATES.get_template(template).render(context, **more).encode()


def pdfs(versions: dict[object, list[Item]], context: dict[str, object]) -> dict[str, bytes]:
    launch = runpy.run_path(str(COURSE / "book/_ext/course_book/chromium.py"))["launch_chromium"]
    files = {}
    with sync_playwright() as playwright:
        tab = launch(playwright).new_page()
        for (version, items), key in product(versions.items(), [False, True]):
            html = render("paper.html", context, version=version, items=items, key=key)
            tab.set_content(html.decode())
            name = f"private/key-{version}.pdf" if key else f"papers/version-{version}.pdf"
            files[name] = tab.pdf(prefer_css_page_size=True, tagged=True)
    return files


def canvas(groups: list[list[Item]], ident: str, context: dict[str, object]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for i, group in enumerate(groups, 1):
            for j, item in enumerate(group, 1):
                if item.png:
                    archive.writestr(f"images/{ident}_{i}_{j}.png", item.png)
        images = archive.namelist()
        for name in ["imsmanifest.xml", f"{ident}/canvas.xml", f"{ident}/assessment_meta.xml"]:
            archive.writestr(name, render(Path(name).name, context, images=images))
    return buffer.getvalue()
