import csv
import datetime as dt
import io
import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lib import table_files
from lib.tables import read_table

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "name,school,wage\nJosé,12,5.5\nZoë,16,-9.25\nBo,9,1200.5\n"
TABLE = {"name": ["José", "Zoë", "Bo"], "school": [12, 16, 9], "wage": [5.5, -9.25, 1200.5]}
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Save text, bytes or a dict of sheets, and read it back."""
    path = tmp_path_factory.mktemp("tables") / "data"

    def save_and_read(content, **options):
        if isinstance(content, dict):
            workbook = openpyxl.Workbook()
            for title, rows in content.items():
                sheet = workbook.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            workbook.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return save_and_read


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
    path = Path(__file__).parents[2] / "lib" / "data" / f"{name}.csv"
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


def test_another_column_settles_the_decimal_mark(read):
    assert read("a;b\n1,234;0,5\n")["a"][0] == 1.234
    assert read("a;b\n1,234;0.5\n")["a"][0] == 1234
    assert read("a,b\n1.234,5\n")["a"][0] == 1.234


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


AMBIGUOUS = [
    (column("1,234"), 'decimal=","', {"decimal": ","}, [1.234]),
    (column("1.234"), 'decimal=","', {"decimal": ","}, [1234]),
    (column("1,234", separator=","), 'decimal="."', {"decimal": "."}, [1234]),
    ('x,y\n1.234,"0,5"\n', 'decimal=","', {"decimal": ","}, [1234]),
    (column("01.02.2024"), "'%d.%m.%Y'", {"date_format": "%d.%m.%Y"}, [dt.datetime(2024, 2, 1)]),
    (column("1/31/24"), "'%m/%d/%y'", {"date_format": "%m/%d/%y"}, [dt.datetime(2024, 1, 31)]),
    ("x;y, $\n1;2,5\n", "separator=';'", {"separator": ";"}, [1]),
    ("x\n1,5\n2,5\n", 'separator=";"', {"separator": ";"}, [1.5, 2.5]),
    ("x,1990\n1,2\n", "header_row=1", {"header_row": 1}, [1]),
    ("Wages,by year\nx,y\n1,2\n", "header_row=2", {"header_row": 2}, [1]),
    ("x,y\nms,g\n1,2\n", "skip_rows=[2]", {"skip_rows": [2]}, [1]),
    ("who,x\nBo,1\nTotal,1\n", "skip_rows=[3]", {"skip_rows": [3]}, [1]),
    ("x,y\n1,2\n\nSource: a survey\n", "skip_rows=[4]", {"skip_rows": [4]}, [1]),
    ("x,y\n1,2\n3,4\n5,6,7\n", "skip_rows=[4]", {"skip_rows": [4]}, [1, 3]),
    ({"A": [["x"], [1]], "B": [["x"], [2]]}, "sheet=", {"sheet": "B"}, [2]),
]


@pytest.mark.parametrize(("content", "advice", "options", "expected"), AMBIGUOUS)
def test_ambiguity_names_an_option_that_settles_it(read, content, advice, options, expected):
    with pytest.raises(ValueError, match=re.escape(advice)):
        read(content)
    assert read(content, **options)["x"].tolist() == expected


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
    table = read("zip,country\n02134,NA\n10001,FR\n")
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
        (b"\xd0\xcf\x11\xe0\0\0", "neither text nor an xlsx"),
        (b"PK\x03\x04 cut short", "not a readable xlsx"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS"])
@pytest.mark.parametrize("form", ["clean", "workbook"])
def test_limits(read, monkeypatch, limit, form):
    monkeypatch.setattr(table_files, limit, 10)
    with pytest.raises(ValueError, match="limit"):
        read(SAVED_FORMS[form])


@settings(max_examples=150)
@given(
    thousandths=st.lists(st.integers(-(10**10), 10**10), min_size=1, max_size=5),
    places=st.integers(0, 3),
    marks=st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), (" ", ",")]),
    separator=st.sampled_from(";\t"),
)
def test_numbers_are_read_right_or_refused(read, thousandths, places, marks, separator):
    values = [round(value / 1000, places) for value in thousandths]
    spelling = str.maketrans({",": marks[0], ".": marks[1]})
    text = column(*(f"{v:,.{places}f}".translate(spelling) for v in values), separator=separator)
    assert read(text, decimal=marks[1])["x"].tolist() == values
    try:
        assert read(text)["x"].tolist() == values
    except ValueError as error:
        assert "decimal=" in str(error)


@settings(max_examples=40)
@given(
    days=st.lists(st.dates(dt.date(1900, 1, 1), dt.date(2100, 1, 1)), min_size=1, max_size=4),
    spelling=st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y-%m-%d", "%d %B %Y"]),
)
def test_dates_are_read_right_or_refused(read, days, spelling):
    text = column(*(day.strftime(spelling) for day in days))
    try:
        table = read(text)
    except ValueError as error:
        assert f"date_format={spelling!r}" in str(error)
        table = read(text, date_format=spelling)
    assert table["x"].dt.date.tolist() == days
