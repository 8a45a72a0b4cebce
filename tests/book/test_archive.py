"""The zip of the course that the site offers."""

import re
import shutil
import subprocess
import zipfile

import nbformat
import pytest
from book_pages import PAGES, ROOT

from course_book.archive import FOLDER, write_course

FOR_DEVELOPERS = ("tests/", "benchmarks/", ".ci/", ".github/")
STRAYS = """
    roster.csv .env notes.md grades.py hw1/private/release.json private-masters/hw1.md
    submissions/ann.ipynb notebooks/Untitled.ipynb notebooks/roster.csv notebooks/marks.xlsx
    notebooks/.ipynb_checkpoints/02-loess-checkpoint.ipynb book/exam.md docs/key.md docs/class.png
    lib/data/roster.csv lib/__pycache__/loess.pyc book/_static/.DS_Store coursework/roster.csv
    coursework/masters/exam.md coursework/masters/hw1-private.md coursework/out/marks.csv
    coursework/out/students/ann/tests/q1.py coursework/out/feedback/ann.html
"""


def pack(root, target):
    pages = [path for page in PAGES for path in root.glob(f"{page}.*")]
    write_course(root, pages, target)
    with zipfile.ZipFile(target) as archive:
        return {name.removeprefix(f"{FOLDER}/"): archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    target = tmp_path_factory.mktemp("zip") / "course.zip"
    return target, pack(ROOT, target)


def test_it_holds_the_whole_repository_but_for_the_developers_tools(packed):
    if not (ROOT / ".git").exists():
        pytest.skip("there is no repository to compare with")
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    wanted = {name for name in tracked if not name.startswith(FOR_DEVELOPERS)}
    assert wanted - set(packed[1]) == set(), "add these to book/_ext/course_book/archive.py"


def test_its_readme_offers_no_command_or_file_that_it_lacks(packed):
    readme = packed[1]["README.md"].decode()
    assert "run.py serve" in readme and not re.search(r"run\.py (test|bench)|pytest|\.ci/", readme)
    assert set(re.findall(r"\]\(([^:#)]+)[#)]", readme)) - set(packed[1]) == set()


def test_a_used_copy_with_no_repository_gives_the_same_zip(packed, tmp_path):
    shutil.unpack_archive(packed[0], tmp_path)
    copy = tmp_path / FOLDER
    for name in STRAYS.split():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_text("private")
    (copy / "lib/linked.py").symlink_to(copy / "roster.csv")
    chapter = nbformat.read(copy / "notebooks/08-your-own-data.ipynb", as_version=4)
    cell = next(cell for cell in chapter.cells if cell.cell_type == "code")
    cell.update(outputs=[nbformat.v4.new_output("stream", text="private")], execution_count=1)
    nbformat.write(chapter, copy / "notebooks/08-your-own-data.ipynb")
    assert pack(copy, tmp_path / "again.zip") == packed[1]
