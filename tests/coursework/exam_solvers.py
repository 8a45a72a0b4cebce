"""A second answer to each exam question, found from what is printed and nothing else.

Each function has its question's name, and is given a ``Printed``. It returns the answer's number,
a phrase from the right choice, or, for a flaw, what ought to stand in each claim.
"""

import re
from itertools import batched
from statistics import fmean, mean, median, stdev
from unittest.mock import Mock

import numpy as np
import pandas as pd
from scipy import stats
from scipy.optimize import brentq
from scipy.spatial import KDTree
from scipy.spatial.distance import seuclidean
from sklearn import metrics
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import PolynomialFeatures
from sklearn.tree import DecisionTreeRegressor
from statsmodels.robust.norms import TukeyBiweight
from statsmodels.tsa.stattools import acf

import lib
from coursework.exam.question import show

NUMBER = r"−?[0-9]+(?:\.[0-9]+)?"


def numbers(text):
    return [float(found.replace("−", "-")) for found in re.findall(NUMBER, text)]


class Printed:
    """What a student sees: the words, the table's rows, the choices and what the figure draws."""

    def __init__(self, question):
        lines = show(question.text).splitlines()
        self.text = " ".join([*lines, *question.choices])
        self.numbers = numbers(" ".join(line for line in lines if not line.startswith("|")))
        cells = [line.split("|", 2)[2] for line in lines if line.startswith("| ")]
        self.rows = [np.array(numbers(row)) for row in cells if not re.search("[A-Z]", row)]
        self.offered = np.array(numbers(" ".join(question.choices)))
        self.axes = [Mock() for _ in range(question.panels if question.plot else 0)]
        if question.plot:
            question.plot(*self.axes)

    def __call__(self, words, occurrence=0):
        """The number that follows these words."""
        return numbers(re.findall(rf"{re.escape(words)} ({NUMBER})", self.text)[occurrence])[0]

    def which(self, **meanings):
        (meaning,) = [value for word, value in meanings.items() if word in self.text]
        return meaning

    def drawn(self, call, panel=0):
        return [made.args for made in getattr(self.axes[panel], call).call_args_list]

    def curves(self, layer=0, call="plot"):
        return [self.drawn(call, panel)[layer][1] for panel in range(len(self.axes))]


def panel(index):
    return f"Panel {index + 1}"


def by_sign(value, negative, zero, positive):
    return zero if abs(value) < 1e-9 else negative if value < 0 else positive


def c01_moving_mean(p):
    x, y = p.rows
    return mean(
        b
        for a, b in zip(x, y, strict=False)
        if p("*x* =") - p("bandwidth") <= a <= p("*x* =") + p("bandwidth")
    )


def c01_kernel_mean(p):
    x, y = p.rows
    return np.average(
        y,
        weights=stats.triang.pdf(x, 0.5, p("*x* =") - p("with bandwidth"), 2 * p("with bandwidth")),
    )


def c01_which_bandwidth(p):
    roughness = [np.abs(np.diff(y)).sum() for y in p.curves()]
    rank = sum(h < p("has bandwidth") for h in p.numbers[:4])
    return panel(np.argsort(roughness)[::-1][rank])


def c01_regressogram(p):
    x, y = p.rows
    bins = pd.Series(y).groupby(pd.cut(x, p("[0,") * np.arange(4)))
    return [*bins.mean().iloc[:2], p("rose by") / bins.size().iloc[2]]


def c01_edge_bias(p):
    x = np.arange(p("from 0 to") + 1)
    error = mean(p("slope") * x[abs(x - p("*x* =")) <= p("bandwidth")]) - p("slope") * p("*x* =")
    return by_sign(error, "too low", "exactly", "too high")


def c02_loess_by_hand(p):
    return lib.Loess(p("span"), degree=0).fit(*p.rows).predict([p("*x* =")])[0]


def c02_local_line(p):
    x, y, w = p.rows
    return LinearRegression().fit(x[:, None], y, w).predict([[p("*x* =")]])[0]


def c02_radius(p):
    x, _ = p.drawn("scatter")[0]
    radii, _ = KDTree(x[:, None]).query(p.offered[:, None], [int(p("span") * len(x))])
    return p.offered[radii.argmax() if "largest" in p.text else radii.argmin()]


def c02_smoother_weights(p):
    rows, y, w = p.rows
    moved = y + p("rose by") * (rows == p("in row"))
    return [w @ y, w @ moved - w @ y, w @ y - w @ (y - p("fell by"))]


def c02_extreme_spans(p):
    levels = np.arange(p("survey has"))
    x, means = levels.repeat(int(p("with"))), np.tanh(levels - 2)
    fit = lib.Loess(p("span"), int(p("degree"))).fit(x, np.tanh(x - 2)).predict(levels)
    rivals = [np.polyval(np.polyfit(levels, means, degree), levels) for degree in range(3)]
    gaps = [np.abs(fit - rival).max() for rival in [*rivals, means]]
    return ["horizontal", "OLS line", "parabola", "each level"][np.argmin(gaps)]


def c03_bootstrap_se(p):
    wage = dict(zip(*p.rows, strict=False))
    return stdev(fmean(wage[row] for row in rows) for rows in batched(p.numbers, 3, strict=True))


def c03_margin_of_error(p):
    w = np.array(p.numbers[:4])
    return np.ptp(
        stats.norm.interval(0.95, scale=np.sqrt(w @ (p("deviation") ** 2 * np.eye(4)) @ w))
    )


def c03_percentiles(p):
    estimates, _ = p.drawn("plot")[0]
    tail = (1 - p("end of the") / 100) / 2
    value = estimates[round(399 * (tail if "lower" in p.text else 1 - tail))]
    return p.offered[np.abs(p.offered - value).argmin()]


def c03_what_narrows(p):
    rows, resamples, _, low, high = p.numbers
    width = high - low
    narrower = width * np.sqrt(rows / p("With"))
    return [round(width / 2 / 1.96, 2), narrower, width, 0.025 * resamples]


def c03_difference(p):
    low, high = (row[2] for row in p.rows)
    first, second = p("Mean at"), p("| Mean at", 1)
    return f"at {second:g}" if low > 0 else f"at {first:g}" if high < 0 else "cannot"


def c04_prediction_error(p):
    new = p("there is") + p("deviation") * np.array([-1, 1])
    return mean((y - estimate) ** 2 for y in new for estimate in p.numbers[:4])


def c04_rates(p):
    _, h, n, bias, variance, new_h, new_n = p.numbers
    return (bias / h**2 * new_h**2) ** 2 + variance * n * h / (new_n * new_h)


def c04_four_methods(p):
    pairs = list(zip(p.curves(0), p.curves(1), strict=False))
    bias = np.array([np.mean((curves.mean(axis=1) - truth) ** 2) for curves, truth in pairs])
    variance = np.array([curves.var(axis=1).mean() for curves, _ in pairs])
    match = (bias > np.median(bias)) == ("high bias" in p.text)
    match &= (variance > np.median(variance)) == ("high variance" in p.text)
    return panel(np.flatnonzero(match).item())


def c04_simulation_table(p):
    spans, bias, variance = p.rows
    mse = dict(zip(spans, np.square(bias) + variance, strict=False))
    new = mse[p("With span")] + p("deviation") ** 2
    return [min(mse, key=mse.get), new, bias[-1] ** 2, variance[0] * 2**2]


def c04_more_data(p):
    narrow, wide = p.rows[0] + p.rows[1] * p.numbers[0] / p.numbers[1]
    return "narrow" if narrow < wide else "wide"


def c05_mape(p):
    return 100 * metrics.mean_absolute_percentage_error(*p.rows)


def c05_optimism(p):
    df, n, rss, sigma = p.numbers
    return (rss + 2 * df * sigma * sigma) / n


def c05_log_loss(p):
    return metrics.log_loss(*p.rows)


def c05_residual_plots(p):
    x, residuals = p.drawn("scatter")[0][0], p.curves(call="scatter")
    bend = np.argmax([abs(np.polyfit(x, e, 2)[0]) for e in residuals])
    fan = np.argmax([abs(stats.spearmanr(x, abs(e)).statistic) for e in residuals])
    outlier = np.argmax([np.sort(abs(e))[-1] / np.sort(abs(e))[-2] for e in residuals])
    (fine,) = {0, 1, 2, 3} - {bend, fan, outlier}
    return panel(p.which(bend=bend, variance=fan, outlier=outlier, nothing=fine))


def c05_scores(p):
    e, zero = np.array(p.numbers[:5]), np.zeros(5)
    mse, scaled = (metrics.mean_squared_error(k * e, zero) for k in (1, p("multiplied by")))
    return [mse, metrics.mean_absolute_error(e, zero), 1 - mse / p("MSE of"), scaled]


def c05_aic_and_bic(p):
    df, fit = p.rows
    aic, bic = (np.argmin(fit + price * df) for price in (2, np.log(p("*n* ="))))
    return "disagree" if aic != bic else ["simple", "flexible"][aic]


def c06_leave_one_out(p):
    x, y = p.rows
    return np.mean((y - cross_val_predict(KNeighborsRegressor(1), x[:, None], y, cv=5)) ** 2)


def c06_gcv(p):
    n, rss, df = p.numbers
    return n * rss / (n - df) ** 2


def c06_error_curves(p):
    spans, upper = max(p.drawn("plot"), key=lambda line: line[1].mean())
    return spans[upper.argmin()]


def c06_folds(p):
    _, narrow, wide = p.rows
    training, _ = next(KFold(4).split(range(int(p("validation on")))))
    return [len(training), mean(narrow), 0.3 if sum(narrow) < sum(wide) else 0.6]


def c06_over_or_under(p):
    spans, _, held_out = p.rows
    return by_sign(p("uses span") - spans[held_out.argmin()], "overfits", "best", "underfits")


def c07_many_chances(p):
    return 100 * stats.binom.sf(0, p("each of"), 1 - p("coverage of") / 100)


def c07_robust_weight(p):
    e = np.abs(p.numbers[:7])
    return TukeyBiweight(c=6).weights(max(e) / median(e))


def c07_where_bias_lives(p):
    x, y = p.drawn("plot")[0]
    bias = [y[abs(x - at) <= p("bandwidth")].mean() - np.interp(at, x, y) for at in p.offered]
    return p.offered[np.argmax(bias) if "above" in p.text else np.argmin(bias)]


def c07_coverage(p):
    truth, *bands = p.rows
    held = np.array([(band[::2] <= truth) & (truth <= band[1::2]) for band in bands])
    there = held[:, p.which(left=0, middle=1, right=2)]
    return [25 * sum(there), round(100 * held.sum() / 12), 25 * sum(map(all, held))]


def c07_confounder(p):
    country, city, share = p.rows
    overall = (share * city + (100 - share) * country) / 100
    return by_sign(np.diff(overall)[0] - np.diff(city)[0], "smaller", "same", "larger")


def c08_budget_share(p):
    food, income, more_food, more_income = p.numbers
    slope = stats.linregress([income, more_income], [food, more_food]).slope
    return 100 * (food / income - slope)


def c08_log_scales(p):
    return 100 * 10 ** (
        np.interp(np.log10(p("an income of")), *p.rows) - np.log10(p("an income of"))
    )


def c08_what_survives(p):
    narrow, wide = (np.interp(p.offered, *p.drawn("plot", panel)[0]) for panel in (0, 1))
    feature = wide if "many" in p.text else narrow - wide
    return p.offered[feature.argmax() if "peak" in p.text else feature.argmin()]


def c08_count_first(p):
    n, waves, no_x, no_y, both, low, high = map(int, p.numbers)
    incomplete = set(range(no_x)) | set(range(no_x - both, no_x - both + no_y))
    return [
        n - len(incomplete),
        n / waves,
        "would not be" if low <= p("an income of") <= high else "would be",
    ]


def c08_simpler_models(p):
    (errors,) = p.rows
    return ["no clear use", "line", "curve"][np.argmax(errors < errors.min() + 2 * p("of about"))]


def c09_effective_size(p):
    m, villages, rho = p.numbers
    correlations = np.where(np.eye(int(m)), 1, rho)
    return villages / correlations.mean()  # the mean is the variance of one village's mean


def c09_autocorrelation(p):
    return acf(p.rows[1], nlags=1)[1]


def c09_residual_series(p):
    r = np.array([acf(e, nlags=12) for e in p.curves()])
    scores = p.which(
        positive=r[:, 1] - r[:, 12],
        negative=-r[:, 1],
        seasonal=r[:, 12] - r[:, 6],
        independent=-abs(r[:, 1]),
    )
    return panel(scores.argmax())


def c09_seasons(p):
    _, y, trend, season = p.rows
    remainder = (y - trend - season)[int(p("remainder in quarter")) - 1]
    return [remainder, (y - season)[0], np.diff(y - season)[1], p("reaches") + season[0]]


def c09_spurious(p):
    low, high = stats.norm.interval(0.95, p.rows[0][1], p.rows[1][1])
    return "together" if low > 0 else "opposite" if high < 0 else "No link"


def c10_per_cent(p):
    low, start, end, slope, *_ = p.numbers
    return 100 * (np.exp(low + slope * (end - start)) / np.exp(low) - 1)


def c10_p_value(p):
    observed, _, *draws = p.numbers
    return fmean(bend >= observed for bend in [observed, *draws])


def c10_slope_band(p):
    x, *edges = p.drawn("fill_between")[0]
    low, high = (np.interp(p.offered, x, edge) for edge in edges)
    match = ((low + high > 0) == ("rising" in p.text)) & ((low * high < 0) == ("is not" in p.text))
    return p.offered[match].item()


def c10_local_parabola(p):
    x0, a, b, _, c, _, p_value = p.numbers
    curve = np.polynomial.Polynomial([a, b, c])(np.polynomial.Polynomial([-x0, 1]))
    rise = curve(p("to")) - curve(x0)
    return [curve.deriv()(x0), rise, curve(x0 - 1), "rejects" if p_value < 0.05 else "not reject"]


def c10_one_worker(p):
    height, se, sigma, wage, *_ = p.numbers
    tails = stats.norm.sf(abs(wage - height), scale=np.sqrt([se**2, se**2 + sigma**2]))
    return ["Outside both", "only", "Inside both"][sum(tails > 0.025)]


def c11_gap(p):
    means, se = p.rows
    sd = se * np.sqrt(100)
    return stats.ttest_ind_from_stats(means[0], sd[0], 100, means[1], sd[1], 100).statistic


def c11_jump_by_hand(p):
    x, y = p.rows[0] - p("at least"), p.rows[1]
    return LinearRegression().fit(np.c_[x >= 0, x, x * (x >= 0)], y).coef_[0]


def c11_read_a_jump(p):
    x, y = p.drawn("scatter")[0]
    jump = LinearRegression().fit(np.c_[x > p("above"), x], y).coef_[0]
    return p.offered[np.abs(p.offered - jump).argmin()]


def c11_omitted_variable(p):
    _, slope, gamma, link = p.numbers
    schooling = np.array([-1, -1, 1, 1])
    wage = slope * schooling + gamma * (link * schooling + [1, -1, 1, -1])
    short = stats.linregress(schooling, wage).slope
    return [short, p("equal experience,") * slope, p("schooling for") * gamma - slope]


def c11_is_it_causal(p):
    outcome, before = 2 * stats.norm.sf(abs(p.rows[0]), scale=p.rows[1]) < 0.05
    return "unfair" if before else "credible" if outcome else "no clear effect"


def c12_reach(p):
    predictors, _, length, rows, n = p.numbers
    return brentq(lambda side: n * (side / length) ** predictors - rows, 0, length)


def c12_backfitting(p):
    x, y, g = p.rows
    return LinearRegression().fit(x[:, None], y - mean(y) - g).predict([p.numbers[-1:]])[0]


def c12_interaction(p):
    def varies(values, axis):
        return np.ptp(values, axis=axis).max() > 0.5

    found = [(varies(y, 0), varies(y, 1), varies(np.diff(y), 0)) for y in p.curves()]
    meanings = {"both": (1, 1, 0), "miss": (1, 1, 1), "*z* is": (1, 0, 0), "*x* is": (0, 1, 0)}
    return panel(found.index(p.which(**meanings)))


def c12_several_predictors(p):
    predictors, rows, sd_age, sd_income, age, income = p.numbers
    terms = PolynomialFeatures(2).fit(np.zeros((1, int(predictors)))).n_output_features_
    distance = seuclidean([age, income], [0, 0], np.square([sd_age, sd_income]))
    return [distance, terms, rows / p("cut into") ** predictors]


def c12_additive_miss(p):
    cells, means = [[0, 0], [0, 1], [1, 0], [1, 1]], np.ravel(p.rows)
    errors = LinearRegression().fit(cells, means).predict(cells) - means
    error = errors[cells.index(["the city" in p.text, "with a degree" in p.text])]
    return by_sign(error, "too low", "exactly", "too high")


def c13_ridge(p):
    x, y = p.rows
    models = Ridge(p("With *λ* =")), LinearRegression()
    ridge, ols = (model.fit(x[:, None], y).predict([[p("at *x* =")]])[0] for model in models)
    return ridge - ols


def c13_tree(p):
    x, y = p.rows[0][:, None], p.rows[1]
    return np.mean((y - DecisionTreeRegressor(max_depth=1).fit(x, y).predict(x)) ** 2)


def c13_learning_curves(p):
    held_out, training = (np.array(p.curves(layer))[:, -1] / p("variance is") for layer in (0, 1))
    found = list(zip(held_out - training > 0.3, (held_out + training) / 2 > 1.5, strict=False))
    meanings = {"neither": (0, 0), "could bring": (1, 0), "alone": (0, 1), "leave": (1, 1)}
    return panel(found.index(p.which(**meanings)))


def c13_dials(p):
    trees = int(p("Bagging"))
    bagged = p("has variance") * np.where(np.eye(trees), 1, p("have correlation")).mean()
    way = "lowers" if p("penalty from") < p("to", 1) else "raises"
    return [len(np.vander([1], int(p("of degree")) + 1)[0]), 1 << int(p("depth")), way, bagged]


def c13_leakage(p):
    *earlier, test = (set(np.arange(first, last + 1)) for first, last in zip(*p.rows, strict=False))
    leaks = [
        word
        for word, rows in zip(["predictors", "coefficients", "penalty"], earlier, strict=False)
        if rows & test
    ]
    (answer,) = leaks or ["None"]
    return answer


def c05_qq_plots(p):
    skew, tails = (f(p.curves(call="scatter"), axis=1) for f in (stats.skew, stats.kurtosis))
    symmetric = abs(skew) < np.median(abs(skew))
    scores = p.which(right=skew, left=-skew, heavy=np.where(symmetric, tails, -9), close=-tails)
    return panel(scores.argmax())


def c05_calibration(p):
    predicted = p.drawn("plot")[0][0]
    excess = predicted - p.curves()
    bias, stretch = excess.mean(axis=1), excess @ (predicted - 0.5)
    scores = p.which(high=bias, low=-bias, close=stretch, calibrated=-abs(excess).max(axis=1))
    return panel(scores.argmax())


def c09_clustered_se(p):
    return stats.sem(p.numbers[1:])
