"""What must be so for any data."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import lib


@st.composite
def data_sets(draw):
    rng, n = (
        np.random.default_rng(draw(st.integers(0, 10**6))),
        draw(st.sampled_from([30, 80, 400])),
    )
    x = draw(
        st.sampled_from(
            [rng.uniform(size=n), rng.lognormal(0, 2, n), np.arange(n) % 7.0, np.arange(n) / 8]
        )
    )
    noise = draw(st.sampled_from([rng.normal(size=n), rng.standard_t(2, n), rng.poisson(1, n)]))
    options = {
        "weights": rng.uniform(0.2, 3, n),
        "controls": rng.normal(size=(n, 2)),
        "cluster": rng.permutation(n) % 12,
    }
    chosen = draw(st.sets(st.sampled_from(list(options))))
    return {"x": x, "y": 2 * np.sin(x) + noise} | {name: options[name] for name in sorted(chosen)}


def edges(band):
    return np.array([band.lower, band.estimate, band.upper])


def few(test):
    return settings(max_examples=30)(test)


@few
@given(data_sets())
def test_bands_have_width_and_nest(data):
    curve = lib.smooth(**data)
    narrow, usual, whole = curve.band(level=0.8), curve.band(), curve.band(simultaneous=True)
    known = ~np.isnan(usual.estimate)
    order = [whole.lower, usual.lower, narrow.lower, usual.estimate, narrow.upper, usual.upper]
    assert known.any()
    order = np.array([*order, whole.upper])[:, known]
    assert ((np.diff(order, axis=0) > 0) | (order[1:] == 0)).all()  # a positive y's bands stop at 0
    assert (curve.slope().width[known] > 0).all()
    assert 0 < curve.linearity().p_value <= 1
    assert "nan" not in str(curve.summary())


@few
@given(data_sets())
def test_the_order_of_the_rows_does_not_matter(data):
    order = np.random.default_rng(0).permutation(len(data["x"]))
    shuffled = lib.smooth(**{name: column[order] for name, column in data.items()})
    assert_allclose(edges(shuffled.band()), edges(lib.smooth(**data).band()), atol=1e-6)


@few
@given(data_sets(), st.sampled_from([-600, -20, 600]), st.sampled_from([-600, 30, 600]))
def test_units_do_not_matter(data, x_power, y_power):
    across, up = 2.0**x_power, -(2.0**y_power)
    curve = lib.smooth(**data)
    scaled = lib.smooth(**data | {"x": data["x"] * across, "y": data["y"] * up})
    assert scaled.span == curve.span
    assert_allclose(edges(scaled.band())[::-1] / up, edges(curve.band()), atol=1e-6)
    assert scaled.linearity().p_value == pytest.approx(curve.linearity().p_value, abs=0.05)


@few
@given(data_sets())
def test_the_same_call_gives_the_same_numbers(data):
    one, other = lib.smooth(**data), lib.smooth(**data)
    assert_array_equal(edges(one.band(simultaneous=True)), edges(other.band(simultaneous=True)))
    assert one.summary() == other.summary()


@few
@given(data_sets())
def test_a_points_answer_does_not_depend_on_the_others(data):
    curve = lib.smooth(**data)
    everywhere = curve.band()
    picked = np.array([3, 1, 3, 2])
    with warnings.catch_warnings(action="ignore"):
        assert_allclose(edges(curve.band(everywhere.x[picked])), edges(everywhere)[:, picked])


@few
@given(data_sets(), st.sampled_from([0.1, 0.5, 0.9]))
def test_a_chance_stays_within_0_and_1(data, share):
    band = lib.smooth(
        **data | {"y": data["y"] > np.quantile(data["y"], share) - 1e-9 * (share > 0.5)}
    ).band()
    lower, estimate, upper = edges(band)[:, ~np.isnan(band.estimate)]
    assert ((lower >= 0) & (lower <= estimate) & (estimate <= upper) & (upper <= 1)).all()
    assert (lower < upper).all()
