"""More than one predictor: surfaces, multiple regression, additive models, and their input."""

import tracemalloc
from pathlib import Path

import brute_force
import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import lib

REFERENCE = Path(__file__).parents[1] / "reference"
TABLE, SURFACES = (pd.read_csv(REFERENCE / name) for name in ("r-table.csv", "r-surfaces.csv"))
X, Y = TABLE[["a", "c"]], TABLE["y"]
WAGES = lib.load_dataset("wages")
WORKERS = WAGES[["school", "exper", "sex"]]
MODELS = [lib.Loess(), lib.Linear(), lib.Additive()]
every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: model.label)


@pytest.mark.parametrize(
    "case", list(SURFACES.groupby(["columns", "kind"])), ids=lambda c: str(c[0])
)
def test_a_surface_equals_rs_direct_surface(case):
    (columns, kind), answers = case
    x, close = TABLE[columns.split("+")], {"rtol": 0, "atol": 1e-8 * Y.std()}
    between = (x[:3] + x[3:6].to_numpy()) / 2
    for (span, degree), r in answers.groupby(["span", "degree"]):
        model = lib.Loess(span, degree, kind == "robust")
        fit = model.fit(x, Y, TABLE["w"] if kind == "weighted" else None)
        assert_allclose(fit.fitted[:3], r["fitted"], **close)
        assert_allclose(fit.predict(between), r["between"], **close)
        if kind == "plain":
            assert_allclose(fit.standard_error(between), r["se"], **close)
            assert_allclose(fit.df, r["df"], rtol=1e-8)


@settings(max_examples=15)
@given(
    st.lists(st.sampled_from(list(brute_force.SHAPES)), min_size=2, max_size=4), st.floats(0.2, 2)
)
def test_a_surface_reproduces_a_quadratic_by_either_route(shapes, span):
    x = np.column_stack([brute_force.example(s, 120, seed)[0] for seed, s in enumerate(shapes)])
    z = x / np.abs(x).max(axis=0)
    y = 1 + z[:, 0] * z[:, 1] - z[:, -1] ** 2 + z[:, 0]
    fit = lib.Loess(span).fit(x, y)
    assert_allclose(fit.fitted, y, atol=1e-7)
    assert_allclose(fit.predict(x[:3]), y[:3], atol=1e-7)


def test_ties_lower_the_degree_only_where_the_fit_is_not_determined():
    x = np.column_stack([np.tile([0, 1], 60), np.linspace(0, 1, 120)])
    fit = lib.Loess(span=3).fit(x, 5 + 2 * x[:, 0] + x[:, 1])
    assert_allclose(fit.predict([[0.5, 0.5], [1, 0.25]]), [6.5, 7.25])
    curved = lib.Loess(span=3).fit(x, x[:, 0] + x[:, 1] ** 2)
    assert_allclose(curved.fitted, curved.y, atol=1e-12)


def test_a_column_that_is_mostly_one_value_still_has_a_scale():
    x = X.assign(c=np.where(np.arange(150) < 9, X["c"], 0))
    assert_allclose(*(lib.Loess().fit(x * [1, unit], Y).fitted for unit in (1, 1e6)))


@every_model
def test_the_units_of_a_column_do_not_matter(model):
    assert_allclose(model.fit(X * [1e-200, 1e200], Y).fitted, model.fit(X, Y).fitted)


def test_a_surfaces_local_fit():
    fit, point = lib.Loess(0.4).fit(X, Y), {"c": 0.5, "a": 0}
    local = fit.local(point)
    assert np.count_nonzero(local.weights) == 59
    assert_allclose([local.smoother_weights @ Y, *local.predict(point)], fit.predict([0, 0.5])[0])


def test_a_surfaces_memory_grows_with_the_rows_alone():
    x = np.random.default_rng(1).normal(size=(3000, 2))
    tracemalloc.start()
    try:
        assert lib.Loess().fit(x, x[:, 0]).df > 6
        assert tracemalloc.get_traced_memory()[1] < 3000**2  # an eighth of the smoother matrix
    finally:
        tracemalloc.stop()


def test_multiple_regression_equals_statsmodels():
    weights = 1 + WAGES["exper"]
    model = smf.wls("wage ~ school + exper + sex", WAGES, weights=weights)
    fit, expected = lib.Linear().fit(WORKERS, WAGES["wage"], weights), model.fit()
    assert_allclose(fit.fitted, expected.fittedvalues)
    assert_allclose([fit.df, fit.sigma**2], [4, expected.scale])
    for rows in slice(3), slice(None):
        assert_allclose(fit.standard_error(WAGES[rows]), expected.get_prediction().se_mean[rows])
    robust = model.fit(cov_type="HC2").get_prediction().se_mean
    assert_allclose(fit.standard_error(WAGES, uneven=True), robust)
    press = smf.ols("wage ~ school + exper + sex", WAGES).fit().get_influence().resid_press
    assert_allclose(
        lib.cross_validate(lib.Linear(), WORKERS, WAGES["wage"])["mse"], np.mean(press**2)
    )


def backfit_by_brute_force(x, y, span):
    smoothers = [brute_force.smoother(column, column, span) for column in x.T]
    terms = np.zeros(x.T.shape)
    for _ in range(100):
        for j, smoother in enumerate(smoothers):
            term = smoother @ (y - y.mean() - terms.sum(axis=0) + terms[j])
            terms[j] = term - term.mean()
    return terms, [smoother.trace() - 1 for smoother in smoothers]


@pytest.mark.parametrize("n, error", [(150, 1e-5), (700, 5e-3)])
def test_an_additive_model_equals_backfitting_by_brute_force(n, error):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(n, 3)) + rng.normal(size=(n, 1))
    x[:, 1], x[:, 2] = np.exp(x[:, 1] / 2), x[:, 2].round()
    y = np.sin(x[:, 0]) + np.log(x[:, 1]) + x[:, 2] ** 2 / 5 + rng.normal(0, 0.3, n)
    fit, (terms, df) = lib.Additive(0.6).fit(x, y), backfit_by_brute_force(x, y, 0.6)
    for term, column, expected in zip(fit.terms.values(), x.T, terms, strict=True):
        assert np.std(term.predict(column) - expected) < error * y.std()
        assert_allclose(term.partial_residuals - term.fitted, fit.residuals, atol=1e-12)
    assert_allclose([term.df for term in fit.terms.values()], df, rtol=10 * error)
    assert_allclose(fit.predict(x), y.mean() + sum(term.fitted for term in fit.terms.values()))
    assert fit.df == pytest.approx(1 + sum(df), rel=10 * error)


def test_a_very_wide_additive_model_is_a_weighted_regression_with_dummies():
    weights = 1 + WAGES["exper"]
    expected = smf.wls("wage ~ school + exper + sex", WAGES, weights=weights).fit()
    fit = lib.Additive(1e9, degree=1).fit(WORKERS, WAGES["wage"], weights)
    assert_allclose(fit.fitted, expected.fittedvalues, atol=1e-4)
    gap = np.diff(fit.terms["sex"].predict(["female", "male"]))
    assert_allclose(gap, expected.params["sex[T.male]"], atol=1e-4)
    far = pd.DataFrame({"school": [30], "exper": [-9], "sex": ["male"]})
    assert_allclose(fit.predict(far, extrapolate=True), expected.predict(far), atol=1e-3)


def test_spans_by_position_and_by_name():
    fits = [lib.Additive(span).fit(X, Y) for span in ([0.75, 0.3], {"c": 0.3}, 0.3)]
    assert_allclose(fits[0].fitted, fits[1].fitted)
    assert fits[1].terms["c"].df == fits[2].terms["c"].df > fits[1].terms["a"].df


@every_model
@pytest.mark.parametrize(
    "form", [pl.from_dict, dict, lambda t: np.column_stack(list(t.values())), pd.DataFrame]
)
def test_every_kind_of_table_gives_the_same_fit(model, form):
    table = form({name: X[name].to_numpy() for name in X})
    assert_allclose(
        model.fit(table, pl.Series(Y.to_numpy())).predict(table), model.fit(X, Y).fitted
    )


@every_model
def test_columns_are_matched_by_name(model):
    fit = model.fit(X, Y)
    for at in TABLE[["y", "c", "a"]][:4], X[:4].to_numpy().tolist(), fit.x[:4]:
        assert_allclose(fit.predict(at), fit.fitted[:4])
    assert_allclose(fit.predict(TABLE.iloc[2]), fit.fitted[2])
    one = model.fit(X[["c"]], Y)
    assert_allclose(one.predict(X), one.fitted)
    for each in fit, one:
        with pytest.raises(ValueError, match="lacks the column"):
            each.predict(TABLE[["a", "b"]])


@every_model
def test_gaps_dates_and_zero_weights_in_a_table(model):
    days = (X["a"] * 100).round()
    table = pd.DataFrame(
        {"day": pd.Timestamp("2020", tz="Asia/Tokyo") + pd.to_timedelta(days, "D")}
    )
    table["c"] = X["c"].where(X.index > 0)
    with pytest.warns(UserWarning, match="Left out 1 of 150"):
        fit = model.fit(table, Y, X.index != 1)
    expected = model.fit(X.assign(a=days)[2:], Y[2:])
    assert_allclose(fit.fitted, [np.nan, *expected.predict(X.assign(a=days)[1:])])
    assert_allclose(fit.predict(table[:3]), fit.fitted[:3])
    with pytest.warns(UserWarning, match="1 of 1 points lie outside the observed range of c"):
        assert np.isnan(fit.predict({"day": "2020-01-05", "c": 99}))


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([None, *range(1, 20)], dtype="Int64") + 10**18,
        pd.Series([None, *pd.date_range("2020", periods=19, tz="Asia/Tokyo")]),
        pd.Series([None, *pd.date_range("2020", periods=19).date]),
        pd.Series([None, *np.linspace(0, 1, 19)]),
    ],
)
@pytest.mark.filterwarnings("ignore:Left out")
def test_a_polars_column_is_read_as_pandas_is(column):
    polars = pl.Series("when", [None, *column[1:].tolist()])
    expected = lib.Loess().fit(column, Y[:20])
    for x in polars, polars.to_frame():
        fit = lib.Loess().fit(x, pl.Series(Y[:20].to_numpy()))
        assert_allclose(fit.predict(column), expected.fitted)
        assert (fit.x_name, fit.y_name) == ("when", "y")


@every_model
@pytest.mark.parametrize(
    "x, message",
    [
        (X.assign(k=3), "'k' is constant"),
        (X.assign(total=X["a"] + 2 * X["c"]), "'total' is collinear"),
        (X[["a", "a"]], "different names"),
        (X[[]], "no columns"),
        (X[::-1], "different order"),
        (X.assign(c=X["c"].astype(str)), "'c' holds numbers written as text"),
        (X.assign(c=np.inf), "c must be finite"),
        ({"a": Y, "c": [1, 2]}, "150 values but x's c has 2"),
        ([[1, 2], [3]], "same length"),
    ],
)
def test_a_bad_table_is_named(model, x, message):
    with pytest.raises(ValueError, match=message):
        model.fit(x, Y)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: lib.Loess().fit(TABLE, Y), "at most 4 columns for LOESS, got 6"),
        (lambda: lib.Loess(0.03).fit(X, Y), "degree 2 needs 6"),
        (lambda: lib.Loess().fit(WORKERS, WAGES["wage"]), "'sex' holds categories"),
        (lambda: lib.Polynomial().fit(X, Y), "a single column for Polynomial"),
        (lambda: lib.LocalRegression().fit(X, Y), "a single column"),
        (lambda: lib.Linear().fit(TABLE[:5], Y[:5]), "7 coefficients, but there are only 5"),
        (lambda: lib.Linear().fit(X, Y).predict([1, 2, 3]), "a column for each of"),
        (lambda: lib.Linear().fit(WORKERS, WAGES["wage"]).predict([9, 9, "f"]), "category 'f'"),
        (lambda: lib.Additive({"z": 1}).fit(X, Y), r"span names \['z'\]"),
        (lambda: lib.Additive([1, 1, 1]).fit(X, Y), "one for each of the columns"),
        (lambda: lib.Additive("wide"), "span must be a number"),
        (lambda: lib.Additive().fit(X.assign(c=X["a"] + X["c"] / 1e3), Y), "did not converge"),
        (lambda: lib.Additive().fit(X, Y).standard_error(X), "bootstrap_band"),
        (lambda: lib.plot_fit(lib.Linear().fit(X, Y)), "draws one predictor"),
        (lambda: lib.learning_curve(lib.Linear(), X, Y, sizes=[121]), "from 1 to 120, got 121"),
    ],
)
def test_a_bad_request_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@every_model
def test_resampling_a_table_equals_refitting(model):
    def refit(rows, at):
        return model.fit(X.iloc[rows], Y.iloc[rows]).predict(at, extrapolate=True)

    band = lib.bootstrap_band(model, X[:9], x=X, y=Y, n_boot=3, rng=1)
    resamples = np.random.default_rng(1).integers(150, size=(3, 150))
    assert_allclose(band.curves, [refit(rows, X[:9]) for rows in resamples])
    assert list(band.to_frame())[:3] == ["a", "c", "estimate"]
    folds = np.array_split(np.random.default_rng(1).permutation(150), 3)
    errors = [Y[k] - refit(np.delete(np.arange(150), k), X.iloc[k]) for k in folds]
    assert_allclose(
        lib.cross_validate(model, X, Y, folds=3, rng=1)["mse"], np.mean(np.square(errors))
    )
    assert_allclose(lib.fit_table(model, x=X, y=Y)["mse"], lib.mse(Y, model.fit(X, Y).fitted))


@pytest.mark.parametrize("model", [lib.Linear(), lib.Additive()])
def test_a_held_out_category_has_no_estimate(model):
    table = X.assign(kind=["alone", *np.resize(["p", "q"], 149)])
    assert lib.cross_validate(model, table, Y, folds=3, rng=1)["missing"].item() == 1


def test_a_simulation_in_several_predictors():
    population = lib.CurvePopulation(lambda x: x @ [1, 2, 3], noise=0.5, predictors=3)
    study = lib.simulate(population, {"plane": lib.Linear()}, n=100, n_rep=100, rng=1)
    errors = study.summary().loc["plane"]
    assert errors["variance"] == pytest.approx(0.5**2 * 4 / 100, rel=0.2)
    assert errors["bias2"] < errors["variance"] / 20
    assert list(study.by_point())[:5] == ["model", "x1", "x2", "x3", "truth"]
    workers = lib.FinitePopulation(WAGES[["school", "sex"]], WAGES["wage"])
    study = lib.simulate(workers, lib.Additive(), n=300, n_rep=3, rng=1).by_point()
    means = WAGES.groupby(["school", "sex"])["wage"].mean()
    assert_allclose(study["truth"], means[list(zip(study["school"], study["sex"], strict=True))])


def test_a_learning_curve_ends_at_cross_validation_and_follows_the_theory_of_a_line():
    x = np.random.default_rng(1).normal(size=(3000, 4))
    y = np.random.default_rng(2).normal(size=3000)
    errors = lib.learning_curve(lib.Linear(), x, y, sizes=[20, 2970], folds=100, rng=1)
    assert errors["training_mse"][0] == pytest.approx(1 - 5 / 20, rel=0.5)
    assert errors["held_out_mse"][0] > 1.1 * errors["held_out_mse"][1]
    expected = lib.cross_validate(lib.Linear(), x, y, folds=100, rng=1)
    assert_allclose(errors[["held_out_mse", "se"]][1:], expected[["mse", "se"]])
    ax = lib.plot_learning_curve(errors, Figure().subplots())
    assert_allclose(ax.lines[0].get_ydata(), errors["held_out_mse"])


def test_plots_of_an_additive_model():
    fit = lib.Additive().fit(WORKERS, WAGES["wage"])
    axes = lib.plot_terms(fit, Figure().subplots(1, 3))
    x, y = axes[0].lines[0].get_data()
    assert_allclose(y, fit.terms["school"].predict(x))
    assert [label.get_text() for label in axes[2].get_xticklabels()] == ["female", "male"]
    assert_allclose(lib.plot_residuals(fit, Figure().subplots()).lines[0].get_xdata(), fit.fitted)
