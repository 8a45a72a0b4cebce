"""Weighted least squares for a polynomial, which every model here ends in."""

from itertools import combinations_with_replacement

import numpy as np

from lib._inputs.arrays import Floats, Mask, Target

RANK_TOLERANCE = 1e-11  # a singular value below this is rounding


def least_squares(x: Floats, weights: Floats, degree: int, at: Target) -> Floats:
    """Each row's share in the fitted polynomial's value at one point: that value is ``shares @ y``.

    With uncorrelated terms, a regression is a sum of one-term regressions. For a line this is the
    familiar ``1/n + (x - mean) * (at - mean) / sum((x - mean)**2)``. With no weight it is NaN.
    """
    if weights.min() < 0:
        raise ValueError("a row's weight is negative; give the rows that are too far away 0")
    if not weights.any():
        return np.full(len(x), np.nan)
    if x.ndim == 2:
        # Tied rows may not determine the polynomial at this point, which lowers the degree.
        shares = regression(polynomial_terms(np.vstack([x, at]) - at, degree), weights)
        return least_squares(x, weights, degree - 1, at) if np.isnan(shares[0]) else shares
    terms = uncorrelated_terms(np.concatenate([x, [at]]), np.concatenate([weights, [0]]), degree)
    return np.asarray(weights * (terms[:, -1] @ terms[:, :-1]))


def uncorrelated_terms(x: Floats, weights: Floats, degree: int) -> Floats:
    """A constant, a line, a parabola and so on, each with the earlier ones regressed out.

    This is Gram-Schmidt, and each term has a weighted sum of squares of 1. They start from 1,
    (x - a), (x - a)(x - b), ... in place of 1, x, x**2, where a, b, ... are the rows at which the
    term before weighs most. That loses no digits on clustered x. And with only k distinct x, every
    term past the k-th is exactly zero, which lowers the degree. If x and the weights are matrices,
    each of their rows is a regression of its own.
    """
    extent = (x.max() - x.min()) or 1.0
    terms = np.ones((degree + 1, *weights.shape))
    for power in range(1, degree + 1):
        heaviest = (weights * terms[power - 1] ** 2).argmax(axis=-1)
        root = x[heaviest] if x.ndim == 1 else x[np.arange(len(x)), heaviest, None]
        terms[power] = terms[power - 1] * ((x - root) / extent)
    for power, term in enumerate(terms):
        for earlier in terms[:power]:
            term -= earlier * np.vecdot(weights * earlier, term)[..., None]
        norm = np.sqrt(np.vecdot(weights * term, term))[..., None]
        term /= np.where(norm > 0, norm, np.inf)
    return terms


def polynomial_terms(x: Floats, degree: int) -> Floats:
    """The columns of x, rescaled; for degree 2 also their squares and their products in pairs."""
    x = x / np.where(x.any(axis=0), np.abs(x).max(axis=0), 1)  # so that squares cannot overflow
    pairs = combinations_with_replacement(x.T, 2) if degree == 2 else []
    return np.column_stack([x if degree else x[:, :0], *(a * b for a, b in pairs)])


def regression(design: Floats, weights: Floats) -> Floats:
    """Each row's share in a multiple regression's value at one more row, the last of `design`.

    It is NaN if the rows do not determine that value.
    """
    used = weights > 0
    terms, estimable = uncorrelated_columns(design[np.append(used, True)], weights[used])
    shares = np.zeros(len(weights))
    shares[used] = weights[used] * (terms[:-1] @ terms[-1])
    return shares if estimable[0] else shares * np.nan


def uncorrelated_columns(design: Floats, weights: Floats) -> tuple[Floats, Mask]:
    """A constant and the design's principal components, each with a weighted sum of squares of 1.

    Rows past the last weight are targets. The mask says which of those are estimable: a target is
    not if it differs from the data in a direction in which the data do not vary.
    """
    n, total = len(weights), weights.sum()
    design = design - design[weights.argmax()]  # so that a constant column is exactly zero
    design /= np.where(design[:n].any(axis=0), np.abs(design[:n]).max(axis=0), 1)
    design -= weights @ design[:n] / total
    norm = np.sqrt(weights @ design[:n] ** 2)
    off_a_constant = design[n:, norm == 0].any(axis=1)
    design = design[:, norm > 0] / norm[norm > 0]
    triangle = np.linalg.qr(np.sqrt(weights)[:, None] * design[:n], mode="r")
    _, singular, directions = np.linalg.svd(triangle)
    rank = np.count_nonzero(singular > RANK_TOLERANCE)
    components = design @ (directions[:rank].T / singular[:rank])
    outside = np.abs(design[n:] @ directions[rank:].T).sum(axis=1) * np.sqrt(total)
    constant = np.full(len(design), 1 / np.sqrt(total))
    return np.column_stack([constant, components]), ~off_a_constant & (outside < 1e-6)
