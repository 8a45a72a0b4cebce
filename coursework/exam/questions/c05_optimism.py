"""Correct the training error for its optimism."""

from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 5, "calculate", 4


def draw(rng: Generator) -> Question:
    n, df, sigma = pick(rng, 40, 50, 80, 100), rng.integers(5, 16), rng.integers(2, 7)
    rss = round(sigma**2 * (n - df) * rng.uniform(0.9, 1.1), -1)
    optimism = 2 * sigma**2 * df / n
    return Question(
        t"""A smoother with {df} degrees of freedom is fitted to {n} rows. Its squared residuals add
        up to {rss}, and the noise has standard deviation {sigma}. Correct the training MSE for its
        optimism, as Mallows' Cp does, to estimate the MSE on new outcomes at the same *x*.""",
        rss / n + optimism,
        steps=[
            t"The training MSE is {rss} / {n} = {rss / n}.",
            t"Its optimism is 2*σ*² df / *n* = 2 × {sigma**2} × {df} / {n} = {optimism}.",
            t"Adding the two gives {rss / n + optimism}.",
        ],
        slips={
            "subtracts the optimism": rss / n - optimism,
            "leaves out the factor 2": rss / n + optimism / 2,
            "does not square *σ*": rss / n + optimism / sigma,
        },
    )
