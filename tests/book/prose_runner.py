"""Run a notebook's code in this process, so that tests can look at its variables."""

import contextlib
import io
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from statsmodels.nonparametric.smoothers_lowess import lowess

import lib

REFERENCE = Path(__file__).parents[1] / "reference"


def lowess_at_12(span):
    wages = lib.load_dataset("wages")
    with np.errstate(invalid="ignore"):
        fitted = lowess(wages["wage"], wages["school"], span, it=0, return_sorted=False)
    return fitted[wages["school"] == 12][0]


def run_cells(sources, folder):
    """The variables after the last cell, and what other programs give where the book says so."""
    r_wages = pd.read_csv(REFERENCE / "r-wages.csv", index_col=["span", "surface", "at"])["fit"]
    variables = {
        "r": lambda span, surface, at: r_wages[span, surface, at],
        "r_crash": pd.read_csv(REFERENCE / "r-mcycle-default.csv")["fit"],
        "mgcv": pd.read_csv(REFERENCE / "r-mgcv.csv", index_col="name"),
        "lowess_at_12": lowess_at_12,
        "display": print,
    }
    with (
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
        plt.rc_context(),
        pd.option_context("display.precision", 6, "display.float_format", None),
    ):
        for source in sources:
            if not source.startswith("lib.explore_"):  # slow, and they define no variable
                exec(source, variables)
                plt.close("all")
    return variables
