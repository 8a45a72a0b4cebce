"""Recognise dependence in residuals over time."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question, require

CHAPTER, KIND, MINUTES = 9, "figure", 3


def draw(rng: Generator) -> Question:
    months = np.arange(48)
    series = rng.normal(size=(4, 48))
    for month in months[1:]:
        series[:2, month] += np.array([0.9, -0.9]) * series[:2, month - 1]
    series[2] = np.sin(2 * np.pi * (months + rng.integers(12)) / 12) + 0.15 * series[2]
    series = (series - series.mean(axis=1, keepdims=True)) / series.std(axis=1, keepdims=True)
    lag1, lag12 = ((series[:, k:] * series[:, :-k]).mean(axis=1) for k in (1, 12))
    require(lag1[0] > 0.75, lag12[0] < 0, lag1[1] < -0.8, abs(lag1[3]) < 0.1)
    order, asked = rng.permutation(4), int(rng.integers(4))
    finding, sign = [
        ("positive serial correlation with no season", "Long runs lie on one side, irregularly."),
        ("negative serial correlation", "The sign flips nearly every month."),
        ("a seasonal pattern", "The same swing comes back every 12 months."),
        ("independent noise", "One month says nothing about the next: no long runs, no zigzag."),
    ][order[asked]]

    def plot(*axes: Axes) -> None:
        for ax, residuals in zip(axes, series[order], strict=True):
            ax.plot(months, residuals, linewidth=0.8, marker=".")
            ax.set(xlabel="Month", ylabel="Residual", xticks=range(0, 49, 12))

    return Question(
        t"These are the residuals from four monthly trends. Which panel shows {finding}?",
        f"Panel {asked + 1}",
        steps=[sign],
        choices=["Panel 1", "Panel 2", "Panel 3", "Panel 4"],
        plot=plot,
        panels=4,
    )
