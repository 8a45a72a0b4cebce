"""Count what a file holds before fitting."""

from numpy.random import Generator

from coursework.exam.question import Question, find_the_flaw, pick

CHAPTER, KIND, MINUTES = 8, "flaw", 5


def draw(rng: Generator) -> Question:
    households, waves = 20 * rng.integers(5, 16), rng.integers(3, 7)
    n = households * waves
    no_x, no_y, neither = rng.integers(15, 40), rng.integers(15, 40), rng.integers(4, 12)
    left = n - no_x - no_y + neither
    top = 100 * rng.integers(30, 60)
    target = top + pick(rng, -1, 1) * 100 * rng.integers(5, 15)
    inside = target < top
    return find_the_flaw(
        rng,
        t"""A file has {n} rows: each household was interviewed {waves} times. Income is missing in
        {no_x} rows and spending in {no_y}, and these counts include {neither} rows that lack both.
        Incomes run from 300 to {top}. Spending is to be smoothed against income.""",
        ("The number of rows that the fit can use is ___.", left, left - neither,
         t"Count the rows that lack both only once: {n} − ({no_x} + {no_y} − {neither})."),
        ("The number of independently sampled units in the file is ___.", households, n,
         t"Rows from one household share noise, and there are {n} / {waves} households."),
        (t"An estimate at an income of {target} ___ an extrapolation.",
         "would not be" if inside else "would be", "would be" if inside else "would not be",
         t"The data end at {top}."),
    )  # fmt: skip
