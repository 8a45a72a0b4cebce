"""See bias and variance in a bundle of curves."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 4, "figure", 3


def draw(rng: Generator) -> Question:
    x = np.linspace(0, 1, 60)
    truth = pick(rng, -1, 1) * np.sin(2 * np.pi * x + rng.uniform(0.8, 2.2))
    order, asked = rng.permutation(4), int(rng.integers(4))
    bundles = []
    for case in order:
        degree, spread = (1 if case // 2 else 5), (0.35 if case % 2 else 0.06)
        noise = rng.normal(0, spread * np.sqrt(60 / (degree + 1)), (60, 15))
        bundles.append(np.vander(x, degree + 1) @ np.polyfit(x, truth[:, None] + noise, degree))
    bias, variance = (["low", "high"][part] for part in divmod(order[asked], 2))

    def plot(*axes: Axes) -> None:
        for ax, curves in zip(axes, bundles, strict=True):
            ax.plot(x, curves, "-", color="0.55", linewidth=0.6)
            ax.plot(x, truth, "k--")
            ax.set(xlabel="x", ylabel="y", ylim=(-2, 2))

    return Question(
        t"""Each panel shows one method's curves from 15 samples, with the true curve dashed. Which
        method has {bias} bias and {variance} variance?""",
        f"Panel {asked + 1}",
        steps=[
            t"Bias is the gap from the average curve to the truth, which is {bias} in this panel.",
            t"Variance is the scatter of the curves around their own average, which is {variance}.",
        ],
        choices=["Panel 1", "Panel 2", "Panel 3", "Panel 4"],
        plot=plot,
        panels=4,
    )
