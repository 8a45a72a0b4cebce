"""The bookkeeping of k-fold cross-validation."""

from numpy.random import Generator

from coursework.exam.question import Question, find_the_flaw, require

CHAPTER, KIND, MINUTES = 6, "flaw", 5


def draw(rng: Generator) -> Question:
    n = 20 * rng.integers(4, 16)
    errors = rng.integers(10, 30, (2, 4))
    scores, spans = errors.mean(axis=1), [0.3, 0.6]
    require(scores[0] != scores[1])
    table = {"Fold": [1, 2, 3, 4], "MSE, span 0.3": errors[0], "MSE, span 0.6": errors[1]}
    return find_the_flaw(
        rng,
        t"Two spans are compared by four-fold cross-validation on {n} rows.\n\n{table}",
        ("The number of rows in each fit is ___.", 3 * n / 4, n / 4,
         "Each fit uses three folds, and is scored on the fourth."),
        ("The cross-validation error of span 0.3 is ___.", scores[0], errors[0].min(),
         t"It is the mean over the folds: ({errors[0]:+}) / 4."),
        ("Cross-validation chooses span ___.", spans[scores.argmin()], spans[scores.argmax()],
         t"The mean errors are {scores}, and the lower one wins."),
    )  # fmt: skip
