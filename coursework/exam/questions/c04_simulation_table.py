"""Read the results of a simulation."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, find_the_flaw, require

CHAPTER, KIND, MINUTES = 4, "flaw", 5


def draw(rng: Generator) -> Question:
    spans = [0.2, 0.5, 0.9]
    bias = np.sort(rng.choice(np.arange(1, 10), 3, replace=False)) / 10
    variance = np.sort(rng.choice(np.arange(2, 70), 3, replace=False))[::-1] / 100
    sigma, k = rng.integers(2, 5), rng.integers(3)
    mse = bias**2 + variance
    require(np.diff(np.sort(mse)).min() > 0.02)
    return find_the_flaw(
        rng,
        t"""A simulation gives these results at one *x*. The noise has standard deviation {sigma}.

        {dict(Span=spans, Bias=bias, Variance=variance)}""",
        ("The estimate with the lowest MSE has span ___.",
         spans[mse.argmin()], spans[(bias + variance).argmin()],
         t"The MSE is bias² + variance, which gives {mse}."),
        (t"With span {spans[k]}, the expected squared error for a new *y* is ___.",
         mse[k] + sigma**2, mse[k] + sigma,
         t"It is bias² + variance + noise variance: {bias[k] ** 2} + {variance[k]} + {sigma**2}."),
        ("With ever more rows, the MSE of span 0.9 would approach ___.", bias[2] ** 2, mse[2],
         "More rows remove the variance of a fixed span, but its bias² stays."),
        ("If the noise's standard deviation doubled, span 0.2 would have variance ___.",
         4 * variance[0], 2 * variance[0], "The variance is proportional to the noise variance."),
    )  # fmt: skip
