"""How far a neighbourhood must reach."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 12, "calculate", 4


def draw(rng: Generator) -> Question:
    p, n, rows = rng.integers(3, 9), pick(rng, 500, 1000, 2000, 5000), 10 * rng.integers(2, 9)
    length = pick(rng, 10, 20, 50, 100)
    share = rows / n
    side = share ** (1 / p)
    return Question(
        t"""There are {p} independent predictors, each spread evenly from 0 to {length}. A
        neighbourhood is a cube that lies within that range, and should hold {rows} of the {n} rows
        on average. How long must its side be?""",
        length * side,
        steps=[
            t"The cube must hold {rows} / {n} = {share} of the volume.",
            t"""Its side is {share} to the power 1/{p}, or {side}, of each predictor's range. That
            is {length * side}.""",
        ],
        slips={
            "reasons as if there were one predictor": length * share,
            "takes a square root": length * np.sqrt(share),
            "gives the share of the range": side,
        },
    )
