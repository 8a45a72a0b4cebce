"""Pyodide has 32-bit integers and no pandas. `lib` must give the same numbers there as here."""

import json
from pathlib import Path

import pytest
import workloads
from in_page import call

from page.calls import answer


def flatten(value):
    return [leaf for part in value for leaf in flatten(part)] if type(value) is list else [value]


def install_workloads(page):
    source = Path(workloads.__file__).read_text("utf-8")
    code = f"import pathlib; pathlib.Path('workloads.py').write_text({source!r}, 'utf-8');"
    assert "error" not in call(page, "page.exercise.run", code=code)
    return page


def assert_same(page, workload):
    name = f"workloads.{workload.__name__}"
    here = json.loads(answer(name, "{}", {}))
    assert "error" not in here, here
    ours, theirs = flatten(here["result"]), flatten(call(page, name))
    assert len(ours) > 3 and ours.count(None) <= 1
    assert theirs == [
        pytest.approx(v, rel=1e-8, abs=1e-10) if type(v) is float else v for v in ours
    ]


def test_the_page_is_the_harder_place(python_page):
    code = "import importlib.util; np.array(1).dtype.name, importlib.util.find_spec('pandas')"
    result = call(python_page, "page.exercise.run", code=code)
    assert result == {"printed": "('int32', None)\n"}


@pytest.mark.parametrize("workload", workloads.ALL)
def test_in_chromium(python_page, workload):
    assert_same(install_workloads(python_page), workload)


def test_in_other_browsers(other_browser, bare_python):
    window = install_workloads(other_browser.goto(bare_python))
    for workload in (workloads.fits, workloads.smooth, workloads.reading_columns):
        assert_same(window, workload)
