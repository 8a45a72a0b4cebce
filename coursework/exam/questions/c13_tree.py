"""The best single split of a regression tree."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, require

CHAPTER, KIND, MINUTES = 13, "calculate", 6


def draw(rng: Generator) -> Question:
    x = np.sort(rng.choice(np.arange(1, 13), 4, replace=False))
    y = rng.integers(1, 20, 4)
    sse = np.array([k * y[:k].var() + (4 - k) * y[k:].var() for k in (1, 2, 3)])
    require(
        y[:3].sum() % 3 == 0, y[1:].sum() % 3 == 0, sse.min() > 2, np.diff(np.sort(sse)).min() > 1
    )
    k = int(sse.argmin()) + 1
    return Question(
        t"""{dict(x=x, y=y)}

        A regression tree of depth 1 splits these rows once, by *x*, and predicts the mean on each
        side. It takes the split with the least squared error. What is its training MSE?""",
        sse.min() / 4,
        steps=[
            t"Splits after the first, second and third rows leave squared errors of {sse}.",
            t"""The best lies between {x[k - 1]} and {x[k]}, with means {y[:k].mean()} and
            {y[k:].mean()}.""",
            t"The training MSE is {sse.min()} / 4 = {sse.min() / 4}.",
        ],
        slips={"gives the sum of squares": sse.min(), "does not split": y.var()},
    )
