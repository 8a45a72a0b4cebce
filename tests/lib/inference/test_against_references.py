"""Each answer against brute force, statsmodels, SciPy or mathematics."""

import brute_force
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import lib
from lib.inference.bins import Bins
from lib.inference.margins import allowed_miss
from lib.inference.rows import read_rows
from lib.inference.student import critical_t
from lib.inference.windows import windows

AT = np.linspace(0.1, 0.9, 5)
GLOBAL = 1e8  # at this span LOESS is one parabola through all the rows


def sample(n, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=n)
    return x, np.sin(6 * x) + rng.normal(0, 0.3, n), rng


def parabola(x):
    return np.vander(x, 3)


@pytest.mark.parametrize("chance", [0.999, 0.5, 0.05, 1e-3, 1e-6, 1e-12])
def test_critical_t_is_students(chance):
    freedom = np.array([2, 3, 4.5, 17, 300, 1e6, np.inf])
    assert_allclose(critical_t(chance, freedom), stats.t.isf(chance / 2, freedom), rtol=1e-6)


@pytest.mark.parametrize("n", [60, 5000])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_curve_is_exact_loess(n, weighted):
    x, y, rng = sample(n)
    weights = rng.uniform(0.5, 3, n) if weighted else None
    curve = lib.smooth(x, y, weights=weights)
    expected = brute_force.loess(x, y, AT, curve.span, weights=weights if weighted else 1)
    assert_allclose(curve.band(AT).estimate, expected, atol=1e-9)


@pytest.mark.parametrize("span", [0.1, 0.4, 1, 3])
@pytest.mark.parametrize("digits", [1, 9])
def test_smoother_weights_are_those_of_the_definition(span, digits):
    x, y, _ = sample(100)
    bins = Bins(read_rows(x.round(digits), y, None, None, None, None), 120)
    at = np.linspace(-0.1, 1.1, 25)
    expected = np.add.reduceat(brute_force.smoother(bins.rows.x, at, span), bins.starts, axis=1)
    assert_allclose(windows(bins, at, span).polynomial(2), expected, atol=1e-7)


def test_binning_barely_changes_a_standard_error():
    x, y, _ = sample(3000)
    bins = Bins(read_rows(x**3, y, None, None, None, None), 120)
    binned = windows(bins, AT, 0.3).polynomial(2) ** 2 @ bins.variance
    assert_allclose(binned, (brute_force.smoother(x**3, AT, 0.3) ** 2).sum(axis=1), rtol=0.02)


@pytest.mark.parametrize(("n", "tolerance"), [(100, 1e-8), (3000, 0.03)])
def test_the_slope_is_a_local_cubics(n, tolerance):
    x, y, _ = sample(n)
    expected = []
    for x0 in AT:
        reach = 1.25 * np.sort(np.abs(x - x0))[int(0.4 * n) - 1]
        weight = (1 - np.minimum(np.abs(x - x0) / reach, 1) ** 3) ** 3
        expected.append(sm.WLS(y, np.vander(x - x0, 4), weight).fit().params[2])
    assert_allclose(lib.smooth(x, y, span=0.4).slope(AT).estimate, expected, atol=tolerance)


def test_the_average_slope_is_the_weighted_mean_over_rows():
    x, y, rng = sample(100)
    weights = rng.uniform(1, 3, 100)
    curve = lib.smooth(x, y, weights=weights)
    slopes = curve.slope(x, extrapolate=True).estimate
    assert curve.average_slope().estimate == pytest.approx(np.average(slopes, weights=weights))


def around_a_parabola(x, noise):
    """A y whose noise has no cubic part, so that no allowance is made for bias."""
    return x**2 + sm.OLS(noise, np.vander(x, 4)).fit().resid


def test_a_global_band_is_least_squares():
    x, _, rng = sample(100)
    y = around_a_parabola(x, rng.uniform(-1, 1, 100))
    expected = sm.OLS(y, parabola(x)).fit().get_prediction(parabola(AT)).conf_int()
    band = lib.smooth(x, y, span=GLOBAL).band(AT)
    assert_allclose(band.width, np.diff(expected).ravel(), rtol=0.01)


def test_a_global_band_with_many_clusters_is_the_sandwich():
    x, _, rng = sample(6000)
    unit = np.arange(6000) // 20
    y = around_a_parabola(x, rng.normal(size=300)[unit] + rng.normal(size=6000))
    fit = sm.OLS(y, parabola(x)).fit(cov_type="cluster", cov_kwds={"groups": unit})
    expected = np.diff(fit.get_prediction(parabola(AT)).conf_int()).ravel()
    assert_allclose(lib.smooth(x, y, span=GLOBAL, cluster=unit).band(AT).width, expected, rtol=0.03)


def test_a_long_series_gets_the_variance_of_its_autoregression():
    time, rng = np.arange(3000.0), np.random.default_rng(0)
    ratios = []
    for _ in range(10):
        noise = sm.tsa.arma_generate_sample([1, -0.6], [1], 3000, distrvs=rng.standard_normal)
        y = around_a_parabola(time / 3000, noise)
        row = np.linalg.pinv(parabola(time - 1500))[2]
        error = np.sqrt(row @ row) / (1 - 0.6)
        ratios.append(lib.smooth(time, y, span=GLOBAL).band([1500]).width[0] / (2 * 1.96 * error))
    assert np.mean(ratios) == pytest.approx(1.05, abs=0.1)  # t adds a little to 1.96


def test_controls_at_a_global_span_are_multiple_regression():
    x, y, rng = sample(100)
    table = pd.DataFrame({"z": x + rng.normal(size=100), "kind": rng.choice(list("abc"), 100)})
    y = y + 2 * table["z"] + (table["kind"] == "c")
    dummies = pd.get_dummies(table, drop_first=True, dtype=float)
    params = sm.OLS(y, np.column_stack([parabola(x), dummies - dummies.mean()])).fit().params
    curve = lib.smooth(x, y, span=GLOBAL, controls=table)
    assert list(curve.coefficients) == ["z", "kind = b", "kind = c"]
    assert_allclose(list(curve.coefficients.values()), params[3:], atol=1e-6)
    assert_allclose(curve.band(AT).estimate, parabola(AT) @ params[:3], atol=1e-6)


def chances(ones):
    """Five levels of 40 rows, with a span so small that the curve joins their shares."""
    y = np.concatenate([np.arange(40) < count for count in ones])
    return lib.smooth(np.repeat(np.arange(5), 40), y, span=0.1)


def test_a_chance_gets_wilsons_interval_and_a_gap_newcombes():
    ones, others = np.array([0, 8, 20, 30, 40]), np.array([10, 12, 15, 18, 20])
    band = chances(ones).band()
    assert_allclose(
        [band.lower, band.upper], proportion_confint(ones, 40, method="wilson"), atol=1e-5
    )
    gap = chances(ones).minus(chances(others), [2])
    expected = confint_proportions_2indep(20, 40, 15, 40, method="newcomb")
    assert_allclose([gap.lower[0], gap.upper[0]], expected, atol=1e-5)


def test_a_gap_adds_the_variances():
    one, other = (lib.smooth(*sample(2000, seed)[:2]) for seed in (1, 2))
    gap, (first, second) = one.minus(other, AT), (curve.band(AT) for curve in (one, other))
    assert_allclose(gap.estimate, first.estimate - second.estimate)
    assert_allclose(gap.width, np.hypot(first.width, second.width), rtol=0.01)


def test_the_tube_formula_against_simulation():
    x, _, rng = sample(200)
    rows = brute_force.smoother(x, np.linspace(0, 1, 60), 0.3)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    miss = allowed_miss(np.append(1, np.vecdot(rows[1:], rows[:-1])), 0.95)
    largest = np.abs(rows @ rng.normal(size=(200, 10_000))).max(axis=0)
    assert 0.945 < np.mean(largest < stats.norm.isf(miss / 2)) < 0.965


def test_a_prediction_band_follows_skewed_noise():
    x, _, rng = sample(20_000)
    band = lib.smooth(x, x + rng.exponential(size=20_000)).prediction_band(AT)
    assert_allclose(band.lower, AT + stats.expon.ppf(0.025), atol=0.1)
    assert_allclose(band.upper, AT + stats.expon.ppf(0.975), atol=0.25)


def test_a_jump_is_the_gap_between_two_exact_curves():
    x, y, _ = sample(400)
    x[0] = 0.5  # a row on the cutoff belongs above it
    y += x >= 0.5
    below, above = (brute_force.loess(x[s], y[s], [0.5], 0.6)[0] for s in (x < 0.5, x >= 0.5))
    assert lib.jump(x, y, 0.5, span=0.6).estimate == pytest.approx(above - below)
