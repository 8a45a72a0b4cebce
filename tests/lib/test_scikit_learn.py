"""scikit-learn's models in lib's calls, and LOESS in scikit-learn's."""

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, LeaveOneOut
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

import lib

WAGES = lib.load_dataset("wages")[::40]
Y = WAGES["wage"]


@pytest.mark.parametrize("x", [WAGES["school"], WAGES[["school"]], WAGES[["school", "exper"]]])
def test_linear_regression_gives_what_linear_gives(x):
    pair = [LinearRegression(), lib.Linear()]
    assert_allclose(*(lib.bootstrap_band(m, x=x, y=Y, n_boot=3, rng=1).curves for m in pair))
    assert_allclose(*lib.fit_table(pair, x=x, y=Y).to_numpy())
    table = lib.cross_validate(pair, x, Y, folds=3, rng=1, weights=1 + WAGES["exper"])
    assert_allclose(*table.to_numpy(), atol=1e-9)
    errors = lib.learning_curve(pair, x, Y, sizes=[30], rng=1)
    assert_allclose(*errors.drop(columns="model").to_numpy())
    population = lib.CurvePopulation(
        np.sin if x.ndim == 1 else lambda x: x[:, 0], predictors=x.ndim
    )
    assert_allclose(*lib.simulate(population, pair, n=20, n_rep=3, rng=1).curves)


@pytest.mark.parametrize(
    "form", [lambda t: t, lambda t: t.to_dict("list"), lambda t: pl.DataFrame(t.to_dict("list"))]
)
def test_a_pipeline_gets_named_columns_categories_and_weights(form):
    dummies = make_column_transformer(
        (OneHotEncoder(drop="first"), ["sex"]), remainder="passthrough"
    )
    pair = {"theirs": make_pipeline(dummies, LinearRegression()), "ours": lib.Linear()}
    x = form(WAGES[["school", "sex"]])
    table = lib.cross_validate(pair, x, Y, folds=3, rng=1, weights=1 + WAGES["exper"])
    assert_allclose(table.loc["theirs"], table.loc["ours"], atol=1e-9)


def test_trees_and_forests_on_one_column():
    x, tree = WAGES["school"], DecisionTreeRegressor(max_depth=2)
    fit = lib.fit_model(tree, x, Y)
    assert not hasattr(tree, "tree_") and np.isnan(fit.df)
    assert_allclose(fit.fitted, tree.fit(x.to_frame(), Y).predict(x.to_frame()))
    forest = lib.fit_model(RandomForestRegressor(3), x, Y)  # unseeded, but trained only once
    assert_allclose(forest.predict(x), forest.fitted)
    assert len(lib.fit_table(RandomForestRegressor(3).fit(x.to_frame(), Y), x=x, y=Y)) == 1


def test_ridges_degrees_of_freedom():
    x = WAGES[["school", "exper"]]
    squares = np.linalg.svdvals(x - x.mean()) ** 2
    assert lib.fit_model(Ridge(300), x, Y).df == pytest.approx(1 + sum(squares / (squares + 300)))


def test_a_grid_search_scores_as_cross_validate_does():
    x, y, spans = WAGES[["school", "exper"]][:30], Y[:30], [0.8, 2]
    pipeline = make_pipeline(StandardScaler(), lib.LoessRegressor(degree=1))
    options = {"cv": LeaveOneOut(), "scoring": "neg_mean_squared_error"}
    search = GridSearchCV(pipeline, {"loessregressor__span": spans}, **options).fit(x, y)
    expected = lib.cross_validate([lib.Loess(span, 1) for span in spans], x, y)["mse"]
    assert_allclose(-search.cv_results_["mean_test_score"], expected)


def test_too_few_rows_lower_the_regressors_degree():
    x, y = WAGES[["school", "exper"]][:7], Y[:7]
    with pytest.warns(UserWarning, match="more than degree 1"):
        assert_allclose(
            lib.LoessRegressor().fit(x, y).predict(x), lib.Loess(degree=1).fit(x, y).fitted
        )


@pytest.mark.filterwarnings("ignore:Span")
def test_scikit_learns_own_checks_pass_unless_they_need_over_four_columns():
    results = check_estimator(lib.LoessRegressor(), on_fail=None, on_skip=None)
    errors = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert not {k: e for k, e in errors.items() if "at most 4 columns" not in f"{e} {e.__cause__}"}
    assert sum(r["status"] == "passed" for r in results) > 35
