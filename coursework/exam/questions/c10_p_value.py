"""A p-value from simulated data sets."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 10, "calculate", 4


def draw(rng: Generator) -> Question:
    count = pick(rng, 9, 11, 14, 15)
    draws = rng.choice(np.arange(2, 60), count, replace=False)
    observed = np.sort(draws)[-rng.integers(1, 7)]
    extreme = np.sum(draws >= observed)
    answer = (extreme + 1) / (count + 1)
    return Question(
        t"""A test of linearity measures the bend in our data as {observed}. In {count} data sets
        simulated from a straight line, the bends are {draws}. Find the p-value. Count our own data
        set among those that the null hypothesis could have produced.""",
        answer,
        steps=[
            t"Counting the tie, the number of simulated bends of at least {observed} is {extreme}.",
            t"With our own, the p-value is ({extreme} + 1) / ({count} + 1) = {answer}.",
        ],
        slips={
            "leaves out our own data set": extreme / count,
            "leaves out the tie": extreme / (count + 1),
        },
    )
