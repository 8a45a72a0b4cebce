"""The last chapter, as a reader runs it: with one line changed to name another file."""

from pathlib import Path

import brute_force
import nbformat
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from prose_runner import run_cells

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "08-your-own-data.ipynb"
X, Y = brute_force.example("even", 200)
FILES = {
    "dates": (pd.date_range("2023-01-01", periods=200), 25_000 + Y.cumsum(), "x is time"),
    "twelve rows": (X[:12], Y[:12], "Under 30 rows"),
    "mostly zero": (np.where(X < 9, 0, 20), Y.round(), "Few values of x"),
}


@pytest.mark.filterwarnings("ignore:MAPE divides by y")
@pytest.mark.parametrize("x, y, caution", FILES.values(), ids=FILES)
def test_the_template_runs_on_another_file(tmp_path, x, y, caution):
    path = tmp_path / "mine.csv"
    pd.DataFrame({"when": x, "what": y}).to_csv(path, sep=";", decimal=",", index=False)
    line = f"file, x_name, y_name = {str(path)!r}, 'when', 'what'"
    code = [cell.source for cell in nbformat.read(NOTEBOOK, 4).cells if cell.cell_type == "code"]
    code = [line if source.startswith("file, x_name") else source for source in code]

    variables = run_cells(code, NOTEBOOK.parent)
    assert_allclose(variables["fit"].y, y)
    assert [note[: len(caution)] for note in variables["cautions"]] == [caution]
    assert (variables["report"]["lower"] < variables["report"]["upper"]).all()
