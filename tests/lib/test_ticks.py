"""A tick's text, read with its axis's note, must say where the tick is."""

import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lib.explorers.core import Axis
from lib.explorers.core.ticks import date_ticks, number_ticks


@given(st.floats(-1000, 1000), st.floats(-10, 3), st.integers(-30, 30))
def test_numbers_read_back(start, log_width, power):
    low, high = start * 10.0**power, (start + 10**log_width) * 10.0**power
    values, texts, note = number_ticks(low, high)
    scale, base = re.fullmatch(r"(?:× (\S+))? ?(\S+)?", note).groups()
    read = [float(t.replace("−", "-")) * float(scale or 1) + float(base or 0) for t in texts]
    assert read == pytest.approx(values, rel=0, abs=0.02 * (high - low))
    assert 3 <= len(set(texts)) == len(texts) <= 7 and max(map(len, texts)) <= len("−0.0012345")


@given(st.floats(-50_000, 50_000), st.floats(-8, 5))
def test_any_stretch_of_time_has_a_few_ticks(low, log_days):
    values, texts, _ = date_ticks(low, low + 10**log_days)
    assert 2 <= len(values) == len(texts) <= 6
    assert low - 1e-10 <= min(values) < max(values) <= low + 10**log_days + 1e-10


@pytest.mark.parametrize(
    ("first", "last", "title", "texts"),
    [
        ("1968-03", "2003-01", "When", "1970, 1980, 1990, 2000"),
        ("2020-08-15", "2021-05-20", "When (from 2020)", "Sep, Nov, 2021, Mar, May"),
        ("2024-02-27T12", "2024-03-01T12", "When (from 2024)", "28 Feb, 29 Feb, 1 Mar"),
        ("2024-02-29T17", "2024-03-01T11", "When (from 29 Feb 2024)", "18:00, 1 Mar, 06:00"),
    ],
)
def test_dates_are_round_and_named(first, last, title, texts):
    drawn, marks = Axis.around("When", np.array([first, last], "M8[s]"), margin=0).marks()
    assert (drawn, ", ".join(text for _, text in marks)) == (title, texts)


def test_an_explorer_is_drawn_with_numpy_alone():
    script = """if True:
        import sys
        sys.modules.update(dict.fromkeys(["pandas", "matplotlib", "ipywidgets", "anywidget"]))
        from lib.explorers.core import *
        panel = Panel("", Axis("x", 0, 1), Axis("y", 0, 1), [level(lambda y: y)])
        words = {"headline": "", "detail": "", "finding": ""}
        Explorer("", [Slider("y", "y", [0, 1])], [panel], **words).to_html()
    """
    subprocess.run([sys.executable, "-c", script], check=True)
