"""What `explore_span` shows at each span: a curve, its band, and what the band assumes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from warnings import catch_warnings

import numpy as np

import lib
from lib._inputs.arrays import Floats, Integers, Points, Seed
from lib._inputs.data import Data
from lib.explorers.common import bands_by_span


@dataclass(frozen=True)
class View:
    """What one span shows. Where there is no band, its edges are NaN and the remark says why."""

    x: Points
    estimate: Floats
    lower: Floats
    upper: Floats
    remark: str

    @property
    def width(self) -> float:
        widths = self.upper - self.lower
        return np.nan if np.isnan(widths).all() else float(np.nanmean(widths))


def smooth_view(data: Data, span: float, level: float, **options: Any) -> View:
    try:
        curve = lib.smooth(data.points, data.y, span=span, **options)
    except ValueError as reason:
        at = data.grid(100)
        estimate = lib.Fit(lib.Loess(span), data).predict(at)
        return View(placed(data, at), estimate, estimate * np.nan, estimate * np.nan, f"{reason}.")
    kinds = [f"correlation within each of {curve.clusters:,} clusters"] if curve.clusters else []
    if curve.serial:
        kinds.append("serial correlation between neighbouring rows")
    remark = "The band treats the rows as independent."
    if kinds:
        remark = f"The band allows for {' and '.join(kinds)}."
    with catch_warnings(action="ignore"):  # the remark says why there is no band
        band = curve.band(level=level)
    if curve.binary:  # a probability, to be drawn between the two values of y
        edges = data.y.min() + np.ptp(data.y) * np.array([band.estimate, band.lower, band.upper])
        band = replace(band, estimate=edges[0], lower=edges[1], upper=edges[2])
    return _view(data, band, curve.why_no_band or f"{remark} A wide span can hide bias.")


def bootstrap_views(
    data: Data,
    spans: Sequence[float],
    units: Integers | None,
    level: float,
    degree: int,
    n_boot: int,
    rng: Seed,
) -> dict[float, View]:
    bands = bands_by_span(
        data.points,
        data.y,
        spans,
        degree=degree,
        rng=rng,
        n_boot=n_boot,
        level=level,
        cluster=units,
    )
    drawn = "rows" if units is None else "clusters"
    remark = f"This bootstrap band treats the {drawn} as independent, and cannot show bias."
    return {span: _view(data, each, remark) for span, each in bands.items()}


def _view(data: Data, shown: lib.Band, remark: str) -> View:
    return View(placed(data, shown.x), shown.estimate, shown.lower, shown.upper, remark)


def placed(data: Data, at: Points) -> Points:
    """Integers too large for a float to tell apart are drawn as distances from the smallest."""
    return at if data.scale.kind == "dates" else data.scale.to_floats(at)
