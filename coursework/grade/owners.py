"""Whose a file is. Only an exact match credits it, and whatever is in doubt is held."""

from collections import defaultdict

from coursework.grade.directory import Directory, Verdict
from coursework.grade.labels import Labels
from coursework.grade.record import Seen
from coursework.grade.senders import Sender, sender_of
from coursework.grade.state import State
from coursework.roster import Student, letters, words


class Owners:
    def __init__(self, directory: Directory, state: State) -> None:
        self.directory = directory
        self.labels = Labels(directory, state.assignment.name.casefold(), state.files.values())
        self.by_lms_id: dict[tuple[str, str], str] = {}
        for student in directory.students.values():
            self.by_lms_id["Canvas", student.canvas.get("ID", "")] = student.id
            self.by_lms_id["Moodle", student.moodle] = student.id

        # What the other files show about the senders.
        self.claims: dict[tuple[str, str], set[str]] = defaultdict(set)
        for file in state.files.values():
            if not (sender := sender_of(file.path)):
                continue
            for name in self.directory.named(sender.name):
                self.claims[sender.lms, f"name {name}"].add(sender.id)
            self.claims[sender.lms, f"stamp {file.stamp.student}"].add(sender.id)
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

    def account(self, student: Student, file: Seen) -> Sender | None:
        """The file's sender, if that is this student and not a friend or a group."""
        sender = sender_of(file.path)
        if not sender or self.verdict(file).owner != student.id:
            return None
        theirs = not sender.name or student.id in self.directory.named(sender.name)
        return sender if theirs or self.by_evidence(file).owner else None

    def _by_number(self, sender: Sender, stamped: str | None) -> str | None:
        """A number needs a second sign: Moodle numbers groups too, and stat_101_2_a is nobody's."""
        owner = self.by_lms_id.get(sender.key, sender.id)
        if owner in self.directory.named(sender.name):
            return owner
        if sender.key not in self.by_lms_id:
            return None
        if sender.lms == "Moodle":
            return None if sender.name else owner
        alike = any(w in letters(sender.name) for w in words(self.directory.students[owner].name))
        return owner if alike or owner == stamped else None

    def _by_name(self, sender: Sender, stamped: str | None) -> Verdict:
        namesakes, lms = self.directory.named(sender.name), sender.lms
        who = f"is from {sender.name} ({lms} {sender.id})"
        if not namesakes:
            return Verdict(None, f"{who}, who is not on the roster")
        owner = stamped if stamped in namesakes else min(namesakes)
        student, likely = self.directory.students[owner], stamped in (None, owner)
        if lms == "Canvas" and student.canvas:
            return Verdict(None, f"{who}, but the roster's {student.name} has another number")
        if len(namesakes) > 1 or len(self.claims[lms, f"name {owner}"]) > 1:
            alone = owner == stamped and len(self.claims[lms, f"stamp {owner}"]) == 1
            return Verdict(None, f"{who}, and two people have that name", owner if alone else None)
        if (lms == "Canvas" and stamped != owner) or (lms == "Moodle" and student.moodle):
            return Verdict(None, f"{who}, whose number is not on the roster", owner)
        if lms != "Canvas" and _given_name_first(sender.name) != _given_name_first(student.name):
            doubt = f"{who}, and the roster has those names in another order"
            return Verdict(None, doubt, owner if likely else None)
        return Verdict(owner)

    def _by_username(self, sender: Sender, stamped: str | None) -> Verdict:
        """Blackboard joins a title and a username with _, and either may hold more of them."""
        pieces = sender.id.casefold().split("_")
        endings = ["_".join(pieces[n:]) for n in range(1, len(pieces))]
        first, *later = map(self.directory.by_id.get, endings)
        doubt = "is not clearly from a Blackboard username on the roster"
        return Verdict(first, doubt, stamped if stamped in later else None)


def _given_name_first(name: str) -> str:
    """The same for 'Kim Lee' and 'Lee, Kim', but not for 'Lee Kim', who may be someone else."""
    family, _, given = name.partition(",")
    return letters(given + family)
