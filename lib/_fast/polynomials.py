"""Recognise a kernel that is a polynomial, from its values alone."""

from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from lib._inputs.arrays import Floats
from lib.kernels import Kernel


class PolynomialKernel(NamedTuple):
    """``(1 - u**inner)**outer``."""

    inner: int
    outer: int

    def weight(self, u: Floats) -> Floats:
        return _power(1 - _power(u, self.inner), self.outer)

    def squared(self) -> PolynomialKernel:
        return PolynomialKernel(self.inner, 2 * self.outer)


def as_polynomial(kernel: Kernel) -> PolynomialKernel | None:
    gaps = np.abs(SHAPES - kernel(U.copy())).max(axis=1)
    return CANDIDATES[gaps.argmin()] if gaps.min() < 1e-14 else None


def quickened(kernel: Kernel) -> Kernel:
    """The same kernel, by plain multiplication if it is a polynomial."""
    polynomial = as_polynomial(kernel)
    return polynomial.weight if polynomial else kernel


@cache
def expansion(kernel: PolynomialKernel, about: int) -> Floats:
    """Entry [j, i] multiplies ``a**i * b**j`` in the kernel at ``about + a + b``."""
    u = np.polynomial.Polynomial([about, 1])
    coefficients = ((1 - u**kernel.inner) ** kernel.outer).coef.astype(float)
    table = np.zeros((len(coefficients), len(coefficients)))
    for k, coefficient in enumerate(coefficients):
        for j in range(k + 1):
            table[j, k - j] = coefficient * comb(k, j)
    return table


def powers(base: Floats, count: int) -> Floats:
    """``base**0, base**1, ...`` along a new first axis."""
    table = np.empty((count, *base.shape))
    table[0] = 1
    for k in range(1, count):
        np.multiply(table[k - 1], base, out=table[k])
    return table


def _power(base: Floats, exponent: int) -> Floats:
    result = base if exponent else np.ones_like(base)
    for _ in range(exponent - 1):  # many times quicker than **
        result = result * base
    return result


U = np.linspace(0, 1, 257)
CANDIDATES = [PolynomialKernel(inner, outer) for inner in (1, 2, 3) for outer in range(4)]
SHAPES = np.array([candidate.weight(U) for candidate in CANDIDATES])
