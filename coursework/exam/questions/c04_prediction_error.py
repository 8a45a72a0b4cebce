"""Bias, variance and noise, each from its definition."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, require

CHAPTER, KIND, MINUTES = 4, "calculate", 6


def draw(rng: Generator) -> Question:
    truth, sigma = rng.integers(8, 20), rng.integers(2, 5)
    estimates = np.sort(truth + rng.choice(np.arange(-6, 8), 4, replace=False))
    bias, variance = estimates.mean() - truth, estimates.var()
    require(bias % 1 == 0, abs(bias) >= 2)
    answer = bias**2 + variance + sigma**2
    return Question(
        t"""At one *x*, a method's estimate is one of {estimates}, each in a quarter of all samples.
        The true mean there is {truth}, and the noise has standard deviation {sigma}. Find the bias
        and the variance, and from them the expected squared error in predicting a new *y*.""",
        answer,
        steps=[
            t"The estimates average {estimates.mean()}, so the bias is {bias}.",
            t"The variance is ({(estimates - estimates.mean()) ** 2:+}) / 4 = {variance}.",
            t"Bias² + variance + noise variance = {bias**2} + {variance} + {sigma**2} = {answer}.",
        ],
        slips={
            "leaves out the noise": bias**2 + variance,
            "does not square the bias": bias + variance + sigma**2,
            "adds the noise's standard deviation": bias**2 + variance + sigma,
        },
    )
