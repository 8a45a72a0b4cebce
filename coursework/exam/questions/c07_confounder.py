"""An association with a third variable behind it."""

import numpy as np
from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 7, "explain", 6


def draw(rng: Generator) -> Question:
    base, effect = rng.integers(10, 20), rng.integers(1, 5)
    city = pick(rng, -1, 1) * pick(rng, 4, 8)
    shares = rng.choice([25, 50, 75], 2)
    pooled = effect + city * (shares[1] - shares[0]) / 100
    table = {
        "Workers": ["Untrained", "Trained"],
        "Mean wage in the country": [base, base + effect],
        "Mean wage in the city": [base + city, base + city + effect],
        "Per cent who live in the city": shares,
    }
    choices = ["It is smaller", "It is the same", "It is larger"]
    return Question(
        t"""{table}

        A newspaper ignores where workers live, and reports the trained workers' mean wage minus
        that of the untrained. How does its number compare with the same difference within one
        place? Say also whether the difference within a place must be the effect of training.""",
        choices[int(np.sign(pooled - effect)) + 1],
        steps=[
            t"""Within a place the difference is {effect}. Living in the city goes with {city} in
            wages, so overall it is {effect} + ({city}) × ({shares[1] / 100} − {shares[0] / 100})
            = {pooled}.""",
            "It need not be: trained workers may differ in other ways, such as ability.",
        ],
        choices=choices,
    )
