"""`lib.Check` says what a teacher would about each kind of attempt."""

import math
import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lib
from lib.explorers.advice import blank_lines

CENTRE = lib.Check(
    lambda y: y - y.mean(),
    cases=[(np.array([1.0, 2, 4]),), (np.array([0.0, 0, 0, 8]),)],
    slips={"That is the median.": lambda y: y - np.median(y)},
    hint="Subtract the mean.",
)


def blank(y):
    middle = ...
    return y - middle


def blanks(y):
    return ..., ...


def misspelt(y):
    return y - y.maen()


def in_place(y):
    y -= y.mean()
    return y


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda y: [value - sum(y) / len(y) for value in y], "Right."),
        (lambda y: (y[..., None] - y.mean())[:, 0], "Right."),
        (blank, "Not finished."),
        (blanks, "Not finished."),
        (lambda y: ..., "Not finished."),
        (lambda y: y - np.median(y), "Not quite. That is the median."),
        (lambda y: print(y - y.mean()), "returns nothing"),
        (misspelt, "`return y - y.maen()`.\nAttributeError"),
        (lambda: 0, "TypeError"),
        (np.zeros(3), "without calling it"),
        (lambda y: y.mean(), "should be 3 numbers"),
        (lambda y: (y - y.mean())[:, None], "should be 3 numbers"),
        (lambda y: [[1], [1, 2]], "should be 3 numbers"),
        (lambda y: y * 0 / 0, "0 / 0"),
        (lambda y: y.mean() - y, "sign"),
        (lambda y: (y - y.mean()).round(2), "rounded"),
        (lambda y: y - 7 / 3, "([0, 0, 0, 8]) gives [-2.33333, -2.33333, -2.33333, 5.66667]"),
        (lambda y: y, "Subtract the mean."),
    ],
)
def test_a_function_gets_the_advice_that_fits(attempt, words):
    verdict = CENTRE(attempt)
    assert words in repr(verdict) and verdict.passed == (words == "Right.")


def test_an_attempt_cannot_spoil_the_cases_for_the_next():
    assert CENTRE(in_place).passed and not CENTRE(lambda y: y).passed


@pytest.mark.parametrize(
    ("attempt", "passed"),
    [
        ((5, " wider"), True),
        ([np.array([5.004]), "Wider"], True),
        ((5.1, "wider"), False),
        ((5, "narrower"), False),
        (("5", "wider"), False),
        ((5, ...), False),
        ((5,), False),
        (5, False),
        (None, False),
    ],
)
def test_values_may_be_tuples_of_numbers_and_text(attempt, passed):
    assert lib.Check((5, "Wider"), within=0.01)(attempt).passed == passed


def test_a_wrong_value_is_not_told_the_answer():
    assert repr(lib.Check(4.95)(3)) == "Not quite. You have 3."


@given(st.floats(1e-6, 1e12), st.sampled_from([1, -1]))
def test_rounding_error_passes_and_a_thousandth_does_not_on_any_scale(size, sign):
    check = lib.Check(sign * size)
    assert check(sign * size * (1 + 1e-12)).passed and not check(sign * size * 1.001).passed


def test_what_the_reader_wrote_stays_text():
    assert "<b>" not in lib.Check("a")("<b>")._repr_html_()


def test_an_author_is_told_of_a_check_that_cannot_work():
    with pytest.raises(ValueError, match="right answer in every case"):
        lib.Check(np.mean, cases=[([1, 2, 3],)], slips={"That is the median.": np.median})
    with pytest.raises(ValueError, match="tuple of arguments"):
        lib.Check(np.mean, cases=[[1, 2, 3]])


@pytest.mark.parametrize("name", ["wages", "mcycle", "traffic", "huron", "senate", "drinking"])
def test_the_arrays_are_the_data_set(name):
    table, arrays = lib.load_dataset(name), lib.load_arrays(name)
    assert list(arrays) == list(table)
    for column, values in arrays.items():
        assert values.tolist() == table[column].tolist()


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda y: y.abs(), "Write np.abs(x)"),
        (lambda y: y.tolist().mean(), "Write np.mean(x)"),
        (lambda y: y.values, "leave out .values"),
        (lambda y: sqrt(y), "write np.sqrt"),  # noqa: F821
        (lambda y: y ^ 2, "x**2"),
        (lambda y: 0 < y < 3, "(a < x) & (x < b)"),
        (lambda y: y > 0 & y < 3, "comparison in brackets"),
        (lambda y: y - y[1:], "differ in length"),
        (lambda y: math.sqrt(y), "np.sqrt for math.sqrt"),
        (lambda y: y[len(y) / 2], "whole number"),
        (lambda y: y[len(y)], "start at 0"),
        (lambda y: y(0), "Pick rows with"),
        (lambda y: y - y.mean, "named but not called"),
        (lambda y: y.sort()[0], "x.sort()"),
        (lambda y: list(y) - 1, "np.array"),
    ],
)
def test_a_beginners_error_comes_with_its_remedy(attempt, words):
    assert words in repr(CENTRE(attempt))


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        ((1, -2, 3), "Part 2 is wrong, and the rest is right. The sign"),
        ((0, 2, [3, 3]), "Parts 1 and 3 are wrong"),
        ((3, 2, 1), "reverse order"),
        ((1, 2), "should have 3 parts"),
    ],
)
def test_the_wrong_part_of_a_tuple_is_named(attempt, words):
    assert words in repr(lib.Check((1, 2, 3))(attempt))


def test_another_reading_is_right_but_a_mixture_of_two_is_not():
    check = lib.Check(np.std, also=[statistics.stdev], cases=[([1, 2, 6],), ([1, 5],)])
    assert check(statistics.pstdev).passed and check(lambda y: np.std(y, ddof=1)).passed
    assert not check(lambda y: np.std(y, ddof=len(y) - 2)).passed


def test_a_blank_is_told_from_numpys_dots():
    assert blank_lines("a = y[..., 0]\nb = '...'\nc = y[...]\nd = f(1, ...)") == [3, 4]
