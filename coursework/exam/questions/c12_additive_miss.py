"""What an additive model cannot follow."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 12, "explain", 5


def draw(rng: Generator) -> Question:
    base, degree, city = rng.integers(10, 20), rng.integers(5, 11), rng.integers(2, 7)
    extra = pick(rng, -1, 0, 1) * rng.integers(2, 5)
    row, column = rng.integers(2, size=2)
    error = -extra / 4 * (-1) ** (row + column)
    table = {
        "Mean wage": ["No degree", "Degree"],
        "Country": [base, base + degree],
        "City": [base + city, base + city + degree + extra],
    }
    choices = ["It is too low", "It is exactly right", "It is too high"]
    return Question(
        t"""{table}

        The four groups are of equal size. An additive model in place and education is fitted by
        least squares. How does its fitted mean compare with the table, for workers in the
        {["country", "city"][row]} {["without", "with"][column]} a degree?""",
        choices[int(np.sign(error)) + 1],
        steps=[
            t"""A degree goes with {degree} more in the country and {degree + extra} more in the
            city, so there is {"an" if extra else "no"} interaction.""",
            t"""The additive model gives both places one gap, {degree + extra / 2}, and keeps each
            place's mean. Its error for this group is {error}.""",
        ],
        choices=choices,
    )
