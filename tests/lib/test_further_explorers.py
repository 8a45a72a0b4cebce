"""The explorers of chapters 9 to 11, decoded from their HTML as in test_explorers.py."""

import gzip
import re

import numpy as np
import pytest
from test_explorers import ACCEL, TIMES, WAGES, Published, default

import lib

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def percentages(page, **setting):
    return [int(figure) for figure in re.findall(r"(\d+)%", page.words(**setting))]


@pytest.mark.parametrize(
    "name", ["dependence", "slope", "controls", "cutoff", "surface", "dimensions", "methods"]
)
def test_each_is_small_and_starts_as_its_still_picture(name):
    page = default(name)
    assert len(gzip.compress(page.html.encode())) < 120_000
    assert "nan" not in page.words()
    for element in page.soup.select("[data-frames]"):
        assert page.frame(element, {}) == element.get("d", element.text)


def test_correlation_in_clusters_spoils_only_the_band_that_ignores_it():
    """Chapter 9 says: a far narrower span, and a miss one time in five, then half the time."""
    page = default("dependence")
    ignored, allowed = np.transpose([percentages(page, share=s)[:2] for s in (0, 0.2, 0.8)])
    assert ignored[0] > 85 and 75 < ignored[1] < 85 and 40 < ignored[2] < 60
    assert allowed.min() >= 92
    leave_one_out = next(
        layer.ys[0] for layer in page.explorer.panels[1].layers if layer.colour == "orange"
    )
    assert max(leave_one_out[1:]) < leave_one_out[0] / 3


def test_a_seed_and_its_generator_give_the_same_samples():
    seeded, generated = (
        lib.explore_dependence(shares=[0, 1], n_rep=2, rng=rng).to_html()
        for rng in (5, np.random.default_rng(5))
    )
    assert seeded == generated


@pytest.mark.parametrize(("span", "target"), [(0.3, 17), (0.2, 26)])
def test_the_tangent_touches_the_curve_with_the_slope_that_is_traced(span, target):
    curve = lib.smooth(TIMES, ACCEL, span=span)
    [height], [slope] = curve.fit.predict(target), curve.slope([target]).estimate
    page, run = default("slope"), np.array([-4, 4])
    page.shows("Tangent", target + run, height + slope * run, span=span, target=target)
    traced = curve.slope(np.arange(6, 50.1, 0.5))
    edges = traced.x, traced.lower, traced.upper
    assert page.soup.select(".lib-twin .lib-trail > .lib-band"), "only where the reader has been"
    page.shows_band("95% band for the slope", *edges, panel=1, span=span, target=target)
    assert "leaves out zero" in page.words(span=span, target=target)
    assert "includes zero" in page.words(span=span, target=45)


def test_a_smaller_span_moves_the_slope_more_than_the_curve():
    grid, curves = np.arange(6, 51), [lib.smooth(TIMES, ACCEL, span=s) for s in (0.2, 0.3)]
    heights = np.array([curve.fit.predict(grid) for curve in curves])
    slopes = np.array([curve.slope(grid).estimate for curve in curves])
    moved = [np.std(part[0] - part[1]) / np.std(part[1]) for part in (heights, slopes)]
    assert moved[1] > 2 * moved[0]


@pytest.mark.parametrize(
    ("button", "held"), [("Experience", ["exper"]), ("Sex", ["sex"]), ("Both", ["exper", "sex"])]
)
def test_each_button_holds_its_own_columns_fixed(button, held):
    school, wage, years = WAGES["school"], WAGES["wage"], np.arange(6, 17)
    curve = lib.smooth(school, wage, span=lib.smooth(school, wage).span, controls=WAGES[held])
    page, setting = default("controls"), {"held": button, "years": 9}
    page.shows("These controls", years, curve.fit.predict(years), **setting)
    assert f"is at ${curve.fit.predict(9)[0]:.2f}," in page.words(**setting)
    for effect in curve.coefficients.values():
        assert f"${effect:.2f} more" in page.words(**setting)


@pytest.mark.parametrize(
    ("cutoff", "rows"), [(0, "margin == margin"), (-15, "margin < 0"), (10, "margin >= 0")]
)
def test_a_false_cutoff_uses_only_its_own_side_of_the_real_one(cutoff, rows):
    senate = lib.load_dataset("senate")
    span = lib.jump(senate["margin"], senate["next_vote"], 0, cluster=senate["state"]).left.span
    used = senate.query(rows)
    step = lib.jump(used["margin"], used["next_vote"], cutoff, span=span, cluster=used["state"])
    words = default("cutoff").words(cutoff=cutoff).replace("\N{MINUS SIGN}", "-")
    assert f"{step.estimate:.1f} points (95% interval {step.lower:.1f} to {step.upper:.1f}" in words


def test_cutoffs_need_not_include_the_real_one():
    assert "lost on both sides" in Published(lib.explore_cutoff(cutoffs=[-20])).words()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lib.explore_dependence(shares=[0, 80]), "shares must lie from 0 to 1"),
        (lambda: lib.explore_dependence(clusters=3), "clusters"),
        (lambda: lib.explore_slope(targets=[70]), "targets must lie from"),
        (lambda: lib.explore_cutoff(cutoffs=[0, 90]), "cutoffs must lie between"),
    ],
)
def test_a_setting_out_of_range_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_own_data_pass_their_time_to_smooth_after_incomplete_rows_are_left_out():
    both = lib.load_dataset("huron").merge(lib.load_dataset("nile"), on="year")
    both.loc[[3, 40], "level"] = np.nan
    with pytest.warns(UserWarning, match="Left out 2"):
        explorer = lib.explore_span(both["flow"], both["level"], spans=[1], time=both["year"] % 50)
    page, kept = Published(explorer), both.dropna()
    curve = lib.smooth(kept["flow"], kept["level"], span=1, time=kept["year"] % 50)
    expected = curve.band()
    page.shows_band("95% pointwise band", expected.x, expected.lower, expected.upper)
    assert "serial correlation" in page.words()
    with pytest.raises(ValueError, match="time"):
        lib.explore_span(TIMES, ACCEL, time=range(5))


def test_a_y_of_two_values_gets_its_curve_between_them():
    high = 1.0 * (WAGES["wage"] > 6)
    expected = lib.smooth(WAGES["school"], high, span=1).band()
    page = Published(lib.explore_span(WAGES["school"], 1 + high, spans=[1]))
    page.shows_band("95% pointwise band", expected.x, 1 + expected.lower, 1 + expected.upper)
