"""The checks for chapter 8's exercises."""

import numpy as np

import lib


def width(
    x: np.ndarray, y: np.ndarray, x0: float, unit: np.ndarray | None, span: float | None = 0.3
) -> float:
    return float(lib.smooth(x, y, span=span, cluster=unit).band([x0]).width[0])


check_claim = lib.Check(
    (400 / 600, 700 / 1200, 300 / 600),
    slips={
        "Divide food by income, not income by food.": (1.5, 1200 / 700, 2),
        "For the last, divide the change in food by the change in income.": (
            (400 / 600, 700 / 1200, 2)
        ),
        "The last is in francs of food per franc, not a change in share.": (
            (400 / 600, 700 / 1200, 700 / 1200 - 400 / 600)
        ),
        "Give the shares from 0 to 1, not in percent.": (400 / 6, 700 / 12, 0.5),
    },
    also=[tuple(np.round([400 / 600, 700 / 1200, 0.5], digits)) for digits in (2, 3, 4)],
)

x, noise = np.random.default_rng(1).uniform(-1, 1, size=(2, 80))
unit = np.arange(80) // 4 - 10

check_units = lib.Check(
    width,
    cases=[(x, noise + np.sin(unit), 0.5, unit), (3 * x[:60], x[:60] - noise[:60], -1, None)],
    slips={
        "The units were ignored. Give them to lib.smooth as cluster=.": (
            lambda x, y, x0, unit: width(x, y, x0, None)
        ),
        "lib.smooth chose its own span. Give it span=0.3.": (
            lambda x, y, x0, unit: width(x, y, x0, unit, span=None)
        ),
        "That is half the width, which runs from lower to upper.": (
            lambda *given: width(*given) / 2
        ),
    },
    hint="curve.band([x0]).width holds one width.",
)
