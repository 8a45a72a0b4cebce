"""Write files safely, as UTF-8, and recognise them again."""

import csv
import hashlib
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

Files = dict[str, str]  # relative path -> text
Table = list[list[str | float | None]]

FORMULA = re.compile(r"\s*(?!-\d+(\.\d+)?\Z)[=+\-@]")  # a negative number is not one


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def source_files(*folders: Path) -> dict[str, bytes]:
    """The files of these packages, without Python's caches."""
    return {
        path.relative_to(folder.parent).as_posix(): path.read_bytes()
        for folder in folders
        for path in sorted(folder.rglob("[!.]*"))
        if path.is_file() and "__pycache__" not in path.parts
    }


def write(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that an interruption never leaves half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.unlink(missing_ok=True)
    draft.write_bytes(content.encode() if isinstance(content, str) else content)
    draft.replace(path)


def write_files(folder: Path, files: Files, replacing: Files | None = None) -> None:
    """Write files that are absent or are still as in ``replacing``. Others hold someone's work."""
    for name, text in files.items():
        path, old = folder / name, (replacing or {}).get(name, text)
        if not path.exists() or (old != text and path.read_bytes() == old.encode()):
            write(path, text)


def read_files(folder: Path) -> Files:
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(folder.glob("[!.]*"))}


def zipped(files: Mapping[str, str | bytes], mode: int = 0o644) -> bytes:
    """A zip of these files, or nothing if there are none."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, (0o100000 | mode) << 16  # as on Unix
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue() if files else b""


def as_csv(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """A table that Excel opens with its accents intact, and in which text is never a formula."""

    def cell(value: str | float | None) -> str:
        if isinstance(value, str):
            return f"'{value}" if FORMULA.match(value) else value
        return "" if value is None else f"{value:g}"

    text = io.StringIO()
    csv.writer(text).writerows([cell(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")
