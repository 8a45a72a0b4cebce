"""A student's own model goes wherever lib's go, and harms nothing."""

import brute_force
import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import lib

X, Y = brute_force.example("even", 60)
ROUNDED = lib.FinitePopulation(X.round(), Y)
LINE = lib.CurvePopulation(lambda x: 1 + 2 * x, noise=0.5)


class StudentLine:
    """Changes itself when fitted, as scikit-learn's models do."""

    def fit(self, x, y):
        self.coefficients = np.polyfit(x, y, 1)
        return self

    def predict(self, x):
        return np.polyval(self.coefficients, x)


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


def test_a_students_class_in_tables_and_plots():
    expected = lib.Linear().fit(X, Y)
    table = lib.fit_table([StudentLine(), lib.fit_model(StudentLine(), X, Y), expected], x=X, y=Y)
    assert list(table.index) == ["StudentLine", "StudentLine", "Linear"]
    assert_allclose(table, table.iloc[[2, 2, 2]])
    for plot in lib.plot_fit, lib.plot_residuals:
        own = plot(StudentLine(), x=X, y=Y, ax=Figure().subplots())
        ours = plot(expected, ax=Figure().subplots())
        for line, other in zip(own.lines, ours.lines, strict=True):
            assert_allclose(line.get_xydata(), other.get_xydata(), atol=1e-12)


def test_a_model_that_is_not_linear_in_y_has_no_df():
    class Median(StudentLine):
        def fit(self, x, y):
            self.coefficients = [np.median(y)]
            return self

    assert np.isnan(lib.fit_model(Median(), X, Y).df)


class Vandal(StudentLine):
    def fit(self, x, y):
        super().fit(x, y)
        x *= 10
        y[:] = 0
        return self

    def predict(self, x):
        curve = super().predict(x)
        x += 5
        return curve


def test_a_model_that_changes_its_arguments_harms_no_other():
    studies = [
        lambda models: lib.simulate(LINE, models, n=20, n_rep=9, rng=1).curves,
        lambda models: lib.simulate(ROUNDED, models, n=20, n_rep=9, rng=1).curves,
        lambda models: lib.coverage(LINE, models, n=20, n_rep=2, n_boot=9, rng=1).lower,
        lambda models: lib.cross_validate(models, X, Y)["mse"].to_numpy(),
        lambda models: lib.fit_table(models, x=X, y=Y).to_numpy(),
    ]
    for study in studies:
        assert_allclose(study([Vandal(), lib.Linear(), StudentLine()]), study([lib.Linear()] * 3))


class Passes(lib.Loess):
    def fit(self, x, y, weights=None):
        return super().fit(x, y, weights)


class Weighs(lib.Loess):
    def fit(self, x, y):
        return super().fit(x, y, 1 + x)


class WeighsAnyway(lib.Loess):
    def fit(self, x, y, weights=None):
        return super().fit(x, y, 1 + x)


class Halves(lib.Loess):
    def fit(self, x, y, weights=None):
        return super().fit(x, y / 2, weights)


@pytest.mark.parametrize(
    "fit", [Passes().fit(X, Y, 1 + X), Weighs().fit(X, Y), WeighsAnyway().fit(X, Y)]
)
def test_a_subclass_keeps_its_weights_in_the_bootstrap(fit):
    resamples = np.random.default_rng(1).integers(60, size=(3, 60))
    expected = [brute_force.loess(X[k], Y[k], [4], 0.75, 2, 1 + X[k]) for k in resamples]
    assert_allclose(lib.bootstrap_band(fit, [4], n_boot=3, rng=1).curves, expected)


def test_weights_that_a_subclass_makes_are_made_again_for_each_resample():
    class Adaptive(lib.Loess):
        def fit(self, x, y, weights=None):
            return super().fit(x, y, np.exp(-abs(y - y.mean())) if weights is None else weights)

    band = lib.bootstrap_band(Adaptive().fit(X, Y), [4], n_boot=2, rng=1)
    rows = np.random.default_rng(1).integers(60, size=60)
    weights = np.exp(-abs(Y[rows] - Y[rows].mean()))
    assert_allclose(band.curves[0], brute_force.loess(X[rows], Y[rows], [4], 0.75, 2, weights))


def test_a_subclass_never_changes_its_data_twice():
    with pytest.raises(ValueError, match="Pass lib.fit_model"):
        lib.bootstrap_band(Halves().fit(X, Y))
    fits = lib.fit_model(Halves(), X, Y), lib.Loess().fit(X, Y / 2)
    assert_allclose(*(lib.bootstrap_band(fit, n_boot=3, rng=1).curves for fit in fits))


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: lib.bootstrap_band(StudentLine().fit(X, Y)), r"bootstrap_band\(model, x=x, y=y"),
        (lambda: lib.plot_fit(StudentLine().fit(X, Y)), r"plot_fit\(model, x=x, y=y"),
        (lambda: lib.fit_table([StudentLine().fit(X, Y)]), "lib.fit_model"),
        (lambda: lib.fit_model(StudentLine(), X, Y, 1 + X), "no weights parameter"),
        (lambda: lib.fit_model(StudentLine(), X, Y).standard_error(5), "smoother weights"),
        (lambda: lib.fit_model(StudentLine(), X, Y).smoother_weights(5), "smoother weights"),
    ],
)
def test_bad_requests_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def with_shares(shares):
    class Own(lib.Model):
        def smoother_weights(self, x, x0, weights):
            return shares(x, x0)

    return Own()


def test_a_model_with_only_smoother_weights_has_the_local_mean_that_it_predicts():
    def bell(x, x0):
        weights = np.exp(-((x - x0) ** 2))
        return list(weights / weights.sum())

    fit = with_shares(bell).fit(X, Y)
    mean = np.average(Y, weights=np.exp(-((X - 3) ** 2)))
    assert_allclose([*fit.predict(3), *fit.local(3).predict([2, 3])], mean)
    assert fit.standard_error(3) > 0


class Negative(lib.Loess):
    def neighbourhood(self, x, x0):
        return 1 - np.abs(x - x0)


class TooMany(lib.Loess):
    def neighbours(self, n):
        return 500


@pytest.mark.parametrize(
    "model, message",
    [
        (with_shares(lambda x, x0: None), "each of the 60 rows, but gave None"),
        (with_shares(lambda x, x0: np.ones(3) / 3), r"each of the 60 rows, but gave \(3,\)"),
        (Negative(), "weight is negative"),
        (TooMany(), "neighbours must be a whole number from 3 to 60, got 500"),
    ],
)
def test_a_slip_in_an_overridden_step_is_named(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, Y).predict(3)
