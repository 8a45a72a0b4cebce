"""Read a normal Q-Q plot of the residuals."""

from statistics import NormalDist

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question

CHAPTER, KIND, MINUTES = 5, "figure", 3


def draw(rng: Generator) -> Question:
    z = np.array([NormalDist().inv_cdf((k + 0.5) / 60) for k in range(60)])
    draws = np.sort(z + rng.normal(0, 0.1, (4, 60)))
    bend = rng.uniform(0.6, 0.8)
    shapes = np.array([np.exp(bend * draws[0]), -np.exp(-bend * draws[1]), *draws[2:]])
    shapes[2] += bend * shapes[2] ** 3
    shapes = (shapes - shapes.mean(axis=1, keepdims=True)) / shapes.std(axis=1, keepdims=True)
    order, asked = rng.permutation(4), int(rng.integers(4))
    finding, sign = [
        ("skewed to the right", "Both ends lie above the line: a long upper tail, a short lower."),
        ("skewed to the left", "Both ends lie below the line: a long lower tail, a short upper."),
        ("heavy in both tails", "The low end lies below the line, and the high end above it."),
        ("close to normal", "The points follow the line."),
    ][order[asked]]

    def plot(*axes: Axes) -> None:
        for ax, residuals in zip(axes, shapes[order], strict=True):
            ax.scatter(z, residuals, color="0.3")
            ax.plot(z, z, linewidth=0.8)
            ax.set(xlabel="Normal quantile", ylabel="Standardised residual")

    return Question(
        t"These are Q-Q plots of four sets of residuals. Which set is {finding}?",
        f"Panel {asked + 1}",
        steps=[sign],
        choices=["Panel 1", "Panel 2", "Panel 3", "Panel 4"],
        plot=plot,
        panels=4,
    )
