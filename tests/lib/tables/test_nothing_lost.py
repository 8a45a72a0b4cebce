"""No row or value vanishes unsaid, and no code for a missing value passes as data."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lib.tables import TableError, read_columns

LABELS = ["bolt", "#8 screw", "* special", "*", "#", "Korea: South", "Note: spare", "© kit"]


def answered(path, answer, **options):
    """The columns, once the only doubt has been given this answer."""
    (doubt,) = read_columns(path, **options).doubts
    columns, doubts = read_columns(path, **options | doubt.fixes[answer])
    assert not doubts
    return columns


def csv(**columns):
    return "\n".join(
        ",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)]
    )


@pytest.mark.parametrize("ending", ["#8 screw,3,5\n#10 screw,4,9", "*nut,3,5\n*washer,4,<1"])
def test_last_rows_that_start_with_a_mark_are_data(save, ending):
    columns, _ = read_columns(save(f"part,n,price\nbolt,1,2\nnail,2,3\n{ending}\n"))
    assert columns["n"].tolist() == [1, 2, 3, 4]


@given(st.lists(st.tuples(st.sampled_from(LABELS), st.sampled_from(["", "7", "x"])), max_size=5))
def test_a_last_row_is_kept_or_named_unless_it_is_a_bare_note(save, ending):
    rows = [("nail", "1"), ("pin", "2"), *ending]
    columns, doubts = read_columns(save("\n".join(map(",".join, [("part", "n"), *rows]))))
    named = [
        n for doubt in doubts if doubt.cause == "row" for n in doubt.fixes["leave out"]["skip_rows"]
    ]
    for number, row in list(enumerate(rows, start=2))[len(columns["n"]) :]:
        assert number in named or row in [("Note: spare", ""), ("© kit", "")]


def test_a_footnote_is_left_out_aloud_and_can_be_kept(save):
    path = save("part,n\nbolt,1\nnail,2\n* counted twice,\n")
    assert read_columns(path).columns["n"].tolist() == [1, 2]
    assert answered(path, "keep as data")["part"][-1] == "* counted twice"
    assert len(answered(path, "leave out")["part"]) == 2


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (np.linspace(-12, 31, 44), [-9999] * 12),
        (np.arange(1, 169), [-99] * 3),
        (np.arange(1, 5000, 50), [-99]),
        ([1, 2, 3, 4, 5, 6, 7] * 3, [99, 98, 97]),
        ([0, 1] * 9, [9, 9]),
        (np.linspace(20, 40, 41), [999.9]),
    ],
)
def test_a_code_for_missing_is_a_doubt_about_its_own_column(save, values, codes):
    y = [*values, *codes]
    age = np.resize(np.arange(99, 17, -1), len(y))
    path = save(csv(age=age, y=y))
    assert read_columns(path).columns["y"].dtype == object
    columns = answered(path, "treat as missing")
    np.testing.assert_equal(columns["y"], [*values, *[np.nan] * len(codes)])
    np.testing.assert_equal(columns["age"], age)
    assert answered(path, "keep as data")["y"].tolist() == y


@pytest.mark.parametrize(
    "y",
    [
        range(100),
        range(-99, 100),
        [-1, 0, 1] * 9,
        [0, 1, 2] * 9 + [9],
        [1, 2, 99],
        [*range(1, 10)] * 3,
    ],
)
def test_nines_among_their_neighbours_are_data(save, y):
    columns, doubts = read_columns(save(csv(y=y)))
    assert (columns["y"].tolist(), doubts) == (list(y), [])


def test_an_answer_about_one_column_keeps_the_codes_for_all(save):
    path = save(csv(a=["?", *range(20)], b=[*range(20), 999]))
    columns = answered(path, "treat as missing", missing=["?"])
    assert np.isnan([columns["a"][0], columns["b"][-1]]).all()
    with pytest.raises(TableError, match="no column 'c'"):
        read_columns(path, missing={"c": [999]})


def test_na_among_labels_is_missing_but_among_abbreviations_is_asked_about(save):
    path = save(csv(sex=["male", "NA", "None"], country=["FR", "NA", "DE"]))
    assert read_columns(path).columns["sex"].tolist() == ["male", None, "None"]
    assert answered(path, "keep as data")["country"].tolist() == ["FR", "NA", "DE"]
    assert answered(path, "treat as missing")["country"].tolist() == ["FR", None, "DE"]


@pytest.mark.parametrize("separator", " \t,;")
def test_r_s_write_table(save, separator):
    rows = ['"x"|"sex"|"y"', '"1"|0.5|"male"|3', '"2"|1.5|NA|4', '"3"|2.5|"female"|5']
    columns, doubts = read_columns(save("\n".join(rows).replace("|", separator)))
    assert {name: column.tolist() for name, column in columns.items()} == {
        "column 1": [1, 2, 3],
        "x": [0.5, 1.5, 2.5],
        "sex": ["male", None, "female"],
        "y": [3, 4, 5],
    }
    assert not doubts


def test_a_short_header_without_r_s_quotes_is_asked_about(save):
    path = save("x\ty\nabc\t1\t2\ndef\t3\t4\n")
    with pytest.raises(TableError) as error:
        read_columns(path)
    fix = error.value.fixes["the first column names the rows"]
    assert read_columns(path, **fix).columns["y"].tolist() == [2, 4]


@pytest.mark.parametrize("comment", ['# Rain, "in mm', '# Gauge 2,"old" site', '#Gauge: 5" wide'])
def test_a_quotation_mark_in_a_comment(save, comment):
    text = f'{comment}\nday,mm,sky\n1,2,"grey\n# and ""wet"""\n2,0,"blue"\n{comment}\n'
    columns, _ = read_columns(save(text))
    assert columns["sky"].tolist() == ['grey\n# and "wet"', "blue"]


def test_an_accountant_s_dash_is_zero(save):
    columns, doubts = read_columns(save(csv(cost=["$ 5.50", " $ -   ", "$ (2.00)", "-"])))
    np.testing.assert_equal((columns["cost"], doubts), ([5.5, 0, -2, np.nan], []))


def test_a_flagged_value_is_not_thrown_away(save):
    path = save(csv(rate=["5.1", "6.2 b", "7.3", "8.4*", ": c", "9.5", "1.5"], seat=["1b"] * 7))
    columns = answered(path, "read the value without it")
    np.testing.assert_equal(columns["rate"], [5.1, 6.2, 7.3, 8.4, np.nan, 9.5, 1.5])
    assert columns["seat"][0] == "1b"


def test_a_mistyped_value_is_to_be_corrected_and_not_called_missing(save):
    (doubt,) = read_columns(save(csv(x=["1.5", "2..5", "3.5"]))).doubts
    assert not doubt.fixes and "Correct it" in doubt.problem
