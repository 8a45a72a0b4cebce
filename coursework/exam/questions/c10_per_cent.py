"""A slope in logs, as a percentage."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question

CHAPTER, KIND, MINUTES = 10, "calculate", 4


def draw(rng: Generator) -> Question:
    start, years, slope = rng.integers(8, 12), rng.integers(3, 7), rng.integers(6, 15) / 100
    low = rng.integers(120, 220) / 100
    rise = slope * years
    answer = 100 * np.expm1(rise)
    return Question(
        t"""A curve of the natural log of the wage has height {low} at {start} years of schooling.
        Its average slope from there to {start + years} years is {slope}. By what percentage is the
        geometric mean wage higher at {start + years} years than at {start}? Do not
        approximate.""",
        answer,
        steps=[
            t"The log wage rises by {years} × {slope} = {rise}.",
            t"The wage is multiplied by exp({rise}) = {np.exp(rise)}, a rise of {answer}%.",
        ],
        slips={
            "reads the rise in logs as the percentage": 100 * rise,
            "gives the rise for one year": 100 * np.expm1(slope),
            "gives the ratio, not the rise": 100 + answer,
        },
    )
