"""An interval for the mean, and one for a new row."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 10, "explain", 6


def draw(rng: Generator) -> Question:
    case, height = int(rng.integers(3)), rng.integers(25, 45)
    se, sigma = rng.integers(6, 12) / 10, rng.integers(3, 6)
    narrow, wide = 1.96 * se, 1.96 * np.hypot(se, sigma)
    gap = [
        rng.uniform(0.2, 0.8) * narrow,
        rng.uniform(0.5, 0.85) * wide,
        rng.uniform(1.3, 1.7) * wide,
    ]
    wage = round(height + pick(rng, -1, 1) * gap[case], 1)
    choices = ["Inside both", "Inside the prediction interval only", "Outside both"]
    return Question(
        t"""At some level of schooling the fitted mean wage is {height}, with standard error {se}.
        Wages scatter normally around their mean, with standard deviation {sigma}. A new worker
        there earns {wage}. Is that inside the 95% confidence interval for the mean, and the 95%
        prediction interval? Say also which of the two tells you whether this worker is
        unusual.""",
        choices[case],
        steps=[
            t"""The intervals are {height} ± 1.96 × {se}, or ± {narrow}, and
            {height} ± 1.96 × √({se}² + {sigma}²), or ± {wide}.""",
            "The prediction interval does, since only it includes the scatter of individuals.",
        ],
        choices=choices,
    )
