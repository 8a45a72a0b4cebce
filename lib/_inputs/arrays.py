"""Names for the kinds of array that the package passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.intp]
type Mask = NDArray[np.bool_]
type Points = NDArray[Any]  # x as the reader has it: numbers, dates or durations
type Values = Any  # a list, range, array, Series or one-column frame
type Seed = int | np.random.Generator | None
