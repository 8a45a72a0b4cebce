"""Kernels: the weight of a row that lies u radii from the target, for u from 0 to 1.

Each is defined here and nowhere else. Edit one, and every fit, band and score follows.
"""

from collections.abc import Callable

import numpy as np

from lib._inputs.arrays import Floats

type Kernel = Callable[[Floats], Floats]
NAMES = ["tricube", "epanechnikov", "triangular", "uniform"]

# A distance this close to the radius is on it, so that 0.1, 0.2, 0.3 behave like 1, 2, 3.
ON_THE_RADIUS = 1e-9


def tricube(u: Floats) -> Floats:
    return (1 - u**3) ** 3


def epanechnikov(u: Floats) -> Floats:
    return 1 - u**2


def triangular(u: Floats) -> Floats:
    return 1 - u


def uniform(u: Floats) -> Floats:
    return np.ones_like(u)


def bisquare(u: Floats) -> Floats:
    """The weight of a row in a robust fit, whose scaled residual is u. The cut-offs are R's."""
    return np.where(u <= 0.001, 1, np.where(u > 0.999, 0, (1 - u**2) ** 2))


def weigh(
    distance: Floats, radius: Floats | float, kernel: Kernel, rows: Floats | float = 1.0
) -> Floats:
    """The kernel's weight at each distance, where `rows` rows lie, and 0 beyond the radius."""
    inside = distance < radius * (1 - ON_THE_RADIUS)
    inside_or_on = distance <= radius * (1 + ON_THE_RADIUS)
    u = np.divide(distance, radius, out=np.ones_like(distance), where=inside)
    weights = np.where(inside_or_on, kernel(u), 0.0)
    # Ties can put the whole neighbourhood on the radius. Those rows then count equally.
    nobody = ~(weights * rows).any(axis=-1)
    weights[nobody] = inside_or_on[nobody]
    return weights


def check(kernel: Kernel) -> None:
    """Refuse a reader's kernel that would give nonsense."""
    try:
        weights = np.asarray(kernel(np.arange(9) / 8), dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            "the kernel is given a whole array u: use np.exp for math.exp, and np.where for if"
        ) from error
    if not (np.isfinite(weights).all() and weights.min() > -1e-12 and weights.max() > 0):
        raise ValueError(
            "the kernel must return finite weights of 0 or more, not all 0, for u from 0 to 1; "
            f"it gave {weights.round(2)}"
        )
