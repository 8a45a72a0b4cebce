"""Two prices for a degree of freedom."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 5, "explain", 6


def draw(rng: Generator) -> Question:
    n, small, extra = 100 * rng.integers(1, 9), rng.integers(2, 6), rng.integers(3, 8)
    fit = rng.integers(150, 400)
    gain = round(extra * pick(rng, rng.uniform(0.4, 1.6), rng.uniform(2.5, 4), rng.uniform(7.5, 9)))
    aic, bic = 2 * extra, np.log(n) * extra
    choices = ["Both choose the simple fit", "They disagree", "Both choose the flexible fit"]
    table = {"Fit": ["Simple", "Flexible"], "df": [small, small + extra]}
    return Question(
        t"""Two curves are fitted to the same *n* = {n} rows.

        {table | {"*n* ln(training MSE)": [fit, fit - gain]}}

        To *n* ln(training MSE), AIC adds 2 × df and BIC adds ln(*n*) × df. What do they choose?
        Say also why the training MSE cannot make the choice by itself.""",
        choices[int(gain > aic) + int(gain > bic)],
        steps=[
            t"The flexible fit gains {gain}, for which AIC charges {aic} and BIC charges {bic}.",
            "Flexibility lowers the training MSE even when it fits nothing but noise.",
        ],
        choices=choices,
    )
