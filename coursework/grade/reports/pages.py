"""Pages, in which whatever a student or a marker wrote is rendered but never live."""

import html
import itertools
import re
from typing import Any
from xml.etree import ElementTree

import jinja2
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from coursework.grade.standing import Standing

MATHS_ATTRIBUTES = {"display", "mathvariant", "stretchy", "fence", "accent", "linethickness"}


def _maths(source: str, options: dict[str, Any]) -> str:
    """As MathML, which a browser draws with no script."""
    try:
        root = convert_to_element(source, display="block" if options["display_mode"] else "inline")
    except Exception:  # it has no one class for LaTeX that it cannot read
        return f"<code>{html.escape(source)}</code>"
    for element in root.iter():
        element.attrib = {k: v for k, v in element.attrib.items() if k in MATHS_ATTRIBUTES}
        element.text = element.text and html.unescape(element.text)
    return ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)


# With tables, and without HTML, links or images. '$5 and $6' is money.
MARKDOWN = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
MARKDOWN.use(
    dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True, renderer=_maths
)
PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("coursework.grade.reports"),
    autoescape=True,
    extensions=["jinja2.ext.do"],
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def markdown(text: str) -> Markup:
    return Markup(MARKDOWN.render(text))


def criteria(rubric: str) -> tuple[list[str], str]:
    """The rows of the rubric's first table, or the items of its first list, and all the rest."""
    lines = rubric.splitlines()
    for pattern, heading in [(r"\|(?:\s*\d+\s*\|)?(.*?)\|?\s*$", 2), (r"(?:[-*]|\d+\.) (.*)", 0)]:
        matches = [re.match(pattern, line) for line in lines]
        start = next((n for n, match in enumerate(matches) if match), len(lines))
        found = list(itertools.takewhile(bool, matches[start:]))
        if items := [match[1].strip() for match in found[heading:] if match]:
            return items, "\n".join(lines[:start] + lines[start + len(found) :])
    return [], rubric


PAGES.filters["markdown"] = markdown
PAGES.filters["number"] = lambda value: f"{value:g}"


def feedback_page(row: Standing, whole: bool = True) -> str:
    return PAGES.get_template("feedback.html" if whole else "feedback-body.html").render(row=row)
