"""Rows that may share noise must be resampled, or held out, together."""

import numpy as np

from lib._inputs.arrays import Floats, Integers, Values
from lib._inputs.checks import whole_number
from lib._inputs.columns import as_labels
from lib._inputs.data import Data
from lib._inputs.pairing import check_lengths, shared_labels


def unit_of_each_row(
    data: Data, cluster: Values, block: int | None, *, at_least: int
) -> Integers | None:
    """Number each row's cluster, or its run of `block` rows along x. None if there are neither."""
    if cluster is None and block is None:
        return None
    if cluster is None and data.x.ndim == 2:  # a table has no order but that of its rows
        unit, name = np.arange(data.n) // whole_number(block, "block", 1), "blocks"
    elif cluster is None:
        rank = np.argsort(np.argsort(data.x, kind="stable"))
        unit, name = rank // whole_number(block, "block", 1), "blocks"
    elif block is None:
        unit, name = _clusters(data, cluster), "clusters"
    else:
        raise ValueError("pass cluster or block, not both")
    if unit.max() + 1 < at_least:
        raise ValueError(f"this needs at least {at_least} {name}, got {unit.max() + 1}")
    return unit


def rows_of_each_unit(unit: Integers) -> list[Integers]:
    return np.split(np.argsort(unit, kind="stable"), np.bincount(unit).cumsum()[:-1])


def cluster_labels(cluster: Values, y: Floats) -> Floats:
    """A number for each row's label, and NaN where it has none."""
    if isinstance(cluster, str):
        raise ValueError(f"cluster must be the column itself, such as table[{cluster!r}]")
    labels = as_labels(cluster, "cluster")
    check_lengths(y=y, cluster=labels)
    return labels


def _clusters(data: Data, cluster: Values) -> Integers:
    labels = cluster_labels(cluster, data.given_y)
    shared_labels(data.row_labels, cluster=cluster)
    if (unlabelled := np.isnan(labels) & data.used).any():
        raise ValueError(f"cluster has no label at position {unlabelled.argmax()}")
    return np.unique(labels[data.used], return_inverse=True)[1]
