"""See an interaction."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 12, "figure", 3


def draw(rng: Generator) -> Question:
    x, z = np.linspace(0, 10, 50), np.array([0, 1, 2])
    curve = pick(rng, np.sin(x / 2.5), np.sqrt(x / 10), np.tanh(x - 5) / 2, (x / 10) ** 2)
    shape = pick(rng, -3, 3) * (curve - curve[0])[:, None]
    step = pick(rng, -1, 1) * rng.uniform(1.2, 2) * (z - 1)
    surfaces = [shape + step, shape * (z - 0.7) + step / 3, shape + 0 * z, 0 * shape + step]
    order, asked = rng.permutation(4), int(rng.integers(4))
    finding, sign = [
        ("both predictors matter, and an additive model is right", "The curves bend in parallel."),
        ("an additive model would miss an interaction", "The gap between curves changes with *x*."),
        ("*z* is a useless predictor", "The three curves coincide."),
        ("*x* is a useless predictor", "The three curves are flat."),
    ][order[asked]]

    def plot(*axes: Axes) -> None:
        for ax, case in zip(axes, order, strict=True):
            ax.plot(x, 10 + surfaces[case])
            ax.set(xlabel="x", ylabel="Mean of y")

    return Question(
        t"""Each panel shows the mean of *y* against *x*, at a low (solid), a middle (dashed) and a
        high (dotted) value of *z*. In which panel is it true that {finding}?""",
        f"Panel {asked + 1}",
        steps=[sign],
        choices=["Panel 1", "Panel 2", "Panel 3", "Panel 4"],
        plot=plot,
        panels=4,
    )
