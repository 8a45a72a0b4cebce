"""The exam command, and its files as a printer, Canvas and Moodle read them."""

import base64
import json
import os
import re
import zipfile
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from coursework.exam import add_arguments, bank, command, formats
from coursework.exam.question import show

SEED = "0123456789abcdef" * 2
TITLE = 'Q&A <b>1/2</b> "é"'
PUBLIC = [bank.load(path) for path in bank.FILES]
GUIDE = (formats.COURSE / "book/instructors-exam.md").read_text("utf-8")
OWN = re.search(r"```python\n(.*?)```", GUIDE, re.S)[1]


def exam(out, options, *more):
    add_arguments(parser := ArgumentParser())
    print(command.run(parser.parse_args(["--out", str(out), *options.split(), *map(str, more)])))
    return out


def saved(path, text):
    path.write_text(text, "utf-8")
    return path


def words(html):
    return BeautifulSoup(html, "html.parser").get_text()


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def untagged(data):
    root = ElementTree.fromstring(data)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


@pytest.fixture(scope="module")
def seed(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("seed") / "seed.txt", SEED)


@pytest.fixture(scope="module")
def online(tmp_path_factory, seed):
    """Chapter 1 and the guide's own question, with the draws that the files should hold."""
    folder = tmp_path_factory.mktemp("online")
    own = saved(folder / "rmse.py", OWN)
    options = "--chapters 1 --minutes all --versions 0 --variants 3"
    out = exam(folder / "exam", options, "--seed", seed, "--title", TITLE, "--add", own)
    sources = {source.path.stem: source for source in [*PUBLIC, bank.load(own)]}
    return out / "private", lambda name: (sources[name], sources[name].variants(SEED, range(3)))


def test_moodle_reads_the_key_and_the_figures(online):
    """Reads what Moodle's question/format/xml/format.php and question/format.php read."""
    private, drawn = online
    groups = {}
    for node in ElementTree.parse(private / "moodle.xml").getroot():
        if node.get("type") == "category":
            top, title, name = node.findtext("category/text").split("/")
            assert top == "top" and title.startswith('Q&A <b>1-2<-b> "é"')
            group = groups[name.split()[1]] = []
        else:
            group.append(node)
    assert len(groups) == 6 and "rmse" in groups
    for name, nodes in groups.items():
        source, questions = drawn(name)
        for node, q in zip(nodes, questions, strict=True):
            assert all(len(text) == 0 for text in node.iter("text"))  # markup must be escaped
            assert node.findtext("name/text") and float(node.findtext("defaultgrade")) >= 2
            html = node.findtext("questiontext/text")
            files = {file.get("name"): file.text for file in node.findall("questiontext/file")}
            assert re.findall('src="@@PLUGINFILE@@/(.*?)"', html) == list(files)
            assert [base64.b64decode(data)[1:4] for data in files.values()] == [b"PNG"] * bool(
                q.plot
            )
            answers = node.findall("answer")
            right = [answer for answer in answers if answer.get("fraction") == "100"]
            assert {answer.get("fraction") for answer in answers} <= {"0", "100"}
            if source.kind == "calculate":
                assert node.get("type") == "numerical"

                def grade(response, answers=answers):  # the first answer that matches counts
                    for answer in answers:
                        gap = abs(response - float(answer.findtext("text")))
                        if gap <= float(answer.findtext("tolerance")):
                            return answer.get("fraction"), words(answer.findtext("feedback/text"))
                    return None

                assert grade(float(f"{q.answer:.3g}")) == ("100", "")
                assert grade(q.answer * 1.011) is None
                for slip, value in q.slips.items():
                    assert grade(value) == ("0", f"This answer {slip.replace('*', '')}.")
            elif source.kind == "explain":
                assert node.get("type") == "essay" and not answers
                assert all(choice in words(html) for choice in q.choices)
                assert q.answer in words(node.findtext("graderinfo/text"))
            else:
                assert (node.get("type"), node.findtext("single")) == ("multichoice", "true")
                assert len(answers) == len(q.choices)
                assert [words(a.findtext("text")) for a in right] == [q.answer.replace("*", "")]


def test_canvas_reads_the_key_and_the_figures(online):
    """Reads what QTIMigrationTool's imsqtiv1.py and Canvas's qti_exporter plugin read."""
    private, drawn = online
    with zipfile.ZipFile(private / "canvas.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = untagged(files.pop("imsmanifest.xml"))
    assert {file.get("href") for file in manifest.iter("file")} == set(files)
    quiz = untagged(files[manifest.find(".//resource[@type='imsqti_xmlv1p2']/file").get("href")])
    meta = untagged(files[quiz.find("assessment").get("ident") + "/assessment_meta.xml"])
    assert meta.findtext("title") == TITLE
    assert (meta.findtext("hide_results"), meta.findtext("available")) == ("always", "false")
    idents = [e.get("ident") for e in quiz.iter() if e.tag in ("assessment", "section", "item")]
    assert len(set(idents)) == len(idents) and all(re.fullmatch(r"[a-z]\w+", i) for i in idents)
    groups = quiz.findall("assessment/section/section")
    assert int(meta.findtext("time_limit")) == sum(drawn(g.get("title"))[0].minutes for g in groups)
    assert len(groups) == 6
    for group in groups:
        source, questions = drawn(group.get("title"))
        selection = group.find("selection_ordering/selection")
        assert selection.findtext("selection_number") == "1"
        for item, q in zip(group.findall("item"), questions, strict=True):
            fields = {field[0].text: field[1].text for field in item.iter("qtimetadatafield")}
            points = selection.findtext("selection_extension/points_per_item")
            assert fields["points_possible"] == points
            assert all(len(text) == 0 for text in item.iter("mattext"))
            html = unquote(item.findtext("presentation/material/mattext"))
            images = re.findall(r'src="\$IMS-CC-FILEBASE\$/(.*?)"', html)
            assert [files[image][1:4] for image in images] == [b"PNG"] * bool(q.plot)
            assert item.findtext("itemfeedback[@ident='general_fb']//mattext")
            scoring = item.findall("resprocessing/respcondition[setvar]/conditionvar")
            if source.kind == "calculate":
                assert fields["question_type"] == "numerical_question"
                (condition,) = item.iter("or")  # Canvas takes each one for a right answer
                low, high = (float(condition.findtext(f"and/{op}")) for op in ("vargte", "varlte"))
                assert float(condition.findtext("varequal")) == pytest.approx(q.answer)
                assert (low, high) == pytest.approx(sorted([0.99 * q.answer, 1.01 * q.answer]))
            elif source.kind == "explain":
                assert fields["question_type"] == "essay_question" and not scoring
            else:
                assert fields["question_type"] == "multiple_choice_question"
                labels = {
                    e.get("ident"): e.findtext(".//mattext") for e in item.iter("response_label")
                }
                assert len(labels) == len(q.choices)
                right = [words(labels[condition.findtext("varequal")]) for condition in scoring]
                assert right == [q.answer.replace("*", "")]


def test_papers_match_their_keys_and_hold_no_answers(tmp_path, seed):
    options = "--chapters 1 --minutes all --versions 2 --variants 0 --paper a4"
    try:
        out = exam(tmp_path / "exam", options, "--seed", seed, "--title", TITLE)
    except FileNotFoundError as stop:
        if os.environ.get("CI") or "Chromium was not found" not in str(stop):
            raise
        pytest.skip(str(stop))
    assert [path.name for path in sorted((out / "papers").iterdir())] == [
        "version-A.pdf",
        "version-B.pdf",
    ]
    source = next(source for source in PUBLIC if source.path.stem == "c01_kernel_mean")
    for version, q in zip("AB", source.variants(SEED, "AB"), strict=True):
        paper = pdf_text(out / f"papers/version-{version}.pdf")
        key = pdf_text(out / f"private/key-{version}.pdf")
        row = "y " + " ".join(re.findall(r"\d+", show(q.text).splitlines()[2]))
        assert row in paper and row in key and f"Answer: {show(q.answer)}" in key
        assert TITLE in paper and "22 minutes, 5 questions, 12 points" in paper
        assert not any(secret in paper for secret in ["[1]", "Slips", "☒", "c01_", SEED])
        assert key.count("[1]") == 1 + 8  # the instructions, and the written questions' points
    pages = PdfReader(out / "papers/version-A.pdf").pages
    assert round(pages[0].mediabox.width) in (595, 596) and len(pages[0].images) == 1


def test_a_seed_repeats_an_exam_and_a_new_one_does_not(tmp_path):
    options = "--chapters 3 --minutes all --skip c03_percentiles --versions 0 --variants 2"
    first, other = (exam(tmp_path / name, options) / "private" for name in ("first", "other"))
    again = exam(tmp_path / "again", options, "--seed", first / "seed.txt") / "private"
    first_bank, same, different = (
        (f / "moodle.xml").read_text("utf-8") for f in (first, again, other)
    )
    assert first_bank == same != different
    assert "c03_percentiles" not in same and (first / "seed.txt").read_text().strip() not in same
    assert json.loads((first / "options.json").read_text())["skip"] == ["c03_percentiles"]
    assert (first.parent / ".gitignore").read_text() == "*\n"


def test_an_exam_is_never_overwritten(online, seed):
    private, _ = online
    before = {path: path.read_bytes() for path in private.iterdir()}
    with pytest.raises(ValueError, match="never overwritten"):
        exam(private.parent, "--chapters 1-7")
    assert {path: path.read_bytes() for path in private.iterdir()} == before


def test_an_exam_stays_out_of_the_course():
    with pytest.raises(ValueError, match="outside"):
        exam(formats.COURSE / "book/_static/exam", "--chapters 1-7")
    assert not (formats.COURSE / "book/_static/exam").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--chapters 7-1", "--chapters from 1 to 13"),
        ("--chapters 1-14", "--chapters from 1 to 13"),
        ("--chapters 1,,2", "--chapters from 1 to 13"),
        ("--chapters 1 --minutes 60", "fill 3 to 22 minutes"),
        ("--chapters 1 --minutes 1h", "whole number"),
        ("--chapters 1-7 --versions 27", "0 to 26"),
        ("--chapters 1-7 --versions 0 --variants 0", "not both 0"),
        ("--chapters 1-7 --skip c01_typo", "No question is named c01_typo"),
        ("--chapters 1-7 --seed 1", "not the seed.txt"),
    ],
)
def test_bad_options_are_named_and_nothing_is_written(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    saved(Path("1"), "1")
    with pytest.raises(ValueError, match=message):
        exam(tmp_path / "exam", options)
    assert not (tmp_path / "exam").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"calculate"', '"sum"', "KIND from"),
        ("def draw", "def make", r"define draw\(rng\)"),
        ("np.sqrt", "np.sqr", r"line \d+: AttributeError"),
        ("return Question(", "return Question((", "SyntaxError.*line"),
        ("require(", "require(False, ", "none of 10000 draws"),
        ("np.sqrt(mse)", "np.nan", "infs or NaNs"),
        ('"stops at the MSE": mse', '"is no slip": rmse', "distinct answers"),
        ("],\n        slips", "][: rng.integers(1, 3)],\n        slips", "same number of steps"),
    ],
)
def test_a_fault_in_a_question_names_its_file(tmp_path, old, new, message):
    assert old in OWN
    with pytest.raises(ValueError, match=f"mine.py.*{message}"):
        bank.load(saved(tmp_path / "mine.py", OWN.replace(old, new))).variants(SEED, range(20))


def test_an_own_question_replaces_its_namesake_and_gaps_are_reported(tmp_path, capsys):
    own = saved(tmp_path / "c05_mape.py", OWN)
    out = exam(tmp_path / "exam", "--chapters 4-5 --minutes 3 --versions 0", "--add", own)
    assert "Chapters left with no question: 4." in capsys.readouterr().out
    text = (out / "private/moodle.xml").read_text("utf-8")
    assert text.count('type="numerical"') == 20 and "MAPE" not in text and "&lt;math" in text


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sets(st.integers(1, 13), min_size=2), st.floats(0, 1), st.uuids())
def test_the_choice_fills_the_time_and_spreads_over_the_chapters(chapters, share, seed):
    pool = [source for source in PUBLIC if source.chapter in chapters]
    least = 7 * len(chapters)
    minutes = round(least + share * (sum(source.minutes for source in pool) - least))
    chosen = bank.choose(pool, [], minutes, seed.hex)
    spare = minutes - sum(source.minutes for source in chosen)
    assert 0 <= spare < min((s.minutes for s in pool if s not in chosen), default=1)
    assert len({source.path for source in chosen}) == len(chosen)
    counts = Counter(source.chapter for source in chosen)
    assert set(counts) == chapters
    assert max(counts.values()) - min(counts.values()) <= 2 or min(counts.values()) >= 5
    assert len({source.kind for source in chosen}) >= min(len(chosen), 4) - 1


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.1 + 0.2, "0.3"),
        (-1e-17, "0"),
        (-2 / 3, "−0.6667"),
        (123456.7, "123457"),
        (0.00001234, "0.00001234"),
        (t"{[1, -2, 3]:+} and {[1, 2]}", "1 − 2 + 3 and 1, 2"),
        ({"x": [1, 2], "y": [0.5, "no"]}, "| x | 1 | 2 |\n|---|--:|--:|\n| y | 0.5 | no |"),
    ],
)
def test_numbers_are_shown_as_people_write_them(value, text):
    assert show(value) == text
