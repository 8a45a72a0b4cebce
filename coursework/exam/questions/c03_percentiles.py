"""Read a percentile interval."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question, pick, require

CHAPTER, KIND, MINUTES = 3, "figure", 4


def draw(rng: Generator) -> Question:
    estimates = np.sort(rng.integers(10, 40) + rng.gamma(6, rng.uniform(1.5, 2.5), 399))
    level, end = pick(rng, 40, 60, 80), pick(rng, "lower", "upper")
    tail = (100 - level) / 2
    percent = tail if end == "lower" else 100 - tail
    unhalved = 2 * tail if end == "lower" else level
    answer, slip = np.percentile(estimates, [percent, unhalved]).round(1)
    require(abs(slip - answer) > np.ptp(estimates) / 20)
    choices = answer + (slip - answer) * (np.arange(4) - rng.integers(3))

    def plot(ax: Axes) -> None:
        ax.plot(estimates, np.arange(1, 400) / 399 * 100)
        ax.locator_params(axis="x", nbins=20, integer=True)
        ax.set(xlabel="Bootstrap estimate", ylabel="Per cent at or below", yticks=range(0, 101, 10))

    return Question(
        t"""The figure shows what share of 399 bootstrap estimates lie at or below each value. What
        is the {end} end of the {level}% percentile confidence interval?""",
        answer,
        steps=[
            t"""The interval leaves {tail}% in each tail. The curve reaches {percent}% at
            {answer}."""
        ],
        slips={"leaves the whole remainder in one tail": slip},
        choices=np.sort(choices).tolist(),
        plot=plot,
    )
