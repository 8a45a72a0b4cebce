"""Names for the kinds of array that the package passes around."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.intp]
type Mask = NDArray[np.bool_]
type Target = Any  # one point: a float, or a row of floats for several predictors
type Points = NDArray[Any]  # x as the reader has it: numbers, dates or durations
type Values = Any  # a list, range, array, Series or table
type Seed = int | np.random.Generator | None


class Estimate(NamedTuple):
    """What a fit gives at each point. The value is NaN where no row has weight."""

    value: Floats
    leverage: Floats  # the share in the fit of a row of weight 1 that sits at the point
    variance: Floats  # NaN unless the variance of each row's y was given


def is_known(points: Floats) -> Mask:
    """Which points have a value for every predictor."""
    return np.asarray(~np.isnan(points).any(axis=tuple(range(1, points.ndim))))
