"""Diagnose a span from its errors."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, require

CHAPTER, KIND, MINUTES = 6, "explain", 5


def draw(rng: Generator) -> Question:
    spans = [0.1, 0.2, 0.4, 0.6, 0.9]
    best = int(rng.integers(1, 4))
    used = best + int(rng.integers(-1, 2))
    training = rng.integers(20, 50) + np.cumsum(rng.integers(3, 9, 5))
    held_out = training[best] + 14 + np.abs(np.arange(5) - best) * rng.integers(5, 8)
    require(np.all(held_out > training), np.all(np.diff(held_out - training) <= 0))
    choices = ["It overfits", "It is the best of these", "It underfits"]
    reasons = [
        "A wider span does better on held-out rows, so this one follows noise: too much variance.",
        "Narrower spans add more variance, and wider ones more bias, than they save.",
        "A narrower span does better on held-out rows, so this one misses shape: too much bias.",
    ]
    return Question(
        t"""{ {"Span": spans, "Training MSE": training, "Leave-one-out MSE": held_out} }

        A colleague uses span {spans[used]}. Judge that choice, in terms of bias and variance. Say
        also which of the two errors you went by, and why.""",
        choices[used - best + 1],
        steps=[
            reasons[used - best + 1],
            "Go by leave-one-out, since the training error rewards a curve for fitting the noise.",
        ],
        choices=choices,
    )
