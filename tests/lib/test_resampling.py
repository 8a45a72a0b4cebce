"""Bands, simulation, coverage and span selection."""

import brute_force
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lib
import lib._inputs.samples
import lib._progress

X, Y = brute_force.example("even", 60)
FIT = lib.Loess(0.5).fit(X, Y)
ROUNDED = lib.FinitePopulation(X.round(), Y)
LINE = lib.CurvePopulation(lambda x: 1 + 2 * x, noise=0.5)


class StudentLine:
    """Changes itself when fitted, as scikit-learn's models do."""

    def fit(self, x, y):
        self.coefficients = np.polyfit(x, y, 1)
        return self

    def predict(self, x):
        return np.polyval(self.coefficients, x)


class OneByOne:
    def __init__(self, model):
        self.model = model

    def fit(self, x, y):
        return self.model.fit(x, y)


def test_a_pointwise_band_takes_type_7_percentiles():
    band = lib.bootstrap_band(FIT, [2, 5], n_boot=11, level=0.9, rng=1)
    ordered = np.sort(band.curves, axis=0)
    assert_allclose(band.lower, ordered[:2].mean(axis=0))
    assert_allclose(band.upper, ordered[-2:].mean(axis=0))


def test_a_simultaneous_band_holds_its_share_of_whole_curves():
    band = lib.bootstrap_band(FIT, n_boot=200, simultaneous=True, rng=1)
    assert ((band.lower <= band.curves) & (band.curves <= band.upper)).all(axis=1).sum() == 190
    assert_allclose(band.lower + band.upper, 2 * FIT.predict(band.x))
    assert np.ptp(band.width / band.curves.std(axis=0)) < 1e-9


def test_weights_travel_with_their_rows():
    weights = np.linspace(0.1, 3, 60)
    band = lib.bootstrap_band(lib.Loess().fit(X, Y, weights), [4], n_boot=3, rng=1)
    resamples = np.random.default_rng(1).integers(60, size=(3, 60))
    expected = [brute_force.loess(X[k], Y[k], [4], 0.75, 2, weights[k]) for k in resamples]
    assert_allclose(band.curves, expected)


def test_results_do_not_depend_on_batch_size_or_global_state(monkeypatch):
    def results():
        study = lib.simulate(LINE, lib.Loess(), n=30, n_rep=9, rng=1)
        return lib.bootstrap_band(FIT, n_boot=9, rng=1).curves, study.curves

    whole = results()
    monkeypatch.setattr(lib._inputs.samples, "ROWS_AT_ONCE", 200)
    for before, after in zip(whole, results(), strict=True):
        assert_allclose(after, before, atol=1e-10)


def test_resamples_without_an_estimate_are_counted():
    fit = lib.Regressogram(2).fit([0, 1, 2, 10], [1, 2, 3, 4])
    with pytest.warns(UserWarning, match="1 of 2 points get no band"):
        band = lib.bootstrap_band(fit, [0, 10], rng=1)
    without_last_row = (np.random.default_rng(1).integers(4, size=(399, 4)) != 3).all(axis=1).sum()
    assert band.missing[1] == without_last_row
    assert f"up to {without_last_row} resamples had no estimate" in repr(band)
    assert band.estimate[1] == pytest.approx(4) and np.isnan(band.width).tolist() == [False, True]


@pytest.mark.parametrize("simultaneous", [False, True])
def test_a_band_does_not_extrapolate_unasked(simultaneous):
    with pytest.warns(UserWarning, match="outside the observed range") as warnings:
        band = lib.bootstrap_band(FIT, [5, 99], simultaneous=simultaneous, rng=1)
    assert len(warnings) == 1 and np.isnan(band.width).tolist() == [False, True]
    assert "no estimate" not in repr(band)


def test_a_students_class_gives_what_the_built_in_line_gives():
    model = StudentLine()
    pair = [model, lib.Linear()]
    assert_allclose(*(lib.bootstrap_band(m, x=X, y=Y, n_boot=9, rng=1).curves for m in pair))
    for population in LINE, ROUNDED:
        assert_allclose(*lib.simulate(population, pair, n=20, n_rep=9, rng=1).curves)
    for folds in "loo", 5:
        table = lib.cross_validate(pair, X, Y, folds=folds, rng=1)
        assert_allclose(*table.to_numpy(), atol=1e-12)
    assert list(table.index) == ["StudentLine", "Linear"]
    assert_allclose(*lib.coverage(LINE, pair, n=20, n_rep=3, n_boot=9, rng=1).lower)
    assert not vars(model)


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


def test_slow_work_shows_progress_unless_it_is_turned_off(monkeypatch, capsys):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    assert_array_equal(list(lib._progress.progress(range(3), "Quick")), range(3))
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(lib._progress, "PATIENCE", -1)
    lib.bootstrap_band(FIT)
    assert "Resampling" in capsys.readouterr().err
    monkeypatch.setenv("TQDM_DISABLE", "1")
    lib.bootstrap_band(FIT)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: lib.bootstrap_band(FIT, level=95), "level must be a number between 0 and 1"),
        (lambda: lib.bootstrap_band(FIT, n_boot=10**6), "the limit is 50,000,000"),
        (lambda: lib.bootstrap_band(StudentLine().fit(X, Y)), r"bootstrap_band\(model, x=x, y=y"),
        (lambda: lib.simulate(LINE, [lib.Loess], n=50), "holds the class Loess"),
        (lambda: lib.simulate(LINE, [FIT], n=50), "position 0 holds Fit"),
        (lambda: lib.simulate(LINE, lib.Loess(), n=50, n_rep=10**7), "the limit is"),
        (
            lambda: lib.simulate(ROUNDED, lib.Linear(), n=61),
            "replace=True",
        ),
        (lambda: lib.FinitePopulation([1, 2], [1, 2]).truth([1, 1.5]), "position 1 holds 1.5"),
        (lambda: lib.cross_validate(lib.Linear(), X, Y, folds=61), "folds must be .* 2 to 60"),
        (lambda: lib.cross_validate(lib.LocalRegression(1e-9), X, Y), "no row is predicted"),
        (lambda: lib.cross_validate(lib.Loess(0.05), X, Y), "1 of 60 rows held out, span 0.05"),
        (lambda: lib.select_span(X, Y, method="aic"), "method must be one of"),
    ],
)
def test_bad_requests_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
