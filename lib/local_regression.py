"""A window of fixed width that slides along x, as in chapter 1."""

from dataclasses import dataclass
from datetime import timedelta
from math import inf
from typing import Self

import numpy as np

from lib import _fast, kernels
from lib._inputs.arrays import Floats
from lib._inputs.checks import number_between, one_of, whole_number
from lib._inputs.data import Data
from lib._inputs.scale import DAY
from lib.least_squares import least_squares
from lib.model import Model


@dataclass(frozen=True)
class LocalRegression(Model):
    """A weighted polynomial through the rows within a fixed distance of each target.

    Parameters
    ----------
    bandwidth
        How far the window reaches on each side, in the units of x. For times, a number of days
        or a ``timedelta``. An empty window has no estimate.
    degree
        0 fits local means, 1 local lines and 2 local parabolas.
    kernel
        ``"tricube"``, ``"epanechnikov"``, ``"triangular"``, or ``"uniform"``, which gives equal
        weight to every row inside the window or on its edge.

    Examples
    --------
    >>> moving_average = lib.LocalRegression(bandwidth=1, degree=0, kernel="uniform")
    >>> moving_average.fit([1, 2, 3, 4], [0, 3, 9, 3]).fitted
    array([1.5, 4. , 5. , 6. ])
    """

    bandwidth: float | timedelta = 2.0
    degree: int = 1
    kernel: str = "tricube"

    def radius(self, x: Floats, x0: float) -> float:
        return self._reach

    def neighbourhood(self, x: Floats, x0: float) -> Floats:
        return kernels.weigh(np.abs(x - x0), self.radius(x, x0), getattr(kernels, self.kernel))

    def smoother_weights(self, x: Floats, x0: float, weights: Floats) -> Floats:
        return least_squares(x, weights * self.neighbourhood(x, x0), self.degree, at=x0)

    @property
    def label(self) -> str:
        shape = ("mean", "line", "parabola")[self.degree]
        kernel = "" if self.kernel == "tricube" else f", {self.kernel}"
        return f"Local {shape}, bandwidth {self._reach:g}{kernel}"

    def shortcut(self) -> _fast.Shortcut:
        return _fast.FixedWindow(self.degree, getattr(kernels, self.kernel), self._reach)

    def __post_init__(self) -> None:
        number_between(self._reach, "bandwidth", 0, inf)
        whole_number(self.degree, "degree", 0, 2)
        one_of(self.kernel, "kernel", kernels.NAMES)

    def for_data(self, data: Data, n: int) -> Self:
        kernels.check(getattr(kernels, self.kernel))
        if isinstance(self.bandwidth, timedelta | np.timedelta64) and data.scale.kind == "numbers":
            raise ValueError("bandwidth is a length of time, but x does not hold dates")
        return super().for_data(data, n)

    @property
    def _reach(self) -> float:
        if isinstance(self.bandwidth, timedelta):
            return self.bandwidth / timedelta(days=1)
        if isinstance(self.bandwidth, np.timedelta64):
            return float(self.bandwidth / DAY)
        return self.bandwidth
