"""The MSE, the MAE and R²."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, find_the_flaw, pick, require

CHAPTER, KIND, MINUTES = 5, "flaw", 5


def draw(rng: Generator) -> Question:
    e = rng.integers(-6, 7, 5)
    require(e.min() < 0 < e.max(), np.all(e != 0))
    mse, mae = np.mean(e**2), np.abs(e).mean()
    require(round(mae) != np.median(np.abs(e)))  # or the slip would pass for rounding
    baseline, k = pick(rng, 40, 50, 80, 100), pick(rng, 5, 10, 20)
    return find_the_flaw(
        rng,
        t"""A fit to five rows has the residuals {e}. Predicting the mean of *y* for every row
        would give an MSE of {baseline}.""",
        ("The fit's MSE is ___.", mse, mae**2, t"Square first, then average: ({e**2:+}) / 5."),
        ("Its MAE is ___.", mae, np.median(np.abs(e)), t"It is the mean of {np.abs(e)}."),
        ("Its *R*² is ___.", 1 - mse / baseline, mse / baseline,
         t"It is the share of the mean's MSE that the fit removes: 1 − {mse} / {baseline}."),
        (t"If *y* and the fit were multiplied by {k}, the MSE would be ___.", k * k * mse, k * mse,
         t"The MSE is in squared units, so it is multiplied by {k * k}."),
    )  # fmt: skip
