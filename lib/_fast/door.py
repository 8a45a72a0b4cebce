"""Decorators that put a shortcut in front of a plain loop.

Each follows one rule. A small job runs the loop. A large job takes the model's shortcut, and then
runs the loop itself at a few of the points. Unless the two agree, the loop does the whole job.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, cast

import numpy as np

from lib._fast.samples import Rows, Samples, batches
from lib._fast.shortcuts import NearestRows, Shortcut
from lib._fast.totals import chunks
from lib._inputs.arrays import Estimate, Floats, Integers
from lib._progress import progress

SMALL_JOB = ContextVar("SMALL_JOB", default=100)  # local fits
SMALL_WORK = 1_000_000  # local fits times rows
CHECKED = 3  # points
STEPS = {
    "distance",
    "radius",
    "neighbourhood",
    "smoother_weights",
    "estimate",
    "curve",
    "robustness",
}

type Loop = Callable[..., Any]


@contextmanager
def large_job() -> Iterator[None]:
    """Say that the fits inside are among many, so that even the small ones take the shortcut."""
    token = SMALL_JOB.set(2 * CHECKED)
    try:
        yield
    finally:
        SMALL_JOB.reset(token)


def shortcut_for(model: Any) -> Shortcut | None:
    """The model's shortcut, unless a subclass has replaced a step that it stands for."""
    for cls in type(model).__mro__:
        if "shortcut" in vars(cls):
            return cast(Shortcut | None, model.shortcut())
        if STEPS & vars(cls).keys():
            break
    return None


def some(count: int, rows: int) -> Integers:
    """Which of `count` points to check: the ends and the middle; one end, if the rows are many."""
    checked = min(count, CHECKED, max(1, SMALL_WORK // rows))
    return np.array([0, count - 1, count // 2][:checked], np.intp)


def agree(quick: Floats, plain: Floats, y: Floats | None = None) -> bool:
    """Whether they are equal but for rounding, which for a curve is measured against y."""
    size = 0 if y is None else 1e-8 * np.ptp(y) + 1e-12 * abs(y[0])
    close = np.abs(quick - plain) <= 1e-6 * np.abs(plain) + size
    return bool((close | np.isnan(quick) & np.isnan(plain)).all())


def many_points[F: Loop](loop: F) -> F:
    """For `Smoother.estimate`. Each distinct point is fitted once, and a missing one not at all."""

    @wraps(loop)
    def estimate(
        model: Any, x: Floats, y: Floats, weights: Floats, at: Floats, noise: Floats | None = None
    ) -> Estimate:
        missing = np.isnan(at) if at.ndim == 1 else np.isnan(at).any(axis=1)
        if missing.any():
            results = np.full((3, len(at)), np.nan)
            results[:, ~missing] = estimate(model, x, y, weights, at[~missing], noise)
            return Estimate(*results)
        targets, place = np.unique(at, return_inverse=True, axis=0 if at.ndim == 2 else None)
        distinct = (targets, place) if at is x else None
        x, weights = x.view(), weights.view()
        x.flags.writeable = weights.flags.writeable = False  # the next target needs them too
        if len(targets) <= min(SMALL_JOB.get(), max(SMALL_WORK // len(x), CHECKED)):
            results = np.array(loop(model, x, y, weights, targets, noise))
        else:
            results = _large_estimate(loop, model, Rows(x, y, weights, distinct), targets, noise)
        return Estimate(*results.take(place, axis=1))

    return cast(F, estimate)


def _large_estimate(loop: Loop, model: Any, rows: Rows, at: Floats, noise: Floats | None) -> Floats:
    def plain(points: Integers | slice) -> Floats:
        return np.array(loop(model, rows.x, rows.y, rows.weights, at[points], noise))

    if shortcut := shortcut_for(model):
        results, few = shortcut.estimate(rows, at, noise)[:3], some(len(at), rows.n)
        (value, *others), expected = results[:, few], plain(few)
        others[0] = np.where(expected[1] == 0, 0, others[0])  # no row is there to have leverage
        if agree(value, expected[0], rows.y) and agree(np.array(others), expected[1:]):
            return results
    parts = progress(chunks(len(at), rows.n), "Fitting by the definition")
    return np.hstack([plain(part) for part in parts])


def many_degrees[F: Loop](loop: F) -> F:
    """For `Smoother.degrees`, at ascending points."""

    @wraps(loop)
    def degrees(model: Any, x: Floats, weights: Floats, at: Floats) -> Any:
        if len(at) > CHECKED and (shortcut := shortcut_for(model)):
            quick, few = shortcut.estimate(Rows(x, x, weights), at, None)[3], some(len(at), len(x))
            if agree(quick[few], loop(model, x, weights, at[few])):
                return quick
        return loop(model, x, weights, at)

    return cast(F, degrees)


def many_knots[F: Loop](loop: F) -> F:
    """For `additive.smoother_matrix`, at the knots themselves."""

    @wraps(loop)
    def matrix(model: Any, knots: Floats, bins: Integers, weights: Floats, at: Floats) -> Any:
        if at is knots and isinstance(shortcut := shortcut_for(model), NearestRows):
            quick, few = shortcut.matrix(knots, bins, weights), some(len(at), len(bins))
            if agree(quick[few], loop(model, knots, bins, weights, at[few]), np.arange(2.0)):
                return quick
        return loop(model, knots, bins, weights, at)

    return cast(F, matrix)


def radii(model: Any, x: Floats, at: Floats) -> Floats:
    """The model's radius at each point, among rows whose x ascends."""

    def plain(points: Floats) -> Floats:
        return np.array([model.radius(x, x0) for x0 in points])

    if isinstance(shortcut := shortcut_for(model), NearestRows):
        quick, few = shortcut.radii(x, at), some(len(at), len(x))
        if agree(quick[few], plain(at[few])):
            return quick
    return plain(at)


def many_folds[F: Loop](loop: F) -> F:
    """For `validation.held_out`."""

    @wraps(loop)
    def held_out(
        model: Any, x: Floats, y: Floats, weights: Floats, fold: Integers, rows: Integers
    ) -> Any:
        def plain(rows: Integers) -> Any:
            with large_job():
                return loop(model, x, y, weights, fold, rows)

        one_by_one = fold.max() + 1 == len(y) == len(rows)
        # In a robust fit, every row has a say in every other row's weight.
        if one_by_one and not model.robust and (shortcut := shortcut_for(model)):
            quick = shortcut.leave_one_out(Rows(x, y, weights))[rows]
            unsettled = np.isnan(quick)
            settled = np.flatnonzero(~unsettled)
            few = settled[some(len(settled), len(y))]
            if agree(quick[few], plain(rows[few]), y):
                quick[unsettled] = plain(rows[unsettled])
                return quick
        return plain(rows)

    return cast(F, held_out)


def many_resamples[F: Loop](loop: F) -> F:
    """For `bootstrap.resampled_curves`."""

    def draw(count: int, rng: np.random.Generator, data: Any, clusters: Any = None) -> Samples:
        rows = Rows(data.x, data.y, data.weights, (data.levels, data.level))
        if clusters is None:
            return Samples(rows, rng.integers(data.n, size=(count, data.n), dtype=np.intp))
        drawn = rng.integers(len(clusters), size=(count, len(clusters))).tolist()
        return Samples.of(rows, [np.concatenate([clusters[k] for k in each]) for each in drawn])

    @wraps(loop)
    def curves(models: list[Any], at: Floats, count: int, rng: Any, data: Any, *rest: Any) -> Any:
        def ready(model: Any, n: int) -> Any:
            return model.for_data(data, n)

        job = models, at, count, rng, (data, *rest)
        return _refits(loop, draw, ready, max(data.n, 4 * len(at)), "Resampling", *job)

    return cast(F, curves)


def many_samples[F: Loop](loop: F) -> F:
    """For `simulation.simulated_curves`."""

    def draw(count: int, rng: Any, population: Any, n: int, replace: bool) -> Samples:
        if hasattr(population, "draw_rows"):
            data, drawn = (
                population.data,
                [population.draw_rows(n, replace, rng) for _ in range(count)],
            )
            rows = Rows(data.x, data.y, data.weights, (data.levels, data.level))
            return Samples(rows, np.array(drawn, np.intp))
        x, y = np.hstack([population.draw(n, replace, rng) for _ in range(count)])
        return Samples(Rows(x, y, np.broadcast_to(1.0, len(x))), np.arange(len(x)).reshape(-1, n))

    @wraps(loop)
    def curves(models: list[Any], at: Floats, count: int, rng: Any, *source: Any) -> Any:
        job = models, at, count, rng, source
        return _refits(loop, draw, lambda m, n: m, 4 * max(source[1], len(at)), "Simulating", *job)

    return cast(F, curves)


def _refits(
    loop: Loop,
    draw: Callable[..., Samples],
    ready: Callable[[Any, int], Any],
    cells_each: int,
    description: str,
    models: list[Any],
    at: Floats,
    count: int,
    rng: np.random.Generator,
    source: tuple[Any, ...],
) -> Floats:
    """Draw and refit in batches. The loop starts from the same state, so draws the same samples."""
    start, curves = rng.bit_generator.state, np.empty((len(models), count, len(at)))

    def plain(chosen: list[int], points: Floats, count: int) -> Any:
        rng.bit_generator.state = start
        with large_job():
            return loop([models[i] for i in chosen], points, count, rng, *source)

    quick = [i for i, model in enumerate(models) if at.ndim == 1 and shortcut_for(model)]
    if quick:
        targets, place = np.unique(at, return_inverse=True)
        for batch in progress(batches(count, cells_each), description):
            samples = draw(batch.stop - batch.start, rng, *source)
            for i in progress(quick, "Models"):
                model = ready(models[i], int(samples.sizes.min()))
                curves[i, batch] = model.shortcut().curves(samples, targets, model.robust)[:, place]
        end, few = rng.bit_generator.state, np.argsort(at)[some(len(at), samples.width)]
        checks = zip(quick, plain(quick, at[few], 1), strict=True)
        quick = [i for i, [first] in checks if agree(curves[i, 0, few], first, samples.data.y)]
        rng.bit_generator.state = end
    if slow := [i for i in range(len(models)) if i not in quick]:
        curves[slow] = plain(slow, at, count)
    return curves
