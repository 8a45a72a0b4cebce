"""LOESS as a scikit-learn estimator. No other file in lib imports scikit-learn."""

from dataclasses import replace
from math import comb
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from lib._inputs.arrays import Floats, Values
from lib._inputs.checks import warn
from lib.loess import Loess


class LoessRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """`Loess` for scikit-learn's ``Pipeline`` and ``GridSearchCV``, with the same parameters.

    X has one to four numeric columns. Unlike `Fit.predict`, ``predict`` always extrapolates.
    If a neighbourhood has fewer rows than the polynomial has coefficients, the degree is lowered
    with a warning, since a search may try any span on any fold.

    Attributes
    ----------
    fit_
        The `Fit`, with its degrees of freedom and standard errors.

    Examples
    --------
    >>> from sklearn.model_selection import GridSearchCV, KFold
    >>> crash = lib.load_dataset("mcycle")
    >>> folds = KFold(10, shuffle=True, random_state=1)
    >>> search = GridSearchCV(lib.LoessRegressor(), {"span": [0.1, 0.3, 0.9]}, cv=folds)
    >>> search.fit(crash[["times"]], crash["accel"]).best_params_
    {'span': 0.3}
    """

    def __init__(self, span: float = 0.75, degree: int = 2, robust: bool = False) -> None:
        self.span, self.degree, self.robust = span, degree, robust

    def fit(self, X: Values, y: Values) -> Self:
        X, y = validate_data(self, X, y, y_numeric=True, ensure_min_samples=2)
        model, (n, predictors) = Loess(self.span, self.degree, self.robust), X.shape
        while model.degree and model.neighbours(n) < comb(predictors + model.degree, predictors):
            model = replace(model, degree=model.degree - 1)
        self.fit_ = model.fit(X, y)
        if model.degree < self.degree:
            warn(f"Span {self.span:g} of {n} rows is too few for more than degree {model.degree}.")
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=np.float64)
        return self.fit_.predict(X, extrapolate=True)
