"""The wage curve with other things held fixed."""

from typing import Any

import numpy as np

import lib
from lib._inputs.arrays import Floats
from lib.explorers.common import SCHOOLING, WAGE
from lib.explorers.core import Axis, Choice, Explorer, Layer, Panel, Slider, band, line, points

HELD = {"Nothing": [], "Experience": ["exper"], "Sex": ["sex"], "Both": ["exper", "sex"]}
WORDS = {"exper": "A year of experience", "sex = male": "Being a man"}
YEARS = np.arange(6, 17)


def explore_controls(*, span: float | None = None) -> Explorer:
    """Hold experience or sex fixed, and watch the curve of wages against schooling move.

    Parameters
    ----------
    span
        By default, the one that ``lib.smooth`` chooses with no controls.

    Examples
    --------
    >>> lib.explore_controls().values
    {'held': 'Nothing', 'years': 8}
    """
    wages = lib.load_dataset("wages")
    school, wage = wages["school"], wages["wage"]
    span = lib.smooth(school, wage, span=span).span
    curves = {
        held: lib.smooth(school, wage, span=span, controls=wages[names] if names else None)
        for held, names in HELD.items()
    }
    bands = {held: curve.band(YEARS, extrapolate=True) for held, curve in curves.items()}

    def height(held: str, years: int) -> float:
        return float(bands[held].estimate[years - YEARS[0]])

    def headline(held: str, years: int) -> str:
        words = f"At {years} years the curve is at ${height(held, years):.2f}"
        if not HELD[held]:
            return words
        return f"{words}, against ${height('Nothing', years):.2f} with no controls"

    def detail(held: str) -> str:
        effects = curves[held].coefficients.items()
        sentences = [f"{WORDS[name]} goes with ${size:.2f} more an hour." for name, size in effects]
        return " ".join(sentences) or "Experience and sex are free to differ along the curve."

    def control_layers(name: str, values: Any) -> list[Layer]:
        """A control's mean at each level of schooling: as it is, or held at its average."""
        free = values.groupby(school).mean().loc[YEARS].to_numpy()

        def means(held: str) -> Floats:
            return np.full(len(YEARS), values.mean() if name in HELD[held] else free)

        return [
            line(YEARS, free, colour="data", size=1.5, dashed=True),
            line(YEARS, means, colour="green", size=2),
            points(
                lambda years: years,
                lambda held, years: means(held)[years - YEARS[0]],
                colour="green",
                size=8,
            ),
        ]

    layers = [
        band(
            YEARS, lambda held: bands[held].lower, lambda held: bands[held].upper, label="95% band"
        ),
        line(YEARS, bands["Nothing"].estimate, colour="data", dashed=True, label="No controls"),
        line(YEARS, lambda held: bands[held].estimate, label="These controls"),
        points(lambda years: years, height, size=10),
    ]
    experience = control_layers("exper", wages["exper"])
    men = control_layers("sex", 100 * (wages["sex"] == "male"))
    x_axis = Axis(SCHOOLING, 5.6, 16.4, ticks=range(6, 17, 2))
    drop = height("Nothing", int(YEARS[0])) - height("Both", int(YEARS[0]))
    return Explorer(
        "Holding other things fixed",
        [Choice("held", "Hold fixed", list(HELD)), Slider("years", "Schooling", YEARS.tolist(), 8)],
        [
            Panel("Mean wage", x_axis, Axis(WAGE, 2, 11), layers),
            Panel("Mean experience", x_axis, Axis("Years", 5, 15), experience, "side"),
            Panel("Share of men", x_axis, Axis("Per cent", 25, 85), men, "side"),
        ],
        headline=headline,
        detail=detail,
        finding="Workers with little schooling have more experience, and more of them are men. "
        f"Holding both fixed lowers the curve at {YEARS[0]} years by ${drop:.2f}, and makes it "
        "steeper.",
    )
