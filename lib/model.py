"""What a reader sees of every model: a label, and a way to fit it."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np

from lib._inputs.arrays import Estimate, Floats, Target, Values, is_known
from lib._inputs.data import Data
from lib._inputs.predictors import read_data
from lib.fit import Fit
from lib.smoother import Smoother

type Predictor = Callable[[Floats], Floats]


class Model(Smoother):
    """The base of every model in lib. A subclass needs only `smoother_weights`.

    Examples
    --------
    >>> class ThreeNearest(lib.Model):
    ...     def smoother_weights(self, x, x0, weights):
    ...         distance = np.abs(x - x0)
    ...         near = weights * (distance <= np.sort(distance)[2])
    ...         return near / near.sum()
    >>> fit = ThreeNearest().fit([1, 2, 4, 8, 16, 32], [3, 6, 9, 3, 0, 3])
    >>> fit.fitted
    array([6., 6., 6., 6., 4., 2.])
    >>> round(fit.df, 2)
    2.0
    """

    def fit(self, x: Values, y: Values, weights: Values = None) -> Fit:
        """Fit the model. A row of weight 0 takes no part.

        x holds numbers, dates or durations. `Loess`, `Linear` and `Additive` also take a table:
        a pandas or polars frame, a dict of columns, or a 2-D array.
        """
        return Fit(self, read_data(x, y, weights))

    def predict(self, at: Values) -> Floats:
        raise ValueError(f"fit the model first: {type(self).__name__}(...).fit(x, y).predict(at)")


class TrainedModel(Model):
    """A model that is trained once and then predicts, with no smoother weights to show."""

    @abstractmethod
    def train(self, x: Floats, y: Floats, weights: Floats) -> Predictor:
        """Fit to these rows, and return a function that predicts."""

    def curve(self, x: Floats, y: Floats, weights: Floats, at: Floats) -> Floats:
        return self.train(x, y, weights)(at)

    def smoother_weights(self, x: Floats, x0: Target, weights: Floats) -> Floats:
        raise ValueError(
            f"{self.label} does not say what its smoother weights are, so it has no formula for "
            "standard errors; lib.bootstrap_band needs none"
        )


class TrainedFit(Fit):
    _ready: TrainedModel

    def __init__(self, model: TrainedModel, data: Data) -> None:
        super().__init__(model, data)
        self._predictor = self._ready.train(data.x, data.y, data.weights)

    def _estimate(self, x0: Floats, noise: Floats | None = None) -> Estimate:
        value, leverage, variance = np.full((3, len(x0)), np.nan)
        known = is_known(x0)
        if known.any():
            value[known] = self._predictor(x0[known])
        return Estimate(value, leverage, variance)

    @cached_property
    def _lowered(self) -> Floats:
        return self.data.x[:0]

    def _needs_formula(self) -> None:
        self.model.smoother_weights(self.data.x, np.nan, self.data.weights)
