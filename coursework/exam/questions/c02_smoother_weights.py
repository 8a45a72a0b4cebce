"""An estimate is a weighted sum of the outcomes."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, find_the_flaw, require

CHAPTER, KIND, MINUTES = 2, "flaw", 5


def draw(rng: Generator) -> Question:
    inner = rng.integers(2, 6, 3) / 10
    ends = rng.permutation([-0.1, 1.1 - inner.sum()])
    weights = np.array([ends[0], *inner, ends[1]]).round(1)
    require(ends.min() > -0.25, np.abs(ends).min() > 0.05, ends.max() < 0.25)
    y = rng.integers(2, 20, 5)
    row, rise, shift = rng.integers(5), rng.integers(2, 9), rng.integers(2, 9)
    return find_the_flaw(
        rng,
        t"""A LOESS estimate has these smoother weights. Every other row's is 0.

        { {"Row": [1, 2, 3, 4, 5], "y": y, "Smoother weight": weights} }""",
        ("The estimate is ___.", weights @ y, np.abs(weights) @ y,
         t"It is the sum of weight × *y*, negative weights included: {weights * y:+}."),
        (t"If *y* rose by {rise} in row {row + 1}, the estimate would change by ___.",
         rise * weights[row], rise / 5,
         t"It moves by the rise times that row's own weight, which is {weights[row]}."),
        (t"If every *y* fell by {shift}, the estimate would fall by ___.", shift, shift / 5,
         "The smoother weights add up to 1, and do not depend on *y*."),
    )  # fmt: skip
