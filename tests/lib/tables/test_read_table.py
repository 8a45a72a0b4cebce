import csv
import datetime as dt
import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lib
from lib.tables import TableError, files, read_columns, read_table

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "name,school,wage\nJosé,12,5.5\nZoë,16,-9.25\nBo,9,1200.5\n"
TABLE = {"name": ["José", "Zoë", "Bo"], "school": [12, 16, 9], "wage": [5.5, -9.25, 1200.5]}
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture(scope="module")
def read(save):
    return lambda content, **options: read_table(save(content), **options)


def column(*cells, separator=";"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["i", "x"], *enumerate(cells)])
    return text.getvalue()


SAVED_FORMS = {
    "clean": CLEAN,
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "decimal commas": SEMICOLONS,
    "bars": CLEAN.replace(",", "|"),
    "separator hint": "sep=;\n" + SEMICOLONS,
    "padding": CLEAN.replace(",", " , "),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "title": "Wages, by schooling, in dollars, 1980\n\n" + CLEAN,
    "padded title": "Wages;;\nSurvey of 1980;;\n;;\n" + SEMICOLONS,
    "repeated header": CLEAN.replace("Bo", "name,school,wage\nBo"),
    "thousands": SEMICOLONS.replace("1200", "1.200"),
    "workbook": {
        "Read me": [["Collected in 1980."], ["Wages are hourly."]],
        "Pay": [["Wages"], [], list(TABLE), *zip(*TABLE.values(), strict=True)],
    },
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_every_saved_form_gives_the_same_table(read, form):
    assert read(SAVED_FORMS[form]).to_dict("list") == TABLE


@pytest.mark.parametrize("name", ["wages", "mcycle"])
def test_bundled_data_read_as_pandas_reads_them(name):
    path = next((Path(__file__).parents[3] / "lib").rglob(f"{name}.csv"))
    pd.testing.assert_frame_equal(read_table(path), pd.read_csv(path))


def test_a_guessed_encoding_is_announced_and_can_be_overruled(read):
    with pytest.warns(UserWarning, match="encoding="):
        assert read(CLEAN.encode("cp1252")).to_dict("list") == TABLE
    assert read("city,n\nŁódź,1\n".encode("cp1250"), encoding="cp1250")["city"][0] == "Łódź"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "1,234"], [1234.5, 1234]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1\u202f234,5", "1 234"], [1234.5, 1234]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["−3", "(4)", "5-", "+6", "1e3"], [-3, -4, -5, 6, 1000]),
        (["$5.50", "-$1,200.00"], [5.5, -1200]),
        (["5,5 €", "7 €"], [5.5, 7]),
        (["12.5%", "50%"], [0.125, 0.5]),
        (["1", "NA", "", "#N/A", "-"], [1, np.nan, np.nan, np.nan, np.nan]),
        (["1000000000000000001", "2"], [1000000000000000001, 2]),
        (["", ""], [np.nan, np.nan]),
    ],
)
def test_numbers(read, cells, expected):
    np.testing.assert_array_equal(read(column(*cells))["x"], expected)


def test_only_the_column_and_the_separator_settle_the_decimal_mark(save):
    assert read_columns(save("a,b\n1.234,5\n")).columns["a"][0] == 1.234
    for text in ["a;b\n1,234;0,5\n", "a;b\n1,234;0.5\n", 'a,b\n1.234,"0,5"\n']:
        assert read_columns(save(text)).doubts[0].column == "a"


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01", "2024-01-31"],
        ["2024-02-01T01:00:00+01:00", "2024-01-31T00:00Z"],
        ["01/02/2024", "31/01/2024"],
        ["2/1/2024", "1/31/2024 12:00 AM"],
        ["01.02.2024", "31.01.2024 00:00"],
        ["2024/2/1", "2024/1/31"],
        ["1 Feb 2024", "31 Jan 2024"],
        ["February 1, 2024", "January 31, 2024"],
    ],
)
def test_dates(read, cells):
    assert read(column(*cells))["x"].tolist() == [dt.datetime(2024, 2, 1), dt.datetime(2024, 1, 31)]


DOUBTFUL_COLUMNS = [
    (column("1,234"), {"decimal": ","}, [1.234]),
    (column("1.234"), {"decimal": ","}, [1234]),
    (column("1,234", separator=","), {"decimal": "."}, [1234]),
    (column("1,2", "3", separator=","), {"decimal": ","}, [1.2, 3]),
    (column("10.2020", "11.2020"), {"decimal": "."}, [10.202, 11.202]),
    (column("10.2020"), {"date_format": {"x": "%m.%Y"}}, [dt.datetime(2020, 10, 1)]),
    (column("19580329"), {"date_format": {"x": "%Y%m%d"}}, [dt.datetime(1958, 3, 29)]),
    (column("192612"), {"date_format": {"x": "%Y%m"}}, [dt.datetime(1926, 12, 1)]),
    (column("192612"), {"decimal": "."}, [192612]),
    (column("01.02.2024"), {"date_format": {"x": "%d.%m.%Y"}}, [dt.datetime(2024, 2, 1)]),
    (column("1/31/24"), {"date_format": {"x": "%m/%d/%y"}}, [dt.datetime(2024, 1, 31)]),
    (column("Jan-24"), {"date_format": {"x": "%b-%y"}}, [dt.datetime(2024, 1, 1)]),
]


@pytest.mark.parametrize(("content", "fix", "expected"), DOUBTFUL_COLUMNS)
def test_a_doubtful_column_stays_text_and_offers_the_option(read, save, content, fix, expected):
    (doubt,) = read_columns(save(content)).doubts
    assert doubt.column == "x" and fix in doubt.fixes.values()
    with pytest.warns(UserWarning, match=f"'x' stays text: .* in row 2 .*{next(iter(fix))}="):
        table = read(content)
    assert table["i"][0] == 0 and isinstance(table["x"][0], str)
    assert read(content, **fix)["x"].tolist() == expected


@pytest.mark.parametrize(
    "select",
    [
        lambda table: table["x"],
        lambda table: table[["i", "x"]].dropna()["x"],
        lambda table: table.query("i < 9").sort_values("i")[["x"]],
    ],
)
def test_using_a_doubtful_column_gives_its_cause_and_option(read, select):
    with pytest.warns(UserWarning):
        table = read(column("2.384", "68.816", "284"))
    for x, y in [(select(table), [1, 2, 3]), ([1, 2, 3], select(table))]:
        with pytest.raises(ValueError, match=r"could be 2.384 or 2384.*decimal=',' \(2384\)"):
            lib.Polynomial(1).fit(x, y)


DOUBTFUL_FILES = [
    ("x;y, $\n1;2,5\n", "separator", {"separator": ";"}, [1]),
    ("x y\n 1  2\n10 20\n", "separator", {"separator": " "}, [1, 10]),
    ("x\n1,5\n2,5\n", "header", {"separator": ";"}, [1.5, 2.5]),
    ("x,1990\n1,2\n", "header", {"header_row": 1}, [1]),
    ("Wages,by year\nx,y\n1,2\n", "row", {"header_row": 2}, [1]),
    ("x,y\nms,g\n1,2\n", "row", {"skip_rows": [2]}, [1]),
    ("who,x\nBo,1\nTotal,1\n", "row", {"skip_rows": [3]}, [1]),
    ("who,x\nAll,9\nTotal Recall,1\n", "row", {"keep_rows": [3]}, [9, 1]),
    ("who,x\nTOTAL,3\nA,1\nB,1\nC,0\nD,1\n", "row", {"skip_rows": [2]}, [1, 1, 0, 1]),
    ("x,y\n1,2\n3,4\n5,6,7\n", "row", {"skip_rows": [4]}, [1, 3]),
    ("x,y,z\n1,2\n3,4\n5,6,7\n8,9\n", "row", {"keep_rows": [2]}, [1, 3, 5, 8]),
    ({"A": [["x"], [1]], "B": [["x"], [2]]}, "sheet", {"sheet": "B"}, [2]),
]


@pytest.mark.parametrize(("content", "cause", "fix", "expected"), DOUBTFUL_FILES)
def test_a_doubtful_file_stops_and_offers_the_option(read, content, cause, fix, expected):
    with pytest.raises(TableError, match=f"Cannot read data: .*{next(iter(fix))}=") as caught:
        read(content)
    assert caught.value.cause == cause and fix in caught.value.fixes.values()
    assert "Pass" not in caught.value.problem
    assert read(content, **fix)["x"].tolist() == expected


def test_an_empty_skip_rows_keeps_every_row(read):
    assert read("who,x\nBo,1\nTotal,1\n", skip_rows=[])["x"].tolist() == [1, 1]


def test_a_fix_keeps_what_its_option_held(save):
    path = save("a,b,c\n1,01/02/2020,3/4/20\n2,01/03/2020,3/5/20\n?,01/04/2020,3/6/20\n")
    doubts = read_columns(path, missing="-9", date_format="%d/%m/%Y").doubts
    assert [next(iter(doubt.fixes.values())) for doubt in doubts] == [
        {"missing": ["-9", "?"]},
        {"date_format": {"b": "%d/%m/%Y", "c": "%d/%m/%y"}},
    ]


@pytest.mark.parametrize(
    ("form", "options"),
    [
        ("clean", {"sheet": "Pay"}),
        ("clean", {"skip_rows": [0]}),
        ("clean", {"skip_rows": [40]}),
        ("clean", {"skip_rows": 2}),
        ("clean", {"header_row": []}),
        ("clean", {"keep_rows": [40]}),
        ("clean", {"header_row": 40}),
        ("clean", {"decimal": ";"}),
        ("clean", {"separator": "tab"}),
        ("clean", {"separator": '"'}),
        ("clean", {"encoding": "ascii"}),
        ("clean", {"encoding": "no such thing"}),
        ("clean", {"date_format": "%d/%m/%Y"}),
        ("clean", {"date_format": {"absent": "%Y"}}),
        ("clean", {"as_text": True, "decimal": ","}),
        ("workbook", {"separator": ";"}),
        ("workbook", {"encoding": "cp1250"}),
        ("workbook", {"sheet": "Absent"}),
    ],
)
def test_an_option_that_cannot_be_obeyed_is_refused(read, form, options):
    with pytest.raises(TableError):
        read(SAVED_FORMS[form], **options)


def test_a_column_that_breaks_the_stated_decimal_mark_is_named(read):
    with pytest.warns(UserWarning, match="'5.5' in row 2 does not fit decimal=','"):
        read(CLEAN, decimal=",")


def test_columns_are_read_without_pandas(save):
    path = save("day,x,who\n31/01/2024,1.5,Bo\n,3000000000,\n")
    code = (
        "import sys; sys.modules.update(pandas=None, scipy=None, matplotlib=None, lxml=None)\n"
        "from lib.tables import read_columns\n"
        "print(*(c.dtype for c in read_columns(sys.argv[1]).columns.values()))"
    )
    result = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)
    assert result.stdout.split() == ["datetime64[us]", "float64", "object"], result.stderr


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "2", "<5"],
        ["1.5", "2.5", "3,5"],
        ["$1", "$2", "€3"],
        ["1%", "2%", "3"],
        ["2024-01-01", "2024-01-02", "2024-02-30"],
        ["13/01/2024", "14/01/2024", "01/15/2024"],
    ],
)
def test_one_odd_cell_is_named_and_nothing_is_lost(read, cells):
    with pytest.warns(UserWarning, match=re.escape(f"{cells[2]!r} in row 4")):
        assert read(column(*cells))["x"].tolist() == cells
    assert read(column(*cells), missing=[cells[2]])["x"].isna().tolist() == [False, False, True]


def test_codes_and_words_stay_text(read):
    table = read("zip,country\n02134,NA\n10001,FR\n", missing={"country": []})
    assert table.to_dict("list") == {"zip": ["02134", "10001"], "country": ["NA", "FR"]}


def test_columns_without_a_name_of_their_own_get_one(read):
    assert list(read(",x,x\n1,2,3\n")) == ["column 1", "x (column 2)", "x (column 3)"]
    assert read("1,2\n", header_row=0).to_dict("list") == {"column 1": [1], "column 2": [2]}


def test_as_text_keeps_every_cell(read):
    table = read('id,name\n007,"Lee, Ann"\n1e3,\n', as_text=True)
    assert table.to_dict("list") == {"id": ["007", "1e3"], "name": ["Lee, Ann", ""]}


def test_workbook_cells_keep_their_meaning(read, tmp_path):
    day = dt.datetime(2024, 2, 1, 9, 30)
    table = read({"A": [["day", "x", "typed"], [day, 1.234, "1,234"]]}, decimal=",")
    assert table.to_dict("list") == {"day": [day], "x": [1.234], "typed": [1.234]}

    workbook = openpyxl.Workbook()
    workbook.active.append(["id"])
    workbook.active.cell(2, 1, 7).number_format = "000"
    workbook.save(tmp_path / "ids.xlsx")
    assert read_table(tmp_path / "ids.xlsx", as_text=True)["id"].tolist() == ["007"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("\n,,\n", "empty"),
        ("x,y\n", "no rows"),
        ('x,y\n1,"2\n3,4\n', "quotation mark"),
        (b"\xd0\xcf\x11\xe0\0\0", "an xls"),
        (b"<stata_dta><header>", "Stata"),
        (b"\x72\x02\x01\x00", "Stata"),
        ('[\n {"x": 1, "y": 2}]', "JSON"),
        ('{"x": [1, 2]}', "JSON"),
        ("<!DOCTYPE html><p>Sign in, please", "web page"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not UTF-8 text"),
        (b"PK\x03\x04 cut short", "not a readable xlsx"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS"])
@pytest.mark.parametrize("form", ["clean", "workbook"])
def test_limits(read, monkeypatch, limit, form):
    monkeypatch.setattr(files, limit, 10)
    with pytest.raises(ValueError, match="limit"):
        read(SAVED_FORMS[form])


@settings(max_examples=150)
@given(
    thousandths=st.lists(st.integers(-(10**10), 10**10), min_size=1, max_size=5),
    places=st.integers(0, 3),
    marks=st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), (" ", ",")]),
    separator=st.sampled_from(";\t"),
)
def test_numbers_are_read_right_or_doubted(read, save, thousandths, places, marks, separator):
    values = [round(value / 1000, places) for value in thousandths]
    spelling = str.maketrans({",": marks[0], ".": marks[1]})
    text = column(*(f"{v:,.{places}f}".translate(spelling) for v in values), separator=separator)
    assert read(text, decimal=marks[1])["x"].tolist() == values
    columns, doubts = read_columns(save(text))
    assert [doubt.cause for doubt in doubts] == ["decimal"] or columns["x"].tolist() == values


@settings(max_examples=40)
@given(
    days=st.lists(st.dates(dt.date(1900, 1, 1), dt.date(2100, 1, 1)), min_size=1, max_size=4),
    spelling=st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y-%m-%d", "%d %B %Y"]),
)
def test_dates_are_read_right_or_doubted(read, save, days, spelling):
    text = column(*(day.strftime(spelling) for day in days))
    doubts = read_columns(save(text)).doubts
    fix = {"date_format": {"x": spelling}} if doubts else {}
    assert all(fix in doubt.fixes.values() for doubt in doubts)
    assert read(text, **fix)["x"].dt.date.tolist() == days
