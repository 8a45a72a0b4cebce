"""lib against R, statsmodels, pandas and published figures."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import lib

REFERENCE = Path(__file__).parents[1] / "reference"
R_DATA, R_ANSWERS = (pd.read_csv(REFERENCE / name) for name in ("r-data.csv", "r-loess.csv"))
WAGES, CRASH = lib.load_dataset("wages"), lib.load_dataset("mcycle")
SCHOOL, WAGE = WAGES["school"], WAGES["wage"]


@pytest.mark.parametrize("name", R_DATA["data"].unique())
@pytest.mark.parametrize("kind", R_ANSWERS["kind"].unique())
def test_loess_equals_rs_direct_surface(name, kind):
    data = R_DATA[R_DATA["data"] == name]
    answers = R_ANSWERS[(R_ANSWERS["data"] == name) & (R_ANSWERS["kind"] == kind)]
    close = {"rtol": 0, "atol": 1e-8 * data["y"].std()}
    assert len(answers) == 45
    for (span, degree), r in answers.groupby(["span", "degree"]):
        model = lib.Loess(span, degree, robust="robust" in kind)
        fit = model.fit(data["x"], data["y"], data["w"] if "weighted" in kind else None)
        assert_allclose(fit.predict(r["at"]), r["fit"], **close)
        if not model.robust:
            assert_allclose(fit.standard_error(r["at"]), r["se"], **close)
            assert_allclose(fit.df, r["df"], rtol=1e-9)


@pytest.mark.parametrize("span", [0.2, 0.5, 1])
def test_local_lines_equal_statsmodels_lowess(span):
    data = R_DATA[R_DATA["data"] == "even"]
    expected = sm.nonparametric.lowess(data["y"], data["x"], span, it=0, return_sorted=False)
    assert_allclose(lib.Loess(span, degree=1).fit(data["x"], data["y"]).fitted, expected, atol=1e-9)


@pytest.mark.parametrize("degree", [0, 1, 2, 5, 12])
def test_polynomials_equal_statsmodels_ols(degree):
    x, y = CRASH["times"], CRASH["accel"]
    design = np.polynomial.legendre.legvander(x / 30 - 1, degree)
    ols = sm.OLS(y, design).fit()
    fit = (lib.Linear() if degree == 1 else lib.Polynomial(degree)).fit(x, y)
    assert_allclose(fit.fitted, ols.fittedvalues, atol=1e-8)
    assert_allclose(fit.standard_error(x), ols.get_prediction().se_mean, rtol=1e-8)
    assert fit.df == pytest.approx(degree + 1)


def test_a_weighted_line_equals_statsmodels_wls():
    weights = 1 + WAGES["exper"]
    expected = sm.WLS(WAGE, sm.add_constant(SCHOOL), weights).fit().fittedvalues
    assert_allclose(lib.Linear().fit(SCHOOL, WAGE, weights).fitted, expected)


@pytest.mark.parametrize("bins", [2, 3, 7, 10, 13, 20])
@pytest.mark.parametrize("x, y", [(SCHOOL, WAGE), (CRASH["times"], CRASH["accel"])])
def test_bins_are_those_of_pandas_cut(x, y, bins):
    cut, edges = pd.cut(x, bins, retbins=True)
    fit = lib.Regressogram(bins).fit(x, y)
    assert_allclose(fit.fitted, y.groupby(cut, observed=True).transform("mean"), atol=1e-10)
    assert_allclose(fit.edges[:-1], edges[:-1])
    lines = lib.Piecewise(bins).fit(x, y).fitted
    for _, part in x.groupby(cut, observed=True):
        line = np.polynomial.Polynomial.fit(part, y[part.index], min(1, part.nunique() - 1))
        assert_allclose(lines[part.index], line(part), atol=1e-8)


@pytest.mark.parametrize(
    "span, expected",
    [
        (4, [4.659647, 4.179712, 4.421497, 5.836493, 7.317304, 8.217691, 9.224998]),
        (0.75, [6.650069, 3.971430, 4.218734, 5.668354, 7.503223, 8.076881, 8.382935]),
        (0.4, [6.488010, 3.908904, 4.146262, 5.668354, 7.350794, 8.094252, 8.261792]),
    ],
)
def test_wage_curves(span, expected):
    fit = lib.Loess(span).fit(SCHOOL, WAGE)
    assert_allclose(fit.predict([3, 8, 9, 12, 14, 15, 16]), expected, atol=6e-7, rtol=0)


def test_wage_fit_table():
    models = lib.Linear(), lib.Regressogram(3), lib.Piecewise(3), lib.LocalRegression(0.5)
    table = lib.fit_table(model.fit(SCHOOL, WAGE) for model in models)
    assert_allclose(table["mse"], [9.8317000801, 10.2704846238, 9.7303068550, 9.7084825177], 1e-10)
    assert_allclose(table["mape"][:3], [73.2747497655, 75.8793062602, 72.8193603760], 1e-10)
    assert_allclose(table["df"], [2, 3, 6, 14])


@pytest.mark.parametrize(
    "span, width", [(4, 0.39), (1, 0.41), (0.75, 0.58), (0.5, 0.62), (0.4, 0.66), (0.1, 0.75)]
)
def test_wage_band_widths(span, width):
    band = lib.bootstrap_band(lib.Loess(span).fit(SCHOOL, WAGE), range(8, 16), n_boot=10_000, rng=1)
    assert band.width.mean() == pytest.approx(width, abs=0.015)


@pytest.mark.parametrize(
    "n, bias2, variance",
    [
        (300, [0.040, 0.009], [0.126, 0.307]),
        (1000, [0.042, 0.011], [0.028, 0.066]),
        (1500, [0.043, 0.012], [0.014, 0.034]),
    ],
)
def test_wage_bias_and_variance(n, bias2, variance):
    population, models = lib.FinitePopulation(SCHOOL, WAGE), [lib.Loess(4), lib.Loess(0.5)]
    table = lib.simulate(population, models, n=n, n_rep=4000, at=range(8, 16), rng=1).summary()
    for name, expected in ("bias2", bias2), ("variance", variance):
        rounding = 0.0005
        assert (abs(table[name] - expected) < 4 * table[f"{name}_se"] + rounding).all()


def test_metrics_by_hand():
    assert lib.mse([8, 10, 15], [9, 9, 14]) == 1
    assert lib.mape([8, 10, 15], [9, 9, 14]) == pytest.approx(100 * (1 / 8 + 1 / 10 + 1 / 15) / 3)
