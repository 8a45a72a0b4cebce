"""A flat average of sloping data."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 1, "explain", 5


def draw(rng: Generator) -> Question:
    last, h = rng.integers(14, 25), rng.integers(3, 6)
    level, slope = 10 * rng.integers(10, 16), pick(rng, -4, -3, -2, 2, 3, 4)
    x0 = pick(rng, rng.integers(0, 2), rng.integers(h, last - h + 1), last - rng.integers(0, 2))
    low, high = np.clip([x0 - h, x0 + h], 0, last)
    error = slope * ((low + high) / 2 - x0)
    choices = ["It is too low", "It is exactly right", "It is too high"]
    return Question(
        t"""There is one row at each whole number from 0 to {last}. There is no noise, and the rows
        lie on a line with intercept {level} and slope {slope}. How does a moving mean with
        bandwidth {h}, edges included, compare with that line at *x* = {x0}? Say also how a local
        line would do.""",
        choices[int(np.sign(error)) + 1],
        steps=[
            t"""The rows in the window run from {low} to {high}, so their mean is the line's height
            at {(low + high) / 2}. The error at {x0} is {error}.""",
            "A local line follows the slope, so it is exactly right wherever the window lies.",
        ],
        choices=choices,
    )
