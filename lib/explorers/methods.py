"""Four methods, each with its own dial for flexibility, on one known curve."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

import lib
from lib._inputs.arrays import Floats, Seed
from lib.explorers.common import error_layers, sample_fits, wave
from lib.explorers.core import Axis, Choice, Explorer, Panel, Slider

STEPS = list(range(1, 9))


@dataclass
class Ridge:
    """Ridge regression on 25 bell-shaped bumps, with no penalty on the intercept."""

    penalty: float

    def fit(self, x: Floats, y: Floats) -> Self:
        columns = self.bumps(x)
        centred = columns - columns.mean(axis=0)
        squares = centred.T @ centred + self.penalty * np.eye(columns.shape[1])
        self.slopes = np.linalg.solve(squares, centred.T @ y)
        self.intercept = np.mean(y - columns @ self.slopes)
        return self

    def predict(self, x: Floats) -> Floats:
        return np.asarray(self.intercept + self.bumps(x) @ self.slopes)

    @staticmethod
    def bumps(x: Floats) -> Floats:
        return np.exp(-(((x[:, None] - np.linspace(0, 1, 25)) / 0.06) ** 2))


@dataclass
class Tree:
    """A regression tree (CART) on one predictor without ties."""

    depth: int

    def fit(self, x: Floats, y: Floats) -> Self:
        order = np.argsort(x)
        x, y = x[order], y[order]
        starts = np.array(self.leaves(y, self.depth))
        self.cuts = (x[starts[1:] - 1] + x[starts[1:]]) / 2
        self.means = np.add.reduceat(y, starts) / np.diff(starts, append=len(y))
        return self

    def predict(self, x: Floats) -> Floats:
        return np.asarray(self.means[self.cuts.searchsorted(x)])

    def leaves(self, y: Floats, depth: int, start: int = 0) -> list[int]:
        """The row at which each leaf starts."""
        n = len(y)
        if depth == 0 or n == 1:
            return [start]
        left, totals = np.arange(1, n), y.cumsum()
        # Proportional to the fall in the sum of squares, for a cut after each row.
        gains = (totals[:-1] - left * totals[-1] / n) ** 2 / (left * (n - left))
        cut = int(gains.argmax()) + 1
        return self.leaves(y[:cut], depth - 1, start) + self.leaves(y[cut:], depth - 1, start + cut)


# Each method's model, the name of its dial, and its settings from stiff to flexible.
METHODS: dict[str, tuple[Any, str, list[float]]] = {
    "LOESS": (
        lambda span: lib.Loess(span, degree=1),
        "span",
        [1, 0.6, 0.4, 0.25, 0.15, 0.1, 0.07, 0.05],
    ),
    "Polynomial": (lib.Polynomial, "degree", [1, 2, 3, 5, 7, 10, 14, 18]),
    "Ridge": (Ridge, "penalty", [100, 30, 10, 3, 1, 0.1, 0.01, 0.001]),
    "Tree": (Tree, "depth", [1, 2, 3, 4, 5, 6, 8, 10]),
}


def explore_methods(*, noise: float = 0.3, n_rep: int = 100, rng: Seed = 1) -> Explorer:
    """Turn the dial of LOESS, a polynomial, ridge regression or a tree, and watch the tradeoff.

    Every method is fitted to the same samples of 100 rows from a sine wave. Errors are averaged
    over x from 0.05 to 0.95.

    Parameters
    ----------
    noise
        The standard deviation of the noise.
    n_rep
        How many samples to draw. The first 10 are shown.
    rng
        A seed or generator.

    Examples
    --------
    >>> lib.explore_methods(noise=0.6, n_rep=5).values
    {'method': 'Tree', 'step': 1}
    """
    grid = np.linspace(0.05, 0.95, 91)
    models = [make(value) for make, _, values in METHODS.values() for value in values]
    world = lib.CurvePopulation(wave, noise=noise)
    study = lib.simulate(world, models, n=100, n_rep=n_rep, at=grid, rng=rng)
    summary = study.summary()
    rows = dict(zip(METHODS, np.arange(len(models)).reshape(-1, len(STEPS)), strict=True))
    errors = {method: summary.iloc[rows[method]].set_axis(STEPS) for method in METHODS}

    def curves(method: str, step: int) -> Floats:
        return np.asarray(study.curves[rows[method][step - 1]])

    def headline(method: str, step: int) -> str:
        _, dial, values = METHODS[method]
        return f"{method}, {dial} {values[step - 1]:g}: MSE {errors[method]['mse'][step]:.3f}"

    def detail(method: str, step: int) -> str:
        bias2, variance, mse = errors[method].loc[step, ["bias2", "variance", "mse"]]
        lowest = mse == errors[method]["mse"].min()
        best = " No other setting of this dial does better." if lowest else ""
        return f"Over {n_rep} samples, bias² is {bias2:.3f} and variance is {variance:.3f}.{best}"

    fits = sample_fits(grid, curves, study.truth, shown=min(n_rep, 10))
    parts = error_layers(
        STEPS,
        lambda method: errors[method],
        lambda method, step: errors[method].loc[step],
        setting=lambda step: step,
    )
    return Explorer(
        "One tradeoff in four methods",
        [Choice("method", "Method", list(METHODS), "Tree"), Slider("step", "Flexibility", STEPS)],
        [
            Panel("Fits from different samples", Axis("x", 0, 1), Axis("y", -1.8, 1.8), fits),
            Panel(
                "Estimation error",
                Axis("Flexibility (step of the dial)", 0.7, 8.3, ticks=STEPS),
                Axis("Log scale", 0.002, 0.5, ticks=[0.003, 0.01, 0.03, 0.1, 0.3], log=True),
                parts,
                "side",
                trail="step",
            ),
        ],
        headline=headline,
        detail=detail,
        finding="In every method, a stiff setting gives fits that agree but miss the truth, and a "
        "flexible one gives fits that scatter around it. The error is lowest in between.",
    )
