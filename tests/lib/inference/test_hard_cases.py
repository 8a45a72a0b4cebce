"""Kinds of data on which a band is easily and confidently wrong. All of them are made up."""

import re
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter

import lib

pytestmark = pytest.mark.filterwarnings("ignore:.* points are too far")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def autoregression(n, phi, rng):
    return lfilter([np.sqrt(1 - phi**2)], [1, -phi], rng.normal(size=n + 100))[100:]


def holds(answer, truth):
    return (answer.lower <= truth) & (truth <= answer.upper)


def edges(band):
    return np.array([band.lower, band.estimate, band.upper])


def test_fixed_effects_and_clusters_seldom_reject_a_true_line(rng):
    traffic = lib.load_dataset("traffic")
    options = {"controls": traffic["state"], "cluster": traffic["state"]}
    curves = (lib.smooth(traffic["beer_tax"], rng.normal(size=336), **options) for _ in range(12))
    assert sum(curve.linearity().p_value <= 0.05 for curve in curves) <= 2


@pytest.mark.parametrize("told", [True, False])
def test_one_series_against_another(told, rng):
    held, month = [], pd.Series(pd.date_range("2000", periods=120, freq="MS"), name="month")
    for _ in range(60):
        x, y = (autoregression(120, 0.85, rng).round(1) for _ in "xy")
        curve = lib.smooth(x, y, time=month if told else None)
        held.append(holds(curve.band(np.quantile(x, [0.1, 0.3, 0.5, 0.7, 0.9])), 0))
    assert np.mean(held) > 0.85
    assert curve.autocorrelation > 0.5
    assert ("order of month" if told else "the order given") in curve.summary().findings["noise"]


def test_a_table_sorted_by_y_is_not_a_series(rng):
    x, y = rng.uniform(size=200), np.sort(rng.normal(size=200))
    assert not lib.smooth(x, y).serial and not lib.smooth(x, y[::-1]).serial


def test_time_that_is_x_means_serial(rng):
    year, y = np.arange(80), autoregression(80, 0.5, rng)
    told, serial = lib.smooth(year, y, time=2 * year), lib.smooth(year, y, serial=True)
    assert_allclose(edges(told.band()), edges(serial.band()))


def test_a_panel_whose_units_share_each_years_shock(rng):
    unit, year, held = np.arange(400) // 20, np.arange(400) % 20, []
    for _ in range(60):
        x = (rng.normal(size=20)[year] + rng.normal(size=400)).round(1)
        y = rng.normal(size=20)[year] + rng.normal(0, 0.5, 20)[unit] + rng.normal(size=400)
        held.append(holds(lib.smooth(x, y, cluster=unit, time=year).band([-1, 0, 1]), 0))
    assert np.mean(held) > 0.88


def test_a_peak_on_a_grid_is_not_taken_for_noise(rng):
    x = np.linspace(0, 1, 100)
    curve = lib.smooth(x, np.exp(-(((x - 0.5) / 0.03) ** 2)) + rng.normal(0, 0.1, 100))
    peak = curve.band([0.5])
    assert peak.estimate[0] == pytest.approx(1, abs=0.2) and peak.lower[0] > 0
    findings = curve.summary().findings
    assert "serial=False" in findings["caution"]


def vapour_pressure():
    celsius = np.arange(0, 361, 20)
    return celsius, np.exp(18.3 - 7400 / (celsius + 273))


def titration():
    volume = np.arange(51)
    return volume, (7 + np.arcsinh(30 * (volume - 25.2)) / 1.6).round(1)


@pytest.mark.parametrize("readings", [vapour_pressure, titration])
def test_exact_readings_get_a_curve_through_them(readings):
    x, y = readings()
    curve = lib.smooth(x, y)
    assert not curve.why_no_band
    assert np.quantile(np.abs(curve.fit.residuals), 0.85) < 0.02 * np.ptp(y)


@pytest.mark.parametrize("serial", [None, True])
def test_a_repeated_year_leaves_the_band_as_it_was(serial):
    lake = lib.load_dataset("huron")
    tables = lake, pd.concat([lake, lake.tail(1)], ignore_index=True)
    once, twice = (lib.smooth(t["year"], t["level"], serial=serial).band() for t in tables)
    assert twice.width.mean() == pytest.approx(once.width.mean(), rel=0.15)


def test_many_waves_are_followed(rng):
    x = rng.uniform(size=20_000)
    band = lib.smooth(x, np.sin(50 * np.pi * x) + rng.normal(0, 0.3, 20_000)).band()
    assert holds(band, np.sin(50 * np.pi * band.x)).mean() > 0.88 and band.width.mean() < 0.2


def weather(years, rng, step=1):
    day = np.arange(0, int(365.25 * years), step)
    season = -8 * np.cos(2 * np.pi * day / 365.25)
    y = 10 + day / 1000 + season + 2 * autoregression(len(day), 0.7**step, rng)
    return pd.Timestamp("1990") + pd.to_timedelta(day, unit="D"), day, y


@pytest.mark.parametrize(("years", "step"), [(30, 20), (16, 30)])
def test_seasons_are_followed_and_named(years, step, rng):
    dates, _, y = weather(years, rng, step)
    curve = lib.smooth(dates, y)
    winter, summer = curve.band(["2000-01-01", "2000-07-01"]).estimate
    assert summer - winter > 11
    assert re.search("period of about 36[456] days", curve.summary().findings["caution"])


@pytest.mark.parametrize("form", ["months", "sines"])
def test_a_season_can_be_held_fixed(form, rng):
    dates, day, y = weather(3, rng)
    angle = 2 * np.pi * day / 365.25
    sines = {"sine": np.sin(angle), "cosine": np.cos(angle)}
    curve = lib.smooth(dates, y, controls=dates.month_name() if form == "months" else sines)
    band = curve.band(dates[100:1000:50], simultaneous=True)
    assert holds(band, 10 + day[100:1000:50] / 1000).all() and band.width.max() < 3
    assert "repeats" not in curve.summary().findings["caution"]


def test_a_control_that_bends_does_not_reverse_the_slope(rng):
    power = rng.uniform(50, 220, 400).round()
    weight = 1500 + 15 * power + rng.normal(0, 300, 400)
    y = 1e5 / weight - power / 50 + rng.normal(0, 1, 400)
    curve = lib.smooth(power, y, controls={"weight": weight})
    assert np.diff(curve.band([100, 200]).estimate)[0] == pytest.approx(-2, abs=1)
    assert curve.coefficients["weight"] == pytest.approx(
        np.polyfit(weight, 1e5 / weight, 1)[0], rel=0.1
    )


def test_the_slope_between_doses_is_that_of_their_means(rng):
    dose = np.repeat([0, 0, 0.94, 1.88, 3.75, 7.5, 15, 30], 3)
    length = 0.4 + 7.4 / (1 + (dose / 3) ** 3)
    slope = lib.smooth(dose, length + rng.normal(0, 0.25, 24)).slope([15, 30])
    assert holds(slope, [-0.02, -0.003]).all() and np.abs(slope.estimate).max() < 0.06


def test_a_curve_that_climbs_has_a_positive_average_slope(rng):
    heat = rng.normal(78, 9, 116).round()
    ozone = 15 + 80 / (1 + np.exp((84 - heat) / 3))
    curve = lib.smooth(heat, ozone * rng.lognormal(-0.1, 0.45, 116))
    slope = curve.average_slope()
    assert slope.lower > 1.2 and holds(slope, np.mean((ozone - 15) * (95 - ozone) / 240))
    assert "rises" in curve.summary().findings["slope"]


def test_the_slope_of_a_series_has_the_sign_of_the_drawn_curves_rise(rng):
    months = pd.date_range("1970", periods=120, freq="MS")
    curve = lib.smooth(months, np.linspace(12, 5, 120) + autoregression(120, 0.6, rng))
    heights = curve.band(months).estimate
    rise = (heights[2:] - heights[:-2]) / (months[2:] - months[:-2]).days
    assert np.corrcoef(curve.slope(months[1:-1]).estimate, rise)[0, 1] > 0.99


def workers(units, rng):
    unit = np.arange(4 * units) // 4
    hours = (2200 + 400 * rng.normal(size=units)[unit] + rng.normal(0, 400, 4 * units)).round(-2)
    hours[rng.uniform(size=len(unit)) < 0.3] = 2080
    level = rng.normal(0, 0.4, units)[unit]
    return unit, hours, -(((hours - 2300) / 1500) ** 2) + level + rng.normal(0, 0.3, len(unit))


def test_a_heap_in_x_does_not_blow_up_the_average_slope(rng):
    unit, hours, y = workers(300, rng)
    narrow, wide = (lib.smooth(hours, y, cluster=unit, span=s).average_slope() for s in (0.35, 1))
    assert narrow.upper - narrow.lower < 10 * (wide.upper - wide.lower)


def test_thousands_of_fixed_effects_need_no_columns(rng):
    unit, hours, y = workers(5000, rng)
    y += np.bincount(unit, hours)[unit] / 4000  # a level that goes with a unit's usual hours
    tracemalloc.start()
    curve = lib.smooth(hours, y, controls=pd.Categorical(unit))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 80e6  # a column for each would take 800 MB
    assert np.diff(curve.band([1300, 2300]).estimate)[0] == pytest.approx(4 / 9, abs=0.05)
    assert "5,000 categories" in curve.summary().findings["controls"]


def test_a_unit_whose_x_stands_apart_is_no_obstacle(rng):
    unit = np.arange(120) // 12
    x = rng.uniform(size=120) + 3 * (unit == 0)
    curve = lib.smooth(x, x + 5 * (unit == 0) + rng.normal(0, 0.1, 120), controls=unit.astype(str))
    slope = curve.average_slope()
    assert holds(slope, 1) and slope.upper - slope.lower < 1


def test_a_jump_allows_for_the_error_in_many_categories(rng):
    kind, held = (np.arange(300) % 100).astype(str), []
    for _ in range(40):
        x = rng.uniform(size=300).round(2)
        y = x + (x >= 0.5) + np.tile(rng.normal(size=100), 3) + rng.normal(size=300)
        held.append(holds(lib.jump(x, y, 0.5, controls=kind, span=1), 1))
    assert np.mean(held) >= 0.9


def test_a_controlled_curve_may_cross_zero(rng):
    x = rng.uniform(size=100)
    z = rng.uniform(size=100) - 3 * x
    y = 3.1 + 2 * x + z + rng.uniform(0, 0.1, 100)
    positive, shifted = (lib.smooth(x, v, controls=z, held_at={"control": -4}) for v in (y, y - 1))
    assert y.min() > 0 > positive.band().estimate.min()
    assert_allclose(edges(positive.band()) - 1, edges(shifted.band()), atol=1e-8)


def test_pooled_clusters_do_not_depend_on_the_order_of_the_rows(rng):
    unit, hours, y = workers(1100, rng)
    bands = (
        lib.smooth(hours[rows], y[rows], cluster=unit[rows], span=1).band()
        for rows in (np.arange(4400), rng.permutation(4400))
    )
    assert_allclose(*map(edges, bands), atol=1e-9)


@pytest.mark.parametrize(("no", "yes"), [("No", "Yes"), ("no", "Yes"), (1, 2), (False, True)])
def test_two_values_make_a_probability(no, yes, rng):
    x = rng.uniform(size=100)
    happened = rng.uniform(size=100) < x
    curve = lib.smooth(x, pd.Series(np.where(happened, yes, no), name="voted"))
    assert_allclose(edges(curve.band()), edges(lib.smooth(x, 1.0 * happened).band()))
    event = "1" if yes is True else yes
    assert f"probability that voted is {event} is" in curve.summary().findings["curve"]


def test_groups_held_at_the_same_controls_have_an_adjusted_gap(rng):
    x, senior = rng.uniform(size=400), np.arange(400) % 2 == 0
    table = pd.DataFrame({"age": rng.normal(40, 8, 400) + 6 * senior})
    table["site"] = np.where(rng.uniform(size=400) < 0.3 + 0.4 * senior, "a", "b")
    y = x + table["age"] / 5 + (table["site"] == "a") + rng.normal(0, 0.3, 400)
    for held_at in table, {"age": 43, "site": "b"}:
        one, other = (
            lib.smooth(x[g], y[g], controls=table[g], held_at=held_at) for g in (senior, ~senior)
        )
        gap = one.minus(other, [0.5])
        assert holds(gap, 0) and gap.width < 0.6
    assert one.band([0.5]).estimate[0] == pytest.approx(0.5 + 43 / 5, abs=0.2)
    assert "age (at 43;" in one.summary().findings["controls"]


def test_polars_columns_count_like_pandas(rng):
    columns = {"x": rng.uniform(size=90), "z": rng.normal(size=90), "unit": np.arange(90) // 5}
    columns |= {"kind": rng.choice(list("abc"), 90), "y": rng.choice(["Yes", "No"], 90)}
    columns["day"] = np.datetime64("2020-01-01") + np.arange(90)
    curves = [
        lib.smooth(t["x"], t["y"], controls=t[["z", "kind"]], cluster=t["unit"], time=t["day"])
        for t in (pl.DataFrame(columns), pd.DataFrame(columns))
    ]
    assert curves[0].summary() == curves[1].summary()


@pytest.mark.parametrize(
    ("x", "text"),
    [
        (2020 + np.arange(17) / 12, "from 2020 to 2021.33"),
        (pd.date_range("2024-03-01 09:00", periods=40, freq="10min"), "09:00 to 2024-03-01 15:30"),
        (pd.date_range("2024-03-01", periods=40, freq="10ms"), "to 2024-03-01 00:00:00.390"),
    ],
)
def test_the_summary_tells_values_of_x_apart(x, text, rng):
    assert text in lib.smooth(x, rng.normal(size=len(x))).summary().findings["data"]


def test_a_band_that_flares_does_not_squash_the_figure(rng):
    import matplotlib.pyplot as plt

    y = rng.normal(size=40)
    curve = lib.smooth(rng.uniform(size=40), y, cluster=np.arange(40) % 6)
    ax = curve.plot(level=0.9999)
    assert np.nanmax(curve.band(level=0.9999).width) > 2 * np.ptp(y) > np.ptp(ax.get_ylim())
    plt.close(ax.figure)
