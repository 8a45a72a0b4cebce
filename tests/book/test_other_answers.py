"""Answers to chapters 1 to 6 that are no small change to a solution: right ones, and wrong ones."""

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn import metrics

import lib
from lib.exercises import chapter01, chapter02, chapter03, chapter04, chapter05, chapter06


def slope_by_covariance(x, y, x0, span):
    weights = lib.Loess(span, degree=1).fit(x, y).local(x0).weights
    covariance = np.cov(x, y, aweights=weights)
    return covariance[0, 1] / covariance[0, 0]


def width_by_percentiles(x, y, at, n_boot, seed):
    band = lib.bootstrap_band(lib.Loess(4).fit(x, y), at=list(at), n_boot=n_boot, rng=seed)
    return np.mean(np.diff(np.percentile(band.curves, [2.5, 97.5], axis=0), axis=0))


def bandwidth_by_search(n, sigma, curvature):
    def mse(log_h):
        h = np.exp(log_h)
        return (curvature * h**2 / 6) ** 2 + sigma**2 / (2 * n * h)

    return np.exp(optimize.minimize_scalar(mse).x)


def by_lib(kernel):
    return lambda x, y, x0, h: (
        lib.LocalRegression(h, 0, kernel).fit(x, y).predict(x0, extrapolate=True)
    )


def interval_by(method):
    return lambda a, b: np.quantile(b - a, [0.025, 0.975], method=method)


RIGHT = [
    (chapter01.check_three, [5, 6.0, 6.4186]),
    (chapter01.check_moving_mean, by_lib("uniform")),
    (chapter01.check_triangular, by_lib("triangular")),
    (chapter02.check_slope, slope_by_covariance),
    (chapter03.check_listed, 1.41),
    (chapter03.check_width, width_by_percentiles),
    *[(chapter03.check_difference, interval_by(m)) for m in ["lower", "higher", "weibull"]],
    (chapter03.check_median, lambda y, rows: stats.tstd([np.median(y[row]) for row in rows])),
    (chapter04.check_error, lambda c, f: np.mean((c.mean(axis=0) - f) ** 2 + c.var(axis=0))),
    (chapter04.check_bandwidth, bandwidth_by_search),
    (chapter05.check_worst, lambda e, count: sum(sorted(e * e)[::-1][:count]) / (e @ e)),
    (chapter05.check_r_squared, metrics.r2_score),
    (chapter05.check_log_loss, lambda y, p: metrics.log_loss(y, p, labels=[0, 1])),
    (chapter06.check_nearest, lambda x, y, x0, k: y[np.argsort(-abs(x - x0))[-k:]].mean()),
]
WRONG = [
    (chapter02.check_slope, lambda *given: abs(slope_by_covariance(*given))),
    (chapter05.check_worst, lambda e, count: np.sort(e**2)[-2:].sum() / (e**2).sum()),
    (chapter05.check_worst, lambda e, count: np.unique(e**2)[-count:].sum() / (e**2).sum()),
    (chapter05.check_r_squared, lambda y, fitted: max(0, metrics.r2_score(y, fitted))),
    (chapter05.check_r_squared, metrics.explained_variance_score),
    (chapter06.check_nearest, lambda x, y, x0, k: y[np.unique(abs(x - x0), True)[1][:k]].mean()),
]


@pytest.mark.parametrize(("check", "answer"), RIGHT)
def test_a_right_answer_by_another_route_passes(check, answer):
    assert check(answer).passed, check(answer)


@pytest.mark.parametrize(("check", "answer"), WRONG)
def test_a_plausible_wrong_answer_fails(check, answer):
    verdict = check(answer)
    assert not verdict.passed and "stopped" not in verdict.advice
