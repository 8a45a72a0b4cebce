"""Hand each exercise to the page, where `_static/python/exercises.js` runs it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from lib.explorers.tags import tag

TAGS = ["exercise", "exercise-solution"]


@dataclass(frozen=True)
class Exercise:
    starter: str
    solution: str

    @property
    def name(self) -> str:
        """The last line. A reader's code is saved under it, so exercises may be moved."""
        return self.starter.strip().splitlines()[-1]

    @property
    def checked(self) -> bool:
        return self.name.startswith("check_")


def read_exercises(notebook: Path) -> list[Exercise]:
    cells = nbformat.read(notebook, as_version=4).cells
    found = [(t, cell.source) for cell in cells for t in cell.metadata.get("tags", []) if t in TAGS]
    if [kind for kind, _ in found] != TAGS * (len(found) // 2):
        raise ExtensionError(
            f"In {notebook.name}, each exercise needs cells tagged {TAGS}, in turn"
        )
    sources = [source for _, source in found]
    return list(map(Exercise, sources[::2], sources[1::2], strict=True))


def mark_exercises(app: Sphinx, doctree: nodes.document) -> None:
    cells = [c for c in doctree.findall(nodes.container) if "tag_exercise" in c["classes"]]
    exercises = read_exercises(Path(app.env.doc2path(app.env.docname))) if cells else []
    for cell, exercise in zip(cells, exercises, strict=True):
        del cell[1:]  # The starter's output, which the reader's own will replace.
        data = {"data_starter": exercise.starter, "data_checked": exercise.checked}
        cell += nodes.raw(
            "", tag("div", "exercise", data_name=exercise.name, **data), format="html"
        )


def mark_notebook_only(app: Sphinx, doctree: nodes.document) -> None:
    """Under the heading of an exercise that the page cannot run, say where it does run."""
    source = Path(app.env.doc2path(app.env.docname))
    if source.suffix != ".ipynb":
        return
    cells = nbformat.read(source, as_version=4).cells
    text = "".join(c.source for c in cells if "notebook-only" in c.metadata.get("tags", []))
    up = "../" * app.env.docname.count("/")
    notice = tag(
        "p",
        "notebook-only",
        "The page cannot run this exercise. Do it in ",
        tag(
            "a",
            "",
            "this chapter’s notebook",
            href=f"{up}_sources/{app.env.docname}.ipynb",
            download=True,
        ),
        ", on ",
        tag("a", "", "Binder or your own computer", href=f"{up}book/setup.html"),
        ".",
    )
    for title in list(doctree.findall(nodes.title)):
        if f"### {title.astext().partition(':')[0]}:" in text:
            title.parent.insert(1, nodes.raw("", notice, format="html"))


def add_scripts(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    for marker, script in [('class="exercise"', "exercises.js"), ("lib-quiz", "quiz-answers.js")]:
        if marker in context.get("body", ""):
            app.add_js_file("python/saved.js", priority=400, loading_method="defer")
            app.add_js_file(f"python/{script}", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", mark_exercises)
    app.connect("doctree-read", mark_notebook_only)
    app.connect("html-page-context", add_scripts)
