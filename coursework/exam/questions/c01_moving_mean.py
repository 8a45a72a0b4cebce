"""A moving mean by hand."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, require

CHAPTER, KIND, MINUTES = 1, "calculate", 4


def draw(rng: Generator) -> Question:
    x = np.sort(rng.choice(np.arange(1, 16), 8, replace=False))
    y = rng.integers(2, 30, 8)
    x0, h = rng.integers(4, 13), rng.integers(2, 5)
    distance = np.abs(x - x0)
    inside = distance <= h
    require(inside.sum() == 4, h in distance, distance.min() <= h / 2)
    answer = y[inside].mean()
    return Question(
        t"""{dict(x=x, y=y)}

        Estimate the curve at *x* = {x0} by a moving mean with bandwidth {h}. A row on the edge of
        the window counts as inside it.""",
        answer,
        steps=[
            t"The window runs from {x0 - h} to {x0 + h}, and holds the rows at *x* = {x[inside]}.",
            t"Their mean is ({y[inside]:+}) / 4 = {answer}.",
        ],
        slips={
            "leaves out a row on the edge": y[distance < h].mean(),
            "takes the bandwidth for the window's whole width": y[distance <= h / 2].mean(),
            "averages all the rows": y.mean(),
        },
    )
