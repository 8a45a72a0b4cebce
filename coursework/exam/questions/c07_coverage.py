"""Count a band's misses in two ways."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, find_the_flaw, require

CHAPTER, KIND, MINUTES = 7, "flaw", 5


def draw(rng: Generator) -> Question:
    truth = rng.integers(10, 30, 3)
    centres = np.tile(truth, (4, 1)) + rng.integers(-4, 5, (4, 3))
    half = rng.integers(2, 4)
    require(np.all(np.abs(centres - truth) != half))
    holds = np.abs(centres - truth) < half
    whole, k = holds.all(axis=1), rng.integers(3)
    table = {"At": ["Left", "Middle", "Right"], "Truth": truth} | {
        f"Band {i}": [t"{c - half} to {c + half}" for c in row] for i, row in enumerate(centres, 1)
    }
    place = ["left", "middle", "right"][k]
    return find_the_flaw(
        rng,
        t"A simulation draws four samples, and makes a band at three points from each.\n\n{table}",
        (t"The coverage at the {place} point is ___%.",
         100 * holds[:, k].mean(), 100 - 100 * holds[:, k].mean(),
         t"The truth there is in {holds[:, k].sum()} of the 4 intervals."),
        ("The pointwise coverage, averaged over the points, is ___%.",
         round(100 * holds.mean()), 100 * whole.mean(),
         t"The truth is in {holds.sum()} of the 12 intervals."),
        ("The simultaneous coverage is ___%.", 100 * whole.mean(), 100 * holds.mean(axis=0).min(),
         t"The truth is inside at all three points in {whole.sum()} of the 4 bands."),
    )  # fmt: skip
