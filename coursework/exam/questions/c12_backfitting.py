"""One step of backfitting."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick, require

CHAPTER, KIND, MINUTES = 12, "calculate", 5


def draw(rng: Generator) -> Question:
    x = rng.permutation([1, 1, 1, 2, 2, 2])
    y = rng.integers(10, 40, 6)
    other = rng.permutation(np.outer([1, -1], rng.integers(1, 7, 3)).ravel())
    require(y.sum() % 6 == 0)
    level = pick(rng, 1, 2)
    partial = (y - y.mean() - other)[x == level]
    require(abs(partial.mean()) > 1)
    return Question(
        t"""An additive model is *y* = {y.mean()} + *f*(*x*) + *g*(*z*) + noise. The table gives
        each observation's *x* and *y*, and the current estimate of *g* at its *z*.

        {dict(x=x, y=y, g=other)}

        Backfitting now updates *f*, with the mean at each level of *x* as its smoother. What is the
        new *f*({level})?""",
        partial.mean(),
        steps=[
            t"At *x* = {level}, the partial residuals *y* − {y.mean()} − *g* are {partial}.",
            t"Their mean is {partial.mean()}.",
        ],
        slips={
            "does not remove *g*": y[x == level].mean() - y.mean(),
            "does not remove the intercept": partial.mean() + y.mean(),
        },
    )
