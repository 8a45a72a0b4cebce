"""The fast routes against the definition, on data large enough to take them."""

import brute_force
import numpy as np
import pytest
from numpy.testing import assert_allclose

import lib


def spot_checks(x):
    """Rows spread over the ranks of x, with extra ones in the upper tail."""
    ranks = np.r_[np.linspace(0, len(x) - 1, 15), len(x) - np.geomspace(2, len(x) / 20, 6)]
    return np.argsort(x)[ranks.astype(int)]


@pytest.mark.parametrize("shape", brute_force.SHAPES)
@pytest.mark.parametrize("span, degree", [(0.02, 2), (0.3, 1), (0.4, 0), (0.75, 2), (4, 2)])
def test_fits_and_standard_errors_on_ten_thousand_rows(shape, span, degree):
    x, y = brute_force.example(shape, 10_000)
    rows, weights = spot_checks(x), np.random.default_rng(1).uniform(0.5, 2, len(x))
    smoother = brute_force.smoother(x, x[rows], span, degree, weights)
    fit = lib.Loess(span, degree).fit(x, y, weights)
    assert_allclose(fit.fitted[rows], smoother @ y, rtol=0, atol=1e-8 * y.std())
    assert_allclose(fit.predict(x[rows]), smoother @ y, rtol=0, atol=1e-8 * y.std())
    errors = fit.sigma * np.sqrt((smoother**2 / weights).sum(axis=1))
    assert_allclose(fit.standard_error(x)[rows], errors, rtol=0, atol=1e-8 * y.std())


@pytest.mark.parametrize("shape", ["even", "skewed", "clustered", "tied"])
def test_fits_on_two_hundred_thousand_rows(shape):
    x, y = brute_force.example(shape, 200_000)
    rows = spot_checks(x)[::2]
    expected = brute_force.loess(x, y, x[rows], 0.75)
    assert_allclose(lib.Loess().fit(x, y).fitted[rows], expected, rtol=0, atol=1e-6 * y.std())


@pytest.mark.parametrize("shape", ["even", "very skewed", "tightly clustered"])
def test_df_and_sigma_equal_those_of_the_whole_smoother_matrix(shape):
    x, y = brute_force.example(shape, 1500)
    weights = np.random.default_rng(1).uniform(0.5, 2, len(x))
    smoother = brute_force.smoother(x, x, 0.75, weights=weights)
    residual_df = weights @ (np.eye(len(x)) - smoother) ** 2 @ (1 / weights)
    fit = lib.Loess().fit(x, y, weights)
    assert fit.df == pytest.approx(np.trace(smoother), rel=1e-8)
    assert fit.sigma**2 == pytest.approx(weights @ (y - smoother @ y) ** 2 / residual_df, rel=1e-8)


@pytest.mark.parametrize("shape", brute_force.SHAPES)
@pytest.mark.parametrize("n, span", [(40, 0.15), (150, 0.4), (2500, 0.03), (2500, 0.6)])
def test_resampled_curves(shape, n, span):
    x, y = brute_force.example(shape, n)
    at = np.quantile(x, np.linspace(0, 1, 40), method="nearest")
    band = lib.bootstrap_band(lib.Loess(span).fit(x, y), at, n_boot=30, rng=2)
    resamples = np.random.default_rng(2).integers(n, size=(30, n))
    for curve, rows in zip(band.curves[::10], resamples[::10], strict=True):
        expected = brute_force.loess(x[rows], y[rows], at, span)
        assert_allclose(curve, expected, rtol=1e-8, atol=1e-8 * y.std())


KERNELS = {
    "tricube": lambda u: (1 - u**3) ** 3,
    "epanechnikov": lambda u: 1 - u**2,
    "triangular": lambda u: 1 - u,
    "uniform": np.ones_like,
}


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("shape", ["even", "clustered", "tightly clustered"])
@pytest.mark.parametrize("degree", [0, 1, 2])
def test_fixed_windows(kernel, shape, degree):
    x, y = brute_force.example(shape, 4000)
    fit = lib.LocalRegression(2.9, degree, kernel).fit(x, y)
    errors = fit.standard_error(x) / fit.sigma
    for row in spot_checks(x):
        u = np.abs(x - x[row]) / 2.9
        smoother = brute_force.smoother_row(x, x[row], KERNELS[kernel](u) * (u <= 1), degree)
        assert fit.fitted[row] == pytest.approx(smoother @ y, abs=1e-8 * y.std())
        assert errors[row] == pytest.approx(np.linalg.norm(smoother), abs=1e-8)


def test_a_robust_fit_with_outliers():
    x, y = brute_force.example("skewed", 700)
    y[::17] += 30
    expected = brute_force.loess(x, y, x, 0.5, weights=brute_force.robustness_weights(x, y, 0.5))
    assert_allclose(lib.Loess(0.5, robust=True).fit(x, y).fitted, expected, atol=1e-8 * y.std())


def test_a_row_just_inside_the_radius_still_pins_the_parabola():
    # Its weight is about 1e-22, yet three distinct x leave the parabola no freedom.
    x, y = np.array([0, 1, 3 - 4e-8, 3]), np.array([1.0, 2, 7, 0])
    expected = np.polynomial.Polynomial.fit(x[:3], y[:3], 2)(0.5)
    assert lib.Loess(1).fit(x, y).predict(0.5) == pytest.approx(expected, abs=1e-12)
