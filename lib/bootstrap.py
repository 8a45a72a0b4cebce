"""Bootstrap bands: refit to resampled rows, and see how far the curve moves."""

import numpy as np

from lib import _fast
from lib._inputs.arrays import Floats, Integers, Seed, Values, is_known
from lib._inputs.checks import number_between, one_of, seeded, small_enough, warn, whole_number
from lib._inputs.data import Data
from lib._inputs.units import rows_of_each_unit, unit_of_each_row
from lib._progress import progress
from lib.band import Band
from lib.fit import Fit
from lib.model import Model
from lib.own_models import AnyModel, as_fit, model_behind

FEWEST_UNITS = 5


@_fast.many_resamples
def resampled_curves(
    models: list[Model],
    at: Floats,
    n_boot: int,
    rng: np.random.Generator,
    data: Data,
    clusters: list[Integers] | None = None,
) -> Floats:
    """The bootstrap itself: curves by model, resample and point. All see the same resamples."""
    curves = np.empty((len(models), n_boot, len(at)))
    for b in progress(range(n_boot), "Resampling"):
        if clusters is None:
            rows = rng.integers(data.n, size=data.n)
        else:
            drawn = rng.integers(len(clusters), size=len(clusters))
            rows = np.concatenate([clusters[k] for k in drawn])
        x, y, weights = data.x[rows], data.y[rows], data.weights[rows]
        for i, model in enumerate(models):
            curves[i, b] = model.for_data(data, len(rows)).curve(x, y, weights, at)
    return curves


def bootstrap_band(
    fit: Fit | AnyModel,
    at: Values = None,
    *,
    n_boot: int = 399,
    level: float = 0.95,
    simultaneous: bool = False,
    rng: Seed = None,
    extrapolate: bool = False,
    cluster: Values = None,
    block: int | None = None,
    x: Values = None,
    y: Values = None,
) -> Band:
    """A confidence band for a curve, from refitting it to resampled rows.

    The band shows how much the curve varies from sample to sample. It makes no allowance for bias.

    Parameters
    ----------
    fit
        A `Fit`. Or any model, your own class included, together with `x` and `y`.
    at
        Where to compute the band; by default ``fit.grid()``.
    n_boot
        The number of resamples.
    level
        The confidence level, as a share.
    simultaneous
        Aim to hold the whole curve at once, rather than each point separately.
    rng
        A seed or a generator. The same seed gives the same resamples for every model.
    extrapolate
        Allow points outside the range of the original x.
    cluster
        A label for each row, such as the person or the state. Whole clusters are resampled.
    block
        For a time series: resample whole runs of this many rows, in the order of x (of the rows,
        for a table).

    Notes
    -----
    The resamples are the rows of ``rng.integers(n, size=(n_boot, n))``. Each is evaluated at
    every point, even beyond its own range. A pointwise band takes percentiles of the resampled
    curves. A simultaneous band is the fit plus and minus ``c * s``, where s is their standard
    deviation and c is the `level` quantile of each curve's largest ``abs(curve - fit) / s``.

    Where the resamples cannot differ, as in a bin with one row, they show nothing of the noise.
    There is no band there, and the edges are NaN.

    Examples
    --------
    >>> wages = lib.load_dataset("wages")
    >>> fit = lib.Loess(span=4).fit(wages["school"], wages["wage"])
    >>> band = lib.bootstrap_band(fit, at=range(8, 16), rng=1)
    >>> band.curves.shape
    (399, 8)
    >>> print(band.width.mean().round(1))
    0.4
    """
    n_boot, level = whole_number(n_boot, "n_boot", 2), number_between(level, "level", 0, 1)
    one_of(simultaneous, "simultaneous", [False, True])
    fit = as_fit(fit, x, y, "bootstrap_band")
    model, data = model_behind(fit), fit.data
    if fit.model.robust:
        _check_outcomes(data)
    unit = unit_of_each_row(data, cluster, block, at_least=FEWEST_UNITS)
    clusters = None if unit is None else rows_of_each_unit(unit)
    points = data.grid(100) if at is None else data.read(at)
    small_enough(n_boot * len(points), "n_boot times the number of points")
    x0 = data.in_range(points, extrapolate=extrapolate)

    known = is_known(x0)
    estimate, curves = np.full(len(x0), np.nan), np.full((n_boot, len(x0)), np.nan)
    if known.any():
        with _fast.large_job():
            ready = model.for_data(data, data.n)
            estimate[known] = ready.curve(data.x, data.y, data.weights, x0[known])
        curves[:, known] = resampled_curves(
            [model], x0[known], n_boot, seeded(rng), data, clusters
        )[0]
    edges = simultaneous_edges if simultaneous else pointwise_edges
    lower, upper = edges(estimate, curves, level, data.y)

    if stuck := np.count_nonzero(np.isnan(lower) & ~np.isnan(estimate)):
        warn(
            f"{stuck} of {len(x0)} points get no band: the resamples agree there, as they must "
            "when a fit rests on a single row or on rows that all have the same y."
        )
    names = model.label, data.x_name, data.y_name, data.scale.zone is not None
    return Band(points, estimate, lower, upper, curves, level, simultaneous, *names)


def _check_outcomes(data: Data) -> None:
    counts = np.unique(data.y, return_counts=True)[1]
    if len(counts) == 2 or 2 * counts.max() > data.n:
        raise ValueError(
            f"{data.y_name} takes only two values, or mostly one, and a robust fit throws the "
            "rest out as outliers; use robust=False"
        )


def pointwise_edges(
    estimate: Floats, curves: Floats, level: float, y: Floats
) -> tuple[Floats, Floats]:
    lower, upper = edges = np.full((2, len(estimate)), np.nan)
    known = ~np.isnan(curves).all(axis=0)
    if known.any():
        quantile = np.nanquantile if np.isnan(curves).any() else np.quantile
        edges[:, known] = quantile(curves[:, known], [(1 - level) / 2, (1 + level) / 2], axis=0)
    edges[:, upper - lower <= _rounding(y)] = np.nan
    return lower, upper


def simultaneous_edges(
    estimate: Floats, curves: Floats, level: float, y: Floats
) -> tuple[Floats, Floats]:
    sd = np.full(len(estimate), np.nan)
    known = (~np.isnan(curves)).sum(axis=0) > 1
    sd[known] = np.nanstd(curves[:, known], axis=0, ddof=1)
    sd[sd <= _rounding(y)] = np.nan
    largest_t = np.fmax.reduce(np.abs(curves - estimate) / sd, axis=1, initial=0)
    margin = np.quantile(largest_t, level) * sd
    return estimate - margin, estimate + margin


def _rounding(y: Floats) -> float:
    """Curves that differ by less than this differ by rounding alone."""
    return 1e-13 * float(np.abs(y).max())


BANDS = {"pointwise": pointwise_edges, "simultaneous": simultaneous_edges}
