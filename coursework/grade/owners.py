"""Whose a file is. Only an exact match credits it, and whatever is in doubt is held."""

import re
from collections import defaultdict
from typing import NamedTuple

from coursework.grade.record import Seen
from coursework.grade.senders import NOISE, Sender, sender_of
from coursework.grade.state import State
from coursework.roster import Student, letters, spellings
from coursework.rows import loosely


class Verdict(NamedTuple):
    owner: str | None = None
    doubt: str = ""
    suggestion: str | None = None  # whom nothing speaks against, though nothing proves it


class Owners:
    def __init__(self, students: list[Student], assignment: str, state: State) -> None:
        self.students, self.assignment = {s.id: s for s in students}, assignment.casefold()
        self.by_name: dict[str, set[str]] = defaultdict(set)
        self.by_loose_id: dict[str, set[str]] = defaultdict(set)
        shared = defaultdict(set)
        self.by_lms_id: dict[tuple[str, str], str] = {}
        for student in students:
            for spelling in spellings(student.name):
                self.by_name[spelling].add(student.id)
            for identifier in student.identifiers:
                shared[identifier].add(student.id)
                self.by_loose_id[loosely(identifier)].add(student.id)
            self.by_lms_id["Canvas", student.canvas.get("ID", "")] = student.id
            self.by_lms_id["Moodle", student.moodle] = student.id
        self.by_id = {text: min(ids) for text, ids in shared.items() if len(ids) == 1}
        self.by_id |= {student.id.casefold(): student.id for student in students}
        self.shapes = {_shape(text) for text in self.by_id if re.search(r"\d\d", text)}

        # What the other files show about the senders.
        self.assigned: dict[tuple[str, str], str] = {}
        self.claims: dict[tuple[str, str], set[str]] = defaultdict(set)
        self.ids_are_from: set[str] = set()  # the LMSs whose numbers the roster is seen to hold
        self.titles: dict[str, set[str]] = defaultdict(set)  # in Blackboard, with their senders
        for file in state.files.values():
            if sender := sender_of(file.path):
                self._learn(sender, file)
        for code, credit in state.credits.items():
            file_name = state.files[code].path if code in state.files else ""
            if credit.sender_too and (sender := sender_of(file_name)):
                self.assigned[sender.key] = credit.student

    def verdict(self, file: Seen) -> Verdict:
        verdict, sender = self.by_evidence(file), sender_of(file.path)
        if sender and not verdict.owner and sender.key in self.assigned:
            return Verdict(self.assigned[sender.key])
        return verdict

    def by_evidence(self, file: Seen) -> Verdict:
        """Without what the instructor has said about its sender."""
        stamped = self._stamped(file)
        if not (sender := sender_of(file.path)):
            return self._by_file_name(file.path, stamped)
        if sender.lms == "Blackboard":
            return self._by_username(sender, stamped)
        if owner := self._by_number(sender, stamped):
            return Verdict(owner)
        if sender.name:
            return self._by_sender_name(sender, stamped)
        alone = stamped and len(self.claims[sender.lms, f"stamp {stamped}"]) == 1
        return Verdict(None, f"is anonymous in {sender.lms}", stamped if alone else None)

    def _stamped(self, file: Seen) -> str | None:
        return file.stamp.student if file.stamp.student in self.students else None

    def _learn(self, sender: Sender, file: Seen) -> None:
        for student in self.by_name.get(letters(sender.name), []):
            self.claims[sender.lms, f"name {student}"].add(sender.id)
        self.claims[sender.lms, f"stamp {file.stamp.student}"].add(sender.id)
        if self._by_number(sender, None):
            self.ids_are_from.add(sender.lms)
        if sender.lms == "Blackboard":
            for title, student in self._readings(sender)[:1]:
                self.titles[title].add(student)

    def _by_number(self, sender: Sender, stamped: str | None) -> str | None:
        namesakes = self.by_name.get(letters(sender.name), set())
        if owner := self.by_lms_id.get(sender.key):
            # stat_101_2_hw1.ipynb has the form of a name from Canvas, so look for a second sign.
            words = filter(None, map(letters, re.split(r"[\s,-]", self.students[owner].name)))
            alike = owner == stamped or any(word in letters(sender.name) for word in words)
            return owner if alike or sender.lms != "Canvas" else None
        # The LMS's number for one student may happen to be the roster's id for another.
        return sender.id if sender.id in namesakes else None

    def _by_sender_name(self, sender: Sender, stamped: str | None) -> Verdict:
        namesakes = self.by_name.get(letters(sender.name), set())
        who = f"is from {sender.name} ({sender.lms} {sender.id})"
        if not namesakes:
            return Verdict(None, f"{who}, who is not on the roster")
        owner = stamped if stamped in namesakes else min(namesakes)
        student = self.students[owner]
        if sender.lms == "Canvas" and student.canvas:
            return Verdict(None, f"{who}, but the roster's {student.name} has another number")
        if len(namesakes) > 1 or len(self.claims[sender.lms, f"name {owner}"]) > 1:
            alone = owner == stamped and len(self.claims[sender.lms, f"stamp {owner}"]) == 1
            return Verdict(None, f"{who}, and two people have that name", owner if alone else None)
        if sender.lms in self.ids_are_from and (sender.lms == "Canvas" or student.moodle):
            return Verdict(None, f"{who}, but the roster's {student.name} has another number")
        if sender.lms == "Canvas" and stamped != owner:  # Canvas gives a number, and it is unknown
            return Verdict(None, f"{who}, whose number is not on the roster", owner)
        return Verdict(owner)

    def _readings(self, sender: Sender) -> list[tuple[str, str]]:
        """Blackboard joins a title and a username with _, and either may hold more of them."""
        pieces = sender.id.casefold().split("_")
        splits = [("_".join(pieces[:n]), "_".join(pieces[n:])) for n in range(1, len(pieces))]
        return [(title, self.by_id[user]) for title, user in splits if user in self.by_id]

    def _by_username(self, sender: Sender, stamped: str | None) -> Verdict:
        for title, owner in self._readings(sender)[:1]:
            # hw1_x_ann may be from x_ann, unless others have handed in to 'hw1_x' too.
            titles = [self.assignment, *self.titles]
            extends = any(title.startswith(f"{other}_") for other in titles)
            plausible = "_" not in title or (stamped == owner and not extends)
            if plausible or len(self.titles[title]) > 1:
                return Verdict(owner)
        return Verdict(None, "is from a Blackboard username that is not on the roster")

    def _by_file_name(self, path: str, stamped: str | None) -> Verdict:
        *folders, name = NOISE.sub("", path).casefold().split("/")
        name = re.sub(r"(\.ipynb)?\.\w+$", "", name)
        by_name, by_folder = self.by_id.get(name), self.by_id.get(folders[-1] if folders else "")
        if by_name and by_folder not in (None, by_name):
            return Verdict(None, f"is named for {by_name}, in a folder named for {by_folder}")
        if by_name:
            return Verdict(by_name)
        if by_folder and stamped in (None, by_folder):
            return Verdict(by_folder)
        # hw1_007 and 'Ann Roe' prove nothing, but they do speak against another's stamp.
        rest = re.sub(rf"{re.escape(self.assignment)}(-\d$)?", "", name).strip(" _-")
        hinted = {by_folder} - {None}
        for text in filter(None, [rest, *folders[-1:]]):
            hinted |= self.by_name.get(letters(text), set())
            hinted |= self.by_loose_id.get(loosely(text), set())
        if stamped and not hinted and _shape(rest) in self.shapes:
            return Verdict(None, "is named for an id that is not on the roster")
        unpacked = sender_of(folders[-1]) if folders else None  # a student's zip from Canvas
        if stamped and not hinted and unpacked and not unpacked.own_name.isdigit():
            return Verdict(None, "is in a folder that may name another sender")
        if stamped and (stamped in hinted or not hinted):
            return Verdict(stamped)
        if stamped:
            return Verdict(None, "is named for one student and stamped for another")
        return Verdict(None, "names no student", hinted.pop() if len(hinted) == 1 else None)


def _shape(text: str) -> str:
    """The same for s1234 and k0042."""
    return re.sub(r"\d", "0", re.sub(r"[^\W\d]", "a", text))
