"""From estimates and their standard errors to intervals and p-values."""

from math import erfc, exp, expm1, pi, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss

from lib._inputs.arrays import Floats

NODES, NODE_WEIGHTS = leggauss(32)
REACH = 9  # a normal density has nothing left this far out
FEWEST_DF = 2


class Estimates(NamedTuple):
    """Answers at ascending points, and what is known of their errors."""

    value: Floats
    se: Floats
    bias: Floats
    df: Floats
    correlation: Floats  # of each error with the next
    trials: Floats | None = None  # for a probability: how many independent rows it is worth

    @property
    def error(self) -> Floats:
        return np.hypot(self.se, self.bias)

    def critical(self, level: float, simultaneous: bool) -> Floats:
        miss = allowed_miss(self.correlation, level) if simultaneous else 1 - level
        return critical_t(miss, self.df.clip(FEWEST_DF))

    def edges(self, critical: Floats) -> tuple[Floats, Floats]:
        if self.trials is None:
            return self.value - critical * self.error, self.value + critical * self.error
        p, shift = self.value, critical**2 / self.trials  # Wilson's interval
        centre, margin = p + shift / 2, np.sqrt(shift * p * (1 - p) + shift**2 / 4)
        return ((centre - margin) / (1 + shift)).clip(0, p), ((centre + margin) / (1 + shift)).clip(
            p, 1
        )

    def interval(self, level: float, simultaneous: bool = False) -> tuple[Floats, Floats]:
        return self.edges(self.critical(level, simultaneous))

    def p_value(self) -> float:
        """One less the level at which the simultaneous band would just touch zero."""
        least = max(t_tail(np.abs(self.value) / self.error, self.df.clip(FEWEST_DF)).min(), 1e-300)
        z = -NormalDist().inv_cdf(min(least, 1) / 2)
        return float(min(tube(z, _length(self.correlation)), least * len(self.value), 1))


def difference(
    one: Estimates, other: Estimates, level: float, simultaneous: bool
) -> tuple[Estimates, Floats, Floats]:
    """`one - other` and its interval, from how far each one's own interval reaches (Newcombe)."""
    share = (one.error / np.hypot(one.error, other.error)) ** 2
    gap = Estimates(
        one.value - other.value,
        np.hypot(one.se, other.se),
        np.hypot(one.bias, other.bias),
        1
        / (share**2 / one.df.clip(1, 1e12) + (1 - share) ** 2 / other.df.clip(1, 1e12)),  # Welch's
        share[1:] * one.correlation + (1 - share[1:]) * other.correlation,
    )
    critical = gap.critical(level, simultaneous)
    (low, high), (other_low, other_high) = one.edges(critical), other.edges(critical)
    below = np.hypot(one.value - low, other_high - other.value)
    above = np.hypot(high - one.value, other.value - other_low)
    return gap, gap.value - below, gap.value + above


def tube(z: float, length: float) -> float:
    """Hotelling's tube formula: the probability that a curve of normal errors ever passes ±z.

    It does so either at the first point or by crossing later, and the less alike neighbouring
    errors are, the greater the `length` over which it can cross.
    """
    crossings = length / pi * exp(-z * z / 2)  # the expected number, taken to be Poisson
    return -expm1(-crossings) + erfc(z / sqrt(2)) * exp(-crossings)


def _length(correlation: Floats) -> float:
    return float(np.arccos(np.abs(correlation).clip(0, 1)).sum())


def allowed_miss(correlation: Floats, level: float) -> float:
    """The probability of a miss to allow at each point, if all are to hold together."""
    length, low, high = _length(correlation), 0.0, 40.0
    for _ in range(50):
        z = (low + high) / 2
        low, high = (z, high) if tube(z, length) > 1 - level else (low, z)
    return max(erfc(z / sqrt(2)), (1 - level) / (len(correlation) + 1))  # Bonferroni's, if kinder


# NumPy has no Student's t. But s = sqrt(df * log(1 + t**2 / df)) is nearly normal for any df, so
# its tail is easy to integrate, and Newton's method soon finds a quantile.


def _density(s: Floats, df: Floats) -> Floats:
    return np.asarray(np.exp(-s * s / 2) * s / np.sqrt(-np.expm1(-s * s / df)))


def _area(s: Floats, df: Floats) -> Floats:
    heights = _density(s[..., None] + REACH * (NODES + 1) / 2, df[..., None])
    return np.asarray(heights @ NODE_WEIGHTS * REACH / 2)


def t_tail(t: Floats, df: Floats) -> Floats:
    """The probability that Student's t exceeds this size, in either direction."""
    df = np.minimum(df, 1e12)
    return _area(np.sqrt(df * np.log1p(t * t / df)), df) / _area(np.zeros_like(df), df)


def critical_t(probability: float, df: Floats) -> Floats:
    """The size that Student's t exceeds, in either direction, with this probability."""
    df = np.minimum(df, 1e12)
    wanted = probability * _area(np.zeros_like(df), df)
    s = np.full_like(df, -NormalDist().inv_cdf(probability / 2))
    for _ in range(4):
        area = _area(s, df)
        s += np.log(area / wanted) * area / _density(s, df)
    return np.asarray(np.sqrt(df * np.expm1(s * s / df)))
