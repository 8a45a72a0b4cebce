"""From two heights of a curve to a claim."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, require

CHAPTER, KIND, MINUTES = 8, "calculate", 4


def draw(rng: Generator) -> Question:
    income = 100 * np.sort(rng.choice([4, 5, 6, 8, 10, 12, 15, 20], 2, replace=False))
    shares = 5 * np.sort(rng.choice(np.arange(8, 17), 2, replace=False))[::-1]
    food = income * shares / 100
    rise, run = food[1] - food[0], income[1] - income[0]
    require(rise > 0)
    return Question(
        t"""A curve of food spending against income has height {food[0]} at an income of
        {income[0]}, and {food[1]} at an income of {income[1]}. By how many percentage points does
        food's share of the poorer household's income exceed its share of the *extra* income
        between the two?""",
        shares[0] - 100 * rise / run,
        steps=[
            t"The poorer household spends {food[0]} / {income[0]}, or {shares[0]}%, on food.",
            t"""Of the extra income, food takes {rise} / {run}, or {100 * rise / run}%. The gap is
            {shares[0] - 100 * rise / run} points.""",
        ],
        slips={"compares the two households' average shares": shares[0] - shares[1]},
    )
