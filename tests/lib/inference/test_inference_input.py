"""Columns as people really have them, and data that cannot support an answer."""

import json
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lib

RNG = np.random.default_rng(0)
X = RNG.uniform(size=200)
Y = np.sin(6 * X) + RNG.normal(0, 0.3, 200)
Z = RNG.normal(size=200)
KIND = RNG.choice(["north", "south", "west"], 200)
UNIT = np.arange(200) // 10
AT = [0.2, 0.5, 0.8]


def edges(band):
    return np.array([band.lower, band.estimate, band.upper])


def assert_same(one, other):
    assert_allclose(edges(one.band(AT)), edges(other.band(AT)), atol=1e-9)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"x": X[:6], "y": Y[:6]}, "at least 15 rows, but got 6"),
        ({"x": UNIT % 3}, "4 distinct values of x, but got 3"),
        ({"cluster": KIND}, "6 clusters, but got 3"),
        ({"cluster": "state"}, "the column itself"),
        ({"cluster": UNIT[:5]}, "cluster has 5"),
        ({"y": np.full(200, 7)}, "y is 7 in every row"),
        ({"y": 1 + 2 * X}, "no noise"),
        ({"y": KIND}, "y must hold numbers"),
        ({"weights": -X}, "negative"),
        ({"weights": np.append(1e9, np.ones(199))}, "weights are so uneven"),
        ({"span": 0.01}, "use 0.03 or more"),
        ({"span": "wide"}, "span must be a number"),
        ({"time": "year"}, "the column itself"),
        ({"time": UNIT % 3}, "time has 3 distinct values"),
        ({"time": UNIT, "serial": False}, "rules out"),
        ({"controls": {"z": Z}, "held_at": 3}, "must name each control"),
        ({"controls": {"z": Z}, "held_at": {"age": 3}}, "not one of the controls"),
        ({"controls": {"z": Z}, "held_at": {"z": np.nan}}, "no value for 'z'"),
        ({"controls": {"kind": KIND}, "held_at": {"kind": "east"}}, "no row has that kind"),
        ({"x": UNIT, "controls": UNIT.astype(str)}, "determined by x"),
        ({"serial": "yes"}, "serial must be one of"),
        ({"controls": {"twice": 2 * X}}, "'twice' is determined by x"),
        ({"controls": {"exper": Z, "age": Z + X}}, "'age' is determined by x and the other"),
        ({"controls": ["exper", "sex"]}, "not their names"),
        ({"controls": Z[:50]}, "has 50"),
        ({"controls": Z.astype(str)}, "200 categories"),
        ({"controls": np.append(np.inf, Z[1:])}, "must be finite"),
        ({"y": pd.Series(Y), "controls": pd.Series(Z)[::-1]}, "different order"),
    ],
)
def test_refusals_give_the_reason(changes, reason):
    with pytest.raises(ValueError, match=reason):
        lib.smooth(**{"x": X, "y": Y} | changes)


@pytest.mark.parametrize("name", ["x", "y", "weights", "z", "kind", "cluster"])
def test_a_missing_value_drops_its_row_with_one_warning(name):
    table = pd.DataFrame({"x": X, "y": Y, "weights": 1 + X, "z": Z, "kind": KIND, "cluster": UNIT})

    def fit(table):
        options = {name: table[name] for name in ("weights", "cluster")}
        return lib.smooth(table["x"], table["y"], controls=table[["z", "kind"]], **options)

    holed = table.convert_dtypes()
    holed.loc[[3, 50], name] = pd.NA
    with pytest.warns(UserWarning, match="Left out 2 of 200") as caught:
        curve = fit(holed)
    assert len(caught) == 1
    assert_same(curve, fit(table.drop([3, 50])))
    assert np.isnan(np.asarray(curve.fit.residuals)).nonzero()[0].tolist() == [3, 50]


@pytest.mark.parametrize(
    "controls",
    [
        {"z": list(Z), "kind": list(KIND)},
        [pd.Series(Z, name="z"), pd.Series(KIND, name="kind")],
        list(zip(Z, KIND, strict=True)),
        pd.DataFrame({"z": 1e200 * Z, "kind": pd.Categorical(pd.factorize(KIND)[0])}),
        pd.get_dummies(pd.DataFrame({"z": Z, "kind": KIND, "again": 2 * Z, "constant": 0.1})),
    ],
)
def test_controls_in_any_form(controls):
    plain = np.column_stack([Z, KIND == "south", KIND == "west"])
    assert_same(lib.smooth(X, Y, controls=controls), lib.smooth(X, Y, controls=plain))


def test_the_readers_columns_are_left_alone():
    y, z = Y.copy(), np.append(np.nan, Z[1:])
    with pytest.warns(UserWarning):
        lib.smooth(X, y, controls=z)
    assert_allclose(y, Y)
    assert_allclose(z[1:], Z[1:])


def test_only_the_proportions_of_weights_matter():
    assert_same(lib.smooth(X, Y, weights=np.full(200, 1e300)), lib.smooth(X, Y))
    assert_same(lib.smooth(X, Y, weights=UNIT > 0), lib.smooth(X[10:], Y[10:]))


@pytest.mark.parametrize(
    ("x", "serial"),
    [
        (np.arange(1800, 2000), True),
        (np.sort(RNG.choice(600, 200, replace=False)), True),
        ((1990 + np.arange(200) / 12).round(2), True),
        (pd.date_range("2000", periods=200, freq="MS"), True),
        (np.repeat(pd.date_range("2000", periods=50), 4), True),
        (X, False),
        (UNIT, False),
    ],
)
def test_time_is_recognised_unless_the_reader_says_otherwise(x, serial):
    assert lib.smooth(x, Y).serial is serial
    assert lib.smooth(x, Y, serial=not serial).serial is not serial


@pytest.mark.parametrize(
    "times",
    [
        pd.date_range("2020-01-01", periods=200),
        pd.date_range("2020-01-01", periods=200, tz="Asia/Tokyo"),
        pd.period_range("2020-01-01", periods=200, freq="D"),
        pd.to_timedelta(np.arange(200), unit="D"),
        2**60 + np.arange(200, dtype=np.int64),
    ],
)
def test_times_and_huge_integers_count_like_days(times):
    y, picked = Y[np.argsort(X)], [20, 100, 150]
    curve, plain = (lib.smooth(x, y, controls=Z) for x in (times, np.arange(200)))
    for answer in "band", "slope", "prediction_band":
        found, expected = getattr(curve, answer)(times[picked]), getattr(plain, answer)(picked)
        assert_allclose(edges(found), edges(expected), atol=1e-9)
    step = lib.jump(times, y, times[100])
    assert step.lower == pytest.approx(lib.jump(np.arange(200), y, 100).lower)
    assert curve.summary().numbers["serial"]
    for result in curve, step:
        plt.close(result.plot().figure)


def test_a_gap_between_series_that_start_on_different_days():
    days = pd.date_range("2020-01-01", periods=200)
    early, late = lib.smooth(days[:150], Y[:150]), lib.smooth(days[50:], Y[50:])
    gap = early.minus(late)
    assert days[50] <= gap.x.min() and gap.x.max() <= days[149]
    assert_allclose(gap.estimate, early.band(gap.x).estimate - late.band(gap.x).estimate)
    with pytest.raises(ValueError, match="dates here, but numbers"):
        early.minus(lib.smooth(X, Y))
    with pytest.raises(ValueError, match="no stretch of x in common"):
        lib.smooth(X, Y).minus(lib.smooth(X + 5, Y))


def test_no_number_outside_the_rows_or_in_a_hole():
    x = X + 2 * (X > 0.5)
    curve, at = lib.smooth(x, x + Z), [0.3, 1.5, 9, np.nan]
    with pytest.warns(UserWarning) as caught:
        band = curve.band(at)
    assert np.isnan(edges(band)).all(axis=0).tolist() == [False, True, True, True]
    assert len(caught) == 2
    fine, hole, outside, _ = curve.why_missing(at)
    assert not fine and "too far" in hole and "outside the observed range" in outside
    assert np.isfinite(edges(curve.band(at[:3], extrapolate=True))).all()
    assert len(curve.band([]).x) == 0


@pytest.mark.parametrize("row", [(50, 0), (1e9, 100), (0.5, 40), (0.999, -40)])
def test_one_remote_row_does_not_choose_the_span(row):
    curve = lib.smooth(np.append(X, row[0]), np.append(Y, row[1]))
    assert curve.span == pytest.approx(lib.smooth(X, Y).span, rel=0.25)
    assert curve.band().x.max() <= 1
    assert curve.average_slope().lower < 0.5  # the truth is about 0
    assert row[0] < 1 or curve.average_slope().upper < 1


@pytest.mark.parametrize("cluster", [None, UNIT])
def test_a_stretch_without_noise_still_has_a_band(cluster):
    band = lib.smooth(X, np.where(X < 0.5, 0, Y), cluster=cluster).band(AT)
    assert (band.width > 1e-3).all()


def test_no_prediction_band_for_yes_or_no():
    with pytest.raises(ValueError, match="0 or 1"):
        lib.smooth(X, Y > 0).prediction_band()


@pytest.mark.parametrize(
    ("x", "cutoff", "reason"),
    [
        (X, 5, r"15 rows at or above the cutoff \(5\), but got 0"),
        (X, 0.02, "15 rows below the cutoff"),
        (X, [0.3, 0.6], "one value"),
        (X, np.nan, "one value"),
        (X + 5 * (X > 0.5), 3, "too far"),
    ],
)
def test_a_jump_needs_rows_close_on_both_sides(x, cutoff, reason):
    with pytest.raises(ValueError, match=reason):
        lib.jump(x, Y, cutoff)


def test_a_control_that_jumps_too_is_taken_out():
    z = Z + 3 * (X >= 0.5)
    step = lib.jump(X, Y + 2 * z + (X >= 0.5), 0.5, controls=z)
    assert 0 < step.lower < 1 < step.upper < 2


def test_a_jump_from_nobody_to_some():
    taken_up = (X >= 0.5) & (Z > 0)
    step = lib.jump(X, taken_up, 0.5)
    assert step.lower < 0.5 < step.upper


def test_the_summary_is_words_and_plain_data():
    table = pd.DataFrame({"hours": X, "pay": Y + 9 * X, "age": Z})
    curve = lib.smooth(table["hours"], table["pay"], controls=table["age"], cluster=UNIT)
    summary = curve.summary()
    assert summary.findings["data"].startswith("200 rows in 20 clusters, with hours from")
    assert "age" in summary.findings["controls"]
    assert "rises" in summary.findings["slope"]
    assert "is rejected" in summary.findings["linearity"]
    numbers = json.loads(json.dumps(summary.numbers))
    assert numbers["average_slope"]["lower"] == curve.average_slope().lower
    assert max(map(len, str(summary).splitlines())) <= 80


def test_plots_draw_the_band_and_name_the_columns():
    curve = lib.smooth(pd.Series(X, name="hours"), pd.Series(Y, name="pay"))
    ax = curve.plot()
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("hours", "pay")
    assert_allclose(ax.lines[0].get_ydata(), curve.band().estimate)
    assert lib.plot_band(curve.slope()).get_ylabel() == "Slope of pay"
    [label] = lib.jump(X, Y, 0.5).plot().get_legend_handles_labels()[1]
    assert label.startswith("Jump: ")
    plt.close("all")


def test_numpy_is_the_only_heavy_import():
    script = """
import sys, numpy as np, lib
x, y, z = np.random.default_rng(0).uniform(size=(3, 200))
lib.smooth(x, y, controls={"z": z}, cluster=np.arange(200) % 9, serial=True).summary()
lib.jump(x, y, 0.5)
assert not {"pandas", "scipy", "matplotlib"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    "form", [np.float32, lambda v: pd.Series(v, dtype="Float32"), lambda v: (v - 0.1) + 0.1]
)
@pytest.mark.parametrize("cutoff", [0.8, 2.3, 3.1])
def test_a_row_on_the_cutoff_has_reached_it_however_x_was_rounded(form, cutoff):
    rng = np.random.default_rng(1)
    x = rng.integers(0, 40, 800) / 10
    y = x + 3 * (x >= cutoff) + rng.normal(0, 0.3, 800)
    for rounded in form(x), np.nextafter(x, -np.inf):
        step = lib.jump(rounded, y, cutoff)
        assert step.right.n == (x >= cutoff).sum() and abs(step.estimate - 3) < 0.7


def test_no_band_rests_on_a_single_cluster():
    rng = np.random.default_rng(1)
    x = rng.uniform(0, 10, 400)
    y = np.sin(x / 3) + rng.normal(0, 0.3, 400)
    with pytest.raises(ValueError, match="One cluster holds 95% of the rows"):
        lib.smooth(x, y, cluster=np.r_[np.arange(1, 21), np.zeros(380)])
    curve = lib.smooth(x, y, span=0.3, cluster=np.where(x > 6, 99, np.arange(400) % 20))
    with pytest.warns(UserWarning, match="rows of enough clusters"):
        assert np.isnan(curve.band([2, 9]).width).tolist() == [False, True]


def test_a_jump_needs_five_values_to_be_carried_to_the_cutoff():
    grade = np.arange(200) % 9
    with pytest.raises(ValueError, match=r"5 distinct values of x below the cutoff \(4\)"):
        lib.jump(grade, Y, 4)
    assert np.isfinite(lib.jump(grade, Y, 5).lower)  # four above, but one is on the cutoff


def test_a_random_walk_has_a_curve_and_the_reason_for_no_intervals():
    day, price = np.arange(600), pd.Series(np.random.default_rng(0).normal(size=600).cumsum())
    curve, vouched = (lib.smooth(day, price.rename("price"), serial=s) for s in (None, "fading"))
    assert np.isfinite(vouched.band([300]).width[0]) and not vouched.why_no_band
    for answer in curve.band, curve.slope, curve.prediction_band, curve.average_slope:
        with pytest.warns(UserWarning, match="wanders like a random walk"):
            found = answer()
        assert np.isfinite(found.estimate).any() and np.isnan([found.lower, found.upper]).all()
    with pytest.warns(UserWarning, match="wanders"):
        assert np.isnan(vouched.minus(curve, [300], extrapolate=True).width[0])
        assert np.isnan(curve.linearity().p_value)
        assert curve.plot().get_legend_handles_labels()[1][0].endswith("no band")
    plt.close("all")
    summary = curve.summary()
    assert summary.findings["noise"] == curve.why_no_band and "nan" not in str(summary)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_band_does_not_cross_zero_if_y_never_does(sign):
    count = sign * np.random.default_rng(0).poisson(30 * np.maximum(X - 0.5, 0))
    curve = lib.smooth(X, count, span=0.6)
    assert (sign * curve.fit.fitted).min() < 0
    for band in curve.band(), curve.band(simultaneous=True), curve.prediction_band():
        assert (sign * edges(band)).min() == 0 and band.width.min() > 0.01
    falling = lib.smooth(X, sign * (3 - 2 * X + Z / 10))  # beyond the rows, it may
    assert sign * falling.band([2], extrapolate=True).estimate[0] < 0


def test_clusters_that_happen_to_agree_leave_the_band_no_narrower_than_without_them():
    noise = Z - np.bincount(UNIT, Z)[UNIT] / 10  # each cluster's noise sums to 0
    x = np.sort(X)
    told, plain = (lib.smooth(x, noise, span=1, cluster=c).band(AT) for c in (UNIT, None))
    assert_allclose(told.se, plain.se)
    assert (told.width > plain.width).all()


def test_the_summary_suits_the_scale_of_x():
    skewed = lib.smooth(np.exp(12 * X).round(2) - 0.07, Y).summary().findings
    assert "logarithm" in skewed["caution"]
    assert f"from {np.exp(12 * X).round(2).min() - 0.07:.2g} to" in skewed["data"]
    assert "logarithm" not in lib.smooth(X, Y).summary().findings["caution"]
    months = pd.date_range("2000", periods=200, freq="MS")
    slope = lib.smooth(months, np.arange(200) + Z).summary().findings["slope"]
    assert "per day" in slope and float(slope.split()[8]) == pytest.approx(12 / 365.25, rel=0.02)
    assert float(slope.split("in a year comes to ")[1].split()[0]) == pytest.approx(12, abs=0.2)
