"""One wandering series regressed on another."""

from numpy.random import Generator

from coursework.exam.question import Question, pick

CHAPTER, KIND, MINUTES = 9, "explain", 5


def draw(rng: Generator) -> Question:
    case, se = int(rng.integers(3)), rng.integers(8, 20, 2) / 100
    z = [-rng.uniform(3, 6), rng.uniform(-1.3, 1.3), rng.uniform(3, 6)][case]
    slopes = (se * [pick(rng, -1, 1) * rng.uniform(6, 12), z]).round(2)
    table = {
        "Regression": ["Levels", "Yearly changes"],
        "Slope": slopes,
        "Usual standard error": se,
    }
    choices = ["They move in opposite ways", "No link is shown", "They move together"]
    return Question(
        t"""Two series each wander like a random walk for {rng.integers(50, 100)} years. One is
        regressed on the other in two ways.

        {table}

        Only the regression in levels leaves strongly autocorrelated residuals. What is the
        evidence about the two series?""",
        choices[case],
        steps=[
            """The levels are not stationary, so their usual standard error is far too small. Even
            unrelated random walks give such a spurious regression.""",
            t"""The changes can be trusted. Their slope is {slopes[1] / se[1]:.1f} standard errors
            from zero, which is {"not " if case == 1 else ""}statistically significant.""",
        ],
        choices=choices,
    )
