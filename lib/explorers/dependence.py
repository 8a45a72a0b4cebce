"""What correlation within clusters does to a span and a band."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

import lib
from lib._fast import large_job
from lib._inputs.arrays import Floats, Integers, Seed
from lib._inputs.checks import seeded, whole_number
from lib._progress import progress
from lib.explorers.common import along, wave
from lib.explorers.core import Axis, Explorer, Layer, Panel, Slider, band, level, line, points

SHARES = (0, 0.2, 0.5, 0.8)
SPANS = (0.1, 0.15, 0.25, 0.4, 0.6, 0.8)
NOISE = 0.5
GRID = np.linspace(0.1, 0.9, 81)  # for drawing
CHECKED = GRID[::5]  # for counting misses
COLOURS = {"Clusters ignored": "orange", "Clusters allowed for": "blue"}


def explore_dependence(
    *,
    shares: Iterable[float] = SHARES,
    clusters: int = 48,
    rows: int = 7,
    n_rep: int = 20,
    rng: Seed = 1,
) -> Explorer:
    """Raise the intraclass correlation, and watch the coverage of two bands for a known curve.

    One ignores the clusters: leave-one-out chooses its span, and single rows are resampled. The
    other is from ``lib.smooth`` with ``cluster=``.

    Parameters
    ----------
    shares
        The intraclass correlations on the slider: the share of the noise's variance that a
        cluster has in common.
    clusters, rows
        The number of clusters, and of rows in each.
    n_rep
        The number of samples at each share.
    rng
        A seed or a generator.

    Examples
    --------
    >>> lib.explore_dependence(shares=[0, 0.8], n_rep=2).values
    {'share': 0}
    """
    slider = Slider.over("share", "Intraclass correlation", shares, near=0)
    shares, n_rep = slider.values, whole_number(n_rep, "n_rep", 2)
    if shares[0] < 0 or shares[-1] > 1:
        raise ValueError(f"shares must lie from 0 to 1, got {shares}")
    cluster = np.arange(whole_number(clusters, "clusters", 6)).repeat(whole_number(rows, "rows", 1))
    # Every share gets the same draws, so that the slider changes nothing else.
    generator = seeded(rng)
    with large_job():
        trials = {
            share: _trial(share, cluster, n_rep, deepcopy(generator))
            for share in progress(shares, "Shares")
        }

    def one_band(name: str) -> list[Layer]:
        return [
            band(
                GRID,
                lambda share: trials[share].bands[name].lower,
                lambda share: trials[share].bands[name].upper,
                colour=COLOURS[name],
            ),
            line(
                GRID,
                lambda share: trials[share].bands[name].estimate,
                colour=COLOURS[name],
                size=2,
                label=name,
            ),
        ]

    def along_shares(name: str, values: list[float]) -> list[Layer]:
        return along(lambda share: share, shares, values, COLOURS[name])

    def headline(share: float) -> str:
        ignored, allowed = (trials[share].covered[name].mean() for name in COLOURS)
        return f"Coverage: {ignored:.0%} with clusters ignored, {allowed:.0%} allowing for them"

    def detail(share: float) -> str:
        error = max(c.std(ddof=1) for c in trials[share].covered.values()) / np.sqrt(n_rep)
        return (
            f"Both are 95% bands. Measured at {len(CHECKED)} points in {n_rep} samples, with a "
            f"Monte Carlo error of up to {100 * error:.0f} percentage points."
        )

    x = trials[slider.start].x
    sample = [points(x, lambda share: trials[share].y, colour="data", size=4, opacity=0.55)]
    spans, coverage = [], [level(95, colour="truth", size=1, dashed=True)]
    for name in reversed(COLOURS):
        sample += one_band(name)
        spans += along_shares(name, [np.median(t.spans[name]) for t in trials.values()])
        coverage += along_shares(name, [100 * t.covered[name].mean() for t in trials.values()])
    sample.append(line(GRID, wave(GRID), colour="truth", size=2, dashed=True, label="Truth"))

    y_axis = Axis.around("y", *(trial.y for trial in trials.values()))
    ticks = {share: f"{share:g}" for share in (0, 0.2, 0.4, 0.6, 0.8, 1)}
    share_axis = Axis("Intraclass correlation", -0.04, shares[-1] + 0.04, ticks)
    per_cent = Axis("Coverage (%)", 0, 105, ticks=(0, 50, 95))
    return Explorer(
        "Correlation within clusters",
        [slider],
        [
            Panel(f"One sample of {clusters} clusters", Axis.around("x", x), y_axis, sample),
            Panel("Median span", share_axis, Axis("Span", 0, 1), spans, "side", trail="share"),
            Panel("Coverage", share_axis, per_cent, coverage, "side", trail="share"),
        ],
        headline=headline,
        detail=detail,
        finding=f"{headline(shares[-1])}, at an intraclass correlation of {shares[-1]:g}.",
    )


@dataclass(frozen=True)
class Trial:
    """The first sample and its two bands; then every sample's spans and coverage."""

    x: Floats
    y: Floats
    bands: dict[str, lib.Band]
    spans: dict[str, Floats]
    covered: dict[str, Floats]


def _trial(share: float, cluster: Integers, n_rep: int, rng: np.random.Generator) -> Trial:
    samples = [_sample(share, cluster, rng) for _ in range(n_rep)]
    spans, covered = np.empty((2, len(COLOURS), n_rep))
    truth = wave(CHECKED)
    for i, (x, y) in enumerate(samples):
        spans[:, i], bands = _two_bands(x, y, cluster, CHECKED)
        covered[:, i] = [np.mean((b.lower <= truth) & (truth <= b.upper)) for b in bands]
    x, y = samples[0]
    _, bands = _two_bands(x, y, cluster, GRID)
    return Trial(x, y, _by_name(bands), _by_name(spans), _by_name(covered))


def _by_name(pair: Iterable[Any]) -> dict[str, Any]:
    return dict(zip(COLOURS, pair, strict=True))


def _sample(share: float, cluster: Integers, rng: np.random.Generator) -> tuple[Floats, Floats]:
    count, n = cluster.max() + 1, len(cluster)
    x = (cluster + rng.uniform(size=count)[cluster]) / count + rng.normal(0, 0.005, n)
    shared, own = rng.normal(size=count)[cluster], rng.normal(size=n)
    return x, wave(x) + NOISE * (np.sqrt(share) * shared + np.sqrt(1 - share) * own)


def _two_bands(
    x: Floats, y: Floats, cluster: Integers, at: Floats
) -> tuple[list[float], list[lib.Band]]:
    span = lib.select_span(x, y, spans=SPANS).span
    curve = lib.smooth(x, y, cluster=cluster)
    return [span, curve.span], [
        lib.bootstrap_band(lib.Loess(span).fit(x, y), at=at, n_boot=199, extrapolate=True, rng=1),
        curve.band(at, extrapolate=True),
    ]
