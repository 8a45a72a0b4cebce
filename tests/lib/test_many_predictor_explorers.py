"""The explorers of chapters 12 and 13, decoded from their HTML as in test_explorers.py."""

import re

import numpy as np
import pytest
from sklearn import linear_model
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor
from test_explorers import STEPS, WAVE, Published, default

import lib
from lib.explorers.methods import METHODS, Ridge, Tree

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

AIR = lib.load_dataset("ozone")
WEATHER = AIR[["temperature", "wind"]].to_numpy()


def corners(page, label, **setting):
    """A layer's corners, in the units of the main panel's axes."""
    x, y = page.explorer.panels[0].x, page.explorer.panels[0].y
    across, down = np.vstack(page.pieces(label, **setting)).T / STEPS
    return np.c_[x.low + across * (x.high - x.low), y.high - down * (y.high - y.low)]


def errors(name, part, setting):
    layers = default(name).explorer.panels[1].layers
    return np.array(next(layer for layer in layers if layer.label == part).ys[0](setting))


@pytest.mark.parametrize(("span", "level"), [(1, 20), (0.5, 40), (0.3, 70)])
def test_the_fit_has_one_height_all_along_a_contour(span, level):
    along = corners(default("surface"), f"{level} ppb", span=span)
    fit = lib.Loess(span, degree=1).fit(WEATHER, AIR["ozone"])
    np.testing.assert_allclose(fit.predict(along, extrapolate=True), level, atol=1)


@pytest.mark.parametrize(("day", "target"), [("Mild", (75, 10)), ("Hot, windy", (93, 18))])
def test_the_window_passes_through_the_farthest_neighbour(day, target):
    scale = np.sort(WEATHER, axis=0)[12:-12].std(axis=0)
    radius = np.sort(np.linalg.norm((WEATHER - target) / scale, axis=1))[int(111 * 0.3) - 1]
    edge = corners(default("surface"), "Window", span=0.3, day=day)
    np.testing.assert_allclose(np.linalg.norm((edge - target) / scale, axis=1), radius, rtol=0.01)


def test_a_window_is_about_twice_as_wide_where_days_are_scarce():
    mild, windy = (
        np.array(re.findall(r"(\d+)%", default("surface").words(span=0.3, day=day)), int)
        for day in ("Mild", "Hot, windy")
    )
    assert (abs(windy / mild - 2) < 0.25).all()


def test_the_mean_fit_is_that_of_scikit_learns_neighbours():
    page = Published(lib.explore_dimensions(predictors=[1, 4], neighbours=[7], n_rep=3, rng=5))
    rng, grid = np.random.default_rng(5), np.linspace(0.05, 0.95, 19)
    tables = rng.uniform(size=(3, 200, 4))
    ys = np.sin(2 * np.pi * tables[..., 0]) + rng.normal(0, 0.3, (3, 200))
    targets = np.c_[grid, np.full((19, 3), 0.5)]
    fits = [KNeighborsRegressor(7).fit(*s).predict(targets) for s in zip(tables, ys, strict=True)]
    page.shows("Mean fit", grid, np.mean(fits, axis=0), p=4)
    assert f"variance {np.var(fits, axis=0, ddof=1).mean():.3f}" in page.words(p=4)


def test_useless_predictors_add_mostly_bias_and_no_number_of_neighbours_repairs_it():
    bias2, variance = (errors("dimensions", part, 10) for part in ("Bias²", "Variance"))
    assert bias2[0] < variance[0] < variance[-1] < bias2[-1] / 3
    by_k = np.array([errors("dimensions", "MSE", k) for k in (1, 2, 3, 5, 10, 15, 20, 30, 50)])
    assert by_k[:, -1].min() > 20 * by_k[:, 0].min()
    assert bias2[-1] / 2 < errors("dimensions", "Bias²", 1)[-1] < bias2[-1]


@pytest.mark.parametrize("seed", range(3))
def test_the_tree_and_ridge_are_scikit_learns(seed):
    (x, y), grid = WAVE.sample(60, rng=seed), np.linspace(0, 1, 101)
    x, y = x[::-1], y[::-1]
    for depth in (1, 3, 10):
        theirs = DecisionTreeRegressor(max_depth=depth).fit(x[:, None], y).predict(grid[:, None])
        np.testing.assert_allclose(Tree(depth).fit(x, y).predict(grid), theirs)
    for penalty in (0.001, 30):
        theirs = linear_model.Ridge(penalty).fit(Ridge.bumps(x), y).predict(Ridge.bumps(grid))
        np.testing.assert_allclose(Ridge(penalty).fit(x, y).predict(grid), theirs, atol=1e-8)


def test_every_dial_has_its_best_setting_inside_and_the_trees_is_the_worst():
    mse = {method: errors("methods", "MSE", method) for method in METHODS}
    assert all(0 < values.argmin() < 7 for values in mse.values())
    assert mse.pop("Tree").min() > 3 * max(values.min() for values in mse.values())
    assert errors("methods", "Variance", "Tree")[-1] > 20 * errors("methods", "Bias²", "Tree")[-1]
    assert "Tree, depth 10:" in default("methods").words(method="Tree", step=8)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lib.explore_dimensions(predictors=[0, 2]), "predictors"),
        (lambda: lib.explore_dimensions(neighbours=[500]), "neighbours"),
        (lambda: lib.explore_methods(noise=-1), "noise"),
        (lambda: lib.explore_surface(spans=[0]), "span"),
    ],
)
def test_a_setting_out_of_range_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
