"""Distances and coefficients with several predictors."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, find_the_flaw, pick

CHAPTER, KIND, MINUTES = 12, "flaw", 5


def draw(rng: Generator) -> Question:
    sd_age, sd_income = pick(rng, 4, 5, 8, 10), pick(rng, 200, 500, 1000)
    u, v = rng.permutation(pick(rng, (0.6, 0.8), (1.5, 2), (0.5, 1.2), (0.9, 1.2)))
    p, bins = rng.integers(3, 5), rng.integers(3, 7)
    each = rng.integers(2, 9)
    return find_the_flaw(
        rng,
        t"""A LOESS surface has {p} predictors and {each * bins**p} rows. It divides each predictor
        by its spread: {sd_age} for age and {sd_income} for income. One row differs from the target
        by {u * sd_age} in age and {v * sd_income} in income, and in nothing else.""",
        ("That row's scaled straight-line distance from the target is ___.", np.hypot(u, v), u + v,
         t"It is √({u}² + {v}²)."),
        ("The number of coefficients in a local quadratic, with all products, is ___.",
         (p + 1) * (p + 2) // 2, 2 * p + 1,
         t"Constant, slopes, squares and products: 1 + {p} + {p} + {p * (p - 1) // 2}."),
        (t"With each predictor cut into {bins} bins, the mean number of rows in a cell is ___.",
         each, each * bins ** (p - 1) / p,
         t"There are {bins} to the power {p}, or {bins**p}, cells."),
    )  # fmt: skip
