"""How far a fit is from the data."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from lib._frames import frame
from lib._inputs.arrays import Floats, Values
from lib._inputs.checks import warn
from lib._inputs.columns import as_numbers
from lib._inputs.pairing import complete_rows, shared_labels
from lib.fit import Fit
from lib.own_models import AnyModel, fit_model, listed

if TYPE_CHECKING:
    import pandas as pd


def _paired(y: Values, fitted: Values) -> tuple[Floats, Floats]:
    shared_labels(y=y, fitted=fitted)
    outcomes, fits = as_numbers(y, "y"), as_numbers(fitted, "fitted")
    complete = complete_rows(y=outcomes, fitted=fits)
    return outcomes[complete], fits[complete]


def mse(y: Values, fitted: Values) -> float:
    """The mean squared error, in the squared units of y.

    Examples
    --------
    >>> lib.mse([8, 10, 15], [9, 9, 14])
    1.0
    """
    outcomes, fits = _paired(y, fitted)
    return float(np.mean((outcomes - fits) ** 2))


def mape(y: Values, fitted: Values) -> float:
    """The mean absolute percentage error, in percent. It is undefined if any y is zero.

    Examples
    --------
    >>> round(lib.mape([8, 10, 15], [9, 9, 14]), 2)
    9.72
    """
    outcomes, fits = _paired(y, fitted)
    if not outcomes.all():
        raise ValueError(_zero_outcomes(outcomes))
    return float(100 * np.mean(np.abs((outcomes - fits) / outcomes)))


def _zero_outcomes(y: Floats) -> str:
    return f"MAPE divides by y, which is zero in {np.count_nonzero(y == 0)} of {len(y)} rows"


def fit_table(
    fits: Fit | AnyModel | Iterable[Fit | AnyModel] | Mapping[str, Fit | AnyModel],
    *,
    x: Values = None,
    y: Values = None,
) -> pd.DataFrame:
    """A row per fit: ``mse``, ``rmse``, ``mape``, ``df`` and the number of ``rows`` scored.

    These are training errors: each fit is scored on the rows it was fitted to, all counting
    equally. Use `cross_validate` to compare how well models predict. Given `x` and `y`, `fits`
    may also hold models, your own class included, which `fit_model` then fits. A dict gives
    the rows its own labels.

    Examples
    --------
    >>> fit = lib.Linear().fit([1, 2, 3, 4], [2, 3, 5, 6])
    >>> lib.fit_table([fit]).round(2)  # doctest: +NORMALIZE_WHITESPACE
             mse  rmse  mape   df  rows
    model
    Linear  0.05  0.22  5.67  2.0     4
    """
    items, labels = listed(fits)
    table: dict[str, list[object]] = {n: [] for n in ("model", "mse", "rmse", "mape", "df", "rows")}
    problem = ""
    for position, item in enumerate(items):
        if not isinstance(item, Fit) and (x is None or y is None):
            raise ValueError(
                "fits must hold fits, such as lib.Loess().fit(x, y) or lib.fit_model(model, x, y), "
                f"unless x= and y= are given; position {position} holds {type(item).__name__}"
            )
        fit = item if isinstance(item, Fit) else fit_model(item, x, y)
        observed, fitted = fit.data.y, fit.fitted[fit.data.used]
        if not observed.all():
            problem = _zero_outcomes(observed)
        error, rows = mse(observed, fitted), np.count_nonzero(~np.isnan(fitted))
        percent = mape(observed, fitted) if observed.all() else np.nan
        row = labels[position], error, error**0.5, percent, fit.df, rows
        for column, value in zip(table.values(), row, strict=True):
            column.append(value)
    if problem:
        warn(f"{problem}, so it is shown as NaN.")
    return frame(table, index="model")
