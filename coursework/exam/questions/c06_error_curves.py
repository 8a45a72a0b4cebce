"""Tell training error from cross-validation error, and choose."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question, require

CHAPTER, KIND, MINUTES = 6, "figure", 2


def draw(rng: Generator) -> Question:
    spans = np.arange(1, 10) / 10
    best, noise = int(rng.integers(1, 7)), rng.integers(4, 12)
    bias2, variance = (spans / spans[best]) ** 2 / 2, spans[best] / spans
    scale = noise / (1.5 * variance[0] + bias2[-1] / 4)
    held_out = noise + scale * (bias2 + variance)
    training = noise + scale * (bias2 - variance)
    require(np.sort(held_out)[1] - held_out.min() > 0.002 * noise)
    others = rng.choice([k for k in range(1, 9) if abs(k - best) > 1], 2, replace=False)
    curves = rng.permutation([held_out, training])

    def plot(ax: Axes) -> None:
        for curve in curves:
            ax.plot(spans, curve, marker="o")
        ax.set(xlabel="Span", ylabel="MSE", xticks=spans)

    return Question(
        """One curve is the training error of LOESS, and the other is its cross-validation error.
        Which of these spans should predict new rows best?""",
        spans[best],
        steps=[
            "The training error is the lower curve, which keeps falling as the span narrows.",
            t"The cross-validation error is lowest at {spans[best]}.",
        ],
        slips={"follows the training error": spans[0]},
        choices=spans[sorted([0, best, *others])].tolist(),
        plot=plot,
    )
