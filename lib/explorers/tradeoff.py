"""Bias against variance, with the wage data as the population."""

from collections.abc import Iterable
from typing import Any

import lib
from lib._inputs.arrays import Seed
from lib.explorers.common import SCHOOLING, WAGE, error_layers, sample_fits, span_axis, wages
from lib.explorers.core import Axis, Explorer, Panel, Slider, points

SPANS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 1, 1.5, 2, 4)
SIZES = (100, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 5000)
YEARS = range(8, 16)


def explore_tradeoff(
    *,
    spans: Iterable[float] = SPANS,
    sizes: Iterable[int] = SIZES,
    degree: int = 2,
    n_rep: int = 400,
    rng: Seed = 1,
) -> Explorer:
    """Fit many samples of workers, and split their error into bias and variance.

    Samples are drawn with replacement. The truth is the mean wage of all 3,294 workers at each
    level of schooling, and errors are averaged over 8 to 15 years.

    Parameters
    ----------
    spans
        The values on the first slider.
    sizes
        The sample sizes on the second.
    degree
        Of the local polynomial.
    n_rep
        How many samples of each size to draw. The first 20 are shown.
    rng
        A seed or generator.

    Examples
    --------
    >>> lib.explore_tradeoff(spans=[0.5, 4], sizes=[300, 3000], n_rep=50).values
    {'span': 4, 'n': 300}
    """
    span_slider = Slider.over("span", "Span", spans, near=4)
    size_slider = Slider.over("n", "Sample size", sizes, near=300)
    spans = span_slider.values
    population = lib.FinitePopulation(*wages())
    models = [lib.Loess(span=span, degree=degree) for span in spans]
    studies = {
        n: lib.simulate(population, models, n=n, n_rep=n_rep, at=YEARS, replace=True, rng=rng)
        for n in size_slider.values
    }
    errors = {n: study.summary().set_axis(spans) for n, study in studies.items()}

    def curves(n: int, span: float) -> Any:
        return studies[n].curves[spans.index(span)]

    def headline(n: int, span: float) -> str:
        bias2, variance, mse = errors[n].loc[span, ["bias2", "variance", "mse"]]
        return f"Bias² {bias2:.3f}, variance {variance:.3f}, MSE {mse:.3f}"

    def detail(n: int, span: float) -> str:
        mse = errors[n]["mse"]
        best = " No other span has a lower MSE at this size." if span == mse.idxmin() else ""
        return (
            f"In {n_rep} samples of {n:,} workers, variance is "
            f"{errors[n]['variance'][span] / mse[span]:.0%} of the error.{best}"
        )

    truth = population.truth(YEARS)
    samples = [
        *sample_fits(YEARS, curves, truth, shown=min(n_rep, 20)),
        points(YEARS, truth, colour="truth", size=6),
    ]
    error_axis = Axis("Dollars² (log scale)", 0.002, 2, ticks=[0.01, 0.1, 1], log=True)
    parts = error_layers(spans, lambda n: errors[n], lambda n, span: errors[n].loc[span])
    return Explorer(
        "Bias and variance",
        [span_slider, size_slider],
        [
            Panel(
                "Fits from different samples",
                Axis.around(SCHOOLING, YEARS),
                Axis(WAGE, 2, 10.5),
                samples,
            ),
            Panel("Estimation error", span_axis(spans), error_axis, parts, "side", trail="span"),
        ],
        headline=headline,
        detail=detail,
        finding="A narrow span gives fits that scatter widely but centre near the truth. A wide "
        "span gives fits that agree but miss it. Larger samples shrink the scatter, not the miss.",
    )
