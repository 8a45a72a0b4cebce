"""Let any object with ``fit(x, y)`` and ``predict(x)`` go wherever lib's models go."""

import inspect
from collections.abc import Iterable, Mapping
from copy import copy, deepcopy
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np

from lib._frames import frame
from lib._inputs.arrays import Floats, Values
from lib._inputs.data import Data
from lib._inputs.predictors import read_data
from lib._progress import progress
from lib.fit import Fit
from lib.model import Model, Predictor, TrainedFit, TrainedModel

MAX_ROWS_FOR_DF = 5_000  # finding df takes a refit for each row


class AnyModel(Protocol):
    """Anything whose ``fit(x, y)`` returns an object with ``predict(x)``."""

    def fit(self, x: Any, y: Any, /) -> Any: ...


type Models = AnyModel | Iterable[AnyModel] | Mapping[str, AnyModel]


def fit_model(model: AnyModel, x: Values, y: Values, weights: Values = None) -> Fit:
    """Fit any model, your own class included, and get a `Fit` for tables, plots and bands.

    The model needs a method ``fit(x, y)`` whose result has ``predict(x)``. Both are given
    arrays: x is 1-D for one predictor and 2-D for a table of numbers. Any other table is passed as
    the kind that it came in. If there are weights, ``fit`` gets them as ``weights=``.

    A scikit-learn regressor or pipeline gets what it expects: a frame if x had named columns and
    otherwise a 2-D array, and weights as ``sample_weight``.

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


class OwnModel(TrainedModel):
    """A reader's model with the methods of one of lib's. It is simply refitted to each sample."""

    data: Data

    def __init__(self, inner: AnyModel) -> None:
        self.scikit_learn = hasattr(inner, "__sklearn_clone__")
        self.inner: Any = deepcopy(inner)  # later changes to the reader's object must not reach us
        self.pass_weights = True

    def fit(self, x: Values, y: Values, weights: Values = None) -> OwnFit:
        fit = OwnFit(self, read_data(x, y, weights))
        fit.predict(fit.data.points[:2])  # so that a faulty model fails here and now
        return fit

    def for_data(self, data: Data, n: int) -> Self:
        ready = copy(self)
        ready.data = data
        return ready

    def train(self, x: Floats, y: Floats, weights: Floats) -> Predictor:
        """All is copied, in case the model changes itself or what it is given."""
        model = self.inner.__sklearn_clone__() if self.scikit_learn else deepcopy(self.inner)
        given = {}
        if self.data.weighted and self.pass_weights:
            if not (keyword := weights_keyword(model)):
                raise ValueError(
                    f"there are weights, but {self.label}.fit has no weights parameter"
                )
            given[keyword] = weights.copy()
        fit = model.fit(self._as_expected(x), y.copy(), **given)
        if not hasattr(fit, "predict"):
            raise ValueError(
                f"{self.label}.fit(x, y) must return an object with a predict method, got {fit!r}"
            )

        def predict(at: Floats) -> Floats:
            options = {"extrapolate": True} if isinstance(fit, Fit) else {}
            curve = np.array(fit.predict(self._as_expected(at), **options), dtype=float).ravel()
            if len(curve) != len(at):
                raise ValueError(
                    f"{self.label} must predict one value per point: "
                    f"it gave {len(curve)} for {len(at)} points"
                )
            return curve

        return predict

    def _as_expected(self, x: Floats) -> Any:
        """x in the form that `fit_model` promises."""
        data, x = self.data, x.copy()
        if x.ndim == 1 and not self.scikit_learn:
            return data.scale.to_points(x)
        table = x.reshape(len(x), -1)
        if not any(data.categories) and not (self.scikit_learn and data.source):
            return table
        if not data.source:
            return np.array(data.scale.to_points(x).tolist(), dtype=object)
        columns = {
            key: column.scale.to_points(values).tolist() if categories else values
            for key, column, categories, values in zip(
                data.keys, data.columns, data.categories, table.T, strict=True
            )
        }
        if hasattr(data.source, "columns"):  # pandas or polars
            return data.source(columns).astype(data.dtypes) if data.dtypes else data.source(columns)
        return frame(columns) if self.scikit_learn else {k: np.array(v) for k, v in columns.items()}

    @property
    def label(self) -> str:
        return label_of(self.inner)

    def __repr__(self) -> str:
        return self.label


class OwnFit(TrainedFit):
    @cached_property
    def df(self) -> float:
        data = self.data

        def curve(y: Floats, at: Floats) -> Floats:
            return self._ready.curve(data.x, y, data.weights, at)

        if data.n > MAX_ROWS_FOR_DF:
            return np.nan
        other = np.random.default_rng(0).normal(size=data.n) * (data.y.std() or 1)
        try:
            parts = self._at_rows.value + curve(other, data.x)
            linear = np.allclose(curve(data.y + other, data.x), parts, 1e-9, 1e-7 * other.std())
        except ValueError, ArithmeticError:  # it refuses some y, as a model of log y must
            linear = False
        if not linear:
            return np.nan
        rows = np.arange(data.n)
        each = progress(range(data.n), "Degrees of freedom")
        return float(sum(curve(1.0 * (rows == i), data.x[[i]])[0] for i in each))


def label_of(model: Any) -> str:
    if hasattr(model, "named_steps"):  # a scikit-learn pipeline is named for its last step
        return f"Pipeline to {label_of(model[-1])}"
    printable = any("__repr__" in vars(cls) for cls in type(model).__mro__[:-1])
    label = getattr(model, "label", repr(model) if printable else type(model).__name__)
    return " ".join(str(label).split())


def weights_keyword(model: Any) -> str | None:
    """The parameter of ``model.fit`` that takes weights."""
    if hasattr(model, "named_steps"):
        last = weights_keyword(model[-1])
        return last and f"{model.steps[-1][0]}__{last}"
    parameters = inspect.signature(model.fit).parameters
    open_ended = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
    usual = "sample_weight" if hasattr(model, "__sklearn_clone__") else "weights"
    named = [name for name in ("weights", "sample_weight") if name in parameters]
    return named[0] if named else usual if open_ended else None


def as_model(model: Any, position: int = 0) -> Model:
    if isinstance(model, type) or not hasattr(model, "fit"):
        got = f"the class {model.__name__}" if isinstance(model, type) else type(model).__name__
        raise ValueError(
            f"a model is an object with a fit(x, y) method, such as lib.Loess(); "
            f"position {position} holds {got}"
        )
    ours = isinstance(model, Model) and type(model).fit.__module__.startswith("lib.")
    return model if ours else OwnModel(model)


def listed(models: Any) -> tuple[list[Any], list[str]]:
    """One model, several, or a dict of them by label: as a list, and a label for each."""
    if isinstance(models, Mapping):
        items, labels = list(models.values()), list(map(str, models))
    else:
        several = isinstance(models, Iterable) and not hasattr(models, "fit")
        items = list(models) if several else [models]
        labels = [label_of(item.model if isinstance(item, Fit) else item) for item in items]
    if not items:
        raise ValueError("models is empty")
    return items, labels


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
    data = fit.data
    for given in False, bool(weights_keyword(model.inner)):
        model.pass_weights = given
        with np.errstate(all="ignore"):
            again = model.for_data(data, data.n).curve(data.x, data.y, data.weights, data.x)
        if np.allclose(again, fit.fitted[data.used], 1e-9, 1e-7 * data.y.std()):
            return model
    raise ValueError(
        f"{type(fit.model).__name__}.fit changes its data or weights, so this Fit no longer holds "
        "the originals. Pass lib.fit_model(model, x, y, weights) in its place"
    )
