"""Match a curve to its bandwidth."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question

CHAPTER, KIND, MINUTES = 1, "figure", 3


def draw(rng: Generator) -> Question:
    x = np.linspace(0, 10, 61)
    y = 5 + 2 * np.sin(x * rng.uniform(0.9, 1.1) + rng.uniform(0, 6)) + rng.normal(0, 0.8, 61)
    widths = rng.permutation([0.25, 1.2, 3.5, 12])
    asked = int(rng.integers(4))

    def plot(*axes: Axes) -> None:
        for ax, h in zip(axes, widths, strict=True):
            w = np.maximum(1 - (np.abs(x - x[:, None]) / h) ** 3, 0) ** 3
            ax.scatter(x, y, color="0.65")
            ax.plot(x, w @ y / w.sum(axis=1))
            ax.set(xlabel="x", ylabel="y")

    return Question(
        t"""The panels show tricube-weighted means of the same rows, with bandwidths
        {np.sort(widths)} in some order. Which panel has bandwidth {widths[asked]}?""",
        f"Panel {asked + 1}",
        steps=[
            "A narrow window chases the noise, and a wide one flattens the shape.",
            t"From the roughest curve to the flattest, the panels are {np.argsort(widths) + 1}.",
        ],
        choices=["Panel 1", "Panel 2", "Panel 3", "Panel 4"],
        plot=plot,
        panels=4,
    )
