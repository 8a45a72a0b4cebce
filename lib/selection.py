"""Choose the span from the data."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from math import comb
from typing import TYPE_CHECKING

import numpy as np

from lib import _fast
from lib._frames import frame
from lib._inputs.arrays import Floats, Integers, Seed, Values
from lib._inputs.checks import one_of, whole_number
from lib._inputs.columns import as_numbers
from lib._inputs.data import Data
from lib._inputs.predictors import read_data
from lib._inputs.units import unit_of_each_row
from lib._progress import progress
from lib.fit import Fit
from lib.loess import Loess
from lib.validation import fold_of_each_row, for_folds, held_out

if TYPE_CHECKING:
    import pandas as pd

METHODS = {
    "loo": "leave-one-out cross-validation",
    "kfold": "k-fold cross-validation",
    "gcv": "GCV",
    "aicc": "AICc",
}


@dataclass(frozen=True, eq=False, repr=False)
class SpanSelection:
    """The result of `select_span`.

    Attributes
    ----------
    model
        The winning `Loess`, ready to fit.
    spans
        The spans that were tried, in ascending order.
    score
        Each one's score; lower is better.
    """

    model: Loess
    method: str
    spans: Floats
    score: Floats
    _data: Data
    unit: str = "row"  # what is left out together

    @property
    def span(self) -> float:
        """The winning span."""
        return self.model.span

    @cached_property
    def df(self) -> Floats:
        """Each span's degrees of freedom."""
        with _fast.large_job():
            return np.array([Fit(replace(self.model, span=s), self._data).df for s in self.spans])

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A table indexed by span, with each one's ``score`` and ``df``."""
        return frame({"span": self.spans, "score": self.score, "df": self.df}, index="span")

    def __repr__(self) -> str:
        spans, [df] = self.spans, self.df[self.spans == self.span]
        units = "" if self.unit == "row" else f" of whole {self.unit}s"
        return (
            f"Span {self.span:g} ({df:.1f} degrees of freedom), chosen by {METHODS[self.method]}"
            f"{units}\nfrom {len(spans)} spans between {spans[0]:g} and {spans[-1]:g}"
        )


def select_span(
    x: Values,
    y: Values,
    *,
    method: str = "loo",
    spans: Values = None,
    degree: int = 2,
    folds: int = 10,
    rng: Seed = None,
    cluster: Values = None,
    block: int | None = None,
    weights: Values = None,
    robust: bool = False,
) -> SpanSelection:
    """Score LOESS at many spans and pick the best; of equally good spans, the widest.

    Parameters
    ----------
    method
        ``"loo"`` or ``"kfold"`` for `cross_validate`, ``"gcv"`` or ``"aicc"``.
    spans
        The spans to try. By default about 30, from a handful of rows (or span 0.005) up to 4.
    degree
        The degree of the local polynomials.
    folds
        The number of folds, for ``"kfold"``.
    rng
        A seed or a generator, for ``"kfold"``.
    cluster
        A label for each row. Whole clusters are left out, as in `cross_validate`.
    block
        For a time series: leave out whole runs of this many rows.
    weights
        The rows' weights, in each fit and in the score.
    robust
        Score robust fits, and by their mean absolute error, which outliers cannot dominate.
        Leaving out one row keeps the other rows' robustness weights from the whole fit.

    Notes
    -----
    GCV is ``n * RSS / (n - df)**2``. AICc is ``log(RSS / n) + 1 + 2 * (df + 1) / (n - df - 2)``.
    A span that makes the denominator zero or negative has no score.

    Examples
    --------
    >>> crash = lib.load_dataset("mcycle")
    >>> lib.select_span(crash["times"], crash["accel"], spans=[0.1, 0.3, 0.9]).span
    0.3
    """
    one_of(method, "method", METHODS)
    degree, data = whole_number(degree, "degree", 0, 2), read_data(x, y, weights)
    unit, fold = unit_of_each_row(data, cluster, block, at_least=2), None
    if method in ("loo", "kfold"):
        folds = whole_number(folds, "folds", 2)
        fold = fold_of_each_row(data, unit, "loo" if method == "loo" else folds, rng)
    elif unit is not None or robust:
        raise ValueError(
            f"{METHODS[method]} allows for neither shared noise nor outliers; with cluster, block "
            "or robust, use method='loo' or 'kfold'"
        )
    if spans is None:
        n = data.n - (1 if fold is None else int(np.bincount(fold).max()))
        spans = default_spans(n, coefficients=comb(len(data.columns) + degree, degree))
    spans = np.unique(as_numbers(spans, "spans"))
    if not len(spans):
        raise ValueError("spans is empty")
    models = [Loess(span, degree, robust) for span in spans]
    models[0].for_data(data, data.n)

    each = progress(models, "Spans")
    with _fast.large_job():
        score = np.array([_score(model, data, method, fold) for model in each])
    if np.isnan(score).all():
        raise ValueError(f"{data.n} rows are too few for {METHODS[method]} at any of these spans")
    best = np.flatnonzero(np.isclose(score, np.nanmin(score), rtol=1e-10, atol=0))[-1]
    name = "row" if unit is None else "cluster" if block is None else "block"
    return SpanSelection(models[best], method, spans, score, data, name)


def default_spans(n: int, coefficients: int) -> Floats:
    smallest = np.clip((coefficients + 3) / max(n, 1), 0.005, 1)
    return np.unique([float(f"{span:.2g}") for span in [*np.geomspace(smallest, 1, 28), 2, 4]])


def _score(model: Loess, data: Data, method: str, fold: Integers | None) -> float:
    fit, n = Fit(model, data), data.n
    errors = data.y - (fit.fitted[data.used] if fold is None else _predictions(model, data, fold))
    power = 1 if model.robust else 2
    # Errors that are mere rounding are all equally good.
    error = max(
        np.average(np.abs(errors) ** power, weights=data.weights), (1e-10 * data.y.std()) ** power
    )
    if method == "gcv":
        return float(error) * (n / _positive(n - fit.df)) ** 2
    if method == "aicc":
        misfit = np.log(error) if error else -np.inf
        return float(misfit) + 1 + 2 * (fit.df + 1) / _positive(n - fit.df - 2)
    return float(error)


def _predictions(model: Loess, data: Data, fold: Integers) -> Floats:
    x, y, weights, rows = data.x, data.y, data.weights, np.arange(data.n)
    for_folds(model, data, fold)
    if not model.robust or fold.max() < data.n - 1:
        return held_out(model, x, y, weights, fold, rows)
    plain = replace(model, robust=False)
    predictions = held_out(plain, x, y, weights * model.robustness(x, y, weights), fold, rows)
    empty = np.isnan(predictions)  # as in a robust fit, the plain weights serve there
    predictions[empty] = held_out(plain, x, y, weights, fold, rows[empty])
    return predictions


def _positive(denominator: float) -> float:
    return denominator if denominator > 1e-8 else np.nan
