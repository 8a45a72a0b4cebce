"""NumPy's reading of a long, clean file must be the plain code's, or not be used."""

import pytest
from numpy.testing import assert_equal

from lib.tables import TableError, files, read_columns, shortcut

ROWS = [f"{i},{i / 8},site {i % 3},2024-01-{i + 1:02}" for i in range(20)]
MIDDLES = [
    "7,0.5,a,2024-02-01",
    '"7"," 0.5","a, ""b""",2024-02-01',
    '7,0.5, "a",2024-02-01',
    '7,0.5,"a\nb",2024-02-01',
    "7,0.5,  a ,2024-02-30",
    "007,0.5,a,",
    "7.5,0.5,a,",
    "1.234,0.5,#a,",
    "7,1·234,a,",  # a · stands for a point, whatever the decimal mark
    "7,1·234.5,a,",
    "7,0.5,St· Ives. Cornwall,",
    "7,inf,a,",
    "7,-9999,a,2024-02-01",
    "7,0.5,NA,2024-02-01",
    '# a remark,"half quoted',
    "7,NA,NA,",
    "7,1_0,a,",
    "7,0.5,a,,extra",
    '7,0.5,"a"b,',
    '7,0.5,"a,',
    "Total,0.5,a,",
    "n,x,site,day",
    ",,,",
    "",
]


def outcome(path):
    try:
        columns, doubts = read_columns(path)
    except TableError as error:
        return str(error)
    return [(name, c.dtype, c.tolist()) for name, c in columns.items()], list(map(str, doubts))


@pytest.mark.parametrize("marks, ending", [(",.", "\n"), ("\t.", "\r\n"), (";,", "\r\n")])
@pytest.mark.parametrize("middle", MIDDLES)
def test_the_shortcut_changes_no_result(save, monkeypatch, middle, marks, ending):
    text = ending.join(["n,x,site,day", *ROWS[:10], middle, *ROWS[10:], ""])
    path = save(text.translate(str.maketrans(",.·", marks + ".")))
    plain = outcome(path)
    monkeypatch.setattr(shortcut, "ENDS", 3)
    assert_equal(outcome(path), plain)


@pytest.mark.parametrize("marks", [",.", ";,"])
def test_the_plain_code_sees_only_the_ends_of_a_clean_file(save, monkeypatch, marks):
    seen, split = [], files.split_text
    monkeypatch.setattr(shortcut, "ENDS", 3)
    monkeypatch.setattr(files, "split_text", lambda text, s: seen.append(text) or split(text, s))
    text = "\n".join(["n,x,site,day", *ROWS]).translate(str.maketrans(",.", marks))
    columns, _ = read_columns(save(text))
    assert columns["x"].tolist() == [i / 8 for i in range(20)]
    assert columns["n"].tolist() == list(range(20))
    assert [len(text.splitlines()) for text in seen] == [7]
