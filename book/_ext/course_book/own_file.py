"""Put the "Your own file" tool where a page has its marker."""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

MARKER = '<div class="own-file"></div>'
FORM = Path(__file__).with_name("templates") / "own-file.html"


def add_tool(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    if template == "page.html" and MARKER in context.get("body", ""):
        context["body"] = context["body"].replace(MARKER, FORM.read_text("utf-8"), 1)
        app.add_css_file("own-file/own-file.css")
        app.add_js_file("own-file/own-file.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", add_tool)
