"""Measure how often a bootstrap band really holds the true curve."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lib import _fast
from lib._frames import frame
from lib._inputs.arrays import Floats, Mask, Points, Seed, Values
from lib._inputs.checks import number_between, seeded, small_enough, whole_number
from lib._inputs.predictors import read_data
from lib._progress import progress
from lib.bootstrap import BANDS, resampled_curves
from lib.own_models import AnyModel, Models, as_models, listed
from lib.populations import Population
from lib.simulation import study_points

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Coverage:
    """The bands from `coverage`, and their coverage of the true curve.

    Attributes
    ----------
    lower
        The lower edges, indexed by model, kind of band (pointwise, simultaneous), sample and point.
    upper
        The upper edges, likewise.
    """

    models: list[AnyModel]
    labels: list[str]
    x: Points
    truth: Floats
    lower: Floats
    upper: Floats
    level: float
    x_name: str
    y_name: str
    zoned: bool = False

    @property
    def held(self) -> Mask:
        """Whether each band covered the truth at each point. Where there is no band, it did not."""
        return (self.lower <= self.truth) & (self.truth <= self.upper)

    def summary(self) -> pd.DataFrame:
        """A row per model and kind of band.

        ``average`` and ``worst`` are the mean and the lowest coverage over the points, and
        ``all_at_once`` is the share of bands that covered the truth at every point. The ``_se``
        columns are Monte Carlo errors. ``missing`` counts the cases without a band.
        """
        held = self.held.reshape(-1, *self.lower.shape[2:])
        widths = (self.upper - self.lower).reshape(len(held), -1)
        share_held, all_held = held.mean(axis=2), held.min(axis=2)
        return self._rows().assign(
            average=share_held.mean(axis=1),
            worst=held.mean(axis=1).min(axis=1),
            all_at_once=all_held.mean(axis=1),
            width=np.ma.masked_invalid(widths).mean(axis=1).filled(np.nan),
            average_se=_standard_error(share_held),
            all_at_once_se=_standard_error(all_held),
            missing=np.isnan(widths).sum(axis=1),
        )

    def by_point(self) -> pd.DataFrame:
        """The coverage and its Monte Carlo error, with a row per model, kind of band and point."""
        held = self.held.reshape(-1, *self.lower.shape[2:])
        rows = self._rows().merge(frame({"x": self.x}, zoned=self.zoned), how="cross")
        return rows.assign(coverage=held.mean(axis=1).ravel(), se=_standard_error(held).ravel())

    def _rows(self) -> pd.DataFrame:
        labels = [label for label in self.labels for _ in BANDS]
        return frame({"model": labels, "band": list(BANDS) * len(self.models)})

    def __repr__(self) -> str:
        heading = f"Coverage of {self.level * 100:g}% bands in {self.lower.shape[2]:,} samples"
        return f"{heading}\n{self.summary().to_string(index=False, float_format='{:.3g}'.format)}"


def _standard_error(outcomes: Floats | Mask) -> Floats:
    error: Floats = outcomes.std(axis=1, ddof=1) / np.sqrt(outcomes.shape[1])
    return error


def coverage(
    population: Population,
    models: Models,
    *,
    n: int,
    n_rep: int = 200,
    at: Values = None,
    n_boot: int = 199,
    level: float = 0.95,
    rng: Seed = None,
) -> Coverage:
    """Draw `n_rep` samples, build both kinds of band from each, and check them against the truth.

    The arguments are those of `simulate` and `bootstrap_band`. All models see the same samples
    and resamples. A finite population is drawn with replacement, as the bootstrap assumes.

    Examples
    --------
    >>> population = lib.CurvePopulation(np.square, noise=0.05)
    >>> study = lib.coverage(population, [lib.Linear()], n=100, n_rep=20, rng=1)
    >>> study.summary()[["band", "all_at_once"]]  # a line never follows a parabola
               band  all_at_once
    0     pointwise          0.0
    1  simultaneous          0.0
    """
    (given, labels), generator = listed(models), seeded(rng)
    fitters = as_models(given)
    n_rep, n_boot = whole_number(n_rep, "n_rep", 2), whole_number(n_boot, "n_boot", 2)
    level = number_between(level, "level", 0, 1)
    points = study_points(population, at)
    small_enough(len(given) * max(4 * n_rep, n_boot) * len(points), "this coverage study")
    truth = population.truth(points)

    edges = np.empty((2, len(given), len(BANDS), n_rep, len(points)))
    for rep in progress(range(n_rep), "Samples"):
        data = read_data(*population.sample(n, replace=True, rng=generator))
        x0 = data.scale.to_floats(points)
        resampled = resampled_curves(fitters, x0, n_boot, generator, data)
        for i, model in enumerate(fitters):
            with _fast.large_job():
                estimate = model.for_data(data, n).curve(data.x, data.y, data.weights, x0)
            for kind, band_edges in enumerate(BANDS.values()):
                edges[:, i, kind, rep] = band_edges(estimate, resampled[i], level, data.y)
    names = population.data.x_name, population.data.y_name, population.data.scale.zone is not None
    return Coverage(given, labels, points, truth, edges[0], edges[1], level, *names)
