import json
import zipfile

import pytest
from classroom import code_cell, save, solved

from coursework.grade import files
from coursework.grade.notebook import Notebook


def test_each_unreadable_file_says_why(tmp_path, tiny, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    text = json.dumps(solved(tiny))
    (tmp_path / "bom.ipynb").write_text(text, encoding="utf-8-sig")
    (tmp_path / "cut.ipynb").write_text(text[:200])
    (tmp_path / "list.ipynb").write_text("[]")
    (tmp_path / "essay.pdf").write_text("%PDF")
    (tmp_path / "fake.zip").write_text(text)
    (tmp_path / "link.ipynb").symlink_to(tmp_path / "bom.ipynb")
    save(tmp_path / "long.ipynb", {"cells": [code_cell("")] * 2001})
    save(tmp_path / ".ipynb_checkpoints" / "old.ipynb", {})
    for name, members in {
        "mac.zip": {"a/hw.ipynb": text, "__MACOSX/a/._hw.ipynb": "", "a/lib/__init__.py": ""},
        "two.zip": {"a.ipynb": text, "b.ipynb": text},
        "big.zip": {"a.ipynb": " " * 2**21},
    }.items():
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in members.items():
                archive.writestr(member, content)
    assert {s.path: s.fault for s, _ in files.read_submissions(tmp_path, tiny, set())} == {
        "big.zip": "is larger than the limit of 1 MB",
        "bom.ipynb": "",
        "cut.ipynb": "is damaged or incomplete",
        "essay.pdf": "is not a notebook or a zip",
        "fake.zip": "is damaged or incomplete",
        "link.ipynb": "is a link, and links are not followed",
        "list.ipynb": "is damaged or incomplete",
        "long.ipynb": "has more than the limit of 2000 cells",
        "mac.zip": "",
        "two.zip": "holds 2 notebooks, where one is needed",
    }


def text_cell(source):
    return {"cell_type": "markdown", "source": source, "metadata": {}}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda prompt, answer: [prompt, answer], "Mine."),
        (lambda prompt, answer: [prompt, answer, answer], "Mine."),
        (lambda prompt, answer: [answer], "Mine."),
        (lambda prompt, answer: [prompt], ""),
        (lambda prompt, answer: [prompt, answer, text_cell("More.")], "Mine.\n\nMore."),
        (lambda prompt, answer: [prompt, code_cell("# Mine.")], "# Mine."),
        (lambda prompt, answer: [text_cell(prompt["source"]), text_cell("Mine.")], "Mine."),
        (lambda prompt, answer: [prompt | {"source": prompt["source"] + "\nMine."}], "Mine."),
    ],
)
def test_a_written_answer_is_found_wherever_it_was_typed(tiny, change, expected):
    cells = solved(tiny, answer="Mine.")["cells"]
    cells[-4:-2] = change(*cells[-4:-2])
    assert Notebook(cells=cells).writing(tiny) == ({"q4": expected}, "")


def test_the_placeholder_is_no_answer(tiny):
    assert Notebook(**tiny.notebook).writing(tiny) == ({"q4": ""}, "")


def test_text_typed_anywhere_else_is_kept_for_the_marker(tiny):
    cells = [*solved(tiny, answer="")["cells"], text_cell("My answer, at the very end.")]
    assert Notebook(cells=cells).writing(tiny) == ({"q4": ""}, "My answer, at the very end.")


def test_receipts_and_handed_out_files_are_not_problems(tmp_path, tiny):
    attempt = "hw_ann_attempt_2027-01-02-10-11-12"
    for name in [f"{attempt}.txt", f"{attempt}_data.csv", "index.html", f"{attempt}_essay.txt"]:
        (tmp_path / name).write_text("text")
    [(file, _)] = files.read_submissions(tmp_path, tiny, {"data.csv"})
    assert file.path == f"{attempt}_essay.txt"


def test_an_answer_typed_as_a_comment_is_kept_for_the_marker(tiny):
    cells = [*solved(tiny, answer="")["cells"], code_cell("# Q4: it is 50."), code_cell("x.max()")]
    assert Notebook(cells=cells).writing(tiny).elsewhere == "# Q4: it is 50."


@pytest.mark.parametrize("in_the_prompt", [False, True])
def test_an_answer_keeps_lines_that_the_handout_also_has(tiny, in_the_prompt):
    assignment, table = tiny.model_copy(deep=True), "| {} | b |\n|---|---|\n| 1 | {} |"
    prompt, answer = assignment.notebook["cells"][-4:-2]
    prompt["source"] += "\n\n" + table.format("Asked", "2")
    mine = f"What did you find?\n\n{table.format('Mine', '3')}"
    cells = [prompt | {"source": f"{prompt['source']}\n\n{mine}"}]
    cells = cells if in_the_prompt else [prompt, answer | {"source": mine}]
    assert Notebook(cells=cells).writing(assignment) == ({"q4": mine}, "")
