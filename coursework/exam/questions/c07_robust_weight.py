"""How a robust fit treats a large residual."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick, require

CHAPTER, KIND, MINUTES = 7, "calculate", 5


def draw(rng: Generator) -> Question:
    e = rng.choice(np.arange(1, 9), 7) * rng.choice([-1, 1], 7)
    row = rng.integers(7)
    e[row] = pick(rng, -1, 1) * rng.integers(10, 25)
    m = np.median(np.abs(e))
    u = e[row] / (6 * m)
    require(0.4 < abs(u) < 0.9)
    answer = (1 - u**2) ** 2
    return Question(
        t"""A first LOESS fit leaves the residuals {e}. A robust fit then gives a row with residual
        *e* the weight (1 − *u*²)², where *u* = *e*/(6*m*) and *m* is the median absolute residual.
        What weight does the row that was missed by most get?""",
        answer,
        steps=[
            t"The absolute residuals, in order, are {np.sort(np.abs(e))}, so *m* = {m}.",
            t"For that row, *u* = {e[row]} / {6 * m} = {u}.",
            t"Its weight is (1 − {u**2})² = {answer}.",
        ],
        slips={
            "uses the mean absolute residual": (1 - (e[row] / (6 * np.abs(e).mean())) ** 2) ** 2,
            "leaves out the outer square": 1 - u**2,
        },
    )
