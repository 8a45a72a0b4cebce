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
from lib.inference.intervals import allowed_miss, critical_t, t_tail
from lib.inference.rows import read_rows

AT = np.linspace(0.1, 0.9, 5)
GLOBAL = 1e8  # at this span LOESS is one parabola through all the rows


def sample(n, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=n)
    return x, np.sin(6 * x) + rng.normal(0, 0.3, n), rng


def loess_weights(bins, at, span):
    [side] = bins.sides
    return bins.weights(side, at, bins.radius(side, at, span))


def parabola(x):
    return np.vander(x, 3)


@pytest.mark.parametrize("chance", [0.999, 0.5, 0.05, 1e-3, 1e-6, 1e-12])
def test_critical_t_is_students(chance):
    freedom = np.array([2, 3, 4.5, 17, 300, 1e6, np.inf])
    assert_allclose(critical_t(chance, freedom), stats.t.isf(chance / 2, freedom), rtol=1e-6)
    assert_allclose(t_tail(stats.t.isf(chance / 2, freedom), freedom), chance, rtol=1e-5)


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
    bins = Bins(read_rows(x.round(digits), y), 120)
    at = np.linspace(-0.1, 1.1, 25)
    expected = np.add.reduceat(brute_force.smoother(bins.rows.x, at, span), bins.starts, axis=1)
    assert_allclose(loess_weights(bins, at, span), expected, atol=1e-7)


def test_binning_barely_changes_a_standard_error():
    x, y, _ = sample(3000)
    bins = Bins(read_rows(x**3, y), 120)
    binned = loess_weights(bins, AT, 0.3) ** 2 @ bins.variance
    assert_allclose(binned, (brute_force.smoother(x**3, AT, 0.3) ** 2).sum(axis=1), rtol=0.02)


def rise(x, y, at, reach, span, weights=1):
    """The drawn curve's rise over a run that takes in the neighbouring values of x."""
    start = np.minimum(at - reach, [max(x[x < x0], default=x0) for x0 in at]).clip(x.min())
    end = np.maximum(at + reach, [min(x[x > x0], default=x0) for x0 in at]).clip(max=x.max())
    first, last = (brute_force.loess(x, y, ends, span, weights=weights) for ends in (start, end))
    return (last - first) / (end - start)


@pytest.mark.parametrize("n", [100, 3000])
def test_the_slope_is_the_drawn_curves(n):
    x, y, _ = sample(n)
    radius = np.sort(np.abs(x - AT[:, None]))[:, int(0.4 * n) - 1]
    expected = rise(x, y, AT, radius / 10, 0.4)
    assert_allclose(lib.smooth(x, y, span=0.4).slope(AT).estimate, expected, atol=1e-8)


def test_the_average_slope_is_the_weighted_mean_over_rows():
    x, y, rng = sample(100)
    weights = rng.uniform(1, 3, 100)
    curve = lib.smooth(x, y, weights=weights)
    slopes = rise(x, y, x, stats.iqr(x) / 8, curve.span, weights)
    assert curve.average_slope().estimate == pytest.approx(np.average(slopes, weights=weights))


def around_a_parabola(x, noise):
    """A y whose noise has no cubic part, so that no allowance is made for bias."""
    return x**2 + sm.OLS(noise, np.vander(x, 4)).fit().resid


def test_the_band_and_the_slope_by_hand():
    x, y, _ = sample(100)
    smoother, pooling = brute_force.smoother(x, x, 0.5), brute_force.smoother(x, x, 0.4, degree=0)
    rest = np.eye(100) - smoother
    kept = (rest**2).sum(axis=1)
    variance = pooling @ (rest @ y) ** 2 / (pooling @ kept)
    curve = lib.smooth(x, y, span=0.5)
    band = curve.band(AT)
    assert_allclose(band.se**2, brute_force.smoother(x, AT, 0.5) ** 2 @ variance, rtol=1e-6)
    assert_allclose(band.width / 2, stats.t.isf(0.025, band.df) * np.hypot(band.se, band.bias))
    reach = np.sort(np.abs(x - 0.5))[49] / 10
    start, end = brute_force.smoother(x, [0.5 - reach, 0.5 + reach], 0.5)
    assert_allclose(curve.slope([0.5]).se ** 2, ((end - start) / 2 / reach) ** 2 @ variance)


def test_a_global_band_is_least_squares():
    x, _, _ = sample(100)
    y = around_a_parabola(
        x, (-1.0) ** np.argsort(np.argsort(x))
    )  # the same variance in every window
    expected = sm.OLS(y, parabola(x)).fit().get_prediction(parabola(AT)).se_mean
    assert_allclose(lib.smooth(x, y, span=GLOBAL).band(AT).se, expected, rtol=0.01)


@pytest.mark.parametrize("controls", ["none", "number", "nested", "crossed"])
def test_clusters_get_bell_and_mccaffreys_standard_error(controls):
    x, _, rng = sample(120)
    unit, kind, z = np.arange(120) // 10, np.arange(120) % 7, rng.integers(2, size=120)
    y = 5 * rng.normal(size=12)[unit] * (x - 0.5) ** 2 * 9 + rng.normal(0, 0.1, 120)
    y += 9 * rng.normal(size=12)[unit]
    given = {"none": None, "number": z, "nested": unit.astype(str), "crossed": kind.astype(str)}
    columns = np.empty((120, 0))
    if controls != "none":
        columns = pd.get_dummies(given[controls], drop_first=True, dtype=float).to_numpy()
    table = np.column_stack([parabola(x), columns - columns.mean(axis=0)])
    inverse = np.linalg.pinv(table)
    rest = np.eye(120) - table @ inverse
    a = (parabola(np.array([0.3])) - parabola(np.array([0.1])))[0] @ inverse[:3]
    scores = []
    for rows in (unit == g for g in range(12)):
        sizes, directions = np.linalg.eigh(rest[np.ix_(rows, rows)])
        root = directions * np.where(sizes > 1e-9, sizes, np.inf) ** -0.5 @ directions.T
        scores.append(a[rows] @ root @ (rest @ y)[rows])
    curve = lib.smooth(x, y, span=GLOBAL, cluster=unit, controls=given[controls])
    [clustered] = curve._answers.analysis.models[1:]
    analysis, at = curve._answers.analysis, np.array([0.1, 0.3])
    weights = np.diff(loess_weights(analysis.bins, at, GLOBAL), axis=0)[0] @ analysis.fit.gain
    found = np.sqrt(weights @ clustered.covariance @ weights) * analysis.rows.unit
    assert found == pytest.approx(
        np.linalg.norm(scores), rel=0.02 if controls == "crossed" else 1e-4
    )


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
    table = pd.DataFrame(
        {"z": 3.0 * (x + rng.normal(size=100) > 0), "kind": rng.choice(list("abc"), 100)}
    )
    y = y + 2 * table["z"] + (table["kind"] == "c")
    dummies = pd.get_dummies(table, drop_first=True, dtype=float)
    params = sm.OLS(y, np.column_stack([parabola(x), dummies - dummies.mean()])).fit().params
    curve = lib.smooth(x, y, span=GLOBAL, controls=table)
    assert list(curve.coefficients) == ["z", "kind = b", "kind = c"]
    assert_allclose(list(curve.coefficients.values()), params[3:], atol=1e-6)
    assert_allclose(curve.band(AT).estimate, parabola(AT) @ params[:3], atol=1e-6)


def test_controls_are_robinsons_and_their_error_is_in_the_band():
    x, y, rng = sample(100)
    z, unit = (
        1.0 * (x + rng.normal(size=100) > 0),
        np.argsort(np.argsort(x + rng.normal(size=100))) // 5,
    )
    y = y + z + rng.normal(size=20)[unit]
    table = np.column_stack([z, np.eye(20)[unit][:, 1:]])
    rest = np.eye(100) - brute_force.smoother(x, x, 0.5)
    effects = np.linalg.pinv(rest @ table) @ rest
    target = np.append(1, np.arange(1, 20) == 3)
    for held_at, centre in (None, table.mean(axis=0)), ({"z": 1, "unit": 3}, target):
        controls = {"z": z, "unit": pd.Categorical(unit)}
        curve = lib.smooth(x, y, span=0.5, controls=controls, held_at=held_at)
        a = brute_force.smoother(x, AT, 0.5) @ (np.eye(100) - (table - centre) @ effects)
        variance = curve._answers.analysis.independent.variance[np.argsort(np.argsort(x))]
        assert_allclose(curve.band(AT).estimate, a @ y, atol=1e-7)
        assert_allclose(curve.band(AT).se, np.sqrt(a**2 @ variance) * np.ptp(y) / 2, rtol=1e-6)
        found = [curve.coefficients[name] for name in ("z", "unit = 1", "unit = 19")]
        assert_allclose(found, (effects @ y)[[0, 1, 19]], atol=1e-7)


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
    miss = allowed_miss(np.vecdot(rows[1:], rows[:-1]), 0.95)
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
