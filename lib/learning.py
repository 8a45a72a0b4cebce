"""Learning curves: would more rows help?"""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from lib import _fast
from lib._frames import frame
from lib._inputs.arrays import Floats, Seed, Values
from lib._inputs.checks import seeded, small_enough, whole_number
from lib._inputs.columns import as_array
from lib._inputs.predictors import read_data
from lib._inputs.units import unit_of_each_row
from lib._progress import progress
from lib.own_models import Models, as_models, listed
from lib.validation import fold_of_each_row, scored_rows, standard_error

if TYPE_CHECKING:
    import pandas as pd


def learning_curve(
    models: Models,
    x: Values,
    y: Values,
    *,
    sizes: Values = None,
    folds: int = 5,
    rng: Seed = None,
    cluster: Values = None,
    block: int | None = None,
    weights: Values = None,
) -> pd.DataFrame:
    """Training and held-out error as the number of training rows grows.

    For each fold of `cross_validate`, whose other arguments it shares, every model is fitted to
    the first few of the remaining rows in a random order, then to more of them, and so on.

    Parameters
    ----------
    sizes
        The numbers of training rows. By default six, in equal ratios from a tenth of the most
        that the folds allow (but at least 30) up to that most.

    Returns
    -------
    pandas.DataFrame
        A row per ``model`` and number of ``rows``, with ``training_mse``, ``held_out_mse`` and its
        rough standard error ``se``. ``missing`` counts the held-out rows that had no estimate.
        Every held-out error is over the same rows: those that always had one.

    Examples
    --------
    >>> crash = lib.load_dataset("mcycle")
    >>> errors = lib.learning_curve(lib.Loess(0.4), crash["times"], crash["accel"], rng=1)
    >>> errors["rows"].tolist()
    [30, 39, 50, 64, 82, 106]
    """
    (given, labels), data, generator = listed(models), read_data(x, y, weights), seeded(rng)
    unit = unit_of_each_row(data, cluster, block, at_least=2)
    fold = fold_of_each_row(data, unit, whole_number(folds, "folds", 2), generator)
    sizes = _sizes(sizes, most=data.n - int(np.bincount(fold).max()))
    small_enough(max(len(given) * len(sizes), folds) * data.n, "these models and sizes")
    ready = [model.for_data(data, sizes[0]) for model in as_models(given)]
    unit = np.arange(data.n) if unit is None else unit
    # Whole clusters join the training rows one after another, as they would in a larger study.
    # Each fold has its own order, or its small training sets would repeat the other folds' rows.
    ranks = (generator.permutation(unit.max() + 1)[unit] for _ in range(folds))
    orders = [np.argsort(rank, kind="stable") for rank in ranks]

    cases = list(product(ready, sizes))
    training, errors = np.empty((len(cases), folds)), np.empty((len(cases), data.n))
    with _fast.large_job():
        for case, k in progress(list(product(range(len(cases)), range(folds))), "Learning curve"):
            model, size = cases[case]
            train, test = orders[k][fold[orders[k]] != k][:size], np.flatnonzero(fold == k)
            both = np.concatenate([train, test])
            fitted = model.curve(data.x[train], data.y[train], data.weights[train], data.x[both])
            residuals = data.y[both] - fitted
            training[case, k] = np.average(residuals[:size] ** 2, weights=data.weights[train])
            errors[case, test] = residuals[size:]

    names = np.repeat(labels, len(sizes)).tolist()
    scored = scored_rows(names, errors)
    loss: Floats = errors[:, scored] ** 2
    table = {
        "model": names,
        "rows": sizes * len(labels),
        "training_mse": training.mean(axis=1),
        "held_out_mse": np.average(loss, axis=1, weights=data.weights[scored]),
        "se": [standard_error(each, data.weights[scored], unit[scored]) for each in loss],
        "missing": np.isnan(errors).sum(axis=1),
    }
    return frame(table)


def _sizes(sizes: Values, most: int) -> list[int]:
    if sizes is None:
        sizes = np.geomspace(min(max(most / 10, 30), most), most, 6).round().astype(int)
    checked = {whole_number(n, "each of sizes", 1, most) for n in as_array(sizes, "sizes").tolist()}
    if not checked:
        raise ValueError("sizes is empty")
    return sorted(checked)
