"""What sets the width of a band."""

from numpy.random import Generator

from coursework.exam.question import Question, find_the_flaw, pick

CHAPTER, KIND, MINUTES = 3, "flaw", 4


def draw(rng: Generator) -> Question:
    rows, resamples = 100 * rng.integers(2, 9), 200 * rng.integers(3, 11)
    low, width, k = rng.integers(5, 30), 0.6 * rng.integers(2, 9), pick(rng, 2, 3)
    return find_the_flaw(
        rng,
        t"""From {rows} independent rows and {resamples} resamples, a 95% bootstrap band at one *x*
        runs from {low} to {low + width}. The bootstrap estimates there are close to normal.""",
        ("The standard error there is about ___.", round(width / 3.92, 2), round(width / 1.96, 2),
         t"The width, {width}, is 2 × 1.96 standard errors."),
        (t"With {k * k * rows} rows and the same span, the width would be about ___.",
         width / k, round(width / k**2, 2),
         t"The width falls with the square root of the number of rows, here by a factor of {k}."),
        (t"With {k * k * resamples} resamples, the width would be about ___.", width, width / k,
         "More resamples steady the band's ends, but add no information about the curve."),
        ("The number of bootstrap estimates above the band is about ___.",
         resamples / 40, resamples / 20, "Each tail holds 2.5% of them."),
    )  # fmt: skip
