"""Bias, variance and cross-validation on one slider."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

import lib
from lib._inputs.arrays import Floats, Seed, Values
from lib._inputs.checks import seeded
from lib.explorers.common import along, error_layers, span_axis, wave
from lib.explorers.core import Axis, Explorer, Panel, Slider, level, line, marker, points

SPANS = (
    *(0.1, 0.11, 0.12, 0.14, 0.16, 0.18, 0.2, 0.22, 0.25, 0.28, 0.3, 0.35, 0.4, 0.45),
    *(0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.9, 1, 1.1, 1.25),
)


def explore_selection(
    *,
    curve: Callable[[Floats], Values] = wave,
    noise: float = 0.3,
    n: int = 100,
    spans: Iterable[float] = SPANS,
    degree: int = 2,
    n_rep: int = 200,
    rng: Seed = 1,
) -> Explorer:
    """Move the span, and compare the errors that one sample reveals with those it hides.

    Training and leave-one-out errors come from the sample shown. Its true prediction error is the
    noise variance plus the mean squared gap between fit and truth over the sample's range of x.
    Bias² and variance come from ``n_rep`` other samples, at x from 0.05 to 0.95.

    Parameters
    ----------
    curve
        The true curve on 0 to 1. By default, one period of a sine wave.
    noise
        The standard deviation of the noise.
    n
        The sample size.
    spans
        The values on the slider. It starts at the smallest.
    degree
        Of the local polynomial.
    n_rep
        How many other samples to draw.
    rng
        A seed or generator. The sample is ``lib.CurvePopulation(curve, noise).sample(n, rng=rng)``.

    Examples
    --------
    >>> lib.explore_selection(curve=np.square, noise=0.1, spans=[0.2, 0.5, 1], n_rep=20).values
    {'span': 0.2}
    """
    slider = Slider.over("span", "Span", spans, near=0)
    spans, generator = slider.values, seeded(rng)
    population = lib.CurvePopulation(curve, noise)
    x, y = population.sample(n, rng=generator)
    grid = np.linspace(x.min(), x.max(), 200)
    truth = population.truth(grid)
    models = [lib.Loess(span, degree) for span in spans]
    fits = [model.fit(x, y) for model in models]
    curves = {span: fit.predict(grid) for span, fit in zip(spans, fits, strict=True)}
    scores = pd.DataFrame(
        {
            "Training": [lib.mse(y, fit.fitted) for fit in fits],
            "Leave-one-out": lib.cross_validate(models, x, y, folds="loo")["mse"].to_numpy(),
            "True": [noise**2 + lib.mse(truth, fitted) for fitted in curves.values()],
        },
        index=spans,
    )
    inner = np.linspace(0.05, 0.95, 19)
    study = lib.simulate(population, models, n=n, n_rep=n_rep, at=inner, rng=generator)
    errors, best = study.summary().set_axis(spans), scores.idxmin()

    def headline(span: float) -> str:
        return "Error: training {:.3f}, leave-one-out {:.3f}, true {:.3f}".format(*scores.loc[span])

    def detail(span: float) -> str:
        lowest = " and ".join(name for name in ("Leave-one-out", "True") if best[name] == span)
        return (
            f"Bias² is {errors['bias2'][span]:.4f} and variance {errors['variance'][span]:.4f}, "
            f"with {fits[spans.index(span)].df:.1f} degrees of freedom."
        ) + (lowest and f" {lowest.capitalize()} error is lowest here.")

    sample = [
        points(x, y, colour="data", opacity=0.7, label="Sample"),
        line(grid, truth, colour="truth", size=2, dashed=True, label="Truth"),
        line(grid, lambda span: curves[span], size=3, label="LOESS fit"),
    ]
    prediction = [
        marker(lambda span: span, colour="data", opacity=0.6),
        level(noise**2, colour="data", size=1.25, dashed=True, label="Noise"),
    ]
    for name, colour in zip(scores, ["purple", "green", "truth"], strict=True):
        prediction += along(lambda span: span, spans, scores[name], colour, str(name))
    return Explorer(
        "Choosing the span",
        [slider],
        [
            Panel(
                "One sample and its fit",
                Axis.around("x", [0, 1], margin=0.02),
                Axis.around("y", y, truth),
                sample,
            ),
            Panel(
                "Prediction error, this sample",
                span_axis(spans),
                Axis.around("Mean square", scores, margin=0.07),
                prediction,
                "side",
                trail="span",
            ),
            Panel(
                f"Estimation error, {n_rep} samples",
                span_axis(spans),
                Axis.around("Mean square", [0], errors["mse"], margin=0.07),
                error_layers(spans, errors, lambda span: errors.loc[span]),
                "side",
                trail="span",
            ),
        ],
        headline=headline,
        detail=detail,
        finding=f"Training error is lowest at span {best['Training']:g}, leave-one-out error at "
        f"{best['Leave-one-out']:g} and the true prediction error at {best['True']:g}. "
        "Narrow spans err through variance, and wide ones through bias.",
    )
