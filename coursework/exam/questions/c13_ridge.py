"""Ridge with one predictor."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick, require

CHAPTER, KIND, MINUTES = 13, "calculate", 5


def draw(rng: Generator) -> Question:
    x = np.sort(rng.choice(np.arange(-4, 5), 4, replace=False))
    require(x.sum() == 0)
    y = pick(rng, -2, -1, 1, 2) * x + rng.permutation([-3, -1, 1, 3])
    penalty = 5 * rng.integers(1, 9)
    require(abs(x @ y) > 5)
    answer = x @ y / (x @ x + penalty)
    return Question(
        t"""{dict(x=x, y=y)}

        Both variables have mean zero. Ridge chooses the slope *b* that minimises
        Σ(*y* − *bx*)² + *λb*², which is Σ*xy* / (Σ*x*² + *λ*). With *λ* = {penalty}, by how much
        does its prediction at *x* = {x[-1]} differ from that of OLS? Give ridge minus OLS.""",
        x[-1] * (answer - x @ y / (x @ x)),
        steps=[
            t"Σ*xy* = {x @ y} and Σ*x*² = {x @ x}, so the ridge slope is {answer}.",
            t"OLS is ridge with no penalty, so its slope is {x @ y / (x @ x)}.",
            t"The slopes' difference times {x[-1]} is {x[-1] * (answer - x @ y / (x @ x))}.",
        ],
        slips={
            "gives the difference of the slopes": answer - x @ y / (x @ x),
            "gives ridge's prediction": x[-1] * answer,
        },
    )
