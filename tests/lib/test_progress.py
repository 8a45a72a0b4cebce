"""The progress bar."""

import brute_force
import nbclient
import nbformat
from numpy.testing import assert_array_equal

import lib
import lib._progress

X, Y = brute_force.example("even", 60)
FIT = lib.Loess(0.5).fit(X, Y)


def test_slow_work_shows_progress_unless_it_is_turned_off(monkeypatch, capsys):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    assert_array_equal(list(lib._progress.progress(range(3), "Quick")), range(3))
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(lib._progress, "PATIENCE", -1)
    lib.bootstrap_band(FIT)
    assert "Resampling" in capsys.readouterr().err
    monkeypatch.setenv("TQDM_DISABLE", "1")
    lib.bootstrap_band(FIT)
    assert capsys.readouterr().err == ""


def test_a_finished_bar_leaves_no_widget_or_text_in_a_saved_notebook(monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    code = "import lib._progress as p; p.PATIENCE = -1; _ = list(p.progress(range(3), 'Slow'))"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    nbclient.execute(notebook)
    assert [output["data"] for output in notebook.cells[0].outputs] == [{"text/plain": ""}]
