"""Look students up by id or by name."""

from collections import defaultdict
from typing import NamedTuple

from coursework.grade.record import Seen
from coursework.roster import Student, letters, spellings, words
from coursework.rows import loosely


class Verdict(NamedTuple):
    """Whose a file is, or else why that is in doubt."""

    owner: str | None = None
    doubt: str = ""
    suggestion: str | None = None  # whom nothing speaks against, though nothing proves it


class Directory:
    def __init__(self, students: list[Student]) -> None:
        self.students = {student.id: student for student in students}
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_word: dict[str, set[str]] = defaultdict(set)
        holders = defaultdict(set)
        for student in students:
            for spelling in spellings(student.name):
                self._by_name[spelling].add(student.id)
            for identifier in student.identifiers:
                holders[identifier].add(student.id)
            texts = [student.name, *spellings(student.name), *student.identifiers]
            for word in words(" ".join(texts)):
                self._by_word[loosely(word)].add(student.id)
        # In lower case. One student's id outranks another's alias.
        self.by_id = {text: min(ids) for text, ids in holders.items() if len(ids) == 1}
        self.by_id |= {student.id.casefold(): student.id for student in students}

    def named(self, name: str) -> set[str]:
        """Everyone who has this whole name, whichever of its words comes first."""
        return self._by_name.get(letters(name), set())

    def holders(self, word: str) -> set[str]:
        """Everyone who has this word in their name or an id."""
        return self._by_word.get(loosely(word), set())

    def stamped(self, file: Seen) -> str | None:
        return file.stamp.student if file.stamp.student in self.students else None
