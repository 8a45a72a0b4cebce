"""Finish the notebook that otter makes for students."""

import re
from typing import Any

from coursework.assignment import is_answer
from coursework.sandbox.interface import PACKAGES

# Without a file name here, the self-checks still work after the notebook is renamed.
OPENING = "# Initialize Otter\nimport otter\n\ngrader = otter.Notebook()"
ABOUT_PACKAGES = (
    f"**Packages.** Your answers may use `lib`, {', '.join(PACKAGES)} and Python's standard "
    "library. Importing another does no harm, but an answer that depends on it cannot be marked."
)
CLOSING = (
    "## Before you hand in\n\nChoose *Kernel > Restart Kernel and Run All Cells*, read the "
    "self-checks below, and save. They catch slips, but passing them does not mean full marks."
)


def tidy(handout: Any) -> None:
    handout.cells[0].source, handout.cells[-2].source = OPENING, CLOSING
    text = [cell for cell in handout.cells if cell.cell_type == "markdown"]
    for cell in text:  # these comments serve PDF export, which is off
        cell.source = re.sub("<!-- (BEGIN|END) QUESTION -->", "", cell.source).strip()
    text[0].source += f"\n\n{ABOUT_PACKAGES}"
    handout.cells = [cell for cell in handout.cells if cell.source]
    begun = False
    for number, cell in enumerate(handout.cells):
        cell.id = f"cell-{number}"  # otter's ids are random
        begun = begun or is_answer(cell)
        if cell.cell_type == "markdown" and is_answer(cell):
            cell.metadata["answers"] = handout.cells[number - 1].metadata.get("answers")
        elif cell.cell_type == "code" and begun:  # so that Run All goes on past unfinished work
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), "raises-exception"]


def self_check_text(source: str) -> str:
    """In ASCII, because otter reads it in whatever encoding the student's computer prefers."""
    return source.encode("ascii", "backslashreplace").decode()
