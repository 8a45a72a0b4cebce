"""Pointwise coverage is not simultaneous coverage."""

from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 7, "calculate", 4


def draw(rng: Generator) -> Question:
    level, points = pick(rng, 85, 88, 90, 92, 94, 95), rng.integers(4, 13)
    all_hold = (level / 100) ** points
    return Question(
        t"""A band has pointwise coverage of {level}% at each of {points} points, which are so far
        apart that their misses are independent. What is the probability, in per cent, that it
        misses the true curve at one or more of them?""",
        100 * (1 - all_hold),
        steps=[
            t"""It holds at all of them with probability {level / 100} to the power {points}:
            {all_hold}.""",
            t"It misses somewhere with probability 1 − {all_hold}, or {100 * (1 - all_hold)}%.",
        ],
        slips={
            "gives the probability of no miss": 100 * all_hold,
            "adds up the probabilities of a miss": points * (100 - level),
            "takes the pointwise level for the whole curve": 100 - level,
        },
    )
