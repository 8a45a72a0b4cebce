"""A standard error from whole clusters."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, require

CHAPTER, KIND, MINUTES = 9, "calculate", 5


def draw(rng: Generator) -> Question:
    means = rng.choice(np.arange(20, 45), 4, replace=False)
    require(means.sum() % 4 == 0)
    size = 5 * rng.integers(3, 9)
    squares = (means - means.mean()) ** 2
    sd = means.std(ddof=1)
    return Question(
        t"""Four schools are drawn at random, and {size} pupils are tested in each. The schools'
        mean scores are {means}. Find the standard error of the overall mean, allowing for the noise
        that pupils in one school share. In a variance, divide by one less than the count.""",
        sd / 2,
        steps=[
            "The schools are the independent units, so the sample is their four means.",
            t"These average {means.mean()}, with variance ({squares:+}) / 3 = {sd**2}.",
            t"The standard error is √({sd**2} / 4) = {sd / 2}.",
        ],
        slips={
            "divides by the number of pupils": sd / np.sqrt(4 * size),
            "gives the standard deviation of the schools' means": sd,
        },
    )
