"""The gap between two curves has a standard error of its own."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question

CHAPTER, KIND, MINUTES = 11, "calculate", 5


def draw(rng: Generator) -> Question:
    se = rng.integers(2, 10, 2) / 10
    women = rng.integers(80, 150) / 10
    gap = rng.integers(6, 30) / 10
    means, joint = np.array([women + gap, women]), np.hypot(*se)
    return Question(
        t"""Two independent groups each have a wage curve. These are their heights at one level of
        schooling.

        { {"Group": ["Union", "Not union"], "Fitted mean": means, "Standard error": se} }

        How many standard errors is the gap between the groups from zero?""",
        gap / joint,
        steps=[
            t"The gap's standard error is √({se[0]}² + {se[1]}²) = {joint}.",
            t"The gap is {gap}, and {gap} / {joint} = {gap / joint}.",
        ],
        slips={
            "adds the standard errors, as a check for overlap does": gap / se.sum(),
            "leaves out the square root": gap / joint**2,
        },
    )
