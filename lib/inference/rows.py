"""The reader's columns, checked once and sorted by x."""

from dataclasses import dataclass, replace
from functools import cached_property
from warnings import catch_warnings

import numpy as np

from lib._inputs.arrays import Floats, Integers, Mask, Points, Values
from lib._inputs.checks import one_of
from lib._inputs.columns import as_numbers, is_missing, name_of
from lib._inputs.data import Data
from lib._inputs.pairing import shared_labels
from lib._inputs.units import cluster_labels
from lib.fit import Fit
from lib.inference.control_columns import as_table, named_columns, read_column
from lib.loess import Loess

FEWEST_ROWS = 15
FEWEST_LEVELS = 4
FEWEST_CLUSTERS = 6
LARGEST_CLUSTER = 0.75  # as a share of the rows


@dataclass(frozen=True)
class Rows:
    """The rows that count, in order of x. Times are in days, and the weights average 1."""

    data: Data
    source: Integers  # each row's place in `data`
    x: Floats
    y: Floats  # in multiples of `unit` from `middle`, so that its squares cannot overflow
    middle: float
    unit: float
    weight: Floats
    controls: Floats  # a column per number or category, less its average
    control_names: list[str]
    cluster: Integers | None
    serial: bool
    binary: bool

    def __len__(self) -> int:
        return len(self.x)

    @property
    def clusters(self) -> int | None:
        return None if self.cluster is None else int(np.count_nonzero(np.bincount(self.cluster)))

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The range of x, without the few rows at either end that lie remote from the rest."""
        x, few = self.x, min(max(2, len(self) // 100), 10)
        remote = np.diff(x) > (x[-few - 1] - x[few] or np.inf) / 2
        low = max((i + 1 for i in range(few) if remote[i]), default=0)
        high = max((i + 1 for i in range(few) if remote[-i - 1]), default=0)
        return x[low], x[-high - 1]

    def points(self, places: Integers | slice) -> Points:
        """The x of these rows, as the reader gave it."""
        return np.asarray(self.data.points[self.source[places]])

    def only(self, keep: Mask) -> Rows:
        weight = self.weight[keep]
        return replace(
            self,
            source=self.source[keep],
            x=self.x[keep],
            y=self.y[keep],
            weight=weight * len(weight) / (weight.sum() or 1),
            controls=self.controls[keep],
            cluster=None if self.cluster is None else self.cluster[keep],
        )

    def fit(self, model: Loess, y: Floats) -> Fit:
        """lib's exact fit to these rows, with `y` (on the scale of `self.y`) as their outcome."""
        given = data = self.data
        if len(self) < given.n or self.control_names:
            outcome = np.full(given.n, np.nan)
            outcome[self.source] = self.middle + y * self.unit
            weights = given.spread(given.weights) if given.weighted else None
            with catch_warnings(action="ignore"):  # the reader has heard about missing rows
                data = Data(given.given_x, given.spread(outcome), weights)
            data.x_name, data.y_name, data.row_labels = given.x_name, given.y_name, given.row_labels
            data.scale = replace(data.scale, zone=given.scale.zone)
        return Fit(model, data)

    def check_enough(self, where: str = "") -> None:
        """Refuse rows that cannot support a curve and a band."""
        levels = 1 + int(np.count_nonzero(np.diff(self.x)))
        counts = [
            (len(self), FEWEST_ROWS, "rows"),
            (levels, FEWEST_LEVELS, f"distinct values of {self.data.x_name}"),
            (self.clusters, FEWEST_CLUSTERS, "clusters"),
        ]
        for found, needed, what in counts:
            if found is not None and found < needed:
                raise ValueError(
                    f"A curve with a band needs at least {needed} {what}{where}, but got {found}"
                )
        if self.cluster is not None:
            share = np.bincount(self.cluster, self.weight).max() / len(self)
            if share > LARGEST_CLUSTER:
                raise ValueError(
                    f"One cluster holds {share:.0%} of the rows{where}, so the others cannot show "
                    "how much clusters differ"
                )
        # Kish's count: how many equally weighted rows would say as much.
        if (worth := len(self) ** 2 / (self.weight @ self.weight)) < FEWEST_ROWS / 2:
            raise ValueError(
                f"The weights are so uneven that the rows{where} are worth {worth:.1f}"
            )


def read_rows(
    x: Values, y: Values, weights: Values, controls: Values, cluster: Values, serial: bool | None
) -> Rows:
    one_of(serial, "serial", [None, False, True])
    given = named_columns(controls)
    labelled = {f"control {name!r}": values for name, values in given.items()}
    row_labels = shared_labels(x=x, y=y, weights=weights, cluster=cluster, **labelled)
    outcome = as_numbers(y, "y")
    columns = {name: read_column(values, name, len(outcome)) for name, values in given.items()}
    for column in columns.values():
        outcome[is_missing(column.values)] = np.nan
    if cluster is not None:
        cluster = cluster_labels(cluster, outcome)
        outcome[np.isnan(cluster)] = np.nan
    data = Data(x, outcome, weights)
    data.y_name, data.row_labels = name_of(y, "y"), row_labels

    order = np.argsort(data.x)
    low, high = data.y.min(), data.y.max()
    middle, unit = float(low / 2 + high / 2), float(high / 2 - low / 2) or 1.0
    weight = data.weights[order] / data.weights.max()
    weight /= weight.mean()
    names, table = as_table(columns, np.flatnonzero(data.used)[order])
    table -= weight / len(weight) @ table
    positions = data.x[order]
    if serial is None:
        serial = data.scale.kind == "dates" or _evenly_spaced(positions)
    rows = Rows(
        data=data,
        source=order,
        x=positions,
        y=(data.y[order] - middle) / unit,
        middle=middle,
        unit=unit,
        weight=weight,
        controls=table,
        control_names=names,
        cluster=None if cluster is None else cluster[data.used][order].astype(np.intp),
        serial=bool(serial),
        binary=bool(((data.y == 0) | (data.y == 1)).all()),
    )
    rows.check_enough()
    if low == high:
        raise ValueError(f"{data.y_name} is {low:g} in every row, so there is no curve to find")
    return rows


def _evenly_spaced(x: Floats) -> bool:
    """Whether x is distinct and walks along a regular grid, perhaps skipping some steps."""
    gaps = np.diff(x)
    if len(gaps) == 0 or gaps.min() == 0:
        return False
    steps = gaps / gaps.min()
    # Months written as 1990.08, 1990.17, 1990.25 are even only to within their rounding.
    mostly_one = np.mean(steps < 1.3) >= 0.4
    return bool(mostly_one or (steps.mean() < 5 and np.allclose(steps, steps.round(), atol=0.01)))
