"""Chapter 8, as a reader runs it: with a line or two changed to name another file."""

import re
from itertools import takewhile
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from prose_runner import run_cells

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "08-your-own-data.ipynb"
CELLS = nbformat.read(NOTEBOOK, 4).cells
STEPS = [
    cell.source
    for cell in takewhile(lambda cell: not cell.source.startswith("## Summary"), CELLS)
    if cell.cell_type == "code"
]
X, NOISE = np.random.default_rng(1).uniform(size=(2, 200))
DAYS = pd.date_range("2023-01-01", periods=200)


def edited(source, **lines):
    for name, value in lines.items():
        source = re.sub(rf"^{name}\b(.*?) = .*", rf"{name}\1 = {value!r}", source, flags=re.M)
    return source


@pytest.fixture
def run(tmp_path):
    def run(x, y, y_name="what", **lines):
        table = pd.DataFrame({"when": x, "what": y, "who": np.arange(len(y)) % 20})
        table.to_csv(tmp_path / "mine.csv", sep=";", decimal=",", index=False)
        file = "mine.csv", "when", y_name
        steps = [edited(source, file=file, **lines) for source in STEPS]
        # run_cells skips a cell that starts with an explorer, and this one must work too.
        return run_cells([f"\n{source}" for source in steps], tmp_path)

    return run


def findings(variables):
    return variables["curve"].summary().findings


@pytest.mark.parametrize(
    "x, y, lines, order, clusters, folds",
    [
        (DAYS, 25_000 + np.arange(200) / 2 + NOISE, {}, "when", None, 10),
        (np.arange(1950, 2020), NOISE[:70], {"time_name": "when"}, "when", None, 10),
        (X, X + NOISE, {"unit_name": "who"}, None, 20, 20),
        (X, X + NOISE, {"time_name": "who"}, "who", None, 10),
        (X[:15], NOISE[:15], {}, None, None, 0),
        (np.round(4 * X), 1.0 * (NOISE < X), {}, None, None, 0),
    ],
    ids=["dates", "years", "repeated units", "time is not x", "fifteen rows", "yes or no"],
)
def test_the_template_runs_on_another_file_and_allows_for_its_dependence(
    run, x, y, lines, order, clusters, folds
):
    variables = run(x, y, **lines)
    curve, together = variables["curve"], variables["together"]
    assert_allclose(curve.fit.y, y)
    assert (curve.order, curve.clusters) == (order, clusters)
    assert (0 if together is None else together.nunique()) == folds
    assert findings(variables)["data"].startswith(f"{len(y)} rows")


@pytest.mark.filterwarnings("ignore:The series wanders")
def test_the_summary_for_a_random_walk_says_why_it_has_no_band(run):
    words = " ".join(findings(run(DAYS, 25_000 + NOISE.cumsum())).values())
    assert "wanders like a random walk" in words and "nan" not in words


@pytest.mark.parametrize("y", [0.02 + NOISE / 1000, 7 + NOISE / 10_000, 1e7 * NOISE])
def test_an_estimate_and_its_limits_print_as_different_numbers(run, y):
    found = re.search(r"is (\S+) \(95% \D+ (\S+) to (\S+)\)", findings(run(X, y))["curve"])
    estimate, lower, upper = (float(number.replace(",", "")) for number in found.groups())
    assert lower < estimate < upper


@pytest.mark.parametrize(
    "x", [2021 + X / 2, pd.Timestamp("2024-05-01") + pd.to_timedelta(np.round(1400 * X), "min")]
)
def test_places_within_one_year_or_day_are_told_apart(run, x):
    places = re.findall(r"(?:when is|\) at) (.+?)(?:;|\.$)", findings(run(x, NOISE))["curve"])
    assert len(set(places)) == 3


def test_a_mistyped_column_lists_the_real_ones(run):
    with pytest.raises(ValueError, match=r"'What'.*\['when', 'what', 'who'\]"):
        run(X, NOISE, y_name="What")


def test_too_few_rows_stop_with_the_reason(run):
    with pytest.raises(ValueError, match="at least 15 rows"):
        run(X[:12], NOISE[:12])


def test_rows_set_aside_come_back_when_the_limit_is_raised():
    [place] = [i for i, source in enumerate(STEPS) if source.startswith("x_max")]
    again = [edited(STEPS[place], x_max=limit) for limit in (1000, None)]
    assert len(run_cells([*STEPS[: place + 1], *again], NOTEBOOK.parent)["x"]) == 235
