"""Which rows a bin borrows from."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, find_the_flaw, pick, require

CHAPTER, KIND, MINUTES = 1, "flaw", 5


def draw(rng: Generator) -> Question:
    width = pick(rng, 4, 5, 6)
    x = np.sort(rng.choice(np.arange(1, 3 * width + 1), 9, replace=False))
    y = rng.integers(2, 20, 9)
    first, second, third = (np.ceil(x / width) == k for k in (1, 2, 3))
    require(width in x, min(first.sum(), second.sum(), third.sum()) >= 2)
    means = [y[rows].mean() for rows in (first, second, third)]
    rise = 12 * rng.integers(1, 4)
    return find_the_flaw(
        rng,
        t"""{dict(x=x, y=y)}

        A regressogram of these rows has the bins [0, {width}], ({width}, {2 * width}] and
        ({2 * width}, {3 * width}].""",
        (t"The estimate at *x* = {width} is ___.", means[0], means[1],
         t"That point is in the first bin, whose outcomes are {y[first]}."),
        (t"The estimate at *x* = {width + 1} is ___.", means[1], y[second | (x == width)].mean(),
         t"The second bin leaves out its left edge, so its outcomes are {y[second]}."),
        (t"If *y* rose by {rise} at *x* = {x[-1]}, the third bin's estimate would rise by ___.",
         rise / third.sum(), rise / 9,
         t"That bin averages its own {third.sum()} rows, and no others."),
    )  # fmt: skip
