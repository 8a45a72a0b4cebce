"""Generalised cross-validation from one fit."""

from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 6, "calculate", 4


def draw(rng: Generator) -> Question:
    n, leverage = pick(rng, 40, 50, 80, 100, 200), pick(rng, 0.1, 0.15, 0.2, 0.25, 0.3)
    df, rss = n * leverage, 20 * rng.integers(8, 60)
    mse = rss / n
    answer = mse / (1 - leverage) ** 2
    return Question(
        t"""A LOESS fit to {n} rows has squared residuals that add up to {rss}, and leverages that
        add up to {df}. Find its generalised cross-validation score (GCV).""",
        answer,
        steps=[
            t"The training MSE is {rss} / {n} = {mse}.",
            t"The leverages add up to the degrees of freedom, so df / *n* = {leverage}.",
            t"GCV = MSE / (1 − df / *n*)² = {mse} / {1 - leverage}² = {answer}.",
        ],
        slips={
            "does not square the divisor": mse / (1 - leverage),
            "multiplies by the divisor": mse * (1 - leverage) ** 2,
            "gives the training MSE": mse,
        },
    )
