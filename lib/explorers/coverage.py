"""A band's coverage: how often it contains the true curve."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

import lib
from lib._inputs.arrays import Floats, Seed, Values
from lib.explorers import core
from lib.explorers.common import bands_by_span, wave
from lib.explorers.core import Axis, Choice, Explorer, Panel, Slider, line, points

SPANS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
# Kind of band: what it promises, the figure that tests it, and that figure's Monte Carlo error.
PROMISES = {
    "pointwise": ("at each x", "the average", "average_se"),
    "simultaneous": ("all at once", "this share", "all_at_once_se"),
}


def explore_coverage(
    *,
    curve: Callable[[Floats], Values] = wave,
    noise: float = 0.3,
    n: int = 100,
    spans: Iterable[float] = SPANS,
    degree: int = 2,
    n_rep: int = 100,
    n_boot: int = 199,
    level: float = 0.95,
    rng: Seed = 1,
) -> Explorer:
    """Widen the span, and measure how often the band still holds a known curve.

    Parameters
    ----------
    curve, noise, n
        The true curve on 0 to 1 (a sine wave by default), the standard deviation of the noise,
        and the sample size.
    spans
        The values on the slider. It starts at the smallest. Each costs ``n_rep`` bootstraps.
    degree
        Of the local polynomial.
    n_rep, n_boot, level, rng
        As in ``lib.coverage``, which runs at 19 points from 0.05 to 0.95.

    Examples
    --------
    >>> lib.explore_coverage(spans=[0.4, 1], n_rep=10).values
    {'band': 'pointwise', 'span': 0.4}
    """
    slider = Slider.over("span", "Span", spans, near=0)
    spans, population = slider.values, lib.CurvePopulation(curve, noise)
    at = np.linspace(0.05, 0.95, 19)
    models = [lib.Loess(span, degree) for span in spans]
    study = lib.coverage(
        population, models, n=n, n_rep=n_rep, at=at, n_boot=n_boot, level=level, rng=rng
    )
    settings = [(span, kind) for span in spans for kind in PROMISES]
    summary = dict(zip(settings, study.summary().to_dict("records"), strict=True))
    shares = dict(zip(settings, study.held.mean(axis=2).reshape(-1, len(at)), strict=True))

    x, y = population.sample(n, rng=rng)
    grid = np.linspace(0.05, 0.95, 73)
    truth = population.truth(grid)
    options: dict[str, Any] = {"at": grid, "extrapolate": True, "n_boot": n_boot, "level": level}
    bands = {
        kind: bands_by_span(
            x, y, spans, degree=degree, rng=rng, simultaneous=kind == "simultaneous", **options
        )
        for kind in PROMISES
    }

    def missed(band: str, span: float) -> Floats:
        shown = bands[band][span]
        return np.where((truth < shown.lower) | (truth > shown.upper), truth, np.nan)

    def headline(band: str, span: float) -> str:
        row = summary[span, band]
        if band == "simultaneous":
            return f"Coverage of the whole curve at once: {row['all_at_once']:.0%}"
        return (
            f"Coverage: {row['average']:.0%} on average, {row['worst']:.0%} at worst, "
            f"{row['all_at_once']:.0%} all at once"
        )

    def detail(band: str, span: float) -> str:
        promise, figure, column = PROMISES[band]
        error = 100 * summary[span, band][column]
        luck = f" The Monte Carlo error of {figure} is {error:.1f} percentage points."
        return (
            f"A {band} band promises {100 * level:g}% {promise}. Measured at {len(at)} points in "
            f"{n_rep} samples; other samples would differ by chance.{luck if error else ''}"
        )

    sample = [
        points(x, y, colour="data", size=4, opacity=0.55, label="Sample"),
        core.band(
            grid,
            lambda band, span: bands[band][span].lower,
            lambda band, span: bands[band][span].upper,
            label=f"{100 * level:g}% band",
        ),
        line(grid, truth, colour="truth", size=2, dashed=True, label="Truth"),
        line(grid, missed, colour="orange", size=4, label="Truth outside the band"),
    ]
    measured = [
        core.level(100 * level, colour="truth", size=1.5, dashed=True, label=f"{100 * level:g}%"),
        line(at, lambda band, span: 100 * shares[span, band], size=2, label="Measured"),
        points(at, lambda band, span: 100 * shares[span, band], size=6),
    ]
    x_axis = Axis.around("x", [0, 1], margin=0.02)
    first, last = (summary[span, "pointwise"]["average"] for span in (slider.start, spans[-1]))
    return Explorer(
        "Span and coverage",
        [Choice("band", "Band", list(PROMISES), text=str.capitalize), slider],
        [
            Panel("One sample's band", x_axis, Axis.around("y", y, truth), sample),
            Panel(
                f"Coverage in {n_rep} samples",
                x_axis,
                Axis("Coverage (%)", -3, 103, ticks=range(0, 101, 25)),
                measured,
                "side",
            ),
        ],
        headline=headline,
        detail=detail,
        finding=f"Averaged over x, a pointwise {100 * level:g}% band held the true curve in "
        f"{first:.0%} of samples at span {slider.start:g}, and in {last:.0%} at span "
        f"{spans[-1]:g}. Coverage fails where the fit is biased.",
    )
