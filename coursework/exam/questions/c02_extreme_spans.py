"""What LOESS becomes at either end of the span."""

from numpy.random import Generator

from coursework.exam.question import Question, Text, pick

CHAPTER, KIND, MINUTES = 2, "explain", 4


def draw(rng: Generator) -> Question:
    levels, each, degree = rng.integers(6, 11), 10 * rng.integers(3, 9), int(rng.integers(3))
    span = pick(rng, 0.05, 50, 100, 200)
    choices = ["A horizontal line", "The OLS line", "The OLS parabola", "The mean at each level"]
    steps: list[Text]
    if span < 1:
        steps = [
            t"""The span asks for {int(span * levels * each)} rows, and the {each} rows at the
            target's own level supply them all.""",
            "No other level gets any weight, so the degree makes no difference.",
        ]
    else:
        steps = [
            "The radius lies far beyond the data, so every row has nearly the same weight.",
            t"Every target therefore gets the same fit: one global polynomial of degree {degree}.",
        ]
    return Question(
        t"""A survey has {levels} levels of schooling, with {each} workers at each. Mean wages
        follow an S-shaped curve. LOESS is fitted with span {span} and degree {degree}. At those
        levels, which of these is it closest to?""",
        choices[3 if span < 1 else degree],
        steps,
        choices=choices,
    )
