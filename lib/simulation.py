"""Measure bias and variance by fitting models to many samples from a known population."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lib import _fast
from lib._frames import frame
from lib._inputs.arrays import Floats, Mask, Points, Seed, Values
from lib._inputs.checks import instance_of, seeded, small_enough, warn, whole_number
from lib._progress import progress
from lib.model import Model
from lib.own_models import AnyModel, Models, as_models, listed
from lib.populations import Population

if TYPE_CHECKING:
    import pandas as pd


@_fast.many_samples
def simulated_curves(
    models: list[Model],
    at: Floats,
    n_rep: int,
    rng: np.random.Generator,
    population: Population,
    n: int,
    replace: bool,
) -> Floats:
    """The simulation itself: curves by model, sample and point. All see the same samples."""
    curves = np.empty((len(models), n_rep, len(at)))
    for rep in progress(range(n_rep), "Simulating"):
        x, y = population.draw(n, replace, rng)
        for i, model in enumerate(models):
            curves[i, rep] = model.curve(x, y, np.ones(n), at)
    return curves


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """The curves from `simulate`, and what they say about each model.

    Attributes
    ----------
    x
        The points.
    truth
        The true curve at them.
    curves
        The fitted curves, indexed by model, sample and point.
    """

    models: list[AnyModel]
    labels: list[str]
    x: Points
    truth: Floats
    curves: Floats
    n: int
    x_name: str
    y_name: str
    zoned: bool = False

    def summary(self) -> pd.DataFrame:
        """A row per model: ``bias2``, ``variance`` and their sum ``mse``, averaged over the points.

        The ``_se`` columns are Monte Carlo errors, from leaving out one sample at a time (the
        jackknife). ``missing`` counts the cases in which the model had no estimate; all models
        are compared on the cases that all of them predict. A point with fewer than three such
        cases is left out of the averages.
        """
        errors, kept = (part[..., self.usable] for part in self._errors())
        count, total, squares = kept.sum(axis=0), errors.sum(axis=1), (errors**2).sum(axis=1)
        figures = _decompose(count, total, squares).mean(axis=-1)
        without_each = _decompose(
            count - kept, total[:, None] - errors, squares[:, None] - errors**2
        ).mean(axis=-1)
        monte_carlo = without_each.std(axis=-1) * np.sqrt(len(kept) - 1)
        names = "bias2", "variance", "mse", "bias2_se", "variance_se", "mse_se", "missing"
        columns = *figures, *monte_carlo, np.isnan(self.curves).sum(axis=(1, 2))
        return frame(
            {"model": self.labels, **dict(zip(names, columns, strict=True))}, index="model"
        )

    def by_point(self) -> pd.DataFrame:
        """The same figures before averaging: a row per model and point, with the mean fit."""
        errors, kept = self._errors()
        count, total = kept.sum(axis=0), errors.sum(axis=1)
        bias2, variance, mse = _decompose(count, total, (errors**2).sum(axis=1))
        return frame(
            {
                "model": np.repeat(self.labels, len(self.x)),
                "x": np.concatenate([self.x] * len(self.models)),
                "truth": np.tile(self.truth, len(self.models)),
                "mean": (self.truth + total / np.where(count > 0, count, np.nan)).ravel(),
                "bias2": bias2.ravel(),
                "variance": variance.ravel(),
                "mse": mse.ravel(),
                "missing": np.isnan(self.curves).sum(axis=1).ravel(),
            },
            zoned=self.zoned,
        )

    @property
    def usable(self) -> Mask:
        """The points at which every model has an estimate in enough samples to be compared."""
        kept = ~np.isnan(self.curves).any(axis=0)
        return np.asarray(kept.sum(axis=0) >= min(3, self.curves.shape[1]))

    def _errors(self) -> tuple[Floats, Floats]:
        kept = ~np.isnan(self.curves).any(axis=0)
        return np.where(kept, self.curves - self.truth, 0), kept.astype(float)

    def __repr__(self) -> str:
        heading = f"{self.curves.shape[1]:,} samples of {self.n:,} rows, at {len(self.x):,} points"
        if not self.usable.all():
            heading += f", of which {np.sum(~self.usable):,} have too few estimates to count"
        return f"{heading}\n{self.summary().to_string(float_format='{:.3g}'.format)}"


def _decompose(count: Floats, total: Floats, squares: Floats) -> Floats:
    """Squared bias, variance and their sum, from the sums of the errors and of their squares."""
    count = np.where(count > 1, count, np.nan)
    bias2 = (total / count) ** 2
    variance = np.maximum(squares - count * bias2, 0) / (count - 1)
    return np.array([bias2, variance, bias2 + variance])


def study_points(population: Population, at: Values) -> Points:
    instance_of(population, "population", Population, "FinitePopulation or CurvePopulation")
    points = population.points(at)
    if not len(points):
        raise ValueError("at is empty")
    if np.isnan(population.data.scale.to_floats(points)).any():
        raise ValueError("at has a missing value")
    return points


def simulate(
    population: Population,
    models: Models,
    *,
    n: int,
    n_rep: int = 200,
    at: Values = None,
    replace: bool = False,
    rng: Seed = None,
) -> Study:
    """Draw `n_rep` samples of n rows and fit every model to each.

    Parameters
    ----------
    population
        A `FinitePopulation` or a `CurvePopulation`.
    models
        Any models, your own class and scikit-learn's included; a dict gives them labels. All see
        the same samples.
    at
        Where to compare fits with the truth; by default 21 even points along a curve, or every
        level of a finite population (of more than 20, those with at least 20 rows).
        With several predictors it is a table, by default of 200 fixed random points.
        Every sample is evaluated at every point.
    replace
        Draw from a finite population with replacement. Use it when comparing sample sizes:
        without it, samples grow alike as n nears the size of the population.
    rng
        A seed or a generator.

    Examples
    --------
    >>> wages = lib.load_dataset("wages")
    >>> population = lib.FinitePopulation(wages["school"], wages["wage"])
    >>> models = [lib.Loess(span=4), lib.Loess(span=0.5)]
    >>> study = lib.simulate(population, models, n=300, at=range(8, 16), rng=1)
    >>> study.summary()["variance"].idxmin()
    'LOESS, span 4'
    """
    (given, labels), generator = listed(models), seeded(rng)
    n, n_rep = whole_number(n, "n", 1), whole_number(n_rep, "n_rep", 2)
    points = study_points(population, at)
    small_enough(4 * len(given) * n_rep * len(points), "summarising these models, n_rep and at")
    data, truth = population.data, population.truth(points)
    small_enough(n * len(data.columns), "a sample")

    ready = [model.for_data(data, n) for model in as_models(given)]
    x0 = data.scale.to_floats(points)
    curves = simulated_curves(ready, x0, n_rep, generator, population, n, replace)
    names = data.x_name, data.y_name, data.scale.zone is not None
    study = Study(given, labels, points, truth, curves, n, *names)
    _report_gaps(study)
    return study


def _report_gaps(study: Study) -> None:
    sparse = ~study.usable
    if not sparse.any():
        return
    worst = study.labels[np.isnan(study.curves[..., sparse]).sum(axis=(1, 2)).argmax()]
    problem = (
        f"At {sparse.sum()} of {len(sparse)} points, such as {study.x_name} = "
        f"{study.x[sparse][0]}, {worst} has an estimate in too few samples of {study.n:,} rows"
    )
    if sparse.all():
        raise ValueError(f"{problem}. Raise n, or widen its bins or window")
    warn(f"{problem}. The summary leaves those points out for every model.")
