"""When a jump can be read as an effect."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question

CHAPTER, KIND, MINUTES = 11, "explain", 5


def draw(rng: Generator) -> Question:
    case, se = int(rng.integers(3)), rng.integers(8, 25, 2) / 10
    z = np.where([case != 1, case == 2], rng.uniform(3, 6, 2), rng.uniform(0.2, 1.3, 2))
    jumps = (rng.choice([-1, 1], 2) * z * se).round(1)
    table = {
        "Variable": ["Later earnings", "Parents' earnings before the test"],
        "Jump at the cutoff": jumps,
        "Standard error": se,
    }
    choices = [
        "There is credible evidence of an effect",
        "The comparison looks fair, but shows no clear effect",
        "The comparison looks unfair, so it cannot show an effect",
    ]
    return Question(
        t"""A scholarship goes to every pupil who scores at least {5 * rng.integers(12, 19)} in a
        test.

        {table}

        What does this say about the scholarship's effect on later earnings? Say also which pupils
        such a study can speak for.""",
        choices[case],
        steps=[
            t"""In standard errors, the two jumps are {(jumps / se).round(1)}. The scholarship
            cannot cause the second, so a clear jump there means that the two sides already
            differed.""",
            "It can speak only for pupils whose scores are near the cutoff.",
        ],
        choices=choices,
    )
