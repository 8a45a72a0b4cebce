"""Whose a file is. Only an exact match credits it, and whatever is in doubt is held."""

import re
from collections import defaultdict

from coursework.grade.directory import Directory, Verdict
from coursework.grade.labels import Labels
from coursework.grade.record import Seen
from coursework.grade.senders import Sender, sender_of
from coursework.grade.state import State
from coursework.roster import Student, letters


class Owners:
    def __init__(self, directory: Directory, assignment: str, state: State) -> None:
        self.directory, self.assignment = directory, assignment.casefold()
        self.labels = Labels(directory, assignment, state.files.values())
        self.by_lms_id: dict[tuple[str, str], str] = {}
        for student in directory.students.values():
            self.by_lms_id["Canvas", student.canvas.get("ID", "")] = student.id
            self.by_lms_id["Moodle", student.moodle] = student.id

        # What the other files show about the senders.
        self.claims: dict[tuple[str, str], set[str]] = defaultdict(set)
        self.ids_are_from: set[str] = set()  # the LMSs whose numbers the roster is seen to hold
        self.titles: dict[str, set[str]] = defaultdict(set)  # in Blackboard, with their senders
        for file in state.files.values():
            if sender := sender_of(file.path):
                self._learn(sender, file)
        self.assigned = {
            sender.key: credit.student
            for code, credit in state.credits.items()
            if credit.sender_too and code in state.files
            if (sender := sender_of(state.files[code].path))
        }

    def verdict(self, file: Seen) -> Verdict:
        verdict, sender = self.by_evidence(file), sender_of(file.path)
        if sender and not verdict.owner and sender.key in self.assigned:
            return Verdict(self.assigned[sender.key])
        return verdict

    def by_evidence(self, file: Seen) -> Verdict:
        """Without what the instructor has said about its sender."""
        stamped = self.directory.stamped(file)
        if not (sender := sender_of(file.path)):
            return self.labels.verdict(file)
        if sender.lms == "Blackboard":
            return self._by_username(sender, stamped)
        if owner := self._by_number(sender, stamped):
            return Verdict(owner)
        if sender.name:
            return self._by_name(sender, stamped)
        alone = stamped and len(self.claims[sender.lms, f"stamp {stamped}"]) == 1
        return Verdict(None, f"is anonymous in {sender.lms}", stamped if alone else None)

    def sent_by(self, student: Student, files: list[Seen], lms: str) -> list[tuple[Seen, Sender]]:
        """The files from their own account in this LMS, and none that was sent on their behalf."""
        sent = [(f, sender) for f in files if (sender := sender_of(f.path)) and sender.lms == lms]
        proven = [
            (file, sender)
            for file, sender in sent
            if student.id in (self.by_lms_id.get(sender.key), self.by_evidence(file).owner)
        ]
        # A Moodle number on the roster may be from another assignment's worksheet.
        in_moodle = student.moodle and lms in self.ids_are_from
        has_account = proven or (student.canvas if lms == "Canvas" else in_moodle)
        return proven + [
            (file, sender)
            for file, sender in sent
            if self.verdict(file).owner == student.id
            if not has_account or sender.id.startswith("anon_")
        ]

    def _learn(self, sender: Sender, file: Seen) -> None:
        for student in self.directory.named(sender.name):
            self.claims[sender.lms, f"name {student}"].add(sender.id)
        self.claims[sender.lms, f"stamp {file.stamp.student}"].add(sender.id)
        if self._by_number(sender, None):
            self.ids_are_from.add(sender.lms)
        if sender.lms == "Blackboard":
            for title, student in self._readings(sender)[:1]:
                self.titles[title].add(student)

    def _by_number(self, sender: Sender, stamped: str | None) -> str | None:
        if owner := self.by_lms_id.get(sender.key):
            # stat_101_2_hw1.ipynb has the form of a name from Canvas, so look for a second sign.
            words = map(letters, re.split(r"[\s,-]", self.directory.students[owner].name))
            alike = owner == stamped or any(w and w in letters(sender.name) for w in words)
            return owner if alike or sender.lms != "Canvas" else None
        # The LMS's number for one student may happen to be the roster's id for another.
        return sender.id if sender.id in self.directory.named(sender.name) else None

    def _by_name(self, sender: Sender, stamped: str | None) -> Verdict:
        namesakes, lms = self.directory.named(sender.name), sender.lms
        who = f"is from {sender.name} ({lms} {sender.id})"
        if not namesakes:
            return Verdict(None, f"{who}, who is not on the roster")
        owner = stamped if stamped in namesakes else min(namesakes)
        student = self.directory.students[owner]
        other_number = Verdict(None, f"{who}, but the roster's {student.name} has another number")
        if lms == "Canvas" and student.canvas:
            return other_number
        if len(namesakes) > 1 or len(self.claims[lms, f"name {owner}"]) > 1:
            alone = owner == stamped and len(self.claims[lms, f"stamp {owner}"]) == 1
            return Verdict(None, f"{who}, and two people have that name", owner if alone else None)
        if lms in self.ids_are_from and (lms == "Canvas" or student.moodle):
            return other_number
        if lms == "Canvas" and stamped != owner:
            return Verdict(None, f"{who}, whose number is not on the roster", owner)
        if lms != "Canvas" and _given_name_first(sender.name) != _given_name_first(student.name):
            doubt = f"{who}, and the roster has those names in another order"
            return Verdict(None, doubt, owner if stamped in (None, owner) else None)
        return Verdict(owner)

    def _readings(self, sender: Sender) -> list[tuple[str, str]]:
        """Blackboard joins a title and a username with _, and either may hold more of them."""
        pieces, by_id = sender.id.casefold().split("_"), self.directory.by_id
        splits = [("_".join(pieces[:n]), "_".join(pieces[n:])) for n in range(1, len(pieces))]
        return [(title, by_id[user]) for title, user in splits if user in by_id]

    def _by_username(self, sender: Sender, stamped: str | None) -> Verdict:
        for title, owner in self._readings(sender)[:1]:
            # hw1_x_ann may be from x_ann, unless others have handed in to 'hw1_x' too.
            titles = [self.assignment, *self.titles]
            extends = any(title.startswith(f"{other}_") for other in titles)
            plausible = "_" not in title or (stamped == owner and not extends)
            if plausible or len(self.titles[title]) > 1:
                return Verdict(owner)
        return Verdict(None, "is from a Blackboard username that is not on the roster")


def _given_name_first(name: str) -> str:
    """The same for 'Kim Lee' and 'Lee, Kim', but not for 'Lee Kim', who may be someone else."""
    family, _, given = name.partition(",")
    return letters(given + family)
