"""An additive model: a constant plus one curve for each predictor, as in chapter 12."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any, Self

import numpy as np

from lib import _fast
from lib._inputs.arrays import Floats, Integers, Points, Values
from lib._inputs.data import Data
from lib._inputs.predictors import read_data
from lib._inputs.table import Categories
from lib.loess import Loess
from lib.model import TrainedFit, TrainedModel

TOLERANCE = 1e-6  # backfitting stops when no term moves by this share of the sd of y
MAX_ITERATIONS = 2_000


@dataclass(frozen=True)
class Additive(TrainedModel):
    """A constant plus a LOESS curve in each column of a table, fitted by backfitting.

    A column of text or categories gets a level for each category in place of a curve.

    Parameters
    ----------
    span
        One span for every column, a list with one for each, or a dict by column name. A column
        that the dict leaves out has span 0.75.
    degree
        The degree of the local polynomials.

    Notes
    -----
    Each term in turn is refitted to what the others leave of y, and centred, until none changes.
    A term is LOESS at its knots, joined by straight lines. The knots are the column's distinct
    values; or if there are over 200, the means of 200 bins (more, for a span under 0.1).

    Examples
    --------
    >>> wages = lib.load_dataset("wages")
    >>> fit = lib.Additive().fit(wages[["school", "exper", "sex"]], wages["wage"])
    >>> fit.terms["sex"].predict(["female", "male"]).round(1)
    array([-0.7,  0.6])
    """

    span: float | Sequence[float] | Mapping[Any, float] = 0.75
    degree: int = 2

    def fit(self, x: Values, y: Values, weights: Values = None) -> AdditiveFit:
        return AdditiveFit(self, read_data(x, y, weights))

    def train(self, x: Floats, y: Floats, weights: Floats) -> Backfit:
        """Backfitting. If it does not converge, the intercept and so every prediction is NaN."""
        columns = x.reshape(len(x), -1).T.copy()
        terms = [
            Smooth(column, weights, loess)
            for column, loess in zip(columns, self._smoothers, strict=True)
        ]
        intercept = np.average(y, weights=weights)
        residuals, small = y - intercept, TOLERANCE * y.std() + 1e-14 * abs(intercept)
        for iteration in range(1, MAX_ITERATIONS + 1):
            change = 0.0
            for term in terms:
                before = term.fitted
                partial_residuals = residuals + before
                term.refit(partial_residuals)
                residuals = partial_residuals - term.fitted
                change = max(change, np.abs(term.fitted - before).max())
            if change <= small:
                return Backfit(intercept, terms, iteration)
            if change * TOLERANCE**2 > small:  # the terms have grown a million times larger than y
                break
        return Backfit(np.nan, terms, iteration)

    @property
    def label(self) -> str:
        degree = "" if self.degree == 2 else f", degree {self.degree}"
        spans = self.span.values() if isinstance(self.span, Mapping) else np.ravel(self.span)
        return f"Additive, span {'/'.join(f'{span:g}' for span in spans)}{degree}"

    def __post_init__(self) -> None:
        named = isinstance(self.span, Mapping)
        for span in self.span.values() if named else np.ravel(self.span).tolist():  # type: ignore[union-attr, arg-type]
            Loess(span, self.degree)
        self._smoothers: list[Loess | None]

    def for_data(self, data: Data, n: int) -> Self:
        data.check_predictors("Additive", categories=True)
        ready, smoothers = copy(self), []
        for span, column in zip(self._spans(data.x_names), data.columns, strict=True):
            levels = isinstance(column.scale, Categories)
            smoothers.append(None if levels else Loess(span, self.degree).for_data(column, n))
        object.__setattr__(ready, "_smoothers", smoothers)
        return ready

    def _spans(self, names: list[str]) -> list[float]:
        if isinstance(self.span, Mapping):
            spans = {str(name): span for name, span in self.span.items()}
            if unknown := [name for name in spans if name not in names]:
                raise ValueError(f"span names {unknown}, but the columns are {names}")
            return [spans.get(name, Loess.span) for name in names]
        if np.ndim(self.span) and np.size(self.span) != len(names):
            raise ValueError(f"span must be one number, or one for each of the columns {names}")
        return list(np.broadcast_to(self.span, len(names)))


class Smooth:
    """One term while it is being fitted. With no `loess`, x numbers its categories."""

    def __init__(self, x: Floats, weights: Floats, loess: Loess | None) -> None:
        self.x, self.weights, self.loess = x, weights, loess
        most = len(x) if loess is None else int(np.clip(ceil(20 / loess.span), 200, 1000))
        self.knots, self.bin = knots_and_bins(x, weights, most)
        self.totals = np.bincount(self.bin, weights)
        self.matrix: Floats | None = None
        if loess:
            self.matrix = smoother_matrix(loess, self.knots, self.bin, weights, self.knots)
        self.heights, self.fitted = np.zeros(len(self.knots)), np.zeros(len(x))
        self._places = self._place(x)

    def refit(self, y: Floats) -> None:
        means = np.bincount(self.bin, self.weights * y) / self.totals
        self.heights = means if self.matrix is None else self.matrix @ means
        self.fitted = self._interpolate(*self._places)
        centre = self.weights @ self.fitted / self.totals.sum()
        self.heights, self.fitted = self.heights - centre, self.fitted - centre

    def __call__(self, at: Floats) -> Floats:
        values = self._interpolate(*self._place(at))
        return values if self.loess else np.where(np.isin(at, self.knots), values, np.nan)

    @property
    def df(self) -> float:
        return float(len(self.knots) if self.matrix is None else self.matrix.trace()) - 1

    def _place(self, at: Floats) -> tuple[Integers, Floats]:
        """The knot before each point, and the share of the way from it to the next."""
        before = self.knots[1:-1].searchsorted(at)
        return before, (at - self.knots[before]) / np.diff(self.knots, append=np.inf)[before]

    def _interpolate(self, before: Integers, share: Floats) -> Floats:
        left, right = self.heights[before], self.heights.take(before + 1, mode="clip")
        return left + share * (right - left)


def knots_and_bins(x: Floats, weights: Floats, most: int) -> tuple[Floats, Integers]:
    """At most `most` knots, and the one that stands for each row."""
    levels, level, counts = np.unique(x, return_inverse=True, return_counts=True)
    if len(levels) <= most:
        return levels, level
    # Equal steps in distance plus rank, so that no bin is either wide or crowded.
    position = (levels - levels[0]) / np.ptp(levels) + (counts.cumsum() - counts / 2) / len(x)
    bins = np.unique((position * most / 2).astype(int), return_inverse=True)[1][level]
    return levels[0] + np.bincount(bins, weights * (x - levels[0])) / np.bincount(
        bins, weights
    ), bins


@_fast.many_knots
def smoother_matrix(
    loess: Loess, knots: Floats, bins: Integers, weights: Floats, at: Floats
) -> Floats:
    """A row for each point: the share in its fit of the mean y at each knot."""
    x = knots[bins]
    return np.array([np.bincount(bins, loess.smoother_weights(x, x0, weights)) for x0 in at])


@dataclass(frozen=True)
class Backfit:
    intercept: float
    terms: list[Smooth]
    iterations: int

    def __call__(self, at: Floats) -> Floats:
        columns = at.reshape(len(at), len(self.terms)).T
        parts = [term(column) for term, column in zip(self.terms, columns, strict=True)]
        return np.asarray(self.intercept + np.sum(parts, axis=0))


class AdditiveFit(TrainedFit):
    """What `Additive.fit` returns: a `Fit` that can be taken apart into its terms.

    Attributes
    ----------
    intercept
        The mean of y. The prediction is this plus every term.
    terms
        A `Term` for each column, by name.
    iterations
        How many times backfitting went through the terms.
    """

    def __init__(self, model: Additive, data: Data) -> None:
        super().__init__(model, data)
        backfit = self._predictor
        assert isinstance(backfit, Backfit)
        if np.isnan(backfit.intercept):
            raise ValueError(
                "backfitting did not converge: some columns nearly determine each other "
                "(concurvity), or there are too few rows. Leave a column out, or raise the span"
            )
        self.intercept, self.iterations = float(backfit.intercept), backfit.iterations
        residuals = self.residuals[data.used]
        self.terms = {
            column.x_name: Term(column, smooth, residuals)
            for column, smooth in zip(data.columns, backfit.terms, strict=True)
        }

    @cached_property
    def df(self) -> float:
        """One for the intercept, plus each term's: the usual approximation to the trace."""
        return 1 + sum(term.df for term in self.terms.values())


class Term:
    """One predictor's part in an additive model. Its mean over the rows is zero.

    Attributes
    ----------
    x
        The predictor, in the rows that were fitted.
    fitted
        The term at those rows.
    partial_residuals
        What the intercept and the other terms leave of y: ``fitted`` plus the model's residuals.
    df
        The trace of the term's smoother matrix, less 1 for the mean.
    """

    def __init__(self, data: Data, smooth: Smooth, residuals: Floats) -> None:
        self.data, self._smooth = data, smooth
        self.name, self.x, self.df = data.x_name, data.points, smooth.df
        self.fitted, self.partial_residuals = smooth.fitted, smooth.fitted + residuals

    def predict(self, at: Values, *, extrapolate: bool = False) -> Floats:
        """The term at values of its own predictor; NaN out of range, unless `extrapolate`."""
        return self._smooth(self.data.in_range(at, extrapolate=extrapolate))

    def grid(self, points: int = 100) -> Points:
        """Points for drawing the term, as from `Fit.grid`; or its categories."""
        return self.data.grid(points)

    def __repr__(self) -> str:
        return f"Term in {self.name}, with {self.df:.2f} degrees of freedom"
