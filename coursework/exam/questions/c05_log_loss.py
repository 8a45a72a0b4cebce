"""Score probabilities of a yes-or-no outcome."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question

CHAPTER, KIND, MINUTES = 5, "calculate", 4


def draw(rng: Generator) -> Question:
    y = rng.permutation([0, 0, 1, 1])
    p = rng.choice(np.arange(1, 10), 4, replace=False) / 10
    given = np.where(y, p, 1 - p)
    answer = -np.log(given).mean()
    return Question(
        t"""{ {"Outcome (1 is yes)": y, "Predicted probability of yes": p} }

        Find the log loss: the mean over the rows, with natural logarithms.""",
        answer,
        steps=[
            t"The probabilities given to what happened are {given}.",
            t"Minus their logarithms are {-np.log(given)}, with mean {answer}.",
        ],
        slips={
            "uses the probability of yes in every row": -np.log(p).mean(),
            "uses logarithms to base 10": answer / np.log(10),
            "gives the sum": 4 * answer,
        },
    )
