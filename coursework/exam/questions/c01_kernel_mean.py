"""A kernel-weighted mean by hand."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick, require

CHAPTER, KIND, MINUTES = 1, "calculate", 5


def draw(rng: Generator) -> Question:
    x = np.sort(rng.choice(np.arange(1, 21), 5, replace=False))
    y = rng.integers(2, 30, 5)
    x0, h = rng.integers(6, 16), pick(rng, 4, 5)
    u = np.abs(x - x0) / h
    w = np.maximum(1 - u, 0)
    near = w > 0
    require(near.sum() == 3)
    answer = w @ y / w.sum()
    return Question(
        t"""{dict(x=x, y=y)}

        The triangular kernel gives a row that lies *u* bandwidths from the target the weight
        1 − *u*, and no weight once *u* reaches 1. Find the kernel-weighted mean at *x* = {x0},
        with bandwidth {h}.""",
        answer,
        steps=[
            t"Each distance over {h} gives *u* = {u}, so the weights are {w}.",
            t"The sum of weight × *y* is {(w * y)[near]:+} = {w @ y}.",
            t"The weights add up to {w.sum()}, and {w @ y} / {w.sum()} = {answer}.",
        ],
        slips={
            "divides by the number of rows, not by the sum of the weights": w @ y / 3,
            "weights the rows in the window equally": y[near].mean(),
            "uses *u* as the weight": np.average(y[near], weights=u[near]),
        },
    )
