"""A bootstrap small enough to list."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, require

CHAPTER, KIND, MINUTES = 3, "calculate", 6


def draw(rng: Generator) -> Question:
    y = rng.choice(np.arange(2, 31), 3, replace=False)
    rows = rng.integers(0, 3, (4, 3))
    means = y[rows].mean(axis=1)
    require(np.all(means % 1 == 0), means.mean() % 0.5 == 0, len(set(means)) >= 3)
    squares = (means - means.mean()) ** 2
    answer = np.sqrt(squares.sum() / 3)
    drawn = [t"({resample + 1})" for resample in rows]
    return Question(
        t"""{ {"Row": [1, 2, 3], "Wage": y} }

        Four bootstrap resamples drew these rows: {drawn}. From them, find the bootstrap standard
        error of the mean wage. In the variance, divide by one less than the number of
        resamples.""",
        answer,
        steps=[
            t"The resamples' means are {means}.",
            t"They average {means.mean()}, so their variance is ({squares:+}) / 3 = {answer**2}.",
            t"The standard error is its square root, {answer}.",
        ],
        slips={
            "stops at the variance": answer**2,
            "divides again by the root of the number of resamples": answer / 2,
            "divides by 4 in the variance": means.std(),
        },
    )
