"""The command that the book gives students for their practice copies."""

import os
import re

import nbformat
from book_pages import ROOT
from nbclient import NotebookClient


def test_it_works_in_a_cell_whatever_python_is_on_the_path(tmp_path, monkeypatch):
    [command] = re.findall(r"^%run .*", (ROOT / "book/assignments.md").read_text("utf-8"), re.M)
    for name in ("python", "python3"):
        (tmp_path / name).write_text("#!/bin/sh\nexit 1")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    just_one = "from coursework.assign import library; library.shipped = lambda: ['hw1']"
    notebook = nbformat.v4.new_notebook(
        cells=[*map(nbformat.v4.new_code_cell, [just_one, command])]
    )
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert str(tmp_path / "practice") in "".join(out.text for out in notebook.cells[1].outputs)
    assert (tmp_path / "practice/hw1/hw1.ipynb").exists()
