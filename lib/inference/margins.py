"""From estimates and their standard errors to intervals."""

from math import erfc, exp, pi, sqrt
from typing import NamedTuple

import numpy as np

from lib._inputs.arrays import Floats
from lib.inference.student import critical_t


class Estimates(NamedTuple):
    """Answers at ascending points, and what is known of their errors."""

    value: Floats
    error: Floats  # the standard error
    freedom: Floats  # the degrees of freedom behind it
    likeness: Floats  # each error's correlation with the one before
    trials: Floats | None = None  # for a chance: the number of yes-or-no rows that it is worth
    tails: float = 1

    def freedom_for(self, simultaneous: bool) -> Floats:
        """A simultaneous band reaches far out, where skewed noise misses more than t says."""
        if not simultaneous:
            return self.freedom
        return np.maximum(self.freedom / self.tails, np.minimum(self.freedom, 10))

    def edges(self, critical: Floats) -> tuple[Floats, Floats]:
        if self.trials is None:
            return self.value - critical * self.error, self.value + critical * self.error
        return chance_edges(self.value, self.trials, critical)


def interval(answers: Estimates, level: float, simultaneous: bool) -> tuple[Floats, Floats]:
    miss = allowed_miss(answers.likeness, level) if simultaneous else 1 - level
    return answers.edges(critical_t(miss, answers.freedom_for(simultaneous)))


def difference(
    one: Estimates, other: Estimates, level: float, simultaneous: bool, correlation: float = 0
) -> tuple[Floats, Floats, Floats]:
    """`one - other` and its interval, from how far each one's own interval reaches (Newcombe)."""
    share = (one.error / np.hypot(one.error, other.error)) ** 2
    first, second = one.freedom_for(simultaneous), other.freedom_for(simultaneous)
    freedom = 1 / (share**2 / first + (1 - share) ** 2 / second)  # Welch's
    if correlation:  # both errors were judged from the same clusters
        freedom = np.minimum(freedom, np.maximum(first, second))
    likeness = share * one.likeness + (1 - share) * other.likeness
    critical = critical_t(allowed_miss(likeness, level) if simultaneous else 1 - level, freedom)
    (low, high), (other_low, other_high) = one.edges(critical), other.edges(critical)

    def together(a: Floats, b: Floats) -> Floats:
        return np.asarray(np.hypot(a - correlation * b, sqrt(1 - correlation**2) * b))

    gap = one.value - other.value
    below = together(one.value - low, other_high - other.value)
    above = together(high - one.value, other.value - other_low)
    return gap, gap - below, gap + above


def allowed_miss(likeness: Floats, level: float) -> float:
    """The chance of a miss to allow at each point, if all are to hold together.

    The curve leaves the band either at the first point or by crossing an edge later, and the less
    alike neighbouring errors are, the more chances it has to cross (Hotelling's tube formula).
    """
    length = np.arccos(np.clip(likeness[1:], -1, 1)).sum()
    low, high = 0.0, 40.0
    for _ in range(50):
        z = (low + high) / 2
        too_low = erfc(z / sqrt(2)) + length / pi * exp(-z * z / 2) > 1 - level
        low, high = (z, high) if too_low else (low, z)
    return max(erfc(z / sqrt(2)), (1 - level) / max(len(likeness), 1))  # Bonferroni's, if kinder


def chance_edges(chance: Floats, trials: Floats, critical: Floats) -> tuple[Floats, Floats]:
    """Wilson's interval, which stays within 0 and 1 and has a width even at 0 or 1."""
    pull = critical**2 / trials

    def lowest(chance: Floats) -> Floats:
        margin = np.sqrt(pull * chance * (1 - chance) + pull**2 / 4)
        wilson = (chance + pull / 2 - margin) / (1 + pull)
        # That stops short if a few rare events happen to bunch, so go at least 80% as far as the
        # arcsine interval, which does not.
        arcsine = np.sin(np.maximum(np.arcsin(np.sqrt(chance)) - 0.8 * np.sqrt(pull) / 2, 0)) ** 2
        return np.asarray(np.minimum(wilson, arcsine).clip(0))

    return np.minimum(lowest(chance), chance), np.maximum(1 - lowest(1 - chance), chance)
