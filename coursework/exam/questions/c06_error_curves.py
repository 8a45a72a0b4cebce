"""Tell training error from cross-validation error, and choose."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 6, "figure", 3


def draw(rng: Generator) -> Question:
    spans = np.arange(1, 11) / 10
    best, noise, scale = pick(rng, 0.3, 0.5, 0.7, 0.9), rng.integers(4, 12), rng.uniform(10, 20)
    held_out = noise + scale * (spans - best) ** 2
    training = noise + scale * (np.maximum(spans - best, 0) ** 2 - 0.15 * (1.2 - spans))
    curves = rng.permutation([held_out, training])

    def plot(ax: Axes) -> None:
        for curve in curves:
            ax.plot(spans, curve, marker="o")
        ax.set(xlabel="Span", ylabel="MSE", xticks=spans)

    return Question(
        """One curve is the training error of LOESS, and the other is its cross-validation error.
        Which of these spans should predict new rows best?""",
        best,
        steps=[
            "The training error is the lower curve, which keeps falling as the span narrows.",
            t"The cross-validation error is lowest at {best}.",
        ],
        slips={"follows the training error": spans[0]},
        choices=[0.1, 0.3, 0.5, 0.7, 0.9],
        plot=plot,
    )
