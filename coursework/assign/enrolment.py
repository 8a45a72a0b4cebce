"""Add a new roster to the students that a release already has."""

from collections import defaultdict

from coursework.roster import Student, letters, spellings, words
from coursework.rows import loosely


def merge(known: list[Student], listed: list[Student]) -> list[Student]:
    """Add a roster to the class. Nobody's id changes, whichever of their identifiers it uses."""
    students = {student.id: student for student in known}
    by_identifier, by_name = defaultdict(list), defaultdict(list)
    unlisted = students.keys() - {student.id for student in listed}
    for old in filter(lambda student: student.id in unlisted, known):
        for identifier in old.identifiers:
            by_identifier[identifier].append(old.id)
        if not (old.canvas or old.aliases or old.moodle):
            for spelling in spellings(old.name):
                by_name[spelling].append(old.id)
    gone = {loosely(old): old for old in unlisted}

    for new in listed:
        if new.id not in students:
            same = {old for text in new.identifiers for old in by_identifier[text]} & unlisted
            if not same and (new.canvas or new.aliases or new.moodle):  # listed by hand until now
                same = set(by_name[letters(new.name)]) & unlisted
            if len(same) == 1:
                unlisted -= same
                new = new.model_copy(update={"id": min(same), "aliases": [*new.aliases, new.id]})
            elif old_id := gone.get(loosely(new.id)):
                raise ValueError(
                    f"The roster has {new.id!r} where the release has {old_id!r}. A spreadsheet "
                    "may have changed it. Write it as it was, so that they keep their data."
                )
        old = students.get(new.id, new)
        _check_same_person(old, new)
        students[new.id] = Student(
            id=new.id,
            name=old.name if new.name == f"Participant {new.moodle}" else new.name,
            aliases=list(dict.fromkeys(old.aliases + new.aliases)),
            canvas=new.canvas or old.canvas,
            moodle=new.moodle or old.moodle,
        )
    return list(students.values())


def _check_same_person(old: Student, new: Student) -> None:
    before, after = set(words(old.name)), set(words(new.name))
    vouched = new.canvas or new.moodle or old.moodle or set(old.aliases) & set(new.aliases)
    if before and after and not (before & after or vouched):
        raise ValueError(
            f"The id {old.id} is {old.name}'s, and this roster gives it to {new.name}. Give a new "
            "student a new id. To rename one, release once with both names in that row."
        )
