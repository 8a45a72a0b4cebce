"""Find where the test rows leak in."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 13, "explain", 4


def draw(rng: Generator) -> Question:
    size, case = 50 * rng.integers(2, 7), int(rng.integers(4))
    blocks = np.arange(5)[:: pick(rng, -1, 1)]  # the test rows come first or last
    steps = ["Choosing the predictors", "Fitting the coefficients", "Choosing the penalty"]
    uses = [blocks[:3], blocks[:3], blocks[3:4], blocks[4:]]
    if case < 3:
        uses[case] = blocks[3:] if case == 2 else blocks
    table = {
        "Step": [*steps, "Reporting the error"],
        "First row used": [size * used.min() + 1 for used in uses],
        "Last row used": [size * (used.max() + 1) for used in uses],
    }
    choices = [*steps, "None of them"]
    test = t"Rows {size * blocks[4] + 1} to {size * (blocks[4] + 1)} are the test rows"
    return Question(
        t"""A team shuffles its rows, keeps the predictors that are most correlated with *y*, and
        fits a ridge regression.

        {table}

        Which step, if any, spoils the reported error as an estimate for new rows? Say also which
        way such a fault pushes it, and why.""",
        choices[case],
        steps=[
            t"""{test}, and {"this step has already seen" if case < 3 else "no earlier step saw"}
            them.""",
            """Leakage tends to make the error too low, as the model has adapted to the test rows'
            noise.""",
        ],
        choices=choices,
    )
