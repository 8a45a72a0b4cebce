"""`run.py`, on the computers and in the states that students bring to it."""

import ast
import json
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.request import urlopen

import pytest
from book_pages import ROOT

import run
from course_book import pyodide


@pytest.fixture
def course(tmp_path):
    """A folder that holds `run.py` alone."""
    folder = tmp_path.resolve() / "course"
    folder.mkdir()
    shutil.copy(ROOT / "run.py", folder)
    return folder


def in_course(folder, code):
    command = [sys.executable, "-c", f"import run; {code}"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("computer", "cause"),
    [
        (((3, 14), "linux-x86_64"), "this is 3.14"),
        (((3, 16), "win-amd64"), "this is 3.16"),
        (((3, 15), "win32"), "64-bit"),
        (((3, 15), "macosx-11.0-arm64", True), "free-threaded"),
    ],
)
def test_a_python_without_wheels_is_told_what_to_install(computer, cause):
    advice = run.missing_wheels(*computer)
    assert cause in advice and "Install Python 3.15" in advice


def test_an_old_python_can_read_run_py():
    ast.parse((ROOT / "run.py").read_text("utf-8"), feature_version=(3, 8))


def test_every_file_asks_for_the_same_python_and_node():
    assert (ROOT / ".python-version").read_text().strip() == "{}.{}".format(*run.VERSION)
    assert (ROOT / "binder/runtime.txt").read_text().strip() == f"python-{run.OLDEST_FOR_LIB}"
    assert f'requires-python = ">={run.OLDEST_FOR_LIB}"' in (ROOT / "pyproject.toml").read_text()
    assert run.OLDEST_FOR_LIB in pyodide.WHEELS
    package = json.loads((ROOT / "package.json").read_text())
    assert package["engines"]["node"] == f">={pyodide.NODE_VERSION}"


def test_the_lock_file_holds_no_address_of_a_registry():
    packages = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    assert "node_modules/pyodide" in packages
    assert [name for name, package in packages.items() if "resolved" in package] == []


@pytest.mark.parametrize("task", ["test", "bench"])
def test_a_task_that_the_zip_lacks_says_so_and_installs_nothing(course, task):
    assert "in its repository" in in_course(course, f"run.{task}()").stderr
    assert not (course / ".venv").exists()


def test_nothing_is_made_for_a_python_that_cannot_work(course):
    result = in_course(course, "run.VERSION = (4, 0); run.lab()")
    assert "Install Python" in result.stderr and not (course / ".venv").exists()


@pytest.mark.parametrize(
    ("length", "limited", "refused"), [(97, True, False), (98, True, True), (98, False, False)]
)
def test_a_windows_path_that_is_too_long_is_caught(monkeypatch, length, limited, refused):
    monkeypatch.setattr(run, "ROOT", Path("c" * length))
    monkeypatch.setattr(run, "limits_paths", lambda: limited)
    assert ("Move the folder" in run.unfit_folder()) == refused


def test_no_installed_path_is_longer_than_run_py_allows_for():
    packages = Path(sysconfig.get_path("purelib"))
    longest = max(len(str(path.relative_to(packages))) for path in packages.rglob("*"))
    assert len("\\.venv\\Lib\\site-packages\\") + longest <= run.LONGEST_INSTALLED_PATH


def move(course):
    return course.rename(course.with_name("moved"))


def lose_python(course):
    (course / run.PYTHON.relative_to(ROOT)).unlink()


def upgrade_python(course):
    shutil.rmtree(next(course.glob(".venv/**/site-packages")))


def interrupt(course):
    (course / ".venv" / "unfinished").touch()


@pytest.mark.parametrize(
    ("mishap", "reason"),
    [
        (lambda course: None, None),
        (move, "another folder"),
        (lose_python, "its Python"),
        (upgrade_python, "its Python"),
        (interrupt, "did not finish"),
    ],
)
def test_a_stale_environment_is_made_again_and_a_sound_one_is_kept(course, mishap, reason):
    venv.create(course / ".venv", symlinks=sys.platform != "win32")
    (course / ".venv" / "old").touch()
    course = mishap(course) or course
    result = in_course(course, "run.make_environment(); run.python('-c', 'print(6 * 7)')")
    assert "42" in result.stdout and (reason or "") in result.stdout
    assert (course / ".venv" / "old").exists() == (reason is None)


def test_the_page_runs_the_versions_that_the_notebooks_do():
    page, notebooks = (
        set(re.findall(r"^\S+==\S+", (folder / "requirements.txt").read_text("utf-8"), re.M))
        for folder in (ROOT / "book" / "python", ROOT)
    )
    assert page and page <= notebooks, "run: python run.py pin"


def test_serve_gives_the_book_names_a_busy_port_and_stops_quietly(course):
    runtime = course / "_build/html/_static/python/runtime"
    runtime.mkdir(parents=True)
    (runtime / "files.json").write_text("{}")
    (runtime / "pyodide.js").write_text("// script")
    serve = [sys.executable, course / "run.py", "serve"]
    with subprocess.Popen([*serve, "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127.0.0.1:(\d+)/", server.stdout.readline())
            with urlopen(f"{address[0]}_static/python/runtime/pyodide.js") as response:
                assert response.headers["Content-Type"] == "text/javascript"
            second = subprocess.run([*serve, address[1]], capture_output=True, text=True)
            assert f"Cannot use port {address[1]}" in second.stderr
        finally:
            server.send_signal(signal.SIGTERM)
    assert server.returncode == 0 or sys.platform == "win32"
