"""What a control holds fixed."""

from numpy.random import Generator

from coursework.exam.question import Question, find_the_flaw, pick

CHAPTER, KIND, MINUTES = 11, "flaw", 5


def draw(rng: Generator) -> Question:
    slope, gamma = rng.integers(5, 13) / 10, rng.integers(2, 6) / 10
    link, years, more = (
        pick(rng, -1, 1) * rng.integers(4, 13) / 10,
        rng.integers(2, 5),
        rng.integers(2, 7),
    )
    short = slope + gamma * link
    return find_the_flaw(
        rng,
        t"""OLS gives wage = {rng.integers(1, 5)} + {slope} × schooling + {gamma} × experience. In
        the same rows, the OLS slope of experience on schooling is {link}.""",
        ("Without the control, the slope of schooling would be ___.",
         short, slope - gamma * link,
         t"By the formula for omitted variable bias, it is {slope} + {gamma} × ({link})."),
        (t"At equal experience, {years} more years of schooling go with a wage higher by ___.",
         years * slope, years * short, t"With the control held fixed, it is {years} × {slope}."),
        (t"Trading a year of schooling for {more} of experience changes the fitted wage by ___.",
         more * gamma - slope, more * gamma + slope, t"It is {more} × {gamma} − {slope}."),
    )  # fmt: skip
