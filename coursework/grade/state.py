"""What the record amounts to, once the runs that were undone are left out."""

from collections import defaultdict

from coursework.folder import Edition
from coursework.grade import record
from coursework.grade.record import Credited, Entry, Marked, Scored, Seen


class State:
    def __init__(self, entries: list[Entry], first: Edition) -> None:
        self.edition, self.first = first, first.assignment
        self.version = len(entries)
        self.files: dict[str, Seen] = {}  # by code, in the order of their arrival
        self.sightings: dict[str, list[Seen]] = defaultdict(list)
        self.credits: dict[str, Credited] = {}  # by file
        self.withdrawn: set[str] = set()
        self.choices: dict[str, int] = {}  # file -> how many had arrived. The last one counts.
        self.scores: dict[tuple[str, str], Scored] = {}  # by student and work
        self.errors: dict[tuple[str, str], str] = {}
        self.marks: dict[str, list[Marked]] = defaultdict(list)  # by student
        self.settings: dict[str, str] = {}

        self.undone: set[int] = set()
        for run, event in reversed(entries):  # backwards, because an undo can be undone
            if isinstance(event, record.Undone) and run not in self.undone:
                self.undone.add(event.run)
        for run, event in entries:
            if run not in self.undone:
                self._apply(event)

        updates = [e.after.assignment for _, e in entries if isinstance(e, record.Updated)]
        self.assignment = self.edition.assignment.succeeding(*updates)  # undone, yet handed out
        self.by_owner: dict[str | None, list[Seen]] = defaultdict(list)
        for code, file in self.files.items():
            self.by_owner[self.owner(code)].append(file)

    def owner(self, code: str) -> str | None:
        return self.credits[code].student if code in self.credits else None

    def downloads(self, code: str) -> set[str]:
        return {seen.download for seen in self.sightings[code]}

    def flagged_late(self, code: str) -> bool:
        """Whether --late was given for every download that has this file."""
        late, sources = set(), set()
        for seen in self.sightings[code]:
            if seen.late or seen.source in sources:  # a late folder stays late as it fills up
                late.add(seen.download)
                sources.add(seen.source)
        return late == self.downloads(code)

    @property
    def held(self) -> list[Seen]:
        return [file for file in self.by_owner[None] if file.code not in self.withdrawn]

    def _apply(self, event: record.Event) -> None:
        match event:
            case Seen():
                self.files.setdefault(event.code, event)
                self.sightings[event.code].append(event)
            case Credited() if event.by_instructor or event.file not in self.credits:
                self.credits.pop(event.file, None)  # so that they stay in order
                self.credits[event.file] = event
            case record.Chosen():
                self.choices.pop(event.file, None)
                self.choices[event.file] = len(self.files)
                self.withdrawn.discard(event.file)
            case record.Withdrawn():
                self.choices.pop(event.file, None)
                self.withdrawn.add(event.file)
            case Scored():
                self.errors[event.student, event.work] = event.error
                if event.score:  # a run that fails leaves the earlier score standing
                    self.scores[event.student, event.work] = event
            case Marked():
                out_of = event.out_of or self.first.out_of.get(event.column.removesuffix(" ticks"))
                self.marks[event.student].append(event.model_copy(update={"out_of": out_of}))
            case record.Updated():
                self.edition = event.after
            case record.Configured():
                self.settings[event.name] = event.value
