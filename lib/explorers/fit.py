"""How one observation moves two measures of fit."""

from collections.abc import Iterable

import numpy as np

import lib
from lib._inputs.arrays import Floats, Values
from lib._inputs.columns import as_numbers
from lib._inputs.pairing import check_lengths, shared_labels
from lib.explorers.common import along
from lib.explorers.core import Axis, Explorer, Panel, Slider, line, points

WAGES = tuple(half / 2 for half in range(4, 41))


def explore_fit(
    *,
    observed: Values = (8, 10, 15),
    fitted: Values = (9, 9, 14),
    worker: int = 1,
    wages: Iterable[float] = WAGES,
) -> Explorer:
    """Move one worker's wage while the fits stay put, and watch MSE and MAPE respond.

    Parameters
    ----------
    observed
        A few workers' wages.
    fitted
        A model's fits for them.
    worker
        Whose wage moves, counting from 1.
    wages
        The values on the slider.

    Examples
    --------
    >>> lib.explore_fit(worker=3).values
    {'wage': 15.0}
    """
    shared_labels(observed=observed, fitted=fitted)
    observed, fits = as_numbers(observed, "observed"), as_numbers(fitted, "fitted")
    check_lengths(observed=observed, fitted=fits)
    numbers = range(1, len(observed) + 1)
    if worker not in numbers:
        raise ValueError(f"worker must be from 1 to {len(observed)}, got {worker!r}")
    own = float(observed[worker - 1])
    slider = Slider.over(
        "wage", f"Worker {worker} earns", [*wages, own], near=own, text="${:.2f}".format
    )

    def outcomes(wage: float) -> Floats:
        return np.where(np.equal(numbers, worker), wage, observed)

    def mse(wage: float) -> float:
        return lib.mse(outcomes(wage), fits)

    def mape(wage: float) -> float:
        return lib.mape(outcomes(wage), fits)

    def detail(wage: float) -> str:
        miss = abs(wage - fits[worker - 1])
        if miss == 0:
            return f"The fit for worker {worker} is exact, so it adds nothing to either measure."
        squared, percent = miss**2, 100 * miss / abs(wage)
        return (
            f"The fit for worker {worker} misses by ${miss:.2f}, which is {percent:.1f}% of the "
            f"wage. That one miss makes up {squared / len(fits) / mse(wage):.0%} of the MSE and "
            f"{percent / len(fits) / mape(wage):.0%} of the MAPE."
        )

    wage_axis = Axis.from_zero("Wage (dollars)", slider.values, observed, fits)
    moved_axis = Axis.from_zero(f"Worker {worker}'s wage (dollars)", slider.values)
    sides = []
    for name, unit, measure, colour in [
        ("MSE", "Dollars²", mse, "green"),
        ("MAPE", "Percent", mape, "purple"),
    ]:
        curve = [measure(wage) for wage in slider.values]
        layers = along(lambda wage: wage, slider.values, curve, colour)
        axis = Axis.around(unit, [0], curve, margin=0.08)
        sides.append(Panel(name, moved_axis, axis, layers, "side", trail="wage"))

    residuals = [
        line(
            np.c_[numbers, numbers],
            lambda wage: np.c_[fits, outcomes(wage)],
            colour="orange",
            size=4,
            label="Residual",
        ),
        line(np.add.outer(numbers, [-0.22, 0.22]), fits[:, None], size=3.5, label="Fit"),
        points(numbers, outcomes, colour="truth", size=11, label="Observed wage"),
    ]
    worker_axis = Axis("Worker", 0.5, len(numbers) + 0.5, ticks=numbers)
    return Explorer(
        "Two measures of fit",
        [slider],
        [Panel("Wages and their fits", worker_axis, wage_axis, residuals), *sides],
        headline=lambda wage: f"MSE {mse(wage):.2f} dollars², MAPE {mape(wage):.2f}%",
        detail=detail,
        finding="MSE grows with the square of a miss, whether the wage is above or below its fit. "
        "MAPE divides the miss by the wage, so it climbs fastest when the wage is small.",
    )
