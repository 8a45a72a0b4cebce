"""Worlds whose true curve we know, to draw samples from."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import inf

import numpy as np

from lib._inputs.arrays import Floats, Integers, Points, Seed, Values
from lib._inputs.checks import number_between, seeded, whole_number
from lib._inputs.columns import as_numbers
from lib._inputs.data import Data
from lib._inputs.predictors import read_data

ROWS_FOR_A_MEAN = 20
FEW_LEVELS = 20


class Population(ABC):
    data: Data  # rows that show what x is like: its names, its kind and its range

    def sample(self, n: int, *, replace: bool = False, rng: Seed = None) -> tuple[Points, Floats]:
        """Draw the x and y of n rows."""
        x, y = self.draw(whole_number(n, "n", 1), replace, seeded(rng))
        return self.data.scale.to_points(x), y

    @abstractmethod
    def truth(self, at: Values) -> Floats:
        """The true curve: the mean of y at each of the given x."""

    @abstractmethod
    def points(self, at: Values) -> Points:
        """The checked points for a study; by default, some across the whole range."""

    @abstractmethod
    def draw(self, n: int, replace: bool, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """One sample of n rows, with x as floats."""


class FinitePopulation(Population):
    """A data set treated as the whole population. Its true curve is the mean of y at each x.

    That needs many rows at each x, as with years of schooling. On continuous x each "mean" is one
    noisy row, so `simulate` and `coverage` refuse it: round x, or use a `CurvePopulation`.
    If x is a table, the truth is the mean of y at each distinct row.

    Examples
    --------
    >>> lib.FinitePopulation([1, 1, 2, 2], [3, 5, 6, 10]).truth([1, 2])
    array([4., 8.])
    """

    def __init__(self, x: Values, y: Values) -> None:
        self.data = data = read_data(x, y)
        self.x_name, self.y_name = data.x_name, data.y_name
        self._rows = np.bincount(data.level)

    def truth(self, at: Values) -> Floats:
        means = np.bincount(self.data.level, self.data.y) / self._rows
        return means[self._level(self.data.read(at))]

    def points(self, at: Values) -> Points:
        # A few levels are the population's own categories. Many are a measurement, and need rows.
        few = len(self._rows) <= FEW_LEVELS
        needed = 2 if few else ROWS_FOR_A_MEAN
        if at is None:
            points = self.data.points[np.unique(self.data.level, return_index=True)[1]]
            points = points if few else points[self._rows >= needed]
            thin = self._rows[self.data.level] < needed
        else:
            points = self.data.read(at)
            thin = self._rows[self._level(points)] < needed
        if 2 * thin.sum() > len(thin):
            raise ValueError(
                f"most of these values of {self.x_name} have fewer than {needed} rows in the "
                f"population, so their noise would be counted as bias. Round {self.x_name} to "
                "fewer values, pass at= with well-filled ones, or use a CurvePopulation"
            )
        return points

    def draw(self, n: int, replace: bool, rng: np.random.Generator) -> tuple[Floats, Floats]:
        rows = self.draw_rows(n, replace, rng)
        return self.data.x[rows], self.data.y[rows]

    def draw_rows(self, n: int, replace: bool, rng: np.random.Generator) -> Integers:
        size = self.data.n
        if replace:
            return rng.integers(size, size=n, dtype=np.intp)
        if n > size:
            raise ValueError(f"n is {n:,} but the population has {size:,} rows; pass replace=True")
        return rng.choice(size, n, replace=False, shuffle=False)

    def sample(self, n: int, *, replace: bool = False, rng: Seed = None) -> tuple[Points, Floats]:
        """Draw the x and y of n rows."""
        rows = self.draw_rows(whole_number(n, "n", 1), replace, seeded(rng))
        return self.data.points[rows], self.data.y[rows]

    def _level(self, points: Points) -> Integers:
        levels, x0 = self.data.levels, self.data.scale.to_floats(points)
        if x0.ndim == 2:
            place = {tuple(row): i for i, row in enumerate(levels)}
            nearest = np.array([place.get(tuple(row), -1) for row in x0], np.intp)
            absent = nearest < 0
        else:
            nearest = ((levels[:-1] + levels[1:]) / 2).searchsorted(x0)
            absent = ~(np.abs(levels[nearest] - x0) <= 1e-12 * (levels[-1] - levels[0]))
        if absent.any():
            raise ValueError(
                f"at must hold values of {self.x_name} that occur in the population, but position "
                f"{absent.argmax()} holds {points[absent.argmax()]}"
            )
        return nearest

    def __repr__(self) -> str:
        return f"FinitePopulation of {self.data.n:,} rows of {self.y_name} on {self.x_name}"


@dataclass(frozen=True)
class CurvePopulation(Population):
    """An endless population: x is uniform, and y is a known curve plus normal noise.

    Parameters
    ----------
    curve
        The true curve, as a function of x.
    noise
        The standard deviation of the noise.
    x_range
        The smallest and largest x.
    predictors
        With more than one, each is uniform and independent of the others, and x is an array with
        a column for each.

    Examples
    --------
    >>> population = lib.CurvePopulation(np.square, noise=0.1, x_range=(0, 3))
    >>> population.truth([1, 2])
    array([1., 4.])
    >>> x, y = population.sample(50, rng=1)
    >>> lib.CurvePopulation(lambda x: x[:, 0] * x[:, 1], predictors=3).truth([[0.5, 0.4, 0.9]])
    array([0.2])
    """

    curve: Callable[[Floats], Values]
    noise: float = 0.3
    x_range: tuple[float, float] = (0, 1)
    predictors: int = 1

    def __post_init__(self) -> None:
        if not callable(self.curve):
            raise ValueError(f"curve must be a function of x, got {self.curve!r}")
        if self.noise != 0:
            number_between(self.noise, "noise", 0, inf)
        whole_number(self.predictors, "predictors", 1, 1000)
        ends = as_numbers(self.x_range, "x_range")
        if len(ends) != 2 or not ends[0] < ends[1]:
            raise ValueError(f"x_range must be (smallest, largest), got {self.x_range!r}")

    def truth(self, at: Values) -> Floats:
        return self._mean_at(self.points(at))

    def _mean_at(self, x: Floats) -> Floats:
        try:
            values = self.curve(x.copy())
        except TypeError, ValueError:  # a function of one number at a time, such as math.sin
            values = [self.curve(one) for one in x]
        y = as_numbers(values, "curve(x)")
        if len(y) not in (1, len(x)) or np.isnan(y).any():
            raise ValueError("curve must return one number, not NaN, for each x")
        return y + np.zeros(len(x))

    def points(self, at: Values) -> Floats:
        if at is not None:
            return self.data.read(at)
        return np.linspace(*self.x_range, 21) if self.predictors == 1 else self.data.x[:200]

    def draw(self, n: int, replace: bool, rng: np.random.Generator) -> tuple[Floats, Floats]:
        if self.predictors == 1:
            x = np.sort(rng.uniform(*self.x_range, n))
        else:
            x = rng.uniform(*self.x_range, (n, self.predictors))
        return x, self._mean_at(x) + rng.normal(0, self.noise, n)

    @cached_property
    def data(self) -> Data:  # type: ignore[override]
        shape = 202 + self.predictors, self.predictors
        # A seed that no reader will choose, or the points of a study would be its first sample.
        x = np.random.default_rng(2**32).uniform(*self.x_range, shape)
        x[-1], x[-2] = self.x_range  # so that bins are the same in every sample
        return read_data(x, np.zeros(len(x)))

    def __repr__(self) -> str:
        name = getattr(self.curve, "__name__", "curve")
        several = "" if self.predictors == 1 else f", predictors={self.predictors}"
        return f"CurvePopulation({name}, noise={self.noise:g}, x_range={self.x_range}{several})"
