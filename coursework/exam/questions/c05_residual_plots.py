"""What a residual plot shows."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 5, "figure", 3


def draw(rng: Generator) -> Question:
    x = np.linspace(0, 10, 80)
    noise = rng.normal(0, 0.8, (4, 80)).clip(-1.8, 1.8)
    noise[0] += pick(rng, -1, 1) * ((x - 5) ** 2 - 8.5) / 5
    noise[1] *= 0.1 + pick(rng, x, 10 - x) / 3.5
    noise[2, rng.integers(15, 65)] = pick(rng, -7, 7)
    order, asked = rng.permutation(4), int(rng.integers(4))
    finding, sign = [
        ("a bend that the fit has missed", "The residuals' mean changes with *x*, in an arc."),
        ("noise whose variance changes with *x*", "The residuals fan out, around a mean of zero."),
        ("one outlier in an otherwise good fit", "One residual lies far from an even cloud."),
        ("nothing wrong with the fit", "The residuals form an even cloud around zero."),
    ][order[asked]]

    def plot(*axes: Axes) -> None:
        for ax, residuals in zip(axes, noise[order], strict=True):
            ax.scatter(x, residuals - residuals.mean(), color="0.3")
            ax.axhline(0, linewidth=0.8)
            ax.set(xlabel="x", ylabel="Residual")

    return Question(
        t"These are the residuals of four fits. Which panel shows {finding}?",
        f"Panel {asked + 1}",
        steps=[sign],
        choices=["Panel 1", "Panel 2", "Panel 3", "Panel 4"],
        plot=plot,
        panels=4,
    )
