"""Whose a file is when no LMS named it, going by the names that people gave it and its folders.

Any word there that is not an ordinary one may be a sender's name, and so outranks the stamp.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from coursework.grade.directory import Directory, Verdict
from coursework.grade.record import Seen
from coursework.grade.senders import NOISE
from coursework.roster import letters, spellings
from coursework.rows import loosely

ORDINARY = re.compile(
    r"""(?<![^\W_]) (
        (stats?|statistics|maths?|econ|data) ([\W_]? \d{2,4} [a-z]? ([\W_] 20\d\d)?)?
      | (spring|summer|fall|autumn|winter) [\W_]? \d{2,4}
      | (hw|homework|assignment|week|notebook|untitled|copy|v|version|attempt|batch) (\ ? \d\d?)?
      | (section|group) [\W_]? (\d\d?|[a-z])
      | 20\d\d ([\W_] \d\d){2,5}
      | (re)?submissions? | solutions? | answers? | downloads? | uploads? | students | handout
      | final | late | new | old | fixed | updated | revised | completed? | done | solved | draft
      | my | of | work | loess | zip
    ) (?![^\W_])""",
    re.VERBOSE,
)


class Labels:
    def __init__(self, directory: Directory, assignment: str, files: Iterable[Seen]) -> None:
        self.directory, self.assignment = directory, assignment.casefold()
        self.by_word: dict[str, set[str]] = defaultdict(set)
        for student in directory.students.values():
            for text in [student.name, *spellings(student.name), *student.identifiers]:
                for word in _words(text):
                    self.by_word[loosely(word)].add(student.id)
        self.inside: dict[object, set[str | None]] = defaultdict(set)  # a folder, or a download
        for file in files:
            parts = _parts(file.path)
            for place in [file.download, *(parts[:n] for n in range(1, len(parts)))]:
                self.inside[place] |= {self._claim(file, parts)} - {None}

    def verdict(self, file: Seen) -> Verdict:
        *folders, name = parts = _parts(file.path)
        folders = [folder for n, folder in enumerate(folders, 1) if not self._is_shared(parts[:n])]
        claim = self._claim(file, (*folders, name))
        labels = [part for part in [*self._source(file), *folders, name] if self._says(part)]
        if not labels:
            return Verdict(claim, "" if claim else "names no student")
        label = labels[0]  # the outermost, since a sender's folder may hold a borrowed one
        fits = self._fits(label)
        if not claim:
            return Verdict(None, "names no student", min(fits) if len(fits) == 1 else None)
        if fits == {claim}:
            return Verdict(claim)
        if claim in fits:
            return Verdict(None, f"is under the name '{label}', which several students have", claim)
        if fits:
            return Verdict(None, f"is {claim}'s notebook, under the name of {min(fits)}")
        # A word in a file's name may well be a nickname or a title. A folder or a number is not.
        likely = labels == [name] and not re.search(r"\d", "".join(self._unexplained(label)))
        doubt = f"is under the name '{label}', which may be somebody who is not on the roster"
        return Verdict(None, doubt, claim if likely else None)

    def _claim(self, file: Seen, parts: tuple[str, ...]) -> str | None:
        """The file's whole name, or else its stamp, or else the whole name of a folder."""
        *folders, by_name = map(self.directory.by_id.get, parts)
        return next(filter(None, [by_name, self.directory.stamped(file), *folders[::-1]]), None)

    def _is_shared(self, folder: tuple[str, ...]) -> bool:
        """Whether it holds too many students' work to be one sender's."""
        return len(self.inside[folder]) >= (3 if len(self.directory.students) > 3 else 2)

    def _source(self, file: Seen) -> list[str]:
        """The download's own name, if it is one student's folder or zip given by itself."""
        name = NOISE.sub("", file.source).casefold().removesuffix(".zip")
        is_student = name in self.directory.by_id or self.directory.named(name)
        return [name] if is_student and len(self.inside[file.download]) < 2 else []

    def _says(self, part: str) -> bool:
        return part in self.directory.by_id or part.isdigit() or bool(self._unexplained(part))

    def _unexplained(self, part: str) -> list[str]:
        words = _words(ORDINARY.sub(" ", part.replace(self.assignment, " ")))
        # A lone digit marks a copy, as in hw1-1, unless it is somebody's id.
        return [w for w in words if not re.fullmatch(r"\d", w) or loosely(w) in self.by_word]

    def _fits(self, part: str) -> set[str]:
        """The students whose names and ids account for all that it says."""
        if owner := self.directory.by_id.get(part):
            return {owner}
        words = self._unexplained(part) or [part]
        return set.intersection(*(self.by_word.get(loosely(word), set()) for word in words))


def _parts(path: str) -> tuple[str, ...]:
    return tuple(re.sub(r"(\.ipynb)?\.\w+$", "", NOISE.sub("", path).casefold()).split("/"))


def _words(text: str) -> list[str]:
    return [letters(word) for word in re.findall(r"[^\W_]+", text)]
