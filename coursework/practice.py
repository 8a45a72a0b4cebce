"""Practice copies: handouts with one fixed set of data, on disk or as the book's downloads."""

from pathlib import Path
from typing import Any

from coursework.assign import library, master
from coursework.assign.practice_answers import exact_checks
from coursework.storage import Files, write, write_files, zipped


def practice_copy(name: str) -> Files:
    assignment = master.load(library.find(name))
    data = assignment.draw_data("practice", name)
    return assignment.handout() | data | exact_checks(assignment, data)


def write_practice(out: Path) -> None:
    """Write a folder for each assignment. Files that are already there are left alone."""
    for name in library.shipped():
        write_files(out / name, {".gitignore": "*\n", **practice_copy(name)})


def write_downloads(out: Path) -> None:
    for name in library.shipped():
        files = {f"{name}/{file}": text for file, text in practice_copy(name).items()}
        write(out / f"{name}.zip", zipped(files))


def setup(app: Any) -> dict[str, bool]:
    """As a Sphinx extension, put the downloads in ``practice/`` of the built site."""

    def add_downloads(app: Any, error: Exception | None) -> None:
        if error is None and app.builder.format == "html":
            write_downloads(Path(app.outdir) / "practice")

    app.connect("build-finished", add_downloads)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
