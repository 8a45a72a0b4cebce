"""Student's t distribution, which neither NumPy nor the standard library has."""

from statistics import NormalDist

import numpy as np
from numpy.polynomial.legendre import leggauss

from lib._inputs.arrays import Floats

NODES, NODE_WEIGHTS = leggauss(32)
REACH = 9  # a normal density has nothing left this far out


def critical_t(chance: float, freedom: Floats) -> Floats:
    """The size that t exceeds, in either direction, with this chance.

    Put ``s**2 = freedom * log(1 + t**2 / freedom)``. Then s is nearly normal, whatever the degrees
    of freedom, so its tail is easy to integrate and Newton's method soon finds the answer.
    """
    freedom = np.minimum(freedom, 1e12)[..., None]

    def density(s: Floats) -> Floats:
        return np.asarray(np.exp(-s * s / 2) * s / np.sqrt(-np.expm1(-s * s / freedom)))

    def tail(s: Floats) -> Floats:
        return np.asarray(
            (density(s + REACH * (NODES + 1) / 2) @ NODE_WEIGHTS * REACH / 2)[..., None]
        )

    wanted = chance * tail(np.zeros_like(freedom))
    s = np.full_like(freedom, -NormalDist().inv_cdf(chance / 2))
    for _ in range(4):
        area = tail(s)
        s += np.log(area / wanted) * area / density(s)
    return np.asarray(np.sqrt(freedom * np.expm1(s * s / freedom))[..., 0])
