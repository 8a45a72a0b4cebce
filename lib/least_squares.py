"""Weighted least squares for a polynomial, which every model here ends in."""

import numpy as np

from lib._inputs.arrays import Floats


def least_squares(x: Floats, weights: Floats, degree: int, at: float) -> Floats:
    """Each row's share in the fitted polynomial's value at one point: that value is ``shares @ y``.

    With uncorrelated terms, a regression is a sum of one-term regressions. For a line this is the
    familiar ``1/n + (x - mean) * (at - mean) / sum((x - mean)**2)``. With no weight it is NaN.
    """
    if (weights < 0).any():
        raise ValueError("a row's weight is negative; give the rows that are too far away 0")
    if not weights.any():
        return np.full(len(x), np.nan)
    terms = uncorrelated_terms(np.append(x, at), np.append(weights, 0), degree)
    return weights * sum(term[:-1] * term[-1] for term in terms)


def uncorrelated_terms(x: Floats, weights: Floats, degree: int) -> list[Floats]:
    """A constant, a line, a parabola and so on, each with the earlier ones regressed out.

    Each has a weighted sum of squares of 1. They start from 1, (x - a), (x - a)(x - b), ... in
    place of 1, x, x**2, where a, b, ... are the rows at which the term before weighs most. That
    loses no digits on clustered x. And with only k distinct x, every term past the k-th is exactly
    zero, which lowers the degree. Arrays with several lines give a regression for each line.
    """
    extent = np.ptp(x) or 1.0
    terms: list[Floats] = []
    product = np.ones_like(weights)
    for power in range(degree + 1):
        if power:
            heaviest = (weights * product**2).argmax(axis=-1, keepdims=True)
            product = product * (x - np.take_along_axis(x, heaviest, axis=-1)) / extent
        term = product
        for earlier in terms:
            term = term - earlier * _weighted_sum(weights, earlier, term)
        size = np.sqrt(_weighted_sum(weights, term, term))
        terms.append(term / np.where(size > 0, size, np.inf))
    return terms


def _weighted_sum(weights: Floats, a: Floats, b: Floats) -> Floats:
    total: Floats = np.einsum("...i,...i,...i->...", weights, a, b)
    return total[..., None]
