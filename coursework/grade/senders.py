"""What an LMS says about a file, in the names that it gives to a bulk download."""

import contextlib
import re
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<own>.*)")
BLACKBOARD = re.compile(r"(?P<id>.+?_.+?)_attempt_(?P<time>\d{4}(-\d\d){5})_?(?P<own>.*)")
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ ?- (?P<name>.+?) ?- (?P<time>[^-]*\d{4},? \d\d?:?\d\d[^-]*?)( - (?P<own>.*))?"
)
CANVAS = re.compile(
    r"((?P<name>[^\sA-Z]*?)_)??(?P<late>LATE_|late_)?(?P<id>anon_[^\W_]+|(?<=_)\d+)"
    r"_((?P<order>\d+)_(?P<own>.+)|(text|link)\.html)"
)
# Numbers that are nobody's id: the time in the name of an otter zip, and the mark of a copy.
NOISE = re.compile(r"_\d{4}_\d\d_\d\dT[\d_]+| ?\(\d+\)")
BRIGHTSPACE_TIMES = ["%b %d, %Y %I%M %p", "%d %B, %Y %I%M %p", "%d %b %Y %H%M", "%d %B %Y %H%M"]


@dataclass(frozen=True)
class Sender:
    lms: str
    id: str  # in the LMS. For Blackboard, the assignment's title and the username, joined by _.
    part: str  # the file or folder that the LMS named
    own_name: str  # what the student called the file
    name: str = ""  # none if marking is anonymous
    time: datetime | None = None
    upload: int | None = None  # Canvas numbers each upload in turn
    late: bool = False

    @property
    def key(self) -> tuple[str, str]:
        return self.lms, self.id

    @property
    def order(self) -> float | None:
        return (self.time - datetime.min).total_seconds() if self.time else self.upload


@lru_cache(maxsize=2**16)
def sender_of(path: str) -> Sender | None:
    parts = path.split("/")
    for part in parts:  # outer ones first: the LMS chose those names, and the student the last
        if sender := _distinctive(part, parts[-1]):
            return sender
    # Canvas makes no folders, and one such as submissions_2027_01_15 would pass for its name.
    if found := CANVAS.fullmatch(NOISE.sub("", file := parts[-1])):
        name = "" if found["id"].startswith("anon_") else found["name"] or ""
        upload, own = int(found["order"] or 0) or None, found["own"] or file
        return Sender("Canvas", found["id"], file, own, name, None, upload, bool(found["late"]))
    return None


def _distinctive(part: str, file: str) -> Sender | None:
    if found := MOODLE.fullmatch(part):
        name = "" if found["name"] == "Participant" else found["name"]
        return Sender("Moodle", found["id"], part, found["own"] or file, name)
    if found := BLACKBOARD.fullmatch(part):
        time = _time(found["time"], ["%Y-%m-%d-%H-%M-%S"])
        return Sender("Blackboard", found["id"], part, found["own"] or file, time=time)
    if found := BRIGHTSPACE.fullmatch(part):
        time = _time(found["time"], BRIGHTSPACE_TIMES)
        return Sender("Brightspace", found["id"], part, found["own"] or file, found["name"], time)
    return None


def _time(text: str, formats: list[str]) -> datetime | None:
    text = re.sub(r" (\d{3})( [AP]M)?$", r" 0\1\2", text.replace(":", ""))  # 105 PM is 1:05
    for form in formats:
        with contextlib.suppress(ValueError):
            return datetime.strptime(text, form)
    return None
