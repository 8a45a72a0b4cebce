"""Let any object with ``fit(x, y)`` and ``predict(x)`` go wherever lib's models go."""

import inspect
from collections.abc import Iterable
from copy import deepcopy
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from lib._fast import Estimate
from lib._inputs.arrays import Floats, Points, Values
from lib._inputs.data import Data
from lib._inputs.samples import Samples
from lib._progress import progress
from lib.fit import Fit
from lib.model import Model

MAX_ROWS_FOR_DF = 5_000  # finding df takes a refit for each row


class AnyModel(Protocol):
    """Anything whose ``fit(x, y)`` returns an object with ``predict(x)``."""

    def fit(self, x: Any, y: Any, /) -> Any: ...


def fit_model(model: AnyModel, x: Values, y: Values, weights: Values = None) -> Fit:
    """Fit any model, your own class included, and get a `Fit` for tables, plots and bands.

    The model needs a method ``fit(x, y)`` whose result has ``predict(x)``. Both are given
    one-dimensional arrays. If there are weights, ``fit`` gets them as ``weights=``.

    ``df`` adds up how far each row's fitted value follows its own y, by refitting once for each
    row. It is NaN above 5,000 rows, and for a model that is not linear in y, such as a median.

    Examples
    --------
    >>> class Mean:
    ...     def fit(self, x, y):
    ...         self.mean = y.mean()
    ...         return self
    ...     def predict(self, x):
    ...         return np.full(len(x), self.mean)
    >>> fit = lib.fit_model(Mean(), [1, 2, 3, 4], [2, 3, 5, 6])
    >>> fit.residuals, fit.df
    (array([-2., -1.,  1.,  2.]), 1.0)
    """
    return as_model(model).fit(x, y, weights)


class OwnModel(Model):
    """A reader's model in the dress of one of lib's. It is simply refitted to each sample."""

    def __init__(self, inner: AnyModel) -> None:
        self.inner = deepcopy(inner)  # later changes to the reader's object must not reach us
        self.pass_weights = True

    def fit(self, x: Values, y: Values, weights: Values = None) -> OwnFit:
        data = Data(x, y, weights)
        self.curves(Samples(data), data.x[:2])  # so that a faulty model fails here and now
        return OwnFit(self, data)

    def refit(self, x: Points, y: Floats, weights: Floats | None, at: Points) -> Floats:
        """Fit and predict once. All is copied, in case the model changes what it is given."""
        model: Any = deepcopy(self.inner)
        if weights is None or not self.pass_weights:
            fit = model.fit(x.copy(), y.copy())
        elif takes_weights(model):
            fit = model.fit(x.copy(), y.copy(), weights=weights.copy())
        else:
            raise ValueError(f"there are weights, but {self.label}.fit has no weights parameter")
        if not hasattr(fit, "predict"):
            raise ValueError(
                f"{self.label}.fit(x, y) must return an object with a predict method, got {fit!r}"
            )
        options = {"extrapolate": True} if isinstance(fit, Fit) else {}
        curve = np.array(fit.predict(at.copy(), **options), dtype=float).ravel()
        if len(curve) != len(at):
            raise ValueError(
                f"{self.label} must predict one value per point: "
                f"it gave {len(curve)} for {len(at)} points"
            )
        return curve

    def by_definition(self, samples: Samples, x0: Floats, noise: Floats | None) -> Estimate:
        data, at = samples.data, samples.data.scale.to_points(x0[0])
        value = np.array(
            [
                self.refit(data.points[rows], data.y[rows], weights if data.weighted else None, at)
                for rows, weights in progress(list(samples.each()), self.label)
            ]
        )
        return Estimate(value, *np.full((3, *value.shape), np.nan))

    def smoother_weights(self, x: Floats, x0: float, weights: Floats) -> Floats:
        raise ValueError(
            f"{self.label} does not say what its smoother weights are; "
            "a subclass of lib.Model does, and lib.bootstrap_band needs none"
        )

    @property
    def label(self) -> str:
        return label_of(self.inner)

    def __repr__(self) -> str:
        return self.label


class OwnFit(Fit):
    model: OwnModel

    @cached_property
    def df(self) -> float:
        data = self.data
        weights = data.weights if data.weighted else None

        def curve(y: Floats, at: Points) -> Floats:
            return self.model.refit(data.points, y, weights, at)

        if data.n > MAX_ROWS_FOR_DF:
            return np.nan
        other = np.random.default_rng(0).normal(size=data.n) * (data.y.std() or 1)
        try:
            parts = self._fitted + curve(other, data.points)
            linear = np.allclose(
                curve(data.y + other, data.points), parts, 1e-9, 1e-7 * other.std()
            )
        except ValueError, ArithmeticError:  # it refuses some y, as a model of log y must
            linear = False
        if not linear:
            return np.nan
        rows = np.arange(data.n)
        each = progress(range(data.n), "Degrees of freedom")
        return float(sum(curve(1.0 * (rows == i), data.points[[i]])[0] for i in each))

    def _needs_formula(self) -> None:
        self.model.smoother_weights(self.data.x, np.nan, self.data.weights)


def label_of(model: AnyModel) -> str:
    printable = type(model).__repr__ is not object.__repr__
    return str(getattr(model, "label", repr(model) if printable else type(model).__name__))


def takes_weights(model: Any) -> bool:
    parameters = inspect.signature(model.fit).parameters.values()
    return any(p.name == "weights" or p.kind is p.VAR_KEYWORD for p in parameters)


def as_model(model: Any, position: int = 0) -> Model:
    if isinstance(model, type) or not hasattr(model, "fit"):
        got = f"the class {model.__name__}" if isinstance(model, type) else type(model).__name__
        raise ValueError(
            f"a model is an object with a fit(x, y) method, such as lib.Loess(); "
            f"position {position} holds {got}"
        )
    if isinstance(model, OwnModel) or isinstance(model, Model) and type(model).fit is Model.fit:
        return model
    return OwnModel(model)


def listed(models: AnyModel | Iterable[AnyModel]) -> list[Any]:
    several = isinstance(models, Iterable) and not hasattr(models, "fit")
    items: list[Any] = list(models) if several else [models]  # type: ignore[arg-type]
    if not items:
        raise ValueError("models is empty")
    return items


def as_models(models: Iterable[AnyModel]) -> list[Model]:
    return [as_model(model, position) for position, model in enumerate(models)]


def as_fit(fit: Any, x: Values, y: Values, call: str) -> Fit:
    """A `Fit` as it stands, or any model fitted to x and y."""
    if isinstance(fit, Fit):
        if x is not None or y is not None:
            raise ValueError("x and y go with a model; a Fit already holds its data")
        return fit
    if x is None or y is None:
        raise ValueError(
            f"{call} needs a Fit, such as lib.Loess().fit(x, y), and got {type(fit).__name__}. For "
            f"any other model, pass the model itself and the data: {call}(model, x=x, y=y)"
        )
    return fit_model(fit, x, y)


def model_behind(fit: Fit) -> Model:
    """The model that gives this fit again from the fit's own rows, and so can resample them."""
    model = as_model(fit.model)
    if model is fit.model or not isinstance(model, OwnModel):
        return model
    # A subclass with its own `fit`. Any weights are either of its own making, or were given to it.
    for given in False, takes_weights(model.inner):
        model.pass_weights = given
        with np.errstate(all="ignore"):
            again = model.at_levels(Samples(fit.data)).value[0].take(fit.data.level)
        if np.allclose(again, fit.fitted[fit.data.used], 1e-9, 1e-7 * fit.data.y.std()):
            return model
    raise ValueError(
        f"{type(fit.model).__name__}.fit changes its data or weights, so this Fit no longer holds "
        "the originals. Pass lib.fit_model(model, x, y, weights) in its place"
    )
