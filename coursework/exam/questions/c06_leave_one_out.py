"""Leave-one-out error by hand."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, require

CHAPTER, KIND, MINUTES = 6, "calculate", 5


def draw(rng: Generator) -> Question:
    x = np.sort(rng.choice(np.arange(1, 20), 5, replace=False))
    y = rng.choice(np.arange(2, 16), 5, replace=False)
    distance = np.abs(x - x[:, None])
    require(np.diff(np.sort(distance)[:, 1:3]).min() > 0)
    predicted = y[distance.argsort()[:, 1]]
    errors = y - predicted
    answer = np.mean(errors**2)
    return Question(
        t"""{dict(x=x, y=y)}

        A method predicts with the *y* of the one row whose *x* is nearest to the target. Find its
        leave-one-out mean squared error.""",
        answer,
        steps=[
            t"With each row left out in turn, the nearest other row predicts {predicted}.",
            t"The errors are {errors}.",
            t"Their mean square is ({errors**2:+}) / 5 = {answer}.",
        ],
        slips={
            "lets each row predict itself, which is the training error": 0,
            "does not square the errors": np.abs(errors).mean(),
            "divides by 4": answer * 5 / 4,
        },
    )
