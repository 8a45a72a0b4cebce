"""What must hold for any data."""

import brute_force
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lib

pytestmark = pytest.mark.filterwarnings("ignore:.*fall in an empty", "ignore:.*get no band")
spans = st.sampled_from([0.3, 0.45, 0.75, 1, 2.5])
degrees = st.integers(0, 2)
kernels = st.sampled_from(["tricube", "uniform", "triangular", "epanechnikov"])
models = st.one_of(
    st.builds(lib.Loess, spans, degrees, st.booleans()),
    st.builds(lib.LocalRegression, st.sampled_from([1, 2.5, 6]), degrees, kernels),
    st.builds(lib.Polynomial, st.integers(0, 4)),
    st.builds(lib.Regressogram, st.integers(1, 6)),
    st.builds(lib.Piecewise, st.integers(1, 6)),
    st.just(lib.Linear()),
)


@st.composite
def tied_data(draw):
    x = np.array(draw(st.lists(st.integers(0, 15), min_size=12, max_size=40)), float)
    return x, np.random.default_rng(draw(st.integers(0, 99))).normal(size=len(x))


@given(tied_data(), spans, degrees, st.integers(-8, 68))
def test_loess_equals_exact_arithmetic(data, span, degree, quarter):
    x, y = data
    x0 = quarter / 4
    expected = brute_force.exact_fit(x, y, x0, brute_force.neighbourhood(x, x0, span), degree)
    fit = lib.Loess(span, degree).fit(x, y)
    assert fit.predict(x0, extrapolate=True) == pytest.approx(expected, rel=1e-9, abs=1e-10)


@given(st.sampled_from(["even", "skewed", "clustered"]), st.integers(30, 900), spans, degrees)
def test_polynomials_are_reproduced(shape, n, span, degree):
    x, _ = brute_force.example(shape, n)
    y = np.polyval([0.5, -2, 3][-degree - 1 :], x)
    for robust in False, True:
        assert_allclose(lib.Loess(span, degree, robust).fit(x, y).fitted, y, atol=1e-8)


@given(tied_data(), models)
def test_smoother_weights_sum_to_one_and_give_the_fit_and_df(data, model):
    x, y = data
    fit = model.fit(x, y)
    smoother = np.array([fit.smoother_weights(x0) for x0 in x])
    assert_allclose(smoother.sum(axis=1), 1)
    assert_allclose(smoother @ y, fit.fitted, atol=1e-9)
    assert_allclose(fit.fitted + fit.residuals, y)
    assert fit.local(x[0]).predict(x[0]) == pytest.approx(fit.fitted[0], abs=1e-9)
    assert np.trace(smoother) == pytest.approx(fit.df)


@given(tied_data(), models, st.integers(0, 99))
def test_row_order_does_not_matter(data, model, seed):
    x, y = data
    order = np.random.default_rng(seed).permutation(len(x))
    assert_allclose(model.fit(x[order], y[order]).fitted, model.fit(x, y).fitted[order], atol=1e-9)


@given(tied_data(), models, st.sampled_from([(0, 0.1), (0, 1e-9), (1e9, 1), (1e18, 1024), (3, 7)]))
def test_shift_and_scale_do_not_matter(data, model, change):
    (x, y), (shift, scale) = data, change
    moved = model
    if isinstance(model, lib.LocalRegression):
        moved = lib.LocalRegression(model.bandwidth * scale, model.degree, model.kernel)
    fitted = moved.fit(shift + scale * x, 5 - 3 * y).fitted
    assert_allclose(fitted, 5 - 3 * model.fit(x, y).fitted, atol=1e-7)


@given(tied_data(), models)
def test_a_row_of_weight_zero_is_absent(data, model):
    x, y = data
    fit = model.fit([*x, 7, 99], [*y, 1e6, 1e6], [1] * len(x) + [0, 0])
    assert_allclose(fit.fitted[:-2], model.fit(x, y).fitted, atol=1e-9)
    assert np.isnan(fit.fitted[-1])


def refit(model, x, y, rows, at):
    """One refit through the public interface. Bins are cut by hand, as their edges stay fixed."""
    if not isinstance(model, lib.Regressogram | lib.Piecewise):
        return model.fit(x[rows], y[rows]).predict(at, extrapolate=True)

    def bin_of(v):
        return np.maximum(np.ceil((v - x.min()) * model.bins / max(np.ptp(x), 1)), 1)

    members = [rows[bin_of(x[rows]) == bin_of(x0)] for x0 in at]
    return [
        brute_force.exact_fit(x[k], y[k], x0, np.ones(len(k)), model.degree) if len(k) else np.nan
        for x0, k in zip(at, members, strict=True)
    ]


@given(tied_data(), models)
def test_a_batch_equals_one_by_one_refits(data, model):
    x, y = data
    at = np.unique(x)
    band = lib.bootstrap_band(model.fit(x, y), at, n_boot=20, rng=3)
    resamples = np.random.default_rng(3).integers(len(x), size=(20, len(x)))[::4]
    assert_allclose(
        band.curves[::4], [refit(model, x, y, rows, at) for rows in resamples], atol=1e-7
    )


@given(tied_data(), models, st.sampled_from(["loo", 10]))
def test_cross_validation_equals_refitting(data, model, folds):
    x, y = data
    rows = np.random.default_rng(5).permutation(len(x))
    errors = np.concatenate(
        [
            y[part] - refit(model, x, y, np.setdiff1d(rows, part), x[part])
            for part in np.array_split(rows, len(x) if folds == "loo" else folds)
        ]
    )
    score = lib.cross_validate([model], x, y, folds=folds, rng=5).iloc[0]
    assert score["mse"] == pytest.approx(np.nanmean(errors**2), rel=1e-7)
    assert score["missing"] == np.isnan(errors).sum()
