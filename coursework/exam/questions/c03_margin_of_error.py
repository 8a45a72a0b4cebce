"""A standard error from the smoother weights."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, require

CHAPTER, KIND, MINUTES = 3, "calculate", 4


def draw(rng: Generator) -> Question:
    weights = (rng.multinomial(8, [0.15, 0.35, 0.35, 0.15]) + rng.permutation([1, 1, 1, -1])) / 10
    require(np.all(weights != 0))
    sigma = rng.integers(2, 13)
    se = sigma * np.sqrt(weights @ weights)
    return Question(
        t"""An estimate is a weighted sum of four outcomes, with smoother weights {weights}. The
        outcomes are independent, and their noise has standard deviation {sigma}. A 95% confidence
        interval reaches 1.96 standard errors to either side of the estimate. How wide is it, from
        end to end?""",
        3.92 * se,
        steps=[
            t"The squared weights add up to {weights**2:+} = {weights @ weights}.",
            t"The standard error is {sigma} × √{weights @ weights} = {se}.",
            t"The width is 2 × 1.96 × {se} = {3.92 * se}.",
        ],
        slips={
            "gives half of the width": 1.96 * se,
            "leaves out the square root": 3.92 * sigma * (weights @ weights),
            "treats the estimate as a plain mean of four rows": 3.92 * sigma / 2,
        },
    )
