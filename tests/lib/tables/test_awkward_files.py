"""Files in the shapes of real downloads. The expected results are model-labelled."""

import json
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lib.tables import TableError, read_columns

FILES = json.loads(Path(__file__).with_name("awkward-files.json").read_text("utf-8"))["files"]
GAP = None

# For each file: the answers to choose if asked, and then some of its columns.
RESULTS = {
    "numbering sets the decimal mark": (["2384"], {"Einwohner": [2384, 68816, 284]}),
    "a list sets the decimal mark": (["45000"], {"income": [45000, 52500]}),
    "dollars with thousands": ([], {"pay": [1234, 12345, 987]}),
    "a format that one column breaks": ([], {"end": ["15/02/2020", "20/04/2020"]}),
    "a year format and an income": ([], {"income": [4500, 4700]}),
    "unused dates in two formats": ([], {"hours": [7.5, 6, 8], "score": [61, 55, 70]}),
    "missing by value": ([], {"b": [GAP, 3, GAP]}),
    "fiscal years": ([], {"year": ["2005-06", "2006-07", "2007-08"]}),
    "month and year": ([], {"Monat": ["01.2020", "02.2020", "01.2021"]}),
    "age bands": ([], {"age": ["50-", "55-", "60-"]}),
    "columns split by spaces": (["several columns"], {"height": [70, 65, 72]}),
    "quarters": ([], {"quarter": [datetime(2020, month, 1) for month in (1, 4, 7, 10)]}),
    "true and false": ([], {"insured": [1, 0, 1]}),
    "years as column names": ([], {"Country Name": ["Aland", "Bland"], "1961": [GAP, 4]}),
    "notes under the data": ([], {"2020 [YR2020]": [1.5, 2.5, GAP]}),
    "a total and a source": (["leave out"], {"n": [1, 2, 3]}),
    "units and a total": (["leave out"], {"wage": [5.5, 6.5, 7.5]}),
    "a category called Average": ([], {"years": [4, 3, 5, 6, 2]}),
    "a block of metadata": (["leave out"], {"Unemployment rate: %": [4.1, 4.2, 4.3, 4.4]}),
    "a colon for missing": ([], {"2020": [5.4, GAP, 6.1], "2021": [6.2, 6.3, 5.3]}),
    "two header rows": (["it continues the names"], {"Men 2019": [5.5, 6.5]}),
}

MORE = {
    "form responses": (
        'Timestamp,"Age?","Which, if any?"\n1/15/2024 9:05:01,21,"Tea, Coffee"\n'
        "1/16/2024 14:00:00,34,Tea\n",
        [],
        {"Timestamp": [datetime(2024, 1, 15, 9, 5, 1), datetime(2024, 1, 16, 14)]},
    ),
    "a survey tool's three header rows": (
        'Start,Q1\nStart Date,How old are you?\n"{""Id"":""start""}","{""Id"":""Q1""}"\n'
        "2024-01-01 10:00:00,31\n2024-01-02 10:00:00,45\n",
        ["leave out"],
        {"Q1": [31, 45]},
    ),
    "comments above": (
        "# Monthly means\n# Contact: the lab, room 4\nyear,month,co2\n1958,3,315.70\n"
        "1958,4,317.45\n1958,5,317.51\n",
        [],
        {"co2": [315.7, 317.45, 317.51]},
    ),
    "row names from R": ('"","x","y"\n"1",0.5,NA\n"2",1e-04,3\n', [], {"x": [0.5, 1e-4]}),
    "an index from pandas": (",x\n0,1.5\n1,2.5\n", [], {"x": [1.5, 2.5]}),
    "a bank statement": (
        "Buchung;Betrag\n28.02.2024;1.200,00-\n01.03.2024;35,10\n",
        [],
        {"Betrag": [-1200, 35.1], "Buchung": [datetime(2024, 2, 28), datetime(2024, 3, 1)]},
    ),
    "one open age band": ("age,n\n83,5\n84,4\n85-,9\n", [], {"age": ["83", "84", "85-"]}),
    "numbered models": ("model,r2\n(1),0.2\n(2),0.3\n", [], {"model": ["(1)", "(2)"]}),
    "seasons": ("s,n\n1998/99,1\n1999/00,2\n", [], {"s": ["1998/99", "1999/00"]}),
    "months that pass for a fiscal year": (
        "m,n\n2005-06,1\n2005-07,2\n",
        [],
        {"m": [datetime(2005, 6, 1), datetime(2005, 7, 1)]},
    ),
    "other periods": (
        "p,n\n2020Q2,1\n2020-Q3,2\nQ4 2020,3\n2021M02,4\n",
        [],
        {"p": [datetime(2020, m, 1) for m in (4, 7, 10)] + [datetime(2021, 2, 1)]},
    ),
    "booleans with a gap": ("a,b\n1,True\n2,\n3,false\n", [], {"b": [1, GAP, 0]}),
    "a last row with only a name": ("c,x\nPeru,1\nSouth Africa,\n", [], {"x": [1, GAP]}),
    "a source with commas": ("x,y\n1,2\n3,4\nSource: survey, 2020, p. 4\n", [], {"x": [1, 3]}),
    "a total among categories": ("sex,n\nTotal,3\nMen,1\nTotal,5\n", [], {"n": [3, 1, 5]}),
    "a subtotal": (
        "who,n\nA,1\nB,2\nSubtotal,3\nC,1\nD,1\nE,1\nF,1\n",
        ["leave out"],
        {"n": [1, 2, 1, 1, 1, 1]},
    ),
    "repeated upper names": (
        "Region,Men,Men\n,2019,2020\nA,5.5,5.7\nB,6.5,6.6\n",
        ["it continues the names"],
        {"Men 2020": [5.7, 6.6]},
    ),
    "no header, and two years": (
        "Ann,1990,1994\nBo,1985,1991\n",
        ["there are none"],
        {"column 2": [1990, 1985]},
    ),
    "a detection limit first": ("site,a,b\nA,<5,1\nB,7,2\nC,8,3\n", [], {"b": [1, 2, 3]}),
    "long ids": ("id,x\n" + "9" * 22 + ",1\n", [], {"id": ["9" * 22]}),
    "large counts": ("n,x\n8000000000,1\n", [], {"n": [8_000_000_000]}),
}


def read_with_answers(path, answers, options):
    """Follow the advice as a reader would. Every answer must be asked for."""
    for answer in answers:
        try:
            doubts = read_columns(path, **options).doubts
        except TableError as error:
            doubts = [error]
        options = options | next(doubt.fixes[answer] for doubt in doubts if answer in doubt.fixes)
    columns = read_columns(path, **options).columns
    return {
        name: np.where(pd.isna(c), GAP, c.astype(object)).tolist() for name, c in columns.items()
    }


@pytest.mark.parametrize("file", FILES, ids=lambda file: file["name"])
def test_awkward_files(save, file):
    answers, expected = RESULTS[file["name"]]
    columns = read_with_answers(save(file["text"]), answers, file["options"])
    assert {name: columns[name] for name in expected} == expected


@pytest.mark.parametrize(("text", "answers", "expected"), MORE.values(), ids=MORE)
def test_more_files_of_the_same_kinds(save, text, answers, expected):
    columns = read_with_answers(save(text), answers, {})
    assert {name: columns[name] for name in expected} == expected


def test_the_cell_that_breaks_a_format_is_named(save):
    (file,) = (file for file in FILES if file["name"] == "a format that one column breaks")
    (doubt,) = read_columns(save(file["text"]), **file["options"]).doubts
    assert doubt.problem == "'15/02/2020' in row 2 does not fit '%m/%d/%Y'"


def test_a_year_format_asks_which_column_it_means(save):
    path = save("year,income\n2019,1900\n2020,2100\n")
    assert read_with_answers(path, ["year"], {"date_format": "%Y"})["income"] == [1900, 2100]


def test_merged_header_cells_in_a_workbook(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [["Region", "Men", None, "Women"], [None, *[2019, 2020] * 2], ["A", 1, 2, 3, 4]]:
        workbook.active.append(row)
    for cells in ["A1:A2", "B1:C1", "D1:E1"]:
        workbook.active.merge_cells(cells)
    workbook.save(path := tmp_path / "merged.xlsx")
    assert read_with_answers(path, ["it continues the names"], {}) == {
        "Region": ["A"],
        "Men 2019": [1],
        "Men 2020": [2],
        "Women 2019": [3],
        "Women 2020": [4],
    }
