"""Cross-validation and the choice of span."""

import brute_force
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lib

X, Y = brute_force.example("even", 60)


@pytest.mark.parametrize("shape", ["even", "very skewed", "tied", "stray point"])
@pytest.mark.parametrize("span", [0.008, 0.3, 2])
def test_leave_one_out_equals_brute_force(shape, span):
    x, y = brute_force.example(shape, 600)
    others = ~np.eye(600, dtype=bool)
    held_out = [brute_force.loess(x[k], y[k], x[~k], span)[0] for k in others]
    score = lib.cross_validate(lib.Loess(span), x, y)["mse"].item()
    assert score == pytest.approx(np.mean((y - held_out) ** 2), rel=1e-7)


def test_gcv_and_aicc_follow_their_formulas():
    spans = [0.2, 0.4, 0.8]
    smoothers = [brute_force.smoother(X, X, span) for span in spans]
    rss = np.array([((Y - smoother @ Y) ** 2).sum() for smoother in smoothers])
    df = np.trace(smoothers, axis1=1, axis2=2)
    formulas = {
        "gcv": 60 * rss / (60 - df) ** 2,
        "aicc": np.log(rss / 60) + 1 + 2 * (df + 1) / (60 - df - 2),
    }
    for method, expected in formulas.items():
        choice = lib.select_span(X, Y, method=method, spans=spans)
        assert_allclose(choice.scores["score"], expected)
        assert choice.span == spans[expected.argmin()]


@pytest.mark.parametrize("method", ["gcv", "aicc"])
def test_the_interpolating_fit_is_never_chosen(method):
    choice = lib.select_span(X, Y, method=method, spans=[0.05, 0.5])
    assert choice.span == 0.5 and np.isnan(choice.scores["score"][0.05])


@pytest.mark.parametrize("method", ["loo", "kfold", "gcv", "aicc"])
@pytest.mark.parametrize("n", [10, 13, 60])
def test_default_spans_suit_small_data(method, n):
    choice = lib.select_span(X[:n], Y[:n], method=method, rng=1)
    assert choice.scores["score"][choice.span] == pytest.approx(choice.scores["score"].min())


def test_of_equal_scores_the_widest_span_wins():
    assert lib.select_span(np.arange(60) // 30, Y, spans=[0.2, 0.3, 0.4]).span == 0.4


@pytest.mark.parametrize("method", ["loo", "kfold", "gcv", "aicc"])
def test_rounding_does_not_choose_the_span_for_an_exact_line(method):
    assert lib.select_span(X, 3 * X, method=method, rng=1).span == 4


@settings(max_examples=25)
@given(st.integers(0, 99), st.sampled_from(["loo", 3]), st.booleans(), st.booleans())
def test_whole_clusters_are_left_out(seed, folds, weighted, robust):
    rng = np.random.default_rng(seed)
    cluster = np.r_[np.arange(9), rng.integers(9, size=51)]
    weights = rng.uniform(0.5, 2, 60) ** weighted
    model, errors = lib.Loess(0.8, 1, robust), np.empty(60)
    shuffled = np.random.default_rng(1).permutation(9)
    for part in np.array_split(shuffled, 9 if folds == "loo" else folds):
        out = np.isin(cluster, part)
        fit = model.fit(X[~out], Y[~out], weights[~out])
        errors[out] = Y[out] - fit.predict(X[out], extrapolate=True)
    expected = sm.WLS(errors**2, np.ones(60), weights).fit(
        cov_type="cluster", cov_kwds={"groups": cluster}
    )
    options = {"cluster": cluster, "weights": weights, "rng": 1}
    table = lib.cross_validate(model, X, Y, folds=folds, **options)
    assert_allclose(table[["mse", "se"]].iloc[0], [*expected.params, *expected.bse])
    method = "loo" if folds == "loo" else "kfold"
    choice = lib.select_span(
        X, Y, method=method, folds=3, spans=[0.8], degree=1, robust=robust, **options
    )
    assert_allclose(choice.score, np.average(np.abs(errors) ** (2 - robust), weights=weights))


def held_out_errors(span, weights):
    others = ~np.eye(60, dtype=bool)
    return Y - [brute_force.loess(X[k], Y[k], X[~k], span, 2, weights[k])[0] for k in others]


def test_the_gap_between_two_scores_has_a_paired_standard_error():
    narrow, wide = (held_out_errors(span, np.ones(60)) ** 2 for span in (0.5, 0.9))
    table = lib.cross_validate([lib.Loess(0.5), lib.Loess(0.9)], X, Y)
    assert_allclose(table["se_vs_best"], [0, pd.Series(wide - narrow).sem()])
    assert_allclose(table["se"], [pd.Series(loss).sem() for loss in (narrow, wide)])


@pytest.mark.parametrize("span", [0.1, 0.5])
def test_weighted_leave_one_out(span):
    weights = np.linspace(0.1, 3, 60)
    expected = np.average(held_out_errors(span, weights) ** 2, weights=weights)
    assert_allclose(lib.select_span(X, Y, spans=[span], weights=weights).score, expected)


def test_robust_leave_one_out_keeps_the_whole_fits_weights():
    errors = held_out_errors(0.5, brute_force.robustness_weights(X, Y, 0.5))
    assert_allclose(lib.select_span(X, Y, spans=[0.5], robust=True).score, np.abs(errors).mean())


def test_outliers_do_not_choose_a_robust_span():
    x, y = brute_force.example("even", 300)
    y[::15] += 50
    choice = lib.select_span(x, y, robust=True)
    assert choice.model.robust and lib.mse(np.sin(x), choice.model.fit(x, y).fitted) < 0.01


def test_blocks_stop_the_span_from_chasing_shared_noise():
    x = np.arange(400)
    y = x / 200 + np.convolve(np.random.default_rng(1).normal(size=409), np.ones(10), "valid")
    assert lib.select_span(x, y).span < 0.05 < 0.5 < lib.select_span(x, y, block=40).span


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: lib.cross_validate(lib.Linear(), X, Y, folds=61), "folds must be .* 2 to 60"),
        (lambda: lib.cross_validate(lib.LocalRegression(1e-9), X, Y), "no row is predicted"),
        (lambda: lib.cross_validate(lib.Loess(0.05), X, Y), "1 of 60 rows held out, span 0.05"),
        (lambda: lib.select_span(X, Y, method="aic"), "method must be one of"),
        (lambda: lib.select_span(X, Y, method="gcv", block=5), "use method='loo' or 'kfold'"),
        (lambda: lib.cross_validate(lib.Linear(), X, Y, folds=9, block=10), "folds .* 2 to 6,"),
    ],
)
def test_bad_requests_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
