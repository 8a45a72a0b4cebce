"""The radius follows the density of the rows."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from coursework.exam.question import Question, pick, require

CHAPTER, KIND, MINUTES = 2, "figure", 3


def draw(rng: Generator) -> Question:
    counts = rng.permutation([7, 15, 30, 60])
    width = 10 * rng.integers(1, 5)
    x = width * np.concatenate(
        [k + (np.arange(n) + rng.random(n)) / n for k, n in enumerate(counts)]
    )
    y = 20 + 4 * np.sin(x / width + rng.uniform(0, 6)) + rng.normal(0, 1, len(x))
    targets = width * (np.arange(4) + 0.5)
    radii = np.sort(np.abs(x - targets[:, None]))[:, 4]
    word, best = pick(rng, ("largest", radii.argmax()), ("smallest", radii.argmin()))
    require(np.diff(np.log(np.sort(radii))).min() > 0.4)

    def plot(ax: Axes) -> None:
        ax.scatter(x, y, color="0.3")
        ax.set(xlabel="x", ylabel="y", xticks=targets)

    return Question(
        t"LOESS with span 0.05 is fitted to these {len(x)} rows. Where is its radius {word}?",
        t"At {targets[best]}",
        steps=[
            "The span fixes the number of rows, so the radius is large where rows are sparse.",
            t"From left to right, the radii are {radii.round(1)}.",
        ],
        choices=[t"At {target}" for target in targets],
        plot=plot,
    )
