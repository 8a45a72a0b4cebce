"""A jump at a cutoff, from a line on each side."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, require

CHAPTER, KIND, MINUTES = 11, "calculate", 5


def draw(rng: Generator) -> Question:
    cutoff, level, jump = 10 * rng.integers(3, 8), rng.integers(30, 60), rng.integers(-15, 16)
    slopes = rng.choice([-2, -1, 1, 2, 3], 2)
    offsets = np.array(
        [-rng.integers(4, 7), -rng.integers(1, 3), rng.integers(1, 3), rng.integers(4, 7)]
    )
    y = level + slopes.repeat(2) * offsets + jump * (offsets > 0)
    require(abs(jump) > 2)
    return Question(
        t"""A grant goes to those whose score is at least {cutoff}.

        { {"Score": cutoff + offsets, "Mean outcome": y} }

        Fit a line on each side of the cutoff, and estimate the jump there: with the grant, minus
        without it.""",
        jump,
        steps=[
            t"The left line has slope {slopes[0]}, and reaches {level} at the cutoff.",
            t"The right line has slope {slopes[1]}, and reaches {level + jump} at the cutoff.",
            t"The jump is {level + jump} − {level} = {jump}.",
        ],
        slips={
            "compares the two nearest points": y[2] - y[1],
            "compares the means of the two sides": y[2:].mean() - y[:2].mean(),
        },
    )
