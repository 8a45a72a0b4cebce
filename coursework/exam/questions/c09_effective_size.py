"""What clustered rows are worth."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 9, "calculate", 4


def draw(rng: Generator) -> Question:
    villages, m, rho = 10 * rng.integers(2, 9), pick(rng, 5, 6, 9, 11, 16), rng.integers(2, 9) / 20
    n, effect = villages * m, 1 + (m - 1) * rho
    return Question(
        t"""A survey interviews {m} households in each of {villages} villages. The intraclass
        correlation is {rho}. How many independent households would estimate the mean as precisely:
        what is the effective sample size?""",
        n / effect,
        steps=[
            t"The design effect is 1 + ({m} − 1) × {rho} = {effect}.",
            t"The effective sample size is {n} / {effect} = {n / effect}.",
        ],
        slips={
            "takes the number of villages for their size": n / (1 + (villages - 1) * rho),
            "divides by the root of the design effect": n / np.sqrt(effect),
            "counts each village as one row": villages,
        },
    )
