"""Models that fit one polynomial to all the data, or one to each bin."""

from copy import copy
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from lib import _fast
from lib._inputs.arrays import Floats, Target
from lib._inputs.checks import small_enough, whole_number
from lib._inputs.data import Data
from lib._inputs.table import with_dummies
from lib.kernels import ON_THE_RADIUS
from lib.least_squares import least_squares, regression
from lib.model import Model

MAX_BINS = 10_000
MAX_DEGREE = 25


class BinModel(Model):
    """A polynomial in each of `bins` equally wide bins. One bin gives an ordinary regression."""

    bins: int = 1
    _limits: tuple[float, float] = (0, 1)

    def dividers(self) -> Floats:
        """Where one bin ends and the next begins."""
        return np.linspace(*self._limits, self.bins + 1)[1:-1]

    def neighbourhood(self, x: Floats, x0: float) -> Floats:
        """1 for the rows in the same bin as x0, and 0 for the rest."""
        return np.where(self._cuts.searchsorted(x) == self._cuts.searchsorted(x0), 1.0, 0.0)

    def smoother_weights(self, x: Floats, x0: float, weights: Floats) -> Floats:
        return least_squares(x, weights * self.neighbourhood(x, x0), self.degree, at=x0)

    def radius(self, x: Floats, x0: float) -> float:
        return float(np.ptp(self._limits)) / self.bins / 2

    @property
    def edges(self) -> Floats | None:
        """As R's ``cut(x, bins)``: the outer edges are moved out by a thousandth of the range."""
        (low, high), inner = self._limits, self.dividers()
        margin = (high - low) / 1000
        return np.concatenate([[low - margin], inner, [high + margin]]) if len(inner) else None

    @property
    def _cuts(self) -> Floats:
        """The dividers, moved by a hair, so that rounding cannot push a row into the next bin."""
        return self.dividers() + ON_THE_RADIUS * float(np.ptp(self._limits)) / self.bins

    def shortcut(self) -> _fast.Shortcut:
        return _fast.WithinBins(self.degree, self._cuts)

    def __post_init__(self) -> None:
        whole_number(self.bins, "bins", 1, MAX_BINS)
        whole_number(self.degree, "degree", 0, MAX_DEGREE)

    def for_data(self, data: Data, n: int) -> Self:
        """The bins are laid over the whole data, so they stay fixed across resamples and folds."""
        small_enough(n * (self.degree + 1), f"degree {self.degree} on {n:,} rows")
        ready = copy(super().for_data(data, n))
        object.__setattr__(ready, "_limits", data.limits)
        return ready


@dataclass(frozen=True)
class Linear(BinModel):
    """The least-squares line; or for a table, multiple regression on any number of columns.

    A column of text or categories gets a dummy variable for each category but the first.

    Examples
    --------
    >>> lib.Linear().fit([0, 1, 2], [1, 3, 5]).predict([0.5])
    array([2.])
    >>> lib.Linear().fit({"a": [0, 1, 0, 1], "b": [0, 0, 1, 1]}, [1, 3, 4, 6]).predict([0.5, 1])
    array([5.])
    """

    degree: int = field(default=1, init=False, repr=False)

    @property
    def label(self) -> str:
        return "Linear"

    def for_data(self, data: Data, n: int) -> Model:  # type: ignore[override]
        if data.x.ndim == 1:
            return super().for_data(data, n)
        data.check_predictors("Linear", categories=True)
        return MultipleRegression(data.categories)


@dataclass(frozen=True)
class MultipleRegression(Model):
    """What `Linear` is for a table. `categories` counts each column's; 0 means numbers."""

    categories: list[int]
    degree = 1

    def smoother_weights(self, x: Floats, x0: Target, weights: Floats) -> Floats:
        return regression(with_dummies(np.vstack([x, x0]), self.categories), weights)

    def shortcut(self) -> _fast.Shortcut:
        return _fast.Regression(self.degree, self.categories)


@dataclass(frozen=True)
class Polynomial(BinModel):
    """The least-squares polynomial of the given degree, at most 25.

    Examples
    --------
    >>> lib.Polynomial(degree=2).fit([0, 1, 2, 4], [0, 1, 4, 16]).predict([3])
    array([9.])
    """

    degree: int = 2

    @property
    def label(self) -> str:
        return f"Polynomial, degree {self.degree}"


@dataclass(frozen=True)
class Regressogram(BinModel):
    """The mean of y in each of `bins` equally wide bins.

    Notes
    -----
    Bins are closed on the right, as in ``pandas.cut`` and R's ``cut``. Their edges come from the
    original data and stay fixed across resamples and folds. An empty bin has no estimate.

    Examples
    --------
    >>> lib.Regressogram(bins=2).fit([1, 2, 3, 4], [1, 3, 10, 20]).fitted
    array([ 2.,  2., 15., 15.])
    """

    bins: int = 3
    degree: int = field(default=0, init=False, repr=False)

    @property
    def label(self) -> str:
        return f"Regressogram, {self.bins} bin{'s' * (self.bins != 1)}"


@dataclass(frozen=True)
class Piecewise(BinModel):
    """A least-squares line in each of the bins of a `Regressogram`; flat if it holds a single x.

    Examples
    --------
    >>> lib.Piecewise(bins=2).fit([1, 2, 3, 4], [1, 3, 10, 20]).predict([1.5, 3.5])
    array([ 2., 15.])
    """

    bins: int = 3
    degree: int = field(default=1, init=False, repr=False)

    @property
    def label(self) -> str:
        return f"Piecewise, {self.bins} bin{'s' * (self.bins != 1)}"
