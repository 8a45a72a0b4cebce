"""A local line from given weights."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, require

CHAPTER, KIND, MINUTES = 2, "calculate", 7


def draw(rng: Generator) -> Question:
    x = np.sort(rng.choice(np.arange(1, 12), 3, replace=False))
    y, w = rng.integers(2, 20, 3), rng.integers(1, 6, 3)
    x0 = rng.integers(x[0], x[-1] + 1)
    mean_x, mean_y = w @ x / w.sum(), w @ y / w.sum()
    require(mean_x % 1 == 0, mean_y % 1 == 0, mean_x != x0)
    cross, square = w @ ((x - mean_x) * (y - mean_y)), w @ (x - mean_x) ** 2
    slope = cross / square
    answer = mean_y + slope * (x0 - mean_x)
    require(answer > 1)
    return Question(
        t"""A kernel gives only these three rows any weight at the target *x* = {x0}.

        {dict(x=x, y=y, w=w)}

        Find the local linear estimate at the target. A weighted least-squares line passes through
        the weighted means of *x* and *y*. With *u* and *v* as the deviations of *x* and *y* from
        those means, its slope is Σ*wuv* / Σ*wu*².""",
        answer,
        steps=[
            t"The weighted means are {mean_x} for *x* and {mean_y} for *y*.",
            t"The slope is {cross} / {square} = {slope}.",
            t"At the target the height is {mean_y} + ({slope}) × ({x0} − {mean_x}) = {answer}.",
        ],
        slips={
            "stops at the weighted mean, which is degree 0": mean_y,
            "fits the line without the weights": np.polyval(np.polyfit(x, y, 1), x0),
            "gives the line's height at zero": mean_y - slope * mean_x,
        },
    )
