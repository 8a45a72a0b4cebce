"""The least-squares regression on the controls, which does not depend on the span.

The categories of the largest control are fixed effects. They are taken out by subtracting each
category's mean (Frisch, Waugh and Lovell), so that they need no columns.
"""

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from lib._inputs.arrays import Floats, Integers, Values
from lib._inputs.checks import small_enough
from lib.inference.bins import Bins
from lib.inference.control_columns import Control, terms

MOST_COLUMNS = 500
REDUNDANT = 1e-10  # a column with less than this share of its variance left repeats the others


class Controls:
    """Moves every row to the same values of the controls, and then takes the bins' means.

    Attributes
    ----------
    unit
        Each row's fixed effect. With no categories, all the rows share one.
    basis
        The other columns (one to a row), less their units' means, and made orthonormal.
    overlap
        How much of a pattern in the bins' means the controls would take for their own effect.
    """

    def __init__(self, bins: Bins, controls: list[Control]) -> None:
        self.bins, self.controls, self.weight = bins, controls, bins.rows.weight
        n = len(self.weight)
        categorical = [control for control in controls if control.labels]
        self._fixed = max(categorical, key=lambda control: len(control.labels), default=None)
        self._others = [control for control in controls if control is not self._fixed]
        self.unit: Integers = self._fixed.values if self._fixed else np.zeros(n, np.intp)
        self.unit_weight = np.bincount(self.unit, self.weight)
        self.unit_share = self.weight / self.unit_weight[self.unit]

        self._rows_each = n // max(len(controls) - len(categorical), 1)
        columns = sum(len(control.labels[1:]) or 1 for control in self._others)
        if columns > (most := min(MOST_COLUMNS, n // 2)):
            raise ValueError(
                f"controls make {columns:,} columns; the limit for {n:,} rows is {most}"
            )
        small_enough(n * columns + len(self.unit_weight) * len(bins), "the table of controls")
        self._terms = [terms(each, each.values, self._rows_each).T for each in self._others]
        table = np.vstack([np.empty((0, n)), *self._terms])
        self._unit_means, within = self.unit_totals(table * self.unit_share), self.within(table)
        gram = within * self.weight @ within.T
        self._kept = _novel(gram, REDUNDANT * np.vecdot(table * self.weight, table))
        self._root = np.zeros((len(self._kept), len(table)))
        self._root[:, self._kept] = np.linalg.inv(
            np.linalg.cholesky(gram[np.ix_(self._kept, self._kept)])
        )
        self.basis = self._root @ within
        self.df = len(self.basis) + len(self.unit_weight) - 1

        # The adjusted means are the plain ones, less these times each column's and unit's effect.
        self._per_column = bins.mean(self.basis).T
        self._per_unit = self._crosstab(bins.share) - self.unit_weight / n
        self._target = np.zeros(len(self.basis)), self.unit_weight / n

    def held_at(self, given: Mapping[str, Values]) -> Controls:
        """The same regression, with the rows moved to these values in place of the averages."""
        if unknown := sorted(set(given) - {control.name for control in self.controls}):
            raise ValueError(f"held_at names {unknown[0]!r}, which is not one of the controls")
        mix = self._target[1]
        if self._fixed and self._fixed.name in given:
            places = self._fixed.read(given[self._fixed.name])
            mix = np.bincount(places, minlength=len(mix)) / len(places)
        means = [
            terms(control, control.read(given[control.name]), self._rows_each).mean(axis=0)
            if control.name in given
            else own @ self.weight / len(self.weight)
            for control, own in zip(self._others, self._terms, strict=True)
        ]
        held = copy(self)
        vars(held).pop("overlap", None)
        held._target = (
            self._root @ (np.concatenate([np.zeros(0), *means]) - self._unit_means @ mix),
            mix,
        )
        held._per_column = self._per_column - held._target[0]
        held._per_unit = self._per_unit + self._target[1] - mix
        return held

    @cached_property
    def overlap(self) -> Floats:
        by_column = self._per_column @ self.bins.total(self.basis * self.weight)
        return np.asarray(by_column + self._per_unit @ self._crosstab(self.unit_share).T)

    def unit_totals(self, values: Floats) -> Floats:
        totals = [np.bincount(self.unit, row) for row in np.atleast_2d(values)]
        return np.reshape(totals, (*values.shape[:-1], len(self.unit_weight)))

    def within(self, values: Floats) -> Floats:
        """Each row's value less its unit's mean."""
        return values - self.unit_totals(values * self.unit_share)[..., self.unit]

    def residuals(self, values: Floats) -> Floats:
        return np.asarray(self.within(values) - values * self.weight @ self.basis.T @ self.basis)

    def effect(self, values: Floats) -> Floats:
        """What the regression adds to each row, beyond what it adds at the values held."""
        if not self.controls:
            return np.zeros_like(values)
        by_column, by_unit = (
            self.basis @ (values * self.weight),
            self.unit_totals(values * self.unit_share),
        )
        held = by_column @ self._target[0] + by_unit @ self._target[1]
        return np.asarray(by_column @ self.basis + by_unit[self.unit] - held)

    def row_weights(self, weights: Floats) -> Floats:
        """From weights on the adjusted means to weights on the rows' y."""
        direct = weights[:, self.bins.of_row] * self.bins.share
        if self.controls:
            direct -= weights @ self._per_column @ (self.basis * self.weight)
        if self._fixed:
            direct -= (weights @ self._per_unit)[:, self.unit] * self.unit_share
        return direct

    def covariance(self, variance: Floats) -> Floats:
        """Of the adjusted means, for independent rows: `row_weights` multiplied out."""
        plain = np.diag(self.bins.total(self.bins.share**2 * variance))
        if not self.controls:
            return plain
        by_column, by_unit = self._per_column, self._per_unit
        columns, units = self.basis * self.weight, self.unit_share * variance
        half = by_column @ (
            self.bins.mean(columns * variance)
            - (columns * variance @ columns.T) @ by_column.T / 2
            - self.unit_totals(columns * units) @ by_unit.T
        )
        own = self.unit_totals(self.unit_share * units)
        half += by_unit @ (self._crosstab(self.bins.share * units) - by_unit * own / 2).T
        return np.asarray(plain - half - half.T)

    def coefficients(self, values: Floats) -> dict[str, float]:
        """A category's gap from the first; or the slope of the line nearest a number's effect."""
        each = self.basis @ (values * self.weight) @ self._root
        units = self.unit_totals(values * self.unit_share) - each @ self._unit_means
        found: dict[str, Any] = {}
        start = 0
        for control in self.controls:
            names = [f"{control.name} = {label}" for label in control.labels[1:]]
            if control is self._fixed:
                found |= zip(names, units[1:] - units[0], strict=True)
                continue
            own = self._terms[[other.name for other in self._others].index(control.name)]
            kept = [i - start for i in self._kept if start <= i < start + len(own)]
            effects, start = each[start : start + len(own)], start + len(own)
            if control.labels:
                found |= {names[i]: effects[i] for i in kept}
            elif 0 in kept:
                slope = np.polyfit(own[0], effects @ own, 1, w=np.sqrt(self.weight))[0]
                found[control.name] = slope / np.ptp(control.values)
        return {name: float(value) for name, value in found.items()}

    def _crosstab(self, values: Floats) -> Floats:
        """The total of `values` in each bin (a row) and unit (a column)."""
        shape = len(self.bins), len(self.unit_weight)
        cell = self.bins.of_row * shape[1] + self.unit
        return np.bincount(cell, values, minlength=shape[0] * shape[1]).reshape(shape).astype(float)


def _novel(gram: Floats, least: Floats) -> list[int]:
    """The columns whose sum of squares, once those before are taken out, is above `least`."""
    gram, kept = gram.copy(), []
    for i in range(len(gram)):
        if gram[i, i] > least[i]:
            kept.append(i)
            gram -= np.outer(gram[i], gram[i] / gram[i, i])
    return kept
