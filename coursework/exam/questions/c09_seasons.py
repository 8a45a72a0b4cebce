"""Read a seasonal decomposition."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, find_the_flaw

CHAPTER, KIND, MINUTES = 9, "flaw", 5


def draw(rng: Generator) -> Question:
    trend = rng.integers(40, 90) + rng.integers(-2, 3) * np.arange(4)
    season = rng.permutation([-1, -1, 1, 1]) * rng.integers(4, 12) + rng.permutation([-3, -1, 1, 3])
    remainder = rng.integers(-3, 4, 4)
    y = trend + season + remainder
    adjusted, k, later = y - season, rng.integers(4), trend[-1] + rng.integers(2, 9)
    change = adjusted[2] - adjusted[1]
    table = {"Quarter": [1, 2, 3, 4], "Observed": y, "Trend": trend, "Seasonal": season}
    return find_the_flaw(
        rng,
        t"STL splits sales into a trend, a seasonal part and a remainder.\n\n{table}",
        (t"The remainder in quarter {k + 1} is ___.", remainder[k], y[k] - trend[k],
         "The remainder is what is observed, less both the trend and the seasonal part."),
        ("Seasonally adjusted sales in quarter 1 are ___.", adjusted[0], y[0] + season[0],
         t"Subtract the seasonal part: {y[0]} − ({season[0]})."),
        ("From quarter 2 to quarter 3, seasonally adjusted sales change by ___.",
         change, y[2] - y[1], t"They go from {adjusted[1]} to {adjusted[2]}."),
        (t"If the trend reaches {later} next quarter and the seasons repeat, expect sales of ___.",
         later + season[0], later + season[3], t"That is a first quarter, so add {season[0]}."),
    )  # fmt: skip
