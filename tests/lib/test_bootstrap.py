"""Bootstrap bands."""

import brute_force
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lib
import lib._fast.samples

X, Y = brute_force.example("even", 60)
FIT = lib.Loess(0.5).fit(X, Y)
LINE = lib.CurvePopulation(lambda x: 1 + 2 * x, noise=0.5)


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
    monkeypatch.setattr(lib._fast.samples, "ROWS_AT_ONCE", 200)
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


@pytest.mark.parametrize("simultaneous", [False, True])
@pytest.mark.parametrize(
    "model, x, y",
    [
        (lib.Regressogram(2), [0, 1, 2, 3, 4, 10], [1, 4, 2, 3, 7, 1e9 + 0.1]),
        (lib.Regressogram(2), [0, 1, 2, 3, 4, 10], [50.1, 49.3, 51.7, 50.2, 48.9, 0]),
        (lib.LocalRegression(2.5), [0, 1, 1.5, 2, 3, 10], [1, 4, 2, 3, 7, 0.3]),
        (lib.Loess(0.2), np.linspace(0, 10, 80), np.r_[np.arange(20) % 2, np.zeros(60)]),
        (lib.Loess(0.2), np.linspace(0, 10, 80), np.r_[np.arange(20) % 2, np.ones(60)]),
    ],
)
def test_no_band_has_zero_width(model, x, y, simultaneous):
    for at in [1, 10], [10]:
        with pytest.warns(UserWarning, match=f"1 of {len(at)} points get no band"):
            band = lib.bootstrap_band(model.fit(x, y), at, simultaneous=simultaneous, rng=1)
        assert np.isnan(band.lower[-1]) and np.isnan(band.upper[-1])
        assert (band.width[:-1] > 0.1).all() and "No band at 1 of" in repr(band)


@pytest.mark.parametrize("rows", [1, 3])
def test_no_standard_error_is_zero_for_want_of_a_residual(rows):
    fit = lib.Regressogram(2).fit([0, 1, 2, *[10] * rows], [1, 2, 6, *[4.1] * rows])
    with pytest.warns(UserWarning, match="1 of 2 points get NaN"):
        errors = fit.standard_error([1, 10], uneven=True)
    assert_allclose(errors, [np.std([1, 2, 6], ddof=1) / 3**0.5, np.nan])


@pytest.mark.parametrize("robust", [False, True])
@pytest.mark.parametrize("n_boot", [3, 20])
def test_whole_clusters_are_resampled(robust, n_boot):
    label = np.sort(np.random.default_rng(0).choice(list("abcdefghi"), 60))
    fit = lib.Loess(0.6, robust=robust).fit(X, Y)
    band = lib.bootstrap_band(fit, [3, 7], n_boot=n_boot, cluster=label, rng=1)
    drawn = np.random.default_rng(1).integers(9, size=(n_boot, 9))
    for curve, clusters in zip(band.curves[:3], drawn, strict=False):
        rows = np.concatenate([np.flatnonzero(label == "abcdefghi"[k]) for k in clusters])
        weights = brute_force.robustness_weights(X[rows], Y[rows], 0.6) if robust else 1
        assert_allclose(curve, brute_force.loess(X[rows], Y[rows], [3, 7], 0.6, 2, weights))


def test_blocks_are_runs_along_x_whatever_the_order_of_the_rows():
    order = np.argsort(X)
    in_order = lib.Loess(0.5).fit(X[order], Y[order])
    expected = lib.bootstrap_band(in_order, n_boot=9, cluster=np.arange(60) // 7, rng=1)
    assert_allclose(lib.bootstrap_band(FIT, n_boot=9, block=7, rng=1).curves, expected.curves)


def test_cluster_labels_go_with_the_rows_as_given():
    label = np.arange(60) % 8
    with pytest.warns(UserWarning, match="Left out 1"):
        fit = lib.Loess(0.5).fit([np.nan, *X], [0, *Y])
    found = lib.bootstrap_band(fit, n_boot=5, cluster=[None, *label], rng=1)
    assert_allclose(found.curves, lib.bootstrap_band(FIT, n_boot=5, cluster=label, rng=1).curves)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: lib.bootstrap_band(FIT, level=95), "level must be a number between 0 and 1"),
        (lambda: lib.bootstrap_band(FIT, rng=1.5), "rng must be a whole number"),
        (lambda: lib.bootstrap_band(FIT, n_boot=10**6), "the limit is 50,000,000"),
        (lambda: lib.bootstrap_band(lib.Loess(robust=True).fit(X, Y > 0)), "only two values"),
        (lambda: lib.bootstrap_band(lib.Loess(robust=True).fit(X, Y.clip(0.6))), "mostly one"),
        (lambda: lib.bootstrap_band(FIT, cluster=X > 5), "at least 5 clusters, got 2"),
        (lambda: lib.bootstrap_band(FIT, cluster="state"), "the column itself"),
        (lambda: lib.bootstrap_band(FIT, cluster=range(59)), "cluster has 59"),
        (lambda: lib.bootstrap_band(FIT, cluster=[None, *range(59)]), "no label at position 0"),
        (lambda: lib.bootstrap_band(FIT, cluster=range(60), block=2), "not both"),
        (lambda: lib.bootstrap_band(FIT, block=30), "at least 5 blocks"),
        (
            lambda: lib.bootstrap_band(
                lib.Loess().fit(pd.Series(X), Y), cluster=pd.Series(X)[::-1]
            ),
            "x and cluster have the same labels in a different order",
        ),
    ],
)
def test_bad_requests_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
