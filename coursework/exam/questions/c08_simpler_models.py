"""Compare a curve with simpler models before reporting it."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question

CHAPTER, KIND, MINUTES = 8, "explain", 5


def draw(rng: Generator) -> Question:
    case, base = int(rng.integers(3)), 10 * rng.integers(20, 60)
    line = base + (rng.integers(1, 4) if case == 0 else -rng.integers(40, 90))
    loess = line + (-rng.integers(40, 90) if case == 2 else rng.integers(-2, 6))
    errors = np.array([base, line, loess])
    choices = ["*x* is of no clear use", "A line is enough", "The curve is needed"]
    reasons = [
        "Neither model that uses *x* clearly beats the overall mean.",
        "The line clearly beats the overall mean, and LOESS does not clearly beat the line.",
        "LOESS clearly beats the line, so the bend helps to predict.",
    ]
    return Question(
        t"""You have fitted three models to your own file.

        { {"Model": ["Overall mean", "Line", "LOESS"], "Leave-one-out MSE": errors} }

        A difference between two of these scores has a standard error of about
        {rng.integers(6, 12)}. What should you report about predicting *y*? Say also why the lowest
        score does not settle it by itself.""",
        choices[case],
        steps=[
            reasons[case],
            """The scores are estimates. A lead of under about two standard errors could be luck,
            and then the simpler model will do.""",
        ],
        choices=choices,
    )
