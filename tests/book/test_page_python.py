"""What the build puts in the site for Python in the page."""

import json
import subprocess
import zipfile
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import run
from course_book import page_python, pyodide


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A course whose `lib` is one module, beside the Pyodide that is already fetched."""
    fetched = pyodide.fetched()
    monkeypatch.setattr(pyodide, "fetched", lambda: fetched)
    monkeypatch.setattr(pyodide, "ROOT", tmp_path)
    monkeypatch.setattr(page_python, "PACKAGES", [tmp_path / "lib"])
    (tmp_path / "lib" / "data").mkdir(parents=True)
    (tmp_path / "lib" / "__init__.py").write_text("span = 1")
    return tmp_path


def test_a_stray_file_in_lib_is_not_published(course):
    (course / "lib" / "data" / "roster.csv").write_text("name\n")
    page_python.write_runtime(course / "runtime")
    with zipfile.ZipFile(course / "runtime" / "lib.zip") as archive:
        assert archive.namelist() == ["lib/__init__.py"]


def test_a_browser_fetches_lib_again_only_when_it_has_changed(course):
    def manifest(code):
        (course / "lib" / "__init__.py").write_text(code)
        page_python.write_runtime(course / "runtime")
        return json.loads((course / "runtime" / "files.json").read_text())["files"]

    first, same, edited = map(manifest, ["span = 1", "span = 1", "span = 2"])
    assert first == same
    assert [name for name in first if first[name] != edited[name]] == ["lib.zip"]


def test_a_failed_fetch_warns_with_its_cause_and_leaves_nothing(tmp_path, monkeypatch):
    def offline(*arguments):
        raise subprocess.CalledProcessError(1, "npm", stderr=b"Network is unreachable")

    warnings = []
    logger = SimpleNamespace(warning=lambda text, cause: warnings.append(text % cause))
    monkeypatch.setattr(page_python.logging, "getLogger", lambda name: logger)
    monkeypatch.setattr(pyodide, "fetch_pyodide", offline)
    monkeypatch.setattr(pyodide, "DOWNLOADS", tmp_path)
    app = SimpleNamespace(builder=SimpleNamespace(format="html"), outdir=tmp_path / "site")
    page_python.add_runtime(app, None)
    [warning] = warnings
    assert "build again" in warning and "Network is unreachable" in warning
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("node", [None, "24"])
def test_without_a_new_node_one_line_says_what_to_install_and_what_is_lacking(
    tmp_path, monkeypatch, node
):
    said = []
    monkeypatch.setattr(page_python.logging, "getLogger", lambda _: Mock(info=said.append))
    monkeypatch.setattr(pyodide.shutil, "which", lambda program: node and program)
    monkeypatch.setattr(pyodide, "run", lambda *command: node)
    monkeypatch.setattr(pyodide, "DOWNLOADS", tmp_path)
    app = SimpleNamespace(builder=SimpleNamespace(format="html"), outdir=tmp_path)
    page_python.add_runtime(app, None)
    [line] = said
    assert "Install Node.js 26" in line and "exercises" in line and "\n" not in line
    monkeypatch.setattr(run, "RUNTIME", tmp_path / run.RUNTIME.relative_to(run.SITE))
    assert run.lacks() == line
