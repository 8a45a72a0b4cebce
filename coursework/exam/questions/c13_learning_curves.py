"""Would more rows help?"""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question

CHAPTER, KIND, MINUTES = 13, "figure", 3


def draw(rng: Generator) -> Question:
    n, noise = np.arange(50, 401, 25), rng.integers(3, 9)
    order, asked = rng.permutation(4), int(rng.integers(4))
    floors = noise * (1 + order // 2 * rng.uniform(1.1, 1.5))
    gaps = noise * np.where(order % 2, rng.uniform(0.8, 0.95), 0.3)[:, None]
    gaps = gaps * (50 / n) ** np.where(order % 2, 0.4, 1.2)[:, None]
    biased, variable = divmod(order[asked], 2)
    advice = [
        "neither more rows nor more flexibility would help much",
        "more rows would help, and could bring the error down to the noise",
        "more flexibility would help, but more rows alone would not",
        "more rows would help, but would leave the error far above the noise",
    ]

    def plot(*axes: Axes) -> None:
        for ax, floor, gap in zip(axes, floors, gaps, strict=True):
            ax.plot(n, floor + gap)
            ax.plot(n, floor - gap)
            ax.set(xlabel="Rows", ylabel="MSE", ylim=(0, 3.6 * noise), xticks=[100, 250, 400])

    return Question(
        t"""These are four models' learning curves: held-out error is solid, and training error is
        dashed. The noise variance is {noise}. For which model is it true that, beyond 400 rows,
        {advice[order[asked]]}?""",
        f"Panel {asked + 1}",
        steps=[
            t"""More rows close the gap between the curves, and here it is
            {["small", "large"][variable]}.""",
            t"""The level that they approach is noise plus bias², and here it is
            {["at", "well above"][biased]} the noise variance.""",
        ],
        choices=["Panel 1", "Panel 2", "Panel 3", "Panel 4"],
        plot=plot,
        panels=4,
    )
