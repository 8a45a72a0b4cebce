"""A local line is biased where the curve bends."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 7, "figure", 3


def draw(rng: Generator) -> Question:
    x, targets = np.linspace(0, 40, 401), np.array([5, 15, 25, 35])
    signs, widths = np.array([[1, 0.7], [1, 2.2], [-1, 0.7], [-1, 2.2]])[rng.permutation(4)].T
    heights = signs * rng.uniform(2, 3, 4)
    truth = rng.integers(5, 20) + np.exp(-(((x[:, None] - targets) / widths) ** 2) / 2) @ heights
    side, sign = pick(rng, ("above", -1), ("below", 1))
    worst = targets[np.argmax(sign * heights / widths**2)]

    def plot(ax: Axes) -> None:
        ax.plot(x, truth)
        ax.set(xlabel="x", ylabel="True mean of y", xticks=targets)

    return Question(
        t"""Rows are spread evenly along this true curve, and local lines with bandwidth 2 are
        fitted to many samples. Where will the average estimate lie furthest {side} the truth?""",
        t"At {worst}",
        steps=[
            """A local line cuts off peaks and fills in valleys, and most where the bend is
            sharpest.""",
            t"The sharpest {'peak' if sign > 0 else 'valley'} is at {worst}.",
        ],
        choices=[t"At {target}" for target in targets],
        plot=plot,
    )
