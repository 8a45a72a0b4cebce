"""More data changes which span is best."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 4, "explain", 5


def draw(rng: Generator) -> Question:
    n, k = 50 * rng.integers(1, 6), pick(rng, 2, 4, 5, 10)
    variance = k * np.array([rng.integers(10, 25), rng.integers(1, 5)])
    tie = (variance[0] - variance[1]) / k  # the extra bias² at which the two would draw
    bias2 = rng.integers(1, 4) + np.array([0, tie + pick(rng, -1, 1) * rng.integers(2, 6)])
    after = bias2 + variance / k
    choices = ["The narrow span", "The wide span"]
    return Question(
        t"""These are the errors of two spans in samples of {n} rows.

        { {"Span": ["Narrow", "Wide"], "Bias²": bias2, "Variance": variance} }

        Which will have the lower MSE in samples of {k * n} rows? Say what happens to each part of
        the error.""",
        choices[after.argmin()],
        steps=[
            t"The bias of a fixed span stays. Its variance falls by a factor of about {k}.",
            t"The MSEs become about {after[0]} for the narrow span and {after[1]} for the wide.",
        ],
        choices=choices,
    )
