"""Input as people really bring it, and neighbourhoods too thin for the polynomial."""

import datetime
import json
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import brute_force
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lib

CASES = json.loads((Path(__file__).parents[1] / "reference" / "awkward-inputs.json").read_text())
MODELS = [
    lib.Loess(0.6),
    lib.Loess(0.6, robust=True),
    lib.LocalRegression(30),
    lib.Linear(),
    lib.Polynomial(3),
    lib.Regressogram(),
    lib.Piecewise(),
]
every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: model.label)
X = np.arange(0, 120, 5)
Y = (50 + 40 * np.sin(X / 9)).round()
WAGES = lib.load_dataset("wages")


@pytest.mark.filterwarnings("ignore:Left out", "ignore:.*outside the observed")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_inputs_on_which_other_programs_fail(case):
    model = lib.Loess(case["span"], case["degree"])
    x = pd.to_datetime(case["x"]) if case.get("x_dtype") == "date" else case["x"]
    y = [float(value) if isinstance(value, str) else value for value in case["y"]]
    if case["expected"] == "ValueError":
        with pytest.raises(ValueError, match="position 9 holds -inf|no rows"):
            model.fit(x, y)
    else:
        expected = np.array(case["expected"], float)
        assert_allclose(model.fit(x, y).predict(case["at"]), expected, atol=1e-9, rtol=0)


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        pd.Series,
        pd.DataFrame,
        pd.Index,
        pd.Categorical,
        np.ma.masked_array,
        lambda v: v[:, None],
        lambda v: v.astype(np.int8),
        lambda v: v.astype(np.uint8),
        lambda v: v.astype(np.float32),
        lambda v: pd.Series(v, dtype="Int8"),
        lambda v: pd.Series(v, dtype="Float64"),
        lambda v: [Decimal(int(item)) for item in v],
    ],
)
def test_every_container_gives_what_float_arrays_give(form):
    for model in MODELS:
        assert_array_equal(model.fit(form(X), form(Y)).fitted, model.fit(X * 1.0, Y).fitted)
    assert lib.mse(form(X), form(Y)) == np.mean((X - Y) ** 2)


@every_model
@pytest.mark.parametrize("gap", [np.nan, None, pd.NA, pd.NaT])
def test_missing_rows_are_left_out_with_one_warning(model, gap):
    with pytest.warns(UserWarning, match="Left out 3 of 27 rows") as warnings:
        fit = model.fit([gap, *X, 7, 8], [1, *Y, gap, 2], [1] * 26 + [gap])
    assert [warning.filename for warning in warnings] == [__file__]
    assert_allclose(fit.fitted, [np.nan, *model.fit(X, Y).fitted, np.nan, np.nan])
    assert lib.fit_table(fit)["rows"].item() == 24


DATES = pd.Timestamp("2024-02-01") + pd.to_timedelta(X, "D")


@every_model
@pytest.mark.parametrize(
    "dates",
    [
        DATES,
        pd.Series(DATES.as_unit("ns")),
        DATES.to_numpy().astype("datetime64[D]"),
        list(DATES.date),
        list(DATES.to_pydatetime()),
        pd.Series(DATES.tz_localize("Asia/Tokyo")),
        DATES.to_period("D"),
    ],
)
def test_dates_behave_like_days(model, dates):
    fit, in_days = model.fit(dates, Y), model.fit(X, Y)
    assert_allclose(fit.fitted, in_days.fitted)
    assert_allclose(fit.predict(["2024-02-04"]), in_days.predict([3]))
    assert_allclose(fit.predict(dates), in_days.fitted)
    band, expected = (lib.bootstrap_band(f, n_boot=5, rng=1) for f in (fit, in_days))
    assert band.x.dtype.kind == "M"
    assert_allclose(band.estimate, expected.estimate, atol=1e-6)


def test_nanosecond_dates_may_be_very_near_or_centuries_apart():
    expected = lib.Loess().fit(X, Y)
    start = np.datetime64("1700-01-01", "D")
    near = np.datetime64("2024-01-01T23:59:59.999999950") + X * np.timedelta64(1, "ns")
    for dates in near, (start + X * np.timedelta64(1500, "D")).astype("datetime64[ns]"):
        fit = lib.Loess().fit(dates, Y)
        assert_allclose(fit.fitted, expected.fitted)
        assert_allclose(fit.predict(fit.grid(24)), expected.fitted)


def test_a_time_without_a_zone_is_not_guessed_to_be_in_utc():
    with pytest.raises(ValueError, match="both have a time zone, or neither"):
        lib.Loess().fit(DATES.tz_localize("Asia/Tokyo"), Y).predict(DATES)


def test_a_bandwidth_can_be_a_length_of_time():
    model = lib.LocalRegression(datetime.timedelta(weeks=3))
    assert_allclose(model.fit(DATES, Y).fitted, lib.LocalRegression(21).fit(X, Y).fitted)
    with pytest.raises(ValueError, match="does not hold dates"):
        model.fit(X, Y)


@every_model
@pytest.mark.parametrize("form", [np.array, lambda v: v.tolist(), pd.array])
def test_huge_integers_keep_their_last_digits(model, form):
    fit = model.fit(form(10**18 + X), Y)
    assert_allclose(fit.fitted, model.fit(X, Y).fitted)
    assert_allclose(fit.predict([10**18 + 3]), model.fit(X, Y).predict([3]))


def test_huge_integers_with_a_gap():
    with pytest.warns(UserWarning, match="Left out 1"):
        fit = lib.Loess().fit(pd.array([*(10**18 + X), None], dtype="Int64"), [*Y, 0])
    assert_allclose(fit.fitted[:-1], lib.Loess().fit(X, Y).fitted)
    assert_array_equal(fit.grid(24), 10**18 + X)


@every_model
@pytest.mark.parametrize(
    "arguments, message",
    [
        (([1, 2, np.inf], [1, 2, 3]), "x must be finite, but position 2"),
        (([1, 2, 3], [1, "two", 3]), "y must hold numbers, but position 1 holds 'two'"),
        ((pd.Series(["1", "2", "3"]), [1, 2, 3]), "x must hold numbers, but position 0"),
        (([1, 2, 3], [1, 2j, 3]), "y must hold numbers, but position 1"),
        ((X, DATES), "y must hold numbers, but position 0"),
        ((X, Y, 10 - X), "weights must not be negative, but position 3"),
        ((X, Y, 0 * X), "weights are all zero"),
        ((X, Y[:-1]), "x has 24 values but y has 23"),
        ((X, [1]), "x has 24 values but y has 1"),
        ((np.ones((4, 2, 2)), [1, 2, 3, 4]), "x must be a single column"),
        (([], []), "no rows"),
        (([1, None], [None, 1]), "no row without a missing value"),
        ((pd.Series(X), pd.Series(Y)[::-1]), "same labels in a different order"),
        ((range(10**12), Y), "the limit is 10,000,000"),
    ],
)
def test_bad_data_is_named(model, arguments, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*arguments)


def test_series_with_unrelated_labels_are_paired_by_position():
    fit = lib.Linear().fit(pd.Series(X, index=X + 100), pd.Series(Y))
    assert_array_equal(fit.fitted, lib.Linear().fit(X, Y).fitted)


@pytest.mark.parametrize("span", [-1, 0, 0.1])
def test_too_small_a_span_names_the_smallest_that_works(span):
    with pytest.raises(ValueError, match="the smallest span that works is 0.131$"):
        lib.Loess(span).fit(X[1:], Y[1:])
    assert np.isfinite(lib.Loess(0.131).fit(X[1:], Y[1:]).fitted).all()


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: lib.Loess("wide"), "span must be a number above 0, got 'wide'"),
        (lambda: lib.Loess().predict(X), "fit the model first"),
        (lambda: lib.Loess(np.nan), "span must be"),
        (lambda: lib.Loess(degree=3), "degree must be a whole number from 0 to 2, got 3"),
        (lambda: lib.Loess().fit([1, 2], [1, 2]), "needs at least 3 rows"),
        (lambda: lib.LocalRegression(0), "bandwidth must be"),
        (lambda: lib.LocalRegression(kernel="box"), "kernel must be one of"),
        (lambda: lib.Regressogram(2.5), "bins must be a whole number"),
        (lambda: lib.Linear().fit(X, Y).predict(DATES), "at must hold numbers"),
        (lambda: lib.Linear().fit(DATES, Y).predict([3]), "at must hold dates"),
        (lambda: lib.Linear().fit(DATES, Y).predict(["3/2/24"]), "at must hold dates"),
        (lambda: lib.Linear().fit(X, Y).smoother_weights([1, 2]), "single point"),
        (lambda: lib.Loess(robust=True).fit(X, Y).standard_error(5), "bootstrap_band"),
        (lambda: lib.mape([0, 0, 1], [1, 1, 1]), "zero in 2 of 3 rows"),
        (lambda: lib.fit_table([lib.Loess()]), "position 0 holds Loess"),
        (lambda: lib.load_dataset("iris"), "name must be one of"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@every_model
def test_extrapolation_must_be_asked_for(model):
    fit = model.fit(X, Y)
    with pytest.warns(UserWarning, match=r"2 of 3 points lie outside .*\(0 to 115\)") as warnings:
        assert np.isnan(fit.predict([-1, 50, 116])).tolist() == [True, False, True]
    assert len(warnings) == 1
    assert np.isfinite(fit.predict([-1, 116], extrapolate=True)).all()


@pytest.mark.parametrize(
    "model, place", [(lib.Regressogram(5), "bin"), (lib.LocalRegression(1), "window")]
)
def test_an_empty_bin_or_window_has_no_estimate(model, place):
    with pytest.warns(UserWarning, match=f"1 of 2 points fall in an empty {place}"):
        assert_allclose(model.fit([0, 0, 10], [1, 3, 5]).predict([0, 5]), [2, np.nan])


def test_thin_neighbourhoods_on_the_wage_data():
    means = WAGES.groupby("school")["wage"].mean()
    default, narrow = (lib.Loess(s).fit(WAGES["school"], WAGES["wage"]) for s in (0.75, 0.3))
    assert default.predict(11.5) == pytest.approx(means[[11, 12]].mean())
    assert narrow.predict(12) == pytest.approx(means[12])
    assert (narrow.local(12).radius, narrow.local(12).degree) == (0, 0)
    assert 12 in narrow.lowered and "Degree lowered" in repr(narrow)
    assert "lowered" not in repr(default)
    assert_array_equal(default.grid(), means.index)


@every_model
def test_a_single_distinct_x_gives_the_mean(model):
    assert_allclose(model.fit([3] * 6, [1, 2, 3, 3, 4, 5]).fitted, 3)


def test_robust_fit_stops_when_most_rows_are_fitted_exactly():
    y = np.where(X == 60, 100.0, 0.1 * X)
    robust, plain = (lib.Loess(0.25, 1, robust).fit(X, y) for robust in (True, False))
    assert_allclose(robust.fitted, plain.fitted)


def test_robust_weights_that_empty_a_neighbourhood_give_way_to_plain_ones():
    x = np.repeat(np.arange(6), 4)
    y = np.tile([-1, 1, -2, 2], 6) * np.where(x == 2, 1000, 1) + 10.0 * x
    assert_allclose(lib.Loess(1 / 6, 1, robust=True).fit(x, y).fitted, 10.0 * x, atol=1e-9)


def test_fit_table_shows_nan_for_an_undefined_mape():
    with pytest.warns(UserWarning, match="zero in 1 of 24 rows"):
        assert np.isnan(lib.fit_table([lib.Linear().fit(Y, X)])["mape"].item())


def test_a_fit_does_not_change_with_the_arrays_it_was_given():
    x, y = X * 1.0, Y.copy()
    fit = lib.Loess().fit(x, y)
    x[:] = y[:] = 0
    assert_array_equal(fit.fitted, lib.Loess().fit(X, Y).fitted)


def test_the_statistics_run_with_numpy_alone():
    code = """
import datetime, sys
sys.modules.update(dict.fromkeys(["pandas", "matplotlib", "scipy", "statsmodels", "IPython"]))
import lib
x = [datetime.date(2024, 1, day) for day in range(1, 31)]
choice = lib.select_span(x, [day.day % 7 for day in x], block=3)
fit = choice.model.fit([*x, None], [*range(30), 1.5])
lib.bootstrap_band(lib.Loess().fit(x, [day.day % 7 for day in x]), ["2024-01-09"], rng=1)
repr([choice, fit, lib.coverage, lib.fit_table, lib.mse([1], [2])])
print(fit.predict("2024-01-09").round(9))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[8.]"


def test_series_that_lost_different_rows_are_not_paired():
    table = pd.DataFrame({"x": X, "y": Y}, dtype=float)
    table.loc[3, "x"] = table.loc[9, "y"] = np.nan
    x, y = table["x"].dropna(), table["y"].dropna()
    calls = lib.Loess().fit, lib.mse, lib.select_span, lib.FinitePopulation, lib.plot_data
    for call in *calls, lambda a, b: lib.Loess().fit(X[1:], a, weights=b):
        with pytest.raises(ValueError, match="labels that only partly agree, first at position 3"):
            call(x, y)


DURATIONS = pd.to_timedelta(X, "D")


@every_model
@pytest.mark.parametrize(
    "durations",
    [
        DURATIONS,
        pd.Series(DURATIONS),
        list(DURATIONS),
        DURATIONS.to_pytimedelta(),
        X.astype("m8[D]"),
    ],
)
def test_durations_behave_like_days(model, durations):
    fit, in_days = model.fit(durations, Y), model.fit(X, Y)
    assert_allclose(fit.predict(durations), in_days.fitted)
    assert_allclose(fit.predict(datetime.timedelta(hours=36)), in_days.predict(1.5))
    assert_allclose(fit.grid() / np.timedelta64(1, "D"), in_days.grid())


@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_a_results_own_dates_are_accepted_back(zone):
    dates = DATES.tz_localize(zone)
    fit = lib.Loess().fit(dates, Y)
    band = lib.bootstrap_band(fit, n_boot=5, rng=1)
    frame = band.to_frame()
    for at in band.x, list(band.x), frame["x"], frame[["x"]], list(frame["x"]):
        assert_allclose(fit.predict(at), band.estimate)
    assert_allclose(fit.predict(band.x[3]), band.estimate[3])
    population = lib.FinitePopulation(dates[:9].repeat(2), Y[:18])
    for study in lib.simulate, lib.coverage:
        at = study(population, lib.Linear(), n=8, n_rep=3, rng=1).by_point()["x"][:9]
        assert_allclose(fit.predict(at), fit.fitted[:9])


@pytest.mark.parametrize("shape", brute_force.SHAPES)
@pytest.mark.parametrize("n", [28, 3000])
def test_the_grid_passes_over_neither_the_rows_nor_the_gaps(shape, n):
    x, y = brute_force.example(shape, n)
    grid = lib.Loess().fit(x, y).grid()
    assert (grid[0], grid[-1]) == (x.min(), x.max()) and (np.diff(grid) > 0).all()
    assert np.histogram(np.unique(x), grid)[0].max() <= max(6, n / 10)
    assert np.diff(grid).max() <= np.ptp(x) / 49
    assert shape != "even" or np.allclose(grid, np.linspace(x.min(), x.max(), 100))
