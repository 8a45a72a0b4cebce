"""Read a calibration curve."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question

CHAPTER, KIND, MINUTES = 5, "figure", 3


def draw(rng: Generator) -> Question:
    predicted = np.linspace(0.05, 0.95, 10)
    logit, strength = np.log(predicted / (1 - predicted)), rng.uniform(1, 1.4)
    logits = np.array([logit - strength, logit + strength, logit / (1 + strength), logit])
    order, asked = rng.permutation(4), int(rng.integers(4))
    observed = rng.binomial(1500, 1 / (1 + np.exp(-logits[order]))) / 1500
    finding, sign = [
        ("always too high", "Yes happens less often than predicted: the curve is below the line."),
        ("always too low", "Yes happens more often than predicted: the curve is above the line."),
        ("too close to 0 and 1", "The observed shares are nearer to a half than was predicted."),
        ("well calibrated", "Yes happens as often as predicted: the curve follows the line."),
    ][order[asked]]

    def plot(*axes: Axes) -> None:
        for ax, shares in zip(axes, observed, strict=True):
            ax.plot(predicted, shares, marker="o")
            ax.plot([0, 1], [0, 1], linewidth=0.8)
            ax.set(xlabel="Predicted probability", ylabel="Share that were yes")

    return Question(
        t"""These are four models' calibration curves for a yes-or-no outcome. Which model's
        probabilities are {finding}?""",
        f"Panel {asked + 1}",
        steps=[sign],
        choices=["Panel 1", "Panel 2", "Panel 3", "Panel 4"],
        plot=plot,
        panels=4,
    )
