"""Whose a file is when no LMS named it, going by the names that people gave it and its folders.

Any word there but the assignment's name may be a sender's, and so outranks the stamp.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from coursework.grade.directory import Directory, Verdict
from coursework.grade.record import Seen
from coursework.grade.senders import NOISE
from coursework.roster import words


class Labels:
    def __init__(self, directory: Directory, assignment: str, files: Iterable[Seen]) -> None:
        self.directory, self.assignment = directory, assignment
        self.inside: dict[tuple[str, ...], set[str | None]] = defaultdict(set)  # by folder
        for file in files:
            for n in range(1, len(parts := self._parts(file))):
                self.inside[parts[:n]] |= {self._claim(file, parts)} - {None}

    def verdict(self, file: Seen) -> Verdict:
        parts, crowd = self._parts(file), 3 if len(self.directory.students) > 3 else 2
        own = tuple(p for n, p in enumerate(parts, 1) if len(self.inside[parts[:n]]) < crowd)
        claim = self._claim(file, own)
        # The outermost, since a sender's folder may hold a borrowed one.
        if not (label := next(filter(self._words, own), "")):
            return Verdict(claim, "" if claim else "names no student")
        said = [self.directory.holders(word) for word in self._words(label)]
        exact = self.directory.by_id.get(label)
        fits = {exact} if exact else set.intersection(*said)
        if not claim:
            return Verdict(None, "names no student", min(fits) if len(fits) == 1 else None)
        if fits == {claim}:
            return Verdict(claim)
        # A word in a file's name may well be a nickname or a title. A folder or a number is not.
        title = label == parts[-1] and all(map(str.isalpha, self._words(label)))
        likely = claim in fits or (title and set().union(*said) <= {claim})
        return Verdict(None, f"is under the name '{label}'", claim if likely else None)

    def _parts(self, file: Seen) -> tuple[str, ...]:
        """Its folders and its name. The download is one of them if it is named for a student."""
        source = NOISE.sub("", file.source).casefold().removesuffix(".zip")
        outer = [source] if source in self.directory.by_id or self.directory.named(source) else []
        path = re.sub(r"(\.ipynb)?\.\w+$", "", NOISE.sub("", file.path).casefold())
        return *outer, *path.split("/")

    def _claim(self, file: Seen, parts: tuple[str, ...]) -> str | None:
        """The file's whole name, or else its stamp, or else the whole name of a folder."""
        *folders, by_name = map(self.directory.by_id.get, parts)
        return next(filter(None, [by_name, self.directory.stamped(file), *folders[::-1]]), None)

    def _words(self, part: str) -> list[str]:
        """Less the assignment's name, with the digit that marks a copy of it, as in hw1-1."""
        bare = re.sub(rf"{re.escape(self.assignment)}(-\d$)?", " ", part)
        return words(part if part in self.directory.by_id else bare)
