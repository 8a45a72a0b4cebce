"""Read a plot of the slope, which is not a plot of the curve."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question

CHAPTER, KIND, MINUTES = 10, "figure", 3


def draw(rng: Generator) -> Question:
    x, targets = np.linspace(0, 20, 201), np.array([4, 8, 12, 16])
    order, asked = rng.permutation(4), int(rng.integers(4))
    nearness = np.exp(-(((x[:, None] - targets) / 2) ** 2))
    nearness /= nearness.sum(axis=1, keepdims=True)
    slope = nearness @ (np.array([1, -1, 1, -1])[order] * rng.uniform(0.8, 1.3, 4))
    margin = nearness @ np.array([0.4, 0.4, 1.9, 1.9])[order]
    way = ["rising", "falling"][order[asked] % 2]
    sure = order[asked] < 2

    def plot(ax: Axes) -> None:
        ax.fill_between(x, slope - margin, slope + margin, color="0.5", alpha=0.35)
        ax.plot(x, slope)
        ax.axhline(0, linewidth=0.8)
        ax.set(xlabel="x", ylabel="Local slope", xticks=targets)

    return Question(
        t"""The figure shows the *slope* of a fitted curve, with a 95% band. Where is the fitted
        curve {way}, with a slope that {"is" if sure else "is not"} statistically significant?""",
        t"At {targets[asked]}",
        steps=[
            t"""The curve is {way} where its slope is {"above" if way == "rising" else "below"}
            zero.""",
            t"At {targets[asked]} the band {'leaves out' if sure else 'includes'} zero.",
        ],
        choices=[t"At {target}" for target in targets],
        plot=plot,
    )
