"""Give each chapter the number that its file's name starts with, wherever the contents list it."""

from pathlib import PurePosixPath

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment


def renumber(app: Sphinx, env: BuildEnvironment) -> list[str]:
    for page, anchors in env.toc_secnumbers.items():
        number = int(PurePosixPath(page).name.partition("-")[0])
        # Sphinx keeps it in three places: for the heading, the contents, and "previous" and "next".
        anchors[""] = (number,)
        next(env.tocs[page].findall(nodes.reference))["secnumber"] = [number]
        env.titles[page]["secnumber"] = [number]
    return []


def setup(app: Sphinx) -> None:
    app.connect("env-get-updated", renumber, priority=900)  # after Sphinx has numbered them
