"""LOESS of degree 0, from the span to the estimate."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick, require

CHAPTER, KIND, MINUTES = 2, "calculate", 7


def draw(rng: Generator) -> Question:
    x = np.sort(rng.choice(np.arange(1, 25), 8, replace=False))
    y = rng.integers(2, 30, 8)
    x0, span = rng.integers(6, 19), pick(rng, 0.52, 0.55, 0.58, 0.6)
    distance = np.abs(x - x0)
    third, h, fifth = np.sort(distance)[2:5]
    require(third < h < fifth, h in (4, 5), x[0] < x0 < x[-1])
    w, wider = (np.maximum(1 - (distance / radius) ** 3, 0) ** 3 for radius in (h, fifth))
    near = w > 0
    answer = w @ y / w.sum()
    return Question(
        t"""{dict(x=x, y=y)}

        Find the LOESS estimate at *x* = {x0}, with span {span} and degree 0. A row at a distance
        *d* less than the radius *h* has the weight (1 − (*d*/*h*)³)³.""",
        answer,
        steps=[
            t"8 × {span} = {8 * span} rounds down to 4. The 4th nearest row sets *h* = {h}.",
            t"The rows at *x* = {x[near]} get the weights {w[near]}, and the others get 0.",
            t"The weighted mean is {w @ y} / {w.sum()} = {answer}.",
        ],
        slips={
            "takes the radius from the 5th nearest row": np.average(y, weights=wider),
            "leaves out the outer cube": np.average(y, weights=np.cbrt(w)),
            "weights the three rows equally": y[near].mean(),
        },
    )
