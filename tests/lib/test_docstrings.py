"""Run the examples in `lib`'s docstrings, with `lib`, `np` and `pd` predefined."""

import doctest
import importlib
import pkgutil

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import lib

MODULES = ["lib", *(module.name for module in pkgutil.walk_packages(lib.__path__, "lib."))]
EXAMPLES = [
    example
    for name in MODULES
    for example in doctest.DocTestFinder().find(
        importlib.import_module(name), globs={"lib": lib, "np": np, "pd": pd}
    )
    if example.examples
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_example_prints_what_it_says(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    with plt.rc_context():
        result = runner.run(example)
    plt.close("all")
    assert result.failed == 0
