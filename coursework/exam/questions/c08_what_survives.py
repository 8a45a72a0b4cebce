"""Which features of a curve survive a change of span."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

import lib
from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 8, "figure", 3


def draw(rng: Generator) -> Question:
    x, targets = np.arange(0, 100.1, 0.5), np.array([14, 38, 62, 86]) + rng.integers(-3, 4, 4)
    peak, dip, high, low = rng.permutation(targets)
    y = 20 + rng.normal(0, 0.7, len(x)) + 16 * (1.0 * (x == high) - (x == low))
    y += 5 * (np.exp(-(((x - peak) / 7) ** 2)) - np.exp(-(((x - dip) / 7) ** 2)))
    answer, asked, reason = pick(
        rng,
        (peak, "a peak that many rows support", "This peak stays when the span widens."),
        (dip, "a dip that many rows support", "This dip stays when the span widens."),
        (high, "a peak that probably rests on one row", "This spike melts as the span widens."),
        (low, "a dip that probably rests on one row", "This spike melts as the span widens."),
    )

    def plot(*axes: Axes) -> None:
        for ax, span in zip(axes, [0.04, 0.25], strict=True):
            ax.plot(x, lib.Loess(span).fit(x, y).predict(x))
            ax.set(title=f"Span {span}", xlabel="x", ylabel="Fitted y", xticks=targets)

    return Question(
        t"These are two LOESS curves of the same {len(x)} rows. Where is there {asked}?",
        t"At {answer}",
        steps=[reason],
        choices=[t"At {target}" for target in targets],
        plot=plot,
        panels=2,
    )
