"""Fold every section titled "Solution" or "Answer", so that a reader tries first."""

from docutils import nodes
from sphinx.application import Sphinx

FOLDED = ("Solution", "Answer")


def fold_solutions(app: Sphinx, doctree: nodes.document) -> None:
    for section in list(doctree.findall(nodes.section)):
        title, *body = section.children
        if (name := title.astext()) in FOLDED:
            start = f'<details class="{name.lower()}"><summary>{name}</summary>'
            folded = nodes.container(
                "",
                nodes.raw("", start, format="html"),
                *body,
                nodes.raw("", "</details>", format="html"),
            )
            section.replace_self(folded)


def setup(app: Sphinx) -> None:
    # Before Sphinx collects the page's contents list, at priority 500.
    app.connect("doctree-read", fold_solutions, priority=400)
