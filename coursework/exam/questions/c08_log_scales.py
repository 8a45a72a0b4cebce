"""Read a curve that was fitted on log scales."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question

CHAPTER, KIND, MINUTES = 8, "calculate", 5


def draw(rng: Generator) -> Question:
    logs = np.array([2, 3, 4, 5])
    heights = rng.integers(170, 195) / 100 + np.r_[0, np.cumsum(rng.integers(70, 95, 3))] / 100
    k = rng.integers(1, 4)
    income, food = 10 ** logs[k], 10 ** heights[k]
    return Question(
        t"""Income is skewed, so LOESS is fitted to logarithms with base 10.

        { {"Log of income": logs, "Fitted log of food spending": heights} }

        By this curve, what percentage of an income of {income} goes on food?""",
        100 * food / income,
        steps=[
            t"The log of {income} is {logs[k]}, where the curve's height is {heights[k]}.",
            t"Spending is 10 to that power, {food}, which is {100 * food / income}% of income.",
        ],
        slips={
            "divides one logarithm by the other": 100 * heights[k] / logs[k],
            "undoes the logarithms with base e": 100 * np.exp(heights[k] - logs[k]),
        },
    )
