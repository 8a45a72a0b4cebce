"""`lib.smooth` on the chosen columns, once for each group."""

import warnings
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import lib
from lib.tables import Table

Array = NDArray[Any]
COLOURS = ["blue", "orange", "green", "purple", "truth"]  # one for each group


class Source(NamedTuple):
    name: str
    content: bytes
    origin: str  # "file", "pasted" or "example"
    options: dict[str, Any]
    table: Table


@dataclass
class Choices:
    x: str
    y: str
    group: str = ""
    cluster: str = ""
    time: str = ""
    controls: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        roles = [self.x, self.y, self.group, self.cluster, self.time, *self.controls]
        return list(dict.fromkeys(filter(None, roles)))


class GroupFit(NamedTuple):
    curve: lib.Curve
    band: lib.Band
    slope: lib.Band


class Named(np.ndarray[Any, Any]):
    """An array with a name, as a pandas column has, for `lib` to use in its sentences."""

    name: str


def present(column: Array) -> Array:
    missing: Any = None
    return np.asarray(column != missing if column.dtype == object else column == column)


class Analysis:
    """Each group has rows, and either a fit or the reason for none. Without groups, one is None."""

    def __init__(self, table: Table, choices: Choices, span: float | None) -> None:
        self.choices, self.span = choices, span
        self.columns = {name: table.columns[name] for name in choices.names}
        self.filled = {name: present(column) for name, column in self.columns.items()}
        complete = np.logical_and.reduce(list(self.filled.values()))
        self.rows: dict[Any, Array] = {None: complete}
        if choices.group and complete.any():
            labels = self.columns[choices.group]
            self.rows = {
                g: complete & (labels == g) for g in sorted(set(labels[complete].tolist()))
            }
        held = choices.controls if len(self.rows) > 1 else []
        self.held_at = {name: self._typical(self.columns[name], complete) for name in held}
        self.fits: dict[Any, GroupFit] = {}
        self.reasons: dict[Any, str] = {}
        for group, rows in self.rows.items():
            try:
                with warnings.catch_warnings(action="ignore"):  # `findings` gives the cautions.
                    self.fits[group] = self._fit(rows)
            except ValueError as error:
                self.reasons[group] = f"{error}."

    def _typical(self, column: Array, complete: Array) -> Any:
        """One value of a control for every group: its median, or its commonest shared category."""
        if column.dtype.kind in "if":
            return float(np.median(column[complete]))
        groups = Counter(v for rows in self.rows.values() for v in set(column[rows].tolist()))
        counts = Counter(column[complete].tolist())
        return max(counts, key=lambda value: (groups[value], counts[value]))

    def outcome(self) -> Array:
        """y as numbers. If it has two values, the one that `lib.smooth` counts is 1."""
        y, filled = self.columns[self.choices.y], self.filled[self.choices.y]
        values = set(y[filled].tolist())
        if len(values) != 2:
            return np.asarray(y, float)
        event = max(values, key=str.casefold if y.dtype == object else None)
        return np.asarray(np.where(filled, y == event, np.nan))

    def _fit(self, rows: Array) -> GroupFit:
        def column(name: str) -> Named:
            values = self.columns[name][rows].view(Named)
            values.name = name
            return values

        choices = self.choices
        curve = lib.smooth(
            column(choices.x),
            column(choices.y),
            span=self.span,
            cluster=column(choices.cluster) if choices.cluster else None,
            time=column(choices.time) if choices.time else None,
            controls={name: column(name) for name in choices.controls} or None,
            held_at=self.held_at or None,
        )
        return GroupFit(curve, curve.band(), curve.slope())

    def label(self, group: Any) -> str:
        if group is None or isinstance(group, str):
            return group or ""
        return f"{self.choices.group} = {str(group).removesuffix('.0')}"

    def held(self) -> str:
        values = {n: f"{v:g}" if isinstance(v, float) else v for n, v in self.held_at.items()}
        return ", ".join(f"{name} at {value}" for name, value in values.items())

    @property
    def dated(self) -> bool:
        return self.columns[self.choices.x].dtype.kind == "M"

    def rows_used(self) -> str:
        used = sum(fit.curve.n for fit in self.fits.values())
        total = len(self.filled[self.choices.x])
        if used == total:
            return f"Used all {total:,} rows"
        return f"Used {used:,} of {total:,} rows" if used else "No curve for these choices"

    def rows_left_out(self) -> str:
        gaps = {name: np.count_nonzero(~filled) for name, filled in self.filled.items()}
        missing = [
            f"{count:,} {'row has' if count == 1 else 'rows have'} no {name}."
            for name, count in gaps.items()
            if count
        ]
        reasons = [
            reason if group is None else f"No curve for {self.label(group)}: {reason}"
            for group, reason in self.reasons.items()
        ]
        return " ".join(missing + reasons)

    def has_gaps(self) -> bool:
        """Whether a curve breaks off, or stops short of its first or last row."""
        return any(
            np.isnan(band.estimate).any() or np.ptp(band.x) < 0.99 * np.ptp(curve.fit.x)
            for curve, band, _ in self.fits.values()
        )

    def findings(self) -> list[dict[str, Any]]:
        """`lib.smooth`'s own words about each curve."""

        def title(group: Any) -> str:
            return "Findings" if group is None else f"Findings for {self.label(group)}"

        found = [
            {"title": title(group), "topics": fit.curve.summary().findings}
            for group, fit in self.fits.items()
        ]
        if self.held_at:
            held = f"Every curve holds {self.held()}, so the gap between two curves is adjusted."
            found.append({"title": "Comparing the groups", "topics": {"controls": held}})
        return found
