"""An interval for a difference, from the same resamples."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick, require

CHAPTER, KIND, MINUTES = 3, "explain", 5


def draw(rng: Generator) -> Question:
    a = rng.integers(8, 14)
    b, height = a + rng.integers(1, 3), rng.integers(50, 90) / 10
    gap, margin = pick(rng, -1, 1) * rng.integers(3, 9) / 10, rng.integers(2, 8) / 10
    half = rng.integers(5, 9) / 10
    require(abs(abs(gap) - margin) > 0.05)
    choices = [t"The mean is higher at {a}", "The data cannot say", t"The mean is higher at {b}"]
    verdict = int(np.sign(gap)) if abs(gap) > margin else 0
    table = {
        "95% interval for": [f"Mean at {a}", f"Mean at {b}", f"Mean at {b} minus mean at {a}"],
        "Lower end": [height - half, height + gap - half, gap - margin],
        "Upper end": [height + half, height + gap + half, gap + margin],
    }
    return Question(
        t"""These intervals for the mean wage, by years of schooling, all come from one set of
        bootstrap curves.

        {table}

        What do they show, at this level of confidence? Say also what the overlap of the first two
        tells you.""",
        choices[verdict + 1],
        steps=[
            t"The interval for the difference {'leaves out' if verdict else 'includes'} zero.",
            """Overlap settles nothing. Nearby estimates share rows and move together, so their
            difference needs an interval of its own.""",
        ],
        choices=choices,
    )
