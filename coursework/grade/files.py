"""Read a folder or zip of submissions. Nothing is unpacked, and nothing in it is run."""

import io
import json
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from coursework.assignment import Assignment
from coursework.grade.notebook import Notebook
from coursework.grade.record import Seen
from coursework.grade.senders import sender_of
from coursework.storage import digest

MAX_BYTES = 50 * 2**20
MAX_CELLS = 2000
CODE_LENGTH = 12  # two files with one code would be taken for the same file
# Browsers sometimes add .json or .txt to a downloaded notebook.
EXTENSION = re.compile(r"\.(zip|ipynb(\.json|\.txt)?)$", re.I)
# Blackboard's receipt, Brightspace's list, and what Windows leaves in a folder.
PAPERWORK = {".txt", "index.html", "Thumbs.db", "desktop.ini"}

Entry = Path | zipfile.Path
Found = tuple[Seen, Notebook | None]


def read_submissions(source: Path, assignment: Assignment, handed_out: set[str]) -> list[Found]:
    """Every file, except the LMS's paperwork and those that came with the notebook."""

    def read(entries: Iterator[tuple[str, Entry]]) -> list[Found]:
        found = []
        for path, entry in entries:
            sender = sender_of(path)
            if {entry.name, sender and sender.own_name}.isdisjoint(handed_out | PAPERWORK):
                notebook, fault = _read(entry)
                found.append((describe(path, notebook, fault, assignment), notebook))
                found[-1][0].source = _text(source.resolve().name)
        return found

    # One student's folder or zip, given by itself, still names its sender.
    outer = f"{_text(source.name)}/" if sender_of(source.name) else ""
    if source.is_dir():
        return read(_walk(source, outer))
    if source.is_file() and ".ipynb" in source.name.lower() and source.suffix != ".zip":
        return read(iter([(_text(source.name), source)]))
    try:
        with zipfile.ZipFile(source) as archive:
            return read(_walk(zipfile.Path(archive), outer))
    except FileNotFoundError, zipfile.BadZipFile:
        raise ValueError(f"{source} is not a folder, a whole zip or a notebook.") from None


def describe(path: str, notebook: Notebook | None, fault: str, assignment: Assignment) -> Seen:
    sender = sender_of(path)
    name = path[path.index(sender.part) :] if sender else path
    if not notebook:
        return Seen(code=digest((name, fault))[:CODE_LENGTH], path=path, fault=fault)
    stamp = notebook.metadata.coursework
    return Seen(
        code=digest((name, notebook.work, stamp.model_dump()))[:CODE_LENGTH],
        path=path,
        work=notebook.work,
        stamp=stamp,
        fault=notebook.mismatch(assignment),
        untouched=notebook.is_untouched(assignment),
    )


def _text(name: str) -> str:
    return unicodedata.normalize("NFC", name).encode(errors="replace").decode()


def _is_clutter(name: str) -> bool:
    return any(part.startswith((".", "__")) for part in PurePosixPath(name).parts)


def _walk(folder: Entry, prefix: str) -> Iterator[tuple[str, Entry]]:
    entries: list[Entry] = list(folder.iterdir())
    for entry in sorted(entries, key=lambda entry: entry.name):
        if _is_clutter(entry.name):
            continue
        if entry.is_dir() and not entry.is_symlink():
            yield from _walk(entry, f"{prefix}{_text(entry.name)}/")
        else:
            yield prefix + _text(entry.name), entry


def _read(entry: Entry) -> tuple[Notebook | None, str]:
    """The notebook, or why there is none."""
    if entry.is_symlink():
        return None, "is a link, and links are not followed"
    if not entry.is_file() or not EXTENSION.search(entry.name):
        return None, "is not a notebook or a zip"
    try:
        return _read_notebook(entry), ""
    except Exception as error:  # a damaged zip alone can raise six kinds
        return None, str(error) if type(error) is ValueError else "is damaged or incomplete"


def _read_bytes(file: Entry) -> bytes:
    with file.open("rb") as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(f"is larger than the limit of {MAX_BYTES // 2**20} MB")
    return content


def _read_notebook(file: Entry) -> Notebook:
    content = _read_bytes(file)
    if file.name.lower().endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = [n for n in archive.namelist() if n.endswith(".ipynb") and not _is_clutter(n)]
            if len(names) != 1:
                raise ValueError(f"holds {len(names)} notebooks, where one is needed")
            content = _read_bytes(zipfile.Path(archive, names[0]))
    parsed = json.loads(content)
    if len(parsed["cells"]) > MAX_CELLS:
        raise ValueError(f"has more than the limit of {MAX_CELLS} cells")
    notebook = Notebook.model_validate(parsed)
    notebook.model_dump_json()  # raises now if its metadata could not be stored
    return notebook
