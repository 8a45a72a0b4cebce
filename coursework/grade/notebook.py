"""A handed-in notebook, read as data."""

import re
import unicodedata
from collections import Counter
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator

from coursework.assignment import Assignment, is_answer
from coursework.storage import digest

MAX_ANSWER = 20_000
# Code that is only comments or a string.
PROSE = re.compile(r"""(\s*+#[^\n]*+)++\s*|\s*["'][\s\S]*""")


def _text(lines: Any) -> str:
    text = unicodedata.normalize("NFC", "".join(lines))
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


class Cell(BaseModel):
    cell_type: str
    source: Annotated[str, BeforeValidator(_text)] = ""
    metadata: dict[str, Any] = {}


class Stamp(BaseModel):
    assignment: str | None = None
    student: str | None = None


class Metadata(BaseModel):
    coursework: Stamp = Stamp()


class Writing(NamedTuple):
    answers: dict[str, str]  # by written question
    elsewhere: str  # text that the student added anywhere else


class Notebook(BaseModel):
    """The parts of a notebook that grading uses. Outputs and the kernel's name are not read."""

    cells: list[Cell]
    metadata: Metadata = Metadata()

    @cached_property
    def work(self) -> str:
        """The same for every copy, however it was run or saved."""
        return digest([(c.cell_type, c.source.strip()) for c in self.cells if c.source.strip()])

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.cell_type == "code"]

    def is_untouched(self, assignment: Assignment) -> bool:
        given = {"", *(cell["source"].strip() for cell in assignment.handed_out)}
        return all(cell.source.strip() in given for cell in self.cells)

    def mismatch(self, assignment: Assignment) -> str:
        """Why this is not a notebook for the assignment, if it is not."""
        if stamped := self.metadata.coursework.assignment:
            return "" if stamped == assignment.name else f"is {stamped}"
        text = "\n".join(cell.source for cell in self.cells)
        words = set(re.findall(r"\w+", text))
        named = [name in words for name in assignment.answers]
        asked = [q.prompt.strip()[:200] in text for q in assignment.questions]
        if any(2 * sum(found) > len(found) for found in (named, asked)):
            return ""
        return f"does not look like {assignment.name}"

    def writing(self, assignment: Assignment) -> Writing:
        """An answer is all that was added between its question and the handout's next cell."""
        handout = assignment.handed_out
        given = [Counter(map(str.strip, cell["source"].splitlines())) for cell in handout]
        # Some editors drop a cell's metadata, so the handout's cells are also known by their text.
        section = {
            cell["source"].strip(): cell["metadata"].get("answers")
            for cell in handout
            if not is_answer(cell)
        }
        found: dict[str, list[str]] = {q.name: [] for q in assignment.questions if q.written}
        current, elsewhere = None, list[str]()
        for cell in self.cells:
            current = cell.metadata.get("answers") or section.get(cell.source.strip(), current)
            own = _added(cell.source.splitlines(), given)
            if str(current) in found or cell.cell_type != "code" or PROSE.fullmatch(own):
                found.get(str(current), elsewhere).append(own.strip())
        return Writing({name: _joined(parts) for name, parts in found.items()}, _joined(elsewhere))


def _added(lines: list[str], handout: list[Counter[str]]) -> str:
    """A cell's lines, less those of any cell of the handout that it holds the greater part of."""
    present, given, own = set(map(str.strip, lines)), Counter[str](), []
    for cell in handout:
        if 2 * sum(map(len, cell.keys() & present)) > sum(map(len, cell)):
            given |= cell
    for line in lines:
        given[line.strip()] -= 1
        own += [line] if given[line.strip()] < 0 or not line.strip() else []
    return "\n".join(own)


def _joined(parts: list[str]) -> str:
    text = "\n\n".join(filter(None, dict.fromkeys(parts)))  # once, if a cell was duplicated
    return text if len(text) <= MAX_ANSWER else f"{text[:MAX_ANSWER]} [cut short]"
