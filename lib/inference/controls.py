"""Holding other variables fixed, by Robinson's method.

Take the curve in x out of y and out of each control. Regressing what is left of y on what is left
of the controls gives their effects, whatever shape the curve has.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lib._inputs.arrays import Floats, Integers
from lib.inference.bins import Bins
from lib.inference.rows import Rows

REDUNDANT = 1e-10  # a control with less than this share of its variance left repeats the others
DETERMINED = 1e-4  # ... or is a function of x


class Controls(NamedTuple):
    names: list[str]
    effects: Floats
    y: Floats  # with every control moved to its average
    table: Floats  # the controls that count, each scaled to at most 1
    left: Floats  # the same, with the curve in x taken out
    influence: Floats  # how much each row's y adds to the effect of each column of `table`

    def by_name(self, unit: float) -> dict[str, float]:
        return dict(zip(self.names, (self.effects * unit).tolist(), strict=True))

    def means(self, bins: Bins) -> Floats:
        """Each control's mean (a row) in each bin (a column)."""
        return np.reshape([bins.mean(column) for column in self.table.T], (-1, len(bins)))

    def leverage(self, group: Integers, weight: Floats) -> Floats:
        """How much of a shift in one group's y the controls would take for their own effect."""
        shift = np.vecdot(totals(self.left, group, weight), totals(self.influence, group, 1.0))
        return np.asarray(shift / np.maximum(np.bincount(group, weight), 1e-300))


def totals(table: Floats, group: Integers, factor: Floats | float) -> Floats:
    """The total of ``factor * column`` in each group (a row), for each column."""
    sums = [np.bincount(group, factor * column) for column in table.T]
    return np.reshape(sums, (-1, group.max() + 1)).T


def hold_fixed(rows: Rows, residuals: Callable[[Floats], Floats]) -> Controls:
    """`residuals` takes the curve in x out of a column."""
    if not rows.control_names:
        return Controls([], np.empty(0), rows.y, *[rows.controls] * 3)
    scale = np.abs(rows.controls).max(axis=0)
    scale[np.ptp(rows.controls, axis=0) == 0] = np.inf
    table = rows.controls / scale
    gram = table.T @ (table * rows.weight[:, None])
    kept = _novel(gram, REDUNDANT * gram.diagonal())
    names, table = [rows.control_names[i] for i in kept], table[:, kept]

    left = np.empty_like(table)
    for i, column in enumerate(table.T):
        left[:, i] = residuals(column)
    weighted = left * rows.weight[:, None]
    left_gram = left.T @ weighted
    free = _novel(left_gram, DETERMINED * _pivots(gram[np.ix_(kept, kept)]))
    if len(free) < len(kept):
        name = next(name for i, name in enumerate(names) if i not in free)
        others = " and the other controls" if len(names) > 1 else ""
        raise ValueError(
            f"The control {name!r} is determined by {rows.data.x_name}{others}, so it cannot be "
            f"held fixed while {rows.data.x_name} changes. Leave it out"
        )
    influence = weighted @ np.linalg.inv(left_gram)
    effects = residuals(rows.y) @ influence
    return Controls(names, effects / scale[kept], rows.y - table @ effects, table, left, influence)


def _pivots(gram: Floats) -> Floats:
    return np.asarray(np.linalg.cholesky(gram).diagonal() ** 2)


def _novel(gram: Floats, least: Floats) -> list[int]:
    """The columns whose sum of squares, once those before are taken out, is above `least`."""
    gram, kept = gram.copy(), []
    for i in range(len(gram)):
        if gram[i, i] > least[i]:
            kept.append(i)
            gram -= np.outer(gram[i], gram[i] / gram[i, i])
    return kept
