"""Local fits in several predictors. One matrix product gives the sums for many targets."""

from collections.abc import Callable
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from lib._fast.normal_equations import solve
from lib._fast.polynomials import as_polynomial
from lib._fast.samples import Rows
from lib._fast.totals import chunks
from lib._inputs.arrays import Floats, Integers
from lib._progress import progress
from lib.kernels import Kernel, weigh
from lib.least_squares import least_squares

TARGETS_AT_ONCE = 1024


def fit(
    rows: Rows,
    at: Floats,
    noise: Floats | None,
    degree: int,
    kernel: Kernel,
    scales: Floats,
    radius: Callable[[Floats], Floats],
) -> Floats:
    """Value, leverage and variance. `radius` takes squared distances, with a row per target."""
    x, weights, polynomial = rows.x, rows.weights, as_polynomial(kernel)
    origin, centre = np.median(x, axis=0), np.median(rows.y)
    columns, targets = ((x - origin) / scales).T.copy(), ((at - origin) / scales).T.copy()
    monomials, product = _monomials(len(scales), degree)
    table, terms = _powers(columns, monomials), len(product)
    summed = np.vstack([table * weights, table[:terms] * weights * (rows.y - centre)]).T
    noisy = None if noise is None else (table * weights**2 * noise).T

    def distances(part: Integers) -> tuple[Floats, Floats]:
        squares = np.zeros((len(part), rows.n))
        for column, target in zip(columns, targets[:, part], strict=True):
            offset = column - target[:, None]
            squares += np.square(offset, out=offset)
        reach = radius(squares)[:, None]
        return np.sqrt(squares, out=squares), reach

    def near(distance: Floats, reach: Floats) -> Floats:
        if not (polynomial and polynomial.outer):
            return weigh(distance, reach, kernel)
        # This kernel ends at 0. A radius of zero gives no weight, and that fit is redone below.
        distance *= 1 / np.where(reach > 0, reach, np.nan)
        return polynomial.weight(np.fmin(distance, 1, out=distance))

    results = np.empty((3, len(at)))
    for block in progress(chunks(len(at), 1, TARGETS_AT_ONCE), "Fitting"):
        places, sums, noise_sums = np.arange(len(at))[block], [], []
        for part in chunks(len(places), rows.n):
            kernels = near(*distances(places[part]))
            sums.append(kernels @ summed)
            if noisy is not None:
                noise_sums.append(kernels**2 @ noisy)
        moments = np.vstack(sums).T.copy()
        grams = [moments[product], *([np.vstack(noise_sums).T[product]] if noise_sums else [])]
        size = np.stack([gram[range(terms), range(terms)] for gram in grams], axis=1)
        target = _powers(targets[:, block], monomials[:terms])
        noise_gram = grams[1] if noise_sums else None
        results[:, block] = solve(grams[0], moments[-terms:], noise_gram, target, size)[0][:3]

    for j in progress(np.flatnonzero(np.isnan(results[0])).tolist(), "Fitting"):
        [neighbourhood] = weigh(*distances(np.array([j])), kernel)
        shares = least_squares(x, weights * neighbourhood, degree, at[j])
        own = (x == at[j]).all(axis=1)
        results[:2, j] = shares @ (rows.y - centre), shares @ own / (weights @ own or 1)
        results[2, j] = np.nan if noise is None else shares**2 @ noise
    results[0] += centre
    return results


@cache
def _monomials(predictors: int, degree: int) -> tuple[list[tuple[int, ...]], Integers]:
    """The monomials up to twice the degree, and which is the product of terms i and j."""
    monomials = [
        factors
        for power in range(2 * degree + 1)
        for factors in combinations_with_replacement(range(predictors), power)
    ]
    terms = [factors for factors in monomials if len(factors) <= degree]
    product = [[monomials.index(tuple(sorted(a + b))) for a in terms] for b in terms]
    return monomials, np.array(product)


def _powers(columns: Floats, monomials: list[tuple[int, ...]]) -> Floats:
    """A row for each monomial. Each is an earlier one times a column."""
    found: dict[tuple[int, ...], Floats] = {(): np.ones(columns.shape[1])}
    for factors in monomials[1:]:
        found[factors] = found[factors[:-1]] * columns[factors[-1]]
    return np.array(list(found.values()))
