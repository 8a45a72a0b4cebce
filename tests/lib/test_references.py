"""lib against R, statsmodels, pandas and brute force."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import lib

REFERENCE = Path(__file__).parents[1] / "reference"
R_DATA, R_ANSWERS = (pd.read_csv(REFERENCE / name) for name in ("r-data.csv", "r-loess.csv"))
BRUTE_FORCE = json.loads((REFERENCE / "wages.json").read_text("utf-8"))  # from wages.py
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
            # R leaves the weights out of the residual degrees of freedom, which biases its sigma.
            ratio = r["sigma"] / fit.sigma if "weighted" in kind else 1
            assert_allclose(fit.standard_error(r["at"]) * ratio, r["se"], **close)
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
    expected = sm.WLS(WAGE, sm.add_constant(SCHOOL), weights).fit()
    fit = lib.Linear().fit(SCHOOL, WAGE, weights)
    assert_allclose(fit.fitted, expected.fittedvalues)
    assert fit.sigma**2 == pytest.approx(expected.scale)
    assert_allclose(fit.standard_error(SCHOOL), expected.get_prediction().se_mean)


@pytest.mark.parametrize(
    "model", [lib.Loess(1), lib.LocalRegression(9), lib.Piecewise(2), lib.Polynomial(3)], ids=repr
)
def test_sigma_is_unbiased_whatever_the_weights(model):
    # sigma**2 is a quadratic form, so its mean is its sum over one row's noise at a time.
    x, weights = np.arange(12), np.random.default_rng(1).lognormal(0, 2, 12)
    each = [model.fit(x, y, weights).sigma ** 2 for y in np.diag(weights**-0.5)]
    assert sum(each) == pytest.approx(1)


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


@pytest.mark.parametrize("span, expected", BRUTE_FORCE["curves"].items())
def test_wage_curves(span, expected):
    assert_allclose(lib.Loess(float(span)).fit(SCHOOL, WAGE).predict(range(3, 17)), expected, 1e-9)


def test_wage_fit_table():
    models = lib.Linear(), lib.Regressogram(3), lib.Piecewise(3), lib.LocalRegression(0.5)
    table = lib.fit_table(model.fit(SCHOOL, WAGE) for model in models)
    expected = pd.DataFrame(BRUTE_FORCE["line, 3 bins, 3 lines, every level"])
    assert_allclose(table[["mse", "mape"]], expected, 1e-10)
    assert_allclose(table["df"], [2, 3, 6, 14])


@pytest.mark.parametrize("span, width", BRUTE_FORCE["band widths"].items())
def test_wage_band_widths(span, width):
    fit = lib.Loess(float(span)).fit(SCHOOL, WAGE)
    band = lib.bootstrap_band(fit, range(8, 16), n_boot=10_000, rng=1)
    assert band.width.mean() == pytest.approx(width, abs=0.015)


@pytest.mark.parametrize("expected", BRUTE_FORCE["errors"])
def test_wage_bias_and_variance(expected):
    population, model = lib.FinitePopulation(SCHOOL, WAGE), lib.Loess(expected["span"])
    study = lib.simulate(population, model, n=expected["n"], n_rep=4000, at=range(8, 16), rng=1)
    found = study.summary().iloc[0]
    for name in "bias2", "variance":
        chance = np.hypot(found[f"{name}_se"], expected[f"{name}_se"])
        assert abs(found[name] - expected[name]) < 4 * chance


@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize("weighted", [False, True])
def test_uneven_standard_errors_equal_statsmodels_hc2(degree, weighted):
    weights, design = (1 + WAGES["exper"]) ** weighted, np.vander(SCHOOL - 10, degree + 1)
    expected = sm.WLS(WAGE, design, weights).fit(cov_type="HC2").get_prediction().se_mean
    fit = lib.Polynomial(degree).fit(SCHOOL, WAGE, weights)
    assert_allclose(fit.standard_error(SCHOOL, uneven=True), expected, rtol=1e-8)


def test_metrics_by_hand():
    assert lib.mse([8, 10, 15], [9, 9, 14]) == 1
    assert lib.mape([8, 10, 15], [9, 9, 14]) == pytest.approx(100 * (1 / 8 + 1 / 10 + 1 / 15) / 3)
