"""Height, slope and bend of a local parabola."""

from numpy.random import Generator

from coursework.exam.question import Question, find_the_flaw, pick

CHAPTER, KIND, MINUTES = 10, "flaw", 5


def draw(rng: Generator) -> Question:
    x0, a = rng.integers(8, 15), rng.integers(4, 12)
    b, c = rng.integers(3, 10) / 10, rng.integers(2, 10) / 100
    step, p = rng.integers(2, 4), pick(rng, rng.integers(5, 45) / 1000, rng.integers(7, 60) / 100)
    verdicts = ["rejects", "does not reject"]
    return find_the_flaw(
        rng,
        t"""The local parabola at {x0} years is {a} + {b}(*x* − {x0}) + {c}(*x* − {x0})². A test of
        linearity for the whole curve gives a p-value of {p}.""",
        (t"The local slope at {x0} years is ___.", b, b + 2 * c,
         "The squared term is flat at the target, so the slope is the linear term's coefficient."),
        (t"From {x0} to {x0 + step} years, this parabola rises by ___.",
         b * step + c * step**2, b * step,
         t"The bend adds to the rise: {b} × {step} + {c} × {step}²."),
        (t"At {x0 - 1} years, this parabola has height ___.", a - b + c, a - b - c,
         t"The square of −1 is 1, so the height is {a} − {b} + {c}."),
        ("At the 5% level, the test ___ a straight line.",
         verdicts[int(p > 0.05)], verdicts[int(p < 0.05)],
         "It rejects if the p-value is below 0.05."),
    )  # fmt: skip
