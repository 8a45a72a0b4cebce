"""LOESS, as chapter 2 defines it."""

from dataclasses import dataclass
from math import ceil, comb, floor, inf, log10, sqrt
from numbers import Real
from typing import Self

import numpy as np

from lib import _fast, kernels
from lib._inputs.arrays import Floats, Target
from lib._inputs.checks import number_between, whole_number
from lib._inputs.data import Data
from lib.least_squares import least_squares
from lib.model import Model

MAX_PREDICTORS = 4  # as in R


@dataclass(frozen=True)
class Loess(Model):
    """LOESS: a weighted polynomial through the share `span` of rows nearest to each target.

    Parameters
    ----------
    span
        The share of the rows in each neighbourhood. Above 1, all rows count and the weights
        flatten.
    degree
        0 fits local means, 1 local lines and 2 local parabolas.
    robust
        Refit three times, with less weight on rows that the curve misses badly. On skewed data
        the result no longer estimates the mean.

    Notes
    -----
    The radius h is the distance to the q-th nearest row, where q is ``floor(n * span)``. For a
    span above 1 it is the distance to the farthest row, times ``sqrt(span)``. A row at a distance
    d below h has weight ``(1 - (d / h)**3)**3``. This is R's ``loess(surface = "direct")``.

    x may be a table of up to four numeric columns. Distance is then Euclidean, with each column
    in units of its trimmed standard deviation, and degree 2 has all squares and cross terms.

    Tied x can leave a neighbourhood thin. With only k distinct values of positive weight, the
    degree is at most k - 1. With no row inside the radius, the rows on it get equal weight.

    Examples
    --------
    >>> wages = lib.load_dataset("wages")
    >>> fit = lib.Loess(span=0.75).fit(wages["school"], wages["wage"])
    >>> fit.predict([8, 12, 16]).round(2)
    array([3.97, 5.67, 8.38])
    >>> surface = lib.Loess(span=0.75).fit(wages[["school", "exper"]], wages["wage"])
    >>> surface.predict({"school": [12, 16], "exper": 6}).round(1)
    array([5.5, 7.9])
    """

    span: float = 0.75
    degree: int = 2
    robust: bool = False

    def neighbours(self, n: int) -> int:
        """How many of n rows are in each neighbourhood."""
        return min(n, floor(n * self.span + 1e-5))

    def distance(self, x: Floats, x0: Target) -> Floats:
        """How far each row is from x0. Several predictors are first put on one scale."""
        offset: Floats = x - x0
        return np.abs(offset) if x.ndim == 1 else np.linalg.norm(offset / trimmed_sd(x), axis=1)

    def radius(self, x: Floats, x0: Target) -> float:
        """The distance from x0 to the farthest of its neighbours; longer, for a span above 1."""
        last = self.neighbours(len(x)) - 1
        farthest = np.partition(self.distance(x, x0), last)[last]
        return float(farthest) * sqrt(max(self.span, 1))

    def kernel(self, u: Floats) -> Floats:
        """The weight of a row that lies u radii away."""
        return kernels.tricube(u)

    def neighbourhood(self, x: Floats, x0: Target) -> Floats:
        """Each row's weight: most at x0, falling to nothing at the radius."""
        return kernels.weigh(self.distance(x, x0), self.radius(x, x0), self.kernel)

    def smoother_weights(self, x: Floats, x0: Target, weights: Floats) -> Floats:
        """Regress on a polynomial with those weights. The fit at x0 is this result ``@ y``."""
        return least_squares(x, weights * self.neighbourhood(x, x0), self.degree, at=x0)

    def robustness(self, x: Floats, y: Floats, weights: Floats) -> Floats:
        """For a robust fit, three times over: take weight from the rows with large residuals."""
        robustness = np.ones_like(y)
        for _ in range(3):
            residuals = np.abs(y - self.robust_estimate(x, y, weights, robustness, x).value)
            median = np.median(residuals)
            if median <= 1e-12 * np.ptp(y) + 1e-15 * abs(y[0]):  # most rows are on the curve
                break
            robustness = kernels.bisquare(residuals / (6 * median))
        return robustness

    @property
    def label(self) -> str:
        """A short name for legends and tables."""
        name = "LOESS" if type(self) is Loess else type(self).__name__
        degree = "" if self.degree == 2 else f", degree {self.degree}"
        return f"{name}, span {self.span:g}{degree}{', robust' if self.robust else ''}"

    def shortcut(self) -> _fast.Shortcut:
        stretch = sqrt(max(self.span, 1))
        return _fast.NearestRows(self.degree, self.kernel, self.neighbours, stretch, trimmed_sd)

    def __post_init__(self) -> None:
        whole_number(self.degree, "degree", 0, 2)
        if self.robust not in (False, True):
            raise ValueError(f"robust must be one of [False, True], got {self.robust!r}")
        if not (isinstance(self.span, Real) and self.span <= 0):  # `for_data` names a better one
            number_between(self.span, "span", 0, inf)
        object.__setattr__(self, "span", np.asarray(self.span).item())

    def for_data(self, data: Data, n: int) -> Self:
        kernels.check(self.kernel)
        needed = self.degree + 1
        if data.x.ndim == 2:
            data.check_predictors("LOESS", most=MAX_PREDICTORS)
            needed = comb(data.x.shape[1] + self.degree, self.degree)
        if n < needed:
            raise ValueError(f"degree {self.degree} needs at least {needed} rows, got {n}")
        if self.neighbours(n) < needed:
            digits = 10 ** (2 - floor(log10(needed / n)))
            raise ValueError(
                f"span {self.span:g} takes {max(self.neighbours(n), 0)} of {n:,} rows, but degree "
                f"{self.degree} needs {needed}: the smallest span that works is "
                f"{ceil((needed - 1e-6) / n * digits) / digits:g}"
            )
        whole_number(self.neighbours(n), "the number of neighbours", needed, n)
        return self


def trimmed_sd(x: Floats) -> Floats:
    """Each column's standard deviation without its lowest and highest tenth, as R scales it.

    Where that leaves only one value, the whole column's serves.
    """
    trim = ceil(0.1 * len(x))
    ordered = np.sort(x.T)
    extent = np.where(ordered[:, -1] > ordered[:, 0], ordered[:, -1] - ordered[:, 0], 1)
    ordered = (ordered - ordered[:, [len(x) // 2]]) / extent[:, None]  # so squares cannot overflow
    middle = ordered[:, trim : len(x) - trim]
    sd = [m.std(ddof=1) if m.any() else c.std() or 1 for m, c in zip(middle, ordered, strict=True)]
    return np.asarray(extent * sd)
