"""Read a regression discontinuity."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 11, "figure", 3


def draw(rng: Generator) -> Question:
    cutoff, offsets = 10 * int(rng.integers(3, 8)), np.arange(-19.5, 20)
    jump, slope = pick(rng, -15, -10, -5, 5, 10, 15), pick(rng, -0.75, -0.5, 0.5, 0.75)
    y = 10 * rng.integers(4, 8) + slope * offsets + jump * (offsets > 0) + rng.normal(0, 0.6, 40)
    sides = jump + 20 * slope

    def plot(ax: Axes) -> None:
        ax.scatter(cutoff + offsets, y, color="0.2")
        ax.axvline(cutoff, linestyle="--", linewidth=0.8)
        ax.locator_params(axis="y", steps=[5, 10])
        ax.set(xlabel="Score", ylabel="Mean outcome")

    return Question(
        t"""A programme takes everyone whose score is above {cutoff}, and nothing else changes
        there. Which number is closest to its effect on those near the cutoff?""",
        jump,
        steps=[t"Follow each side's trend to the cutoff. The step from left to right is {jump}."],
        slips={
            "takes the left side minus the right": -jump,
            "compares the means of the two sides": sides,
            "does both": -sides,
        },
        plot=plot,
    )
