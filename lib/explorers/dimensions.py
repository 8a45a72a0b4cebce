"""The curse of dimensionality: what useless predictors cost a local method."""

from collections.abc import Iterable

import numpy as np

from lib._inputs.arrays import Seed
from lib._inputs.checks import seeded, whole_number
from lib.explorers.common import error_layers, wave
from lib.explorers.core import Axis, Explorer, Panel, Slider, line, points

ROWS, NOISE = 200, 0.3
GRID = np.linspace(0.05, 0.95, 19)
PEAK = 4  # the target at 0.25, whose neighbours are shown


def explore_dimensions(
    *,
    predictors: Iterable[int] = (1, 2, 3, 4, 5, 7, 10, 14, 20),
    neighbours: Iterable[int] = (1, 2, 3, 5, 10, 15, 20, 30, 50),
    n_rep: int = 200,
    rng: Seed = 1,
) -> Explorer:
    """Add useless predictors to nearest neighbours, and split its error into bias and variance.

    Each sample has 200 rows. Every predictor is uniform from 0 to 1, and y is a sine wave in the
    first, plus noise of standard deviation 0.3. The targets run along the first predictor, with
    all the others at 0.5.

    Parameters
    ----------
    predictors
        The numbers of predictors on the first slider, at most 100.
    neighbours
        The numbers of neighbours to average, on the second.
    n_rep
        How many samples to draw. The first is shown.
    rng
        A seed or generator.

    Examples
    --------
    >>> lib.explore_dimensions(predictors=[1, 50], neighbours=[5], n_rep=10).values
    {'p': 1, 'k': 5}
    """
    p_slider = Slider.over("p", "Predictors", predictors, near=1)
    k_slider = Slider.over("k", "Neighbours", neighbours, near=10)
    counts = [whole_number(p, "predictors", 1, 100) for p in p_slider.values]
    sizes = [whole_number(k, "neighbours", 1, ROWS) for k in k_slider.values]
    generator = seeded(rng)
    table = generator.uniform(size=(whole_number(n_rep, "n_rep", 2, 2000), ROWS, max(counts)))
    x = table[..., 0]
    y = wave(x) + generator.normal(0, NOISE, x.shape)

    curves, nearest = {}, {}
    for p in counts:
        useless = ((table[..., 1:p] - 0.5) ** 2).sum(axis=-1)
        order = ((x[:, None] - GRID[:, None]) ** 2 + useless[:, None]).argsort()
        totals = np.take_along_axis(y[:, None], order, axis=-1).cumsum(axis=-1)
        for k in sizes:
            curves[p, k], nearest[p, k] = totals[..., k - 1] / k, order[0, PEAK, :k].copy()

    def error(p: int, k: int) -> dict[str, float]:
        bias2 = float(np.mean((curves[p, k].mean(axis=0) - wave(GRID)) ** 2))
        variance = float(curves[p, k].var(axis=0, ddof=1).mean())
        return {"bias2": bias2, "variance": variance, "mse": bias2 + variance}

    def by_count(k: int) -> dict[str, list[float]]:
        return {part: [error(p, k)[part] for p in counts] for part in ("bias2", "variance", "mse")}

    def headline(p: int, k: int) -> str:
        return "Bias² {bias2:.3f}, variance {variance:.3f}, MSE {mse:.3f}".format(**error(p, k))

    def detail(p: int, k: int) -> str:
        reach = np.abs(x[0, nearest[p, k]] - GRID[PEAK]).max()
        return (
            f"With {p - 1} useless predictor{'s' * (p != 2)}, the peak's neighbours in this "
            f"sample lie up to {reach:.2f} from it along the one that matters."
        )

    layers = [
        points(x[0], y[0], colour="data", size=4, opacity=0.6, label="One sample"),
        line(GRID, wave(GRID), colour="truth", size=2, dashed=True, label="Truth"),
        line(
            GRID, lambda p, k: curves[p, k].mean(axis=0), colour="orange", size=3, label="Mean fit"
        ),
        points(
            lambda p, k: x[0, nearest[p, k]],
            lambda p, k: y[0, nearest[p, k]],
            colour="green",
            size=10,
            label="Neighbours of the peak",
        ),
    ]
    return Explorer(
        "The curse of dimensionality",
        [p_slider, k_slider],
        [
            Panel(
                "Who counts as a neighbour",
                Axis("The predictor that matters", 0, 1),
                Axis("y", -1.9, 1.9),
                layers,
            ),
            Panel(
                "Estimation error",
                Axis.logarithmic("Predictors (log scale)", counts),
                Axis("Log scale", 0.002, 0.7, ticks=[0.003, 0.01, 0.03, 0.1, 0.3], log=True),
                error_layers(counts, by_count, error, setting=lambda p: p),
                "side",
                trail="p",
            ),
        ],
        headline=headline,
        detail=detail,
        finding="With each useless predictor, the nearest rows lie farther from the target along "
        "the one that matters. The mean fit flattens, and its bias grows to most of the error.",
    )
