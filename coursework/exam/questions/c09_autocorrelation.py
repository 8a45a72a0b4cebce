"""Serial correlation by hand."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, require

CHAPTER, KIND, MINUTES = 9, "calculate", 5


def draw(rng: Generator) -> Question:
    e = rng.integers(-5, 6, 6)
    products = e[1:] * e[:-1]
    require(e.sum() == 0, e @ e > 20, abs(products.sum()) > 4)
    answer = products.sum() / (e @ e)
    return Question(
        t"""{dict(Year=np.arange(1, 7), Residual=e)}

        These residuals have mean zero. Find their autocorrelation at lag 1, dividing by the sum of
        all six squared residuals.""",
        answer,
        steps=[
            t"The products of neighbours add up to {products:+} = {products.sum()}.",
            t"The squares add up to {e @ e}, and {products.sum()} / {e @ e} = {answer}.",
        ],
        slips={
            "pairs residuals that are two years apart": e[2:] @ e[:-2] / (e @ e),
            "gives the mean product, which is a covariance": products.mean(),
        },
    )
