"""The MAPE by hand."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question

CHAPTER, KIND, MINUTES = 5, "calculate", 4


def draw(rng: Generator) -> Question:
    y = rng.choice([4, 5, 8, 10, 20, 25, 40, 50], 4, replace=False)
    residuals = rng.integers(1, 4, 4) * rng.permutation([-1, -1, 1, 1])
    percents = 100 * np.abs(residuals) / y
    return Question(
        t"""{dict(Observed=y, Fitted=y - residuals)}

        Find the mean absolute percentage error (MAPE) of this fit, in per cent.""",
        percents.mean(),
        steps=[
            t"As percentages of the observed values, the misses are {percents}.",
            t"Their mean is {percents.mean()}%.",
        ],
        slips={
            "divides by the fitted values": 100 * np.abs(residuals / (y - residuals)).mean(),
            "lets the signs cancel": 100 * (residuals / y).mean(),
            "divides the total miss by the total outcome": 100 * np.abs(residuals).sum() / y.sum(),
        },
    )
