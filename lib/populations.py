"""Worlds whose true curve we know, to draw samples from."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import inf

import numpy as np

from lib._inputs.arrays import Floats, Integers, Points, Seed, Values
from lib._inputs.checks import number_between, seeded, whole_number
from lib._inputs.columns import as_numbers
from lib._inputs.data import Data
from lib._inputs.samples import Samples
from lib._inputs.scale import Scale

ROWS_FOR_A_MEAN = 20
FEW_LEVELS = 20


class Population(ABC):
    x_name: str = "x"
    y_name: str = "y"
    scale: Scale = Scale()

    def sample(self, n: int, *, replace: bool = False, rng: Seed = None) -> tuple[Points, Floats]:
        """Draw the x and y of n rows."""
        samples = self.draw(1, whole_number(n, "n", 1), replace, seeded(rng))
        return samples.pick(samples.data.points)[0], samples.y[0]

    @abstractmethod
    def truth(self, at: Values) -> Floats:
        """The true curve: the mean of y at each of the given x."""

    @abstractmethod
    def points(self, at: Values) -> Points:
        """The checked points for a study; by default, some across the whole range."""

    @abstractmethod
    def draw(self, count: int, n: int, replace: bool, rng: np.random.Generator) -> Samples:
        """Draw `count` samples of n rows."""


class FinitePopulation(Population):
    """A data set treated as the whole population. Its true curve is the mean of y at each x.

    That needs many rows at each x, as with years of schooling. On continuous x each "mean" is one
    noisy row, so `simulate` and `coverage` refuse it: round x, or use a `CurvePopulation`.

    Examples
    --------
    >>> lib.FinitePopulation([1, 1, 2, 2], [3, 5, 6, 10]).truth([1, 2])
    array([4., 8.])
    """

    def __init__(self, x: Values, y: Values) -> None:
        self.data = data = Data(x, y)
        self.x_name, self.y_name, self.scale = data.x_name, data.y_name, data.scale
        self._rows = np.bincount(data.level)

    def truth(self, at: Values) -> Floats:
        means = np.bincount(self.data.level, self.data.y) / self._rows
        return means[self._level(self.scale.read(at))]

    def points(self, at: Values) -> Points:
        # A few levels are the population's own categories. Many are a measurement, and need rows.
        few = len(self._rows) <= FEW_LEVELS
        needed = 2 if few else ROWS_FOR_A_MEAN
        if at is None:
            points = np.unique(self.data.points)
            points = points if few else points[self._rows >= needed]
            thin = self._rows[self.data.level] < needed
        else:
            points = self.scale.read(at)
            thin = self._rows[self._level(points)] < needed
        if 2 * thin.sum() > len(thin):
            raise ValueError(
                f"most of these values of {self.x_name} have fewer than {needed} rows in the "
                f"population, so their noise would be counted as bias. Round {self.x_name} to "
                "fewer values, pass at= with well-filled ones, or use a CurvePopulation"
            )
        return points

    def draw(self, count: int, n: int, replace: bool, rng: np.random.Generator) -> Samples:
        size = self.data.n
        if replace:
            return Samples(self.data, rng.integers(size, size=(count, n), dtype=np.intp))
        if n > size:
            raise ValueError(f"n is {n:,} but the population has {size:,} rows; pass replace=True")
        rows = [rng.choice(size, n, replace=False, shuffle=False) for _ in range(count)]
        return Samples(self.data, np.array(rows, np.intp))

    def _level(self, points: Points) -> Integers:
        levels, x0 = self.data.levels, self.scale.to_floats(points)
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

    Examples
    --------
    >>> population = lib.CurvePopulation(np.square, noise=0.1, x_range=(0, 3))
    >>> population.truth([1, 2])
    array([1., 4.])
    >>> x, y = population.sample(50, rng=1)
    """

    curve: Callable[[Floats], Values]
    noise: float = 0.3
    x_range: tuple[float, float] = (0, 1)

    def __post_init__(self) -> None:
        if not callable(self.curve):
            raise ValueError(f"curve must be a function of x, got {self.curve!r}")
        if self.noise != 0:
            number_between(self.noise, "noise", 0, inf)
        ends = as_numbers(self.x_range, "x_range")
        if len(ends) != 2 or not ends[0] < ends[1]:
            raise ValueError(f"x_range must be (smallest, largest), got {self.x_range!r}")

    def truth(self, at: Values) -> Floats:
        x = self.points(at)
        try:
            values = self.curve(x.copy())
        except TypeError, ValueError:  # a function of one number at a time, such as math.sin
            values = [self.curve(one) for one in x]
        y = as_numbers(values, "curve(x)")
        if len(y) not in (1, len(x)) or np.isnan(y).any():
            raise ValueError("curve must return one number, not NaN, for each x")
        return y + np.zeros_like(x)

    def points(self, at: Values) -> Floats:
        return np.linspace(*self.x_range, 21) if at is None else as_numbers(at, "at")

    def draw(self, count: int, n: int, replace: bool, rng: np.random.Generator) -> Samples:
        x, noise = np.empty((2, count, n))
        for i in range(count):  # sample by sample, so that a seed's samples never depend on `count`
            x[i], noise[i] = np.sort(rng.uniform(*self.x_range, n)), rng.normal(0, self.noise, n)
        drawn = Data(x.ravel(), self.truth(x.ravel()) + noise.ravel())
        drawn.limits = self.x_range  # so that bins are the same in every sample
        return Samples(drawn, np.arange(drawn.n).reshape(count, n))

    def __repr__(self) -> str:
        name = getattr(self.curve, "__name__", "curve")
        return f"CurvePopulation({name}, noise={self.noise:g}, x_range={self.x_range})"
