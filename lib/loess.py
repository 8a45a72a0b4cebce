"""LOESS, as chapter 2 defines it."""

from dataclasses import dataclass
from math import ceil, floor, inf, log10, sqrt
from numbers import Real

import numpy as np

from lib import _fast, kernels
from lib._inputs.arrays import Floats
from lib._inputs.checks import number_between, one_of, whole_number
from lib._inputs.data import Data
from lib._inputs.samples import Samples
from lib.least_squares import least_squares
from lib.model import Model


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

    Tied x can leave a neighbourhood thin. With only k distinct values of positive weight, the
    degree is at most k - 1. With no row inside the radius, the rows on it get equal weight.

    Examples
    --------
    >>> wages = lib.load_dataset("wages")
    >>> fit = lib.Loess(span=0.75).fit(wages["school"], wages["wage"])
    >>> fit.predict([8, 12, 16]).round(2)
    array([3.97, 5.67, 8.38])
    """

    span: float = 0.75
    degree: int = 2
    robust: bool = False

    def neighbours(self, n: int) -> int:
        """How many of n rows are in each neighbourhood."""
        return min(n, floor(n * self.span + 1e-5))

    def radius(self, x: Floats, x0: float) -> float:
        """The distance from x0 to the farthest of its neighbours."""
        distances = np.sort(np.abs(x - x0))
        return float(distances[self.neighbours(len(x)) - 1]) * self.stretch

    def kernel(self, u: Floats) -> Floats:
        """The weight of a row that lies u radii away."""
        return kernels.tricube(u)

    def neighbourhood(self, x: Floats, x0: float) -> Floats:
        """Each row's weight: most at x0, falling to nothing at the radius."""
        return kernels.weigh(np.abs(x - x0), self.radius(x, x0), self.kernel)

    def smoother_weights(self, x: Floats, x0: float, weights: Floats) -> Floats:
        """Regress on a polynomial with those weights. The fit at x0 is this result ``@ y``."""
        return least_squares(x, weights * self.neighbourhood(x, x0), self.degree, at=x0)

    def reweight(self, samples: Samples) -> Samples:
        """For a robust fit, three times over: take weight from the rows that the curve misses."""
        if not self.robust:
            return samples
        y = samples.y
        rounding = 1e-12 * np.ptp(y, axis=1, keepdims=True) + 1e-15 * np.abs(y[:, :1])
        robustness = np.ones_like(y)
        for _ in range(3):
            fitted = np.take_along_axis(self.at_levels(samples).value, samples.level, axis=1)
            miss = np.abs(y - fitted)
            typical = samples.median(miss)
            exact = typical <= rounding  # most rows are on the curve, so the weights stay
            u = miss / np.where(exact, np.inf, 6 * typical)
            robustness = np.where(exact, robustness, kernels.bisquare(u))
            samples = samples.reweighted(robustness)
        return samples

    @property
    def stretch(self) -> float:
        """A span above 1 has no more rows to take, and lengthens the radius instead."""
        return sqrt(max(self.span, 1))

    @property
    def label(self) -> str:
        """A short name for legends and tables."""
        name = "LOESS" if type(self) is Loess else type(self).__name__
        degree = "" if self.degree == 2 else f", degree {self.degree}"
        return f"{name}, span {self.span:g}{degree}{', robust' if self.robust else ''}"

    def shortcut(self) -> _fast.Shortcut:
        return _fast.NearestRows(self.degree, self.kernel, self.neighbours, self.stretch)

    def __post_init__(self) -> None:
        whole_number(self.degree, "degree", 0, 2)
        one_of(self.robust, "robust", [False, True])
        if not (isinstance(self.span, Real) and self.span <= 0):  # `check` knows what would work
            number_between(self.span, "span", 0, inf)
        object.__setattr__(self, "span", np.asarray(self.span).item())

    def check(self, data: Data, n: int) -> None:
        kernels.check(self.kernel)
        needed = self.degree + 1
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
