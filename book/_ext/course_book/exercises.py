"""Hand each self-checking exercise to the page, where `_static/python/exercises.js` runs it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from lib.explorers.tags import tag

TAGS = ["exercise-check", "exercise", "exercise-solution"]


@dataclass(frozen=True)
class Exercise:
    check: str
    starter: str
    solution: str

    @property
    def name(self) -> str:
        """The call of the check. A reader's code is saved under it, so exercises may be moved."""
        return self.starter.strip().splitlines()[-1]


def read_exercises(notebook: Path) -> list[Exercise]:
    cells = nbformat.read(notebook, as_version=4).cells
    found = [(t, cell.source) for cell in cells for t in cell.metadata.get("tags", []) if t in TAGS]
    if [kind for kind, _ in found] != TAGS * (len(found) // 3):
        raise ExtensionError(
            f"In {notebook.name}, each exercise needs cells tagged {TAGS}, in turn"
        )
    sources = [source for _, source in found]
    return [Exercise(*sources[start : start + 3]) for start in range(0, len(sources), 3)]


def mark_exercises(app: Sphinx, doctree: nodes.document) -> None:
    cells = [c for c in doctree.findall(nodes.container) if "tag_exercise" in c["classes"]]
    exercises = read_exercises(Path(app.env.doc2path(app.env.docname))) if cells else []
    for cell, exercise in zip(cells, exercises, strict=True):
        del cell[1:]  # Its output, which says only that the exercise is not finished.
        sources = {"data_check": exercise.check, "data_starter": exercise.starter}
        cell += nodes.raw(
            "", tag("div", "exercise", data_name=exercise.name, **sources), format="html"
        )


def add_scripts(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    for marker, script in [('class="exercise"', "exercises.js"), ("lib-quiz", "quiz-answers.js")]:
        if marker in context.get("body", ""):
            app.add_js_file("python/saved.js", priority=400, loading_method="defer")
            app.add_js_file(f"python/{script}", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", mark_exercises)
    app.connect("html-page-context", add_scripts)
