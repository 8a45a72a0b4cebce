"""Populations, simulation and coverage."""

import math

import brute_force
import numpy as np
import pytest
from numpy.testing import assert_allclose

import lib

X, Y = brute_force.example("even", 60)
FIT = lib.Loess(0.5).fit(X, Y)
ROUNDED = lib.FinitePopulation(X.round(), Y)
LINE = lib.CurvePopulation(lambda x: 1 + 2 * x, noise=0.5)


class OneByOne:
    def __init__(self, model):
        self.model = model

    def fit(self, x, y):
        return self.model.fit(x, y)


@pytest.mark.parametrize("n", [40, 900])
@pytest.mark.parametrize(
    "model", [lib.Loess(0.5), lib.Loess(robust=True), lib.LocalRegression(0.4), lib.Polynomial()]
)
def test_samples_from_a_curve_equal_one_by_one_fits(model, n):
    assert_allclose(*lib.simulate(LINE, [model, OneByOne(model)], n=n, n_rep=4, rng=1).curves)


def test_bins_on_a_curve_population_are_cut_from_its_range():
    study = lib.simulate(LINE, lib.Regressogram(2), n=30, n_rep=2, at=[0.1, 0.9], rng=1)
    x, y = LINE.sample(30, rng=1)
    assert_allclose(study.curves[0, 0], [y[x <= 0.5].mean(), y[x > 0.5].mean()])


@pytest.mark.parametrize("replace, shrink", [(True, 1), (False, 30 / 59)])
def test_variance_of_a_sample_mean(replace, shrink):
    population = lib.FinitePopulation(np.zeros(60), Y)
    study = lib.simulate(population, lib.Polynomial(0), n=30, n_rep=4000, replace=replace, rng=1)
    row = study.summary().iloc[0]
    assert abs(row["variance"] - shrink * Y.var() / 30) < 4 * row["variance_se"]


def test_the_summary_follows_its_definition_on_cases_that_all_models_predict():
    study = lib.simulate(LINE, [lib.Linear(), lib.Regressogram(8)], n=15, n_rep=50, rng=1)
    empty = np.isnan(study.curves[1])
    curves, table = np.where(empty, np.nan, study.curves), study.summary()
    assert_allclose(table["bias2"], ((np.nanmean(curves, axis=1) - study.truth) ** 2).mean(axis=1))
    assert_allclose(table["variance"], np.nanvar(curves, axis=1, ddof=1).mean(axis=1))
    assert_allclose(table["mse"], table["bias2"] + table["variance"])
    assert table["missing"].tolist() == [0, empty.sum()] and empty.any()
    assert_allclose(study.by_point()["mean"], np.nanmean(curves, axis=1).ravel())


def test_monte_carlo_errors_match_the_spread_between_runs():
    population = lib.CurvePopulation(np.exp)
    studies = (lib.simulate(population, lib.Linear(), n=30, n_rep=100, rng=s) for s in range(300))
    runs = np.vstack([study.summary() for study in studies])
    assert_allclose(runs[:, 3:6].mean(axis=0), runs[:, :3].std(axis=0), rtol=0.15)


def test_both_bands_come_near_their_level_when_there_is_no_bias():
    study = lib.coverage(LINE, lib.Loess(0.75, degree=1), n=300, n_rep=400, n_boot=299, rng=1)
    pointwise, simultaneous = study.summary().to_dict("records")
    assert pointwise["average"] == pytest.approx(0.95, abs=0.025)
    assert simultaneous["all_at_once"] == pytest.approx(0.95, abs=0.035)
    assert pointwise["all_at_once"] < 0.85
    share = study.by_point()["coverage"]
    assert_allclose(study.by_point()["se"], np.sqrt(share * (1 - share) / 399))


def test_noise_is_not_counted_as_bias_on_continuous_x():
    x, y = LINE.sample(10_000, rng=1)
    for study in lib.simulate, lib.coverage:
        for at in None, x[::500]:
            with pytest.raises(ValueError, match="noise would be counted as bias"):
                study(lib.FinitePopulation(x, y), lib.Linear(), n=100, at=at)
    for few_rows in x[::500], x[::17].round(2):
        with pytest.raises(ValueError, match="noise would be counted as bias"):
            lib.simulate(lib.FinitePopulation(few_rows, y[: len(few_rows)]), lib.Linear(), n=9)
    skewed = np.random.default_rng(1).lognormal(size=3000).round(1)
    levels, rows = np.unique(skewed, return_counts=True)
    study = lib.simulate(lib.FinitePopulation(skewed, y[:3000]), lib.Linear(), n=100, rng=1)
    assert_allclose(study.x, levels[rows >= 20])
    rounded = lib.FinitePopulation(x.round(1), y)
    assert lib.simulate(rounded, lib.Linear(), n=100, rng=1).summary()["bias2"].item() < 0.005


def test_a_sparse_point_is_named_and_left_out_of_the_summary():
    x, y = np.r_[np.arange(3000) % 3, 9, 9], np.random.default_rng(0).normal(size=3002)
    population, models = lib.FinitePopulation(x, y), [lib.Linear(), lib.LocalRegression(1.5)]
    with pytest.warns(UserWarning, match="At 1 of 4 points, such as x = 9.0, Local line"):
        study = lib.simulate(population, models, n=30, n_rep=20, rng=1)
    dense = lib.simulate(population, models, n=30, n_rep=20, at=[0, 1, 2], rng=1)
    assert_allclose(study.summary().iloc[:, :6], dense.summary().iloc[:, :6], equal_nan=False)
    assert "of which 1 have too few" in repr(study)
    with pytest.raises(ValueError, match="Raise n"):
        lib.simulate(population, models, n=30, n_rep=20, at=[9], rng=1)


@pytest.mark.parametrize(
    "one_at_a_time, curve", [(math.sin, np.sin), (lambda x: 1 if x > 0.5 else 0, np.round)]
)
def test_a_curve_may_take_one_number_at_a_time(one_at_a_time, curve):
    assert_allclose(*(lib.CurvePopulation(f).sample(9, rng=1) for f in (one_at_a_time, curve)))


def test_a_curve_that_changes_its_argument_does_not_move_x():
    def double(x):
        x *= 2
        return x

    x, y = lib.CurvePopulation(double, noise=0).sample(50, rng=1)
    assert x.max() <= 1 and (y == 2 * x).all()


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: lib.simulate(LINE, [lib.Loess], n=50), "holds the class Loess"),
        (lambda: lib.simulate(LINE, [FIT], n=50), "position 0 holds Fit"),
        (lambda: lib.simulate(LINE, lib.Loess(), n=50, n_rep=10**7), "the limit is"),
        (lambda: lib.FinitePopulation([1, 2], [1, 2]).truth([1, 1.5]), "position 1 holds 1.5"),
    ],
)
def test_bad_requests_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
