"""`lib.Sketch` draws what it is given where its axes say."""

import re

import numpy as np
import pytest
from bs4 import BeautifulSoup

import lib


def drawn(picture):
    soup = BeautifulSoup(picture._repr_html_(), "html.parser")
    return [path["d"] for path in soup.select(".lib-plot .lib-layer")]


def dots(picture):
    return np.array(re.findall(r"M(\d+) (\d+)", drawn(picture)[0]), dtype=int).T


@pytest.mark.parametrize(("log", "x"), [(False, [1, 2, 4]), (True, [1, 10, 1000])])
def test_distances_follow_the_scale_and_y_runs_upwards(log, x):
    picture = lib.Sketch(log_x=log)
    picture.scatter(x, [0, 3, 4])
    across, down = np.diff(dots(picture))
    assert across[1] / across[0] == pytest.approx(2, abs=0.01)
    assert down[0] / down[1] == pytest.approx(3, abs=0.01) and down[0] < 0


def test_blanks_and_values_with_no_place_are_left_out():
    picture = lib.Sketch(log_y=True)
    assert drawn(picture) == []
    picture.scatter([1, 2, 3, 4, 5], [1, np.nan, np.inf, -1, 2])
    picture.plot([1, 2], [..., ...])
    picture.hist(...)
    assert len(drawn(picture)) == 1 and dots(picture).shape == (2, 2)


def test_each_row_is_a_curve_and_a_histogram_has_a_bar_for_each_count():
    picture = lib.Sketch()
    picture.plot([0, 1], np.ones((3, 2)).cumsum(axis=0))
    picture.hist([0, 0, 0, 1], bins=2)
    curves, bars = drawn(picture)
    heights = [int(y) for y in re.findall(r"M\d+ (\d+)", curves)]
    assert len(heights) == 3 and re.match(r"M\d+ (\d+)", bars)[1] == str(heights[2])


def test_columns_of_different_lengths_are_refused():
    with pytest.raises(ValueError, match=r"one y for each x.*\(3,\) and \(2,\)"):
        lib.Sketch().plot([1, 2, 3], [1, 2])
