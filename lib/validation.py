"""Cross-validation: score each model on rows that it has not seen."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from lib import _fast
from lib._frames import frame
from lib._inputs.arrays import Floats, Integers, Mask, Seed, Values
from lib._inputs.checks import seeded, whole_number
from lib._inputs.data import Data
from lib._inputs.predictors import read_data
from lib._inputs.units import unit_of_each_row
from lib._progress import progress
from lib.model import Model
from lib.own_models import Models, as_models, listed

if TYPE_CHECKING:
    import pandas as pd


@_fast.many_folds
def held_out(
    model: Model, x: Floats, y: Floats, weights: Floats, fold: Integers, rows: Integers
) -> Floats:
    """Cross-validation itself: predict each of `rows` from a refit without that row's fold."""
    predictions = np.empty(len(rows))
    for k in progress(np.unique(fold[rows]).tolist(), model.label):
        train, test = fold != k, fold[rows] == k
        predictions[test] = model.curve(x[train], y[train], weights[train], x[rows[test]])
    return predictions


def cross_validate(
    models: Models,
    x: Values,
    y: Values,
    *,
    folds: int | str = "loo",
    rng: Seed = None,
    cluster: Values = None,
    block: int | None = None,
    weights: Values = None,
) -> pd.DataFrame:
    """Estimate each model's error in predicting new rows.

    Parameters
    ----------
    models
        Any models, your own class and scikit-learn's included; a dict gives them labels.
    x
        One predictor, or a table of several.
    folds
        ``"loo"`` leaves out one row at a time. A number k shuffles the rows into k near-equal
        parts, the same for every model, and leaves out one part at a time.
    rng
        A seed or a generator for the shuffle.
    cluster
        A label for each row, such as the person or the state. Whole clusters are left out.
    block
        For a time series: leave out whole runs of this many rows, in the order of x (of the rows,
        for a table).
    weights
        The rows' weights, in each fit and in the score.

    Returns
    -------
    pandas.DataFrame
        A row per model: ``mse``; ``se``, a rough standard error that treats the errors of
        rows (or clusters, or blocks) as independent; ``rows``, the number scored, which are those
        that every model predicts; ``missing``, the number for which this model had no estimate;
        and ``se_vs_best``, the standard error of the gap between this ``mse`` and the lowest.
        Judge a gap by that one: it pairs the two models' errors row by row.

    Notes
    -----
    The result equals refitting without the held-out rows, and every such row is scored, the end
    points too. The folds are ``np.array_split(rng.permutation(n), k)``.

    Examples
    --------
    >>> crash = lib.load_dataset("mcycle")
    >>> models = [lib.Linear(), lib.Loess(span=0.3)]
    >>> lib.cross_validate(models, crash["times"], crash["accel"])["mse"].idxmin()
    'LOESS, span 0.3'
    """
    (given, labels), data = listed(models), read_data(x, y, weights)
    unit = unit_of_each_row(data, cluster, block, at_least=2)
    fold = fold_of_each_row(data, unit, folds, rng)
    each = progress([for_folds(model, data, fold) for model in as_models(given)], "Models")
    arrays = data.x, data.y, data.weights, fold, np.arange(data.n)
    errors = data.y - np.array([held_out(model, *arrays) for model in each])

    scored = scored_rows(labels, errors)
    loss, weights = errors[:, scored] ** 2, data.weights[scored]
    unit = np.arange(scored.sum()) if unit is None else unit[scored]
    mse = np.average(loss, axis=1, weights=weights)
    table = {
        "model": labels,
        "mse": mse,
        "se": [standard_error(each, weights, unit) for each in loss],
        "rows": scored.sum(),
        "missing": np.isnan(errors).sum(axis=1),
        "se_vs_best": [standard_error(each - loss[mse.argmin()], weights, unit) for each in loss],
    }
    return frame(table, index="model")


def fold_of_each_row(data: Data, unit: Integers | None, folds: int | str, rng: Seed) -> Integers:
    if data.n < 2:
        raise ValueError(f"cross-validation needs at least 2 rows, got {data.n}")
    unit = np.arange(data.n) if unit is None else unit
    if folds == "loo":
        return unit
    if isinstance(folds, str):
        raise ValueError(f"folds must be 'loo' or a number of folds, got {folds!r}")
    fold = np.empty(unit.max() + 1, np.intp)
    shuffled = seeded(rng).permutation(len(fold))
    for k, units in enumerate(np.array_split(shuffled, whole_number(folds, "folds", 2, len(fold)))):
        fold[units] = k
    return fold[unit]


def for_folds(model: Model, data: Data, fold: Integers) -> Model:
    """The model, ready to be refitted without any one fold."""
    largest = int(np.bincount(fold).max())
    try:
        return model.for_data(data, data.n - largest)
    except ValueError as error:
        raise ValueError(f"with {largest:,} of {data.n:,} rows held out, {error}") from None


def scored_rows(labels: list[str], errors: Floats) -> Mask:
    """Models are compared on the rows that all of them predict."""
    missing = np.isnan(errors)
    if missing.any(axis=0).all():
        worst = labels[missing.sum(axis=1).argmax()]
        raise ValueError(f"no row is predicted by every model; {worst} misses the most")
    return np.asarray(~missing.any(axis=0))


def standard_error(values: Floats, weights: Floats, unit: Integers) -> float:
    """The cluster-robust standard error of a weighted mean."""
    totals = np.bincount(unit, weights * (values - np.average(values, weights=weights)))
    units = np.count_nonzero(np.bincount(unit))
    if units < 2:
        return np.nan
    return float(np.sqrt(units / (units - 1) * (totals**2).sum()) / weights.sum())
