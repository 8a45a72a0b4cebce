"""Pack the course as a zip for readers who have only the site.

The folder may be an instructor's, with rosters and submissions lying in it, and may have no git
repository. So a file goes in only if it is part of a program here, or the course names it.
"""

import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import nbformat

FOLDER = "loess-course"
FIXED = """
    README.md CHANGELOG.md LICENSE LICENSE-TEXT.md .gitignore run.py pyproject.toml
    requirements.in requirements.txt requirements-dev.in requirements-dev.txt _config.yml _toc.yml
    binder/postBuild binder/runtime.txt notebooks/.ruff.toml book/_static/**/*
    .python-version .npmrc .oxlintrc.json package.json package-lock.json
    book/python/requirements.* book/python/precompile.mjs book/python/precompile.py
    lib/py.typed lib/plots/course.mplstyle lib/data/README.md coursework/grade/marking/mark.html
"""
PACKAGES = ["lib", "coursework", "book/_ext/course_book", "book/python/page"]
IN_A_PACKAGE = "*.py *.pyi *.css *.js static/*.css static/*.js templates/*.html templates/*.css"
IN_A_PACKAGE += " templates/*.xml templates/*.sh templates/Dockerfile"
# A README's lines of commands that run what the zip leaves out.
NEEDS_THE_REPOSITORY = rb"(?m)^(python3? run\.py (test|bench)|pytest|\.ci/run)\b.*\n"
# Each of these goes in only if certain files that are already in name it, in a certain form.
NAMED = {
    "docs/*.*": ("README.md docs/*.md", "{0.name})"),
    "notebooks/*.csv": ("notebooks/*.ipynb", "{0.name}"),
    "lib/data/*.csv": ("lib/data/README.md", "{0.name}"),
    "coursework/masters/*.md": ("book/assignments.md", "practice/{0.stem}.zip"),
}


def course_files(root: Path, pages: Iterable[Path]) -> list[Path]:
    files = {*pages, *_matching(root, FIXED)}
    files.update(file for package in PACKAGES for file in _package_files(root / package))
    while named := set(_named_by(files, root)) - files:
        files |= named
    return sorted(files)


def write_course(root: Path, pages: list[Path], target: Path) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in course_files(root, pages):
            archive.writestr(f"{FOLDER}/{file.relative_to(root).as_posix()}", _content(file))


def _named_by(files: set[Path], root: Path) -> Iterator[Path]:
    for pattern, (naming, form) in NAMED.items():
        text = "".join(_content(file).decode() for file in files & set(_matching(root, naming)))
        for file in _matching(root, pattern):
            if re.search(rf"(?<![\w-]){re.escape(form.format(file))}", text):
                yield file


def _content(file: Path) -> bytes:
    """A notebook goes without its outputs, which may come from a run on other data."""
    if file.name == "README.md":
        return re.sub(NEEDS_THE_REPOSITORY, b"", file.read_bytes())
    if file.suffix != ".ipynb":
        return file.read_bytes()
    notebook = nbformat.read(file, as_version=4)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return f"{nbformat.writes(notebook)}\n".encode()


def _matching(folder: Path, patterns: str) -> Iterator[Path]:
    for pattern in patterns.split():
        for file in folder.glob(pattern):
            hidden = "*" in pattern and "/." in f"/{file.relative_to(folder).as_posix()}"
            if file.is_file() and not file.is_symlink() and not hidden:
                yield file


def _package_files(folder: Path) -> Iterator[Path]:
    yield from _matching(folder, IN_A_PACKAGE)
    for marker in folder.glob("*/__init__.py"):
        yield from _package_files(marker.parent)
