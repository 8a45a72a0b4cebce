"""Names for the kinds of array that the package passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
Points: TypeAlias = NDArray[Any]  # x as the reader has it: numbers, dates or durations
Values: TypeAlias = Any  # a list, range, array, Series or one-column frame
Seed: TypeAlias = int | np.random.Generator | None
