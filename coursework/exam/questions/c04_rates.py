"""How bias and variance change with the bandwidth and the sample size."""

from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 4, "calculate", 5


def draw(rng: Generator) -> Question:
    h, n = 2 * rng.integers(1, 5), 100 * rng.integers(1, 6)
    bias, variance = pick(rng, -1, 1) * rng.integers(2, 13) / 10, rng.integers(2, 16) / 10
    wider, more = pick(rng, 0.5, 2), pick(rng, 4, 5, 10)
    new_bias, new_variance = bias * wider**2, variance / (more * wider)
    answer = new_bias**2 + new_variance
    return Question(
        t"""A local line's bias is proportional to *h*², and its variance to 1/(*nh*), for bandwidth
        *h* and *n* rows. With *h* = {h} and *n* = {n}, the bias is {bias} and the variance is
        {variance}. What is the MSE of the estimate with *h* = {h * wider} and *n* = {n * more}?""",
        answer,
        steps=[
            t"The bias is multiplied by {wider}², to {new_bias}. More rows do not change it.",
            t"The variance is divided by {more} × {wider}, to {new_variance}.",
            t"The MSE is ({new_bias})² + {new_variance} = {answer}.",
        ],
        slips={
            "scales bias² by *h*², not the bias": (bias * wider) ** 2 + new_variance,
            "does not square the bias": abs(new_bias) + new_variance,
        },
    )
