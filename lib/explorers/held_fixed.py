"""The wage curve with other things held fixed."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

import lib
from lib._inputs.arrays import Floats
from lib.explorers.common import SCHOOLING, WAGE
from lib.explorers.core import Axis, Choice, Explorer, Layer, Panel, band, line

SETTINGS = ["Free", "Held fixed"]
YEARS = np.arange(6, 17)
X_AXIS = Axis(SCHOOLING, 5.6, 16.4, ticks=range(6, 17, 2))
WORDS = {"exper": "A year of experience", "sex = male": "Being a man"}


def explore_controls(*, span: float | None = None) -> Explorer:
    """Hold experience or sex fixed, and watch the curve of wages against schooling move.

    Parameters
    ----------
    span
        By default, the one that ``lib.smooth`` chooses with no controls.

    Examples
    --------
    >>> lib.explore_controls().values
    {'exper': 'Free', 'sex': 'Free'}
    """
    wages = lib.load_dataset("wages")
    school, wage = wages["school"], wages["wage"]
    span = lib.smooth(school, wage, span=span).span
    curves = {}
    for setting in product(SETTINGS, repeat=2):
        held = [name for name, s in zip(["exper", "sex"], setting, strict=True) if s != "Free"]
        curves[setting] = lib.smooth(
            school, wage, span=span, controls=wages[held] if held else None
        )
    bands = {setting: curve.band(YEARS) for setting, curve in curves.items()}
    free, fixed = bands["Free", "Free"].estimate, bands["Held fixed", "Held fixed"].estimate

    def rise(exper: str, sex: str) -> float:
        return float(np.diff(curves[exper, sex].fit.predict([8, 15]))[0])

    def headline(exper: str, sex: str) -> str:
        return f"From 8 to 15 years of schooling, the curve rises by ${rise(exper, sex):.2f}"

    def detail(exper: str, sex: str) -> str:
        effects = curves[exper, sex].coefficients.items()
        sentences = [f"{WORDS[name]} goes with ${size:.2f} more an hour." for name, size in effects]
        return " ".join(sentences) or "Experience and sex are free to differ along the curve."

    layers = [
        band(
            YEARS,
            lambda exper, sex: bands[exper, sex].lower,
            lambda exper, sex: bands[exper, sex].upper,
            label="95% band",
        ),
        line(YEARS, free, colour="data", size=2, dashed=True, label="With no controls"),
        line(YEARS, lambda exper, sex: bands[exper, sex].estimate, label="With these controls"),
    ]
    experience = _by_setting(wages["exper"], school)
    men = _by_setting(100 * (wages["sex"] == "male"), school)
    experience_layers = _who_is_compared(experience["Free"], lambda exper: experience[exper])
    men_layers = _who_is_compared(men["Free"], lambda sex: men[sex])
    return Explorer(
        "Holding other things fixed",
        [Choice("exper", "Experience", SETTINGS), Choice("sex", "Sex", SETTINGS)],
        [
            Panel("Mean wage", X_AXIS, Axis(WAGE, 2, 11), layers),
            Panel("Mean experience", X_AXIS, Axis("Years", 5, 15), experience_layers, "side"),
            Panel("Share of men", X_AXIS, Axis("Per cent", 30, 90), men_layers, "side"),
        ],
        headline=headline,
        detail=detail,
        finding="Workers with little schooling have more experience, and more of them are men. "
        f"Holding both fixed lowers the curve at {YEARS[0]} years by ${free[0] - fixed[0]:.2f}, "
        "and makes it steeper.",
    )


def _by_setting(control: Any, school: Any) -> dict[str, Floats]:
    """A control's mean at each level of schooling, as it is and when held at its average."""
    by_level = control.groupby(school).mean().loc[YEARS].to_numpy()
    return {"Free": by_level, "Held fixed": np.full(len(YEARS), control.mean())}


def _who_is_compared(free: Floats, current: Callable[[str], Floats]) -> list[Layer]:
    return [
        line(YEARS, free, colour="data", size=1.5, dashed=True),
        line(YEARS, current, colour="green", size=2),
    ]
