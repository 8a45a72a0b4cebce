"""The reader's columns, checked once and sorted by x."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal
from warnings import catch_warnings

import numpy as np

from lib._inputs.arrays import Floats, Integers, Points, Values
from lib._inputs.checks import one_of
from lib._inputs.columns import as_array, as_column, as_numbers, is_missing, name_of
from lib._inputs.data import Data
from lib._inputs.pairing import check_lengths, shared_labels
from lib._inputs.table import is_categorical
from lib.fit import Fit
from lib.inference.control_columns import Control, categories, named_controls, read_control
from lib.loess import Loess

FEWEST_ROWS = 15
FEWEST_LEVELS = 4
FEWEST_CLUSTERS = 6
LARGEST_CLUSTER = 0.75  # as a share of the rows
COLUMNS = "source", "x", "y", "weight", "cluster", "time", "period"
PERIODS = 12  # runs of consecutive times that serve as clusters (Bester, Conley and Hansen)

type Serial = bool | Literal["fading"] | None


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
    event: str | None  # if y has two values, the one that counts as 1
    controls: list[Control]
    cluster: Integers | None
    time: Integers | None  # each row's rank in time
    period: Integers | None  # each row's run of times, if time is not x
    order: str | None  # the name of whatever puts the rows in order of time
    serial: Serial  # as the reader gave it

    def __len__(self) -> int:
        return len(self.x)

    @property
    def x_is_time(self) -> bool:
        return self.order is not None and self.period is None

    @property
    def groupings(self) -> list[Integers]:
        return [groups for groups in (self.cluster, self.period) if groups is not None]

    @property
    def clusters(self) -> int | None:
        return None if self.cluster is None else len(np.unique(self.cluster))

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
        source: Integers = self.source[places]
        return self.data.points.take(source)

    def only(self, part: slice) -> Rows:
        """One side of a cutoff, to describe or to check. It has no controls of its own."""
        columns = {name: getattr(self, name) for name in COLUMNS}
        kept = {name: column[part] for name, column in columns.items() if column is not None}
        return replace(self, controls=[], **kept)

    def in_order(self, time: Points, name: str) -> Rows:
        """These rows, observed at these times."""
        rank = np.unique(time, return_inverse=True)[1]
        if np.array_equal(np.sign(np.diff(rank)), np.sign(np.diff(self.x))):
            return replace(self, order=self.data.x_name, time=rank)
        return replace(self, order=name, time=rank, period=rank * PERIODS // (rank.max() + 1))

    def fit(self, model: Loess, y: Floats) -> Fit:
        """lib's exact fit to these rows, with `y` (on the scale of `self.y`) as their outcome."""
        given = data = self.data
        if len(self) < given.n or not np.array_equal(y, self.y):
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
        weight = self.weight / self.weight.sum()
        if self.cluster is not None:
            share = np.bincount(self.cluster, weight).max()
            if share > LARGEST_CLUSTER:
                raise ValueError(
                    f"One cluster holds {share:.0%} of the rows{where}, so the others cannot show "
                    "how much clusters differ"
                )
        # Kish's effective sample size: how many equally weighted rows would say as much.
        if (worth := 1 / (weight @ weight)) < FEWEST_ROWS / 2:
            raise ValueError(
                f"The weights are so uneven that the rows{where} are worth {worth:.1f}"
            )


def read_rows(
    x: Values,
    y: Values,
    weights: Values = None,
    controls: Values = None,
    cluster: Values = None,
    time: Values = None,
    serial: Serial = None,
) -> Rows:
    one_of(serial, "serial", [None, False, True, "fading"])
    controls = named_controls(controls)
    others = {f"control {name!r}": values for name, values in controls.items()}
    for name, values in ("cluster", cluster), ("time", time):
        if isinstance(values, str):
            raise ValueError(f"{name} must be the column itself, such as table[{values!r}]")
        others |= {} if values is None else {name: values}
    row_labels = shared_labels(x=x, y=y, weights=weights, **others)
    outcome, event = _read_outcome(y)
    arrays = {name: as_array(values, name) for name, values in others.items()}
    check_lengths(y=outcome, **arrays)
    for array in arrays.values():
        outcome[is_missing(array)] = np.nan
    data = Data(x, outcome, weights)
    data.y_name, data.row_labels = name_of(y, "y"), row_labels

    source = np.argsort(data.x)
    used = np.flatnonzero(data.used)[source]
    low, high = data.y.min(), data.y.max()
    middle, unit = float(low / 2 + high / 2), float(high / 2 - low / 2) or 1.0
    weight = data.weights[source] / data.weights.max()
    rows = Rows(
        data=data,
        source=source,
        x=data.x[source],
        y=(data.y[source] - middle) / unit,
        middle=middle,
        unit=unit,
        weight=weight / weight.mean(),
        event=event,
        controls=[read_control(values, name, used) for name, values in controls.items()],
        cluster=None if cluster is None else categories(arrays["cluster"][used])[1],
        time=None,
        period=None,
        order=None,
        serial=serial,
    )
    rows.check_enough()
    if low == high:
        raise ValueError(f"{data.y_name} is {low:g} in every row, so there is no curve to find")
    if time is not None:
        return _with_time(rows, as_column(time, "time")[used], name_of(time, "time"))
    if serial or (serial is None and (data.scale.kind == "dates" or _evenly_spaced(rows.x))):
        return rows.in_order(rows.x, data.x_name)
    return rows


def _with_time(rows: Rows, time: Points, name: str) -> Rows:
    if rows.serial is False:
        raise ValueError("time lets neighbouring rows share noise, which serial=False rules out")
    if (count := len(np.unique(time))) < FEWEST_CLUSTERS:
        raise ValueError(
            f"{name} has {count} distinct values, and {FEWEST_CLUSTERS} are needed to show how "
            "times differ. Pass it among the controls instead, as categories"
        )
    return replace(rows, serial=rows.serial or True).in_order(time, name)


def _read_outcome(y: Values) -> tuple[Floats, str | None]:
    """y as numbers. Of just two values, the later counts as 1: 2 after 1, and Yes after No."""
    array = as_array(y, "y")
    present = ~is_missing(array)
    if is_categorical(y):
        labels, codes = categories(array[present])
        if len(labels) == 2:
            event, outcome = max(labels, key=str.casefold), np.full(len(array), np.nan)
            outcome[present] = codes == labels.index(event)
            return outcome, event
    outcome = as_numbers(y, "y")
    low, high = outcome[present].min(initial=np.inf), outcome[present].max(initial=-np.inf)
    if low < high and ((outcome == low) | (outcome == high) | ~present).all():
        return np.where(present, outcome == high, np.nan), f"{high:.12g}"
    return outcome, None


def _evenly_spaced(x: Floats) -> bool:
    """Whether x walks along a regular grid, perhaps skipping some steps or repeating a few."""
    gaps = np.diff(x)
    if np.mean(gaps == 0) > 1 / 4:
        return False
    steps = gaps[gaps > 0] / gaps[gaps > 0].min()
    # Months written as 1990.08, 1990.17, 1990.25 are even only to within their rounding.
    mostly_one = np.mean(steps < 1.3) >= 0.4
    return bool(mostly_one or (steps.mean() < 5 and np.allclose(steps, steps.round(), atol=0.01)))
