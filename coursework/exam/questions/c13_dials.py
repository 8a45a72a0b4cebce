"""Every method has a dial for flexibility."""

from numpy.random import Generator

from coursework.exam.question import Question, find_the_flaw, pick

CHAPTER, KIND, MINUTES = 13, "flaw", 5


def draw(rng: Generator) -> Question:
    degree, depth = rng.integers(3, 10), rng.integers(3, 7)
    old, new = rng.choice([0.1, 1, 10, 100], 2, replace=False)
    variance, rho, trees = 10 * rng.integers(2, 9), rng.integers(2, 5) / 10, pick(rng, 5, 10, 20)
    bagged = variance * (rho + (1 - rho) / trees)
    ways = ["lowers", "raises"]
    return find_the_flaw(
        rng,
        t"""Several methods are fitted to one large data set. At some *x*, a tree fitted to a
        resample has variance {variance}, and two such trees have correlation {rho}. A mean of *B*
        estimates with variance *v* and correlation *ρ* has variance *ρv* + (1 − *ρ*)*v*/*B*.""",
        (t"A polynomial of degree {degree} has degrees of freedom equal to ___.",
         degree + 1, degree,
         "Each coefficient is one degree of freedom, and the constant counts."),
        (t"The most leaves that a tree of depth {depth} can have is ___.", 2**depth, 2 * depth,
         "Each level can split every leaf in two."),
        (t"Moving ridge's penalty from {old} to {new} ___ its variance.",
         ways[int(new < old)], ways[int(new > old)],
         "A larger penalty shrinks the fit, which lowers variance and adds bias."),
        (t"Bagging {trees} such trees gives a variance of ___.", bagged, variance / trees,
         t"The shared part stays: {rho} × {variance} + {1 - rho} × {variance} / {trees}."),
    )  # fmt: skip
