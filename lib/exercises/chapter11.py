"""The checks for chapter 11's exercises."""

import numpy as np

import lib


def within(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    return np.asarray(values - [values[group == g].mean() for g in group])


def step_up(x: np.ndarray, y: np.ndarray, cutoff: float, radius: float, degree: int = 1) -> float:
    near, right = np.abs(x - cutoff) <= radius, x >= cutoff
    below, above = (
        np.polyfit(x[near & side] - cutoff, y[near & side], degree)[-1] for side in [~right, right]
    )
    return float(above - below)


check_within = lib.Check(
    lambda x, y, g: np.polyfit(within(x, g), within(y, g), 1)[0],
    cases=[
        (np.arange(6.0), np.array([4.0, 3, 1, 9, 9, 6]), np.array(list("aaabbb"))),
        (
            np.array([2.0, -3, 2, 0, 7, -1, 4, -8]),
            np.array([-1.0, 0, 3, 5, 4, -6, 9, -7]),
            np.array([1, -1, 1, -1, 1, 2, -1, 2]),
        ),
    ],
    slips={
        "That is the ordinary slope. Take out each group's own means.": (
            lambda x, y, g: np.polyfit(x, y, 1)[0]
        ),
        "Take the group's mean from x as well as from y.": (
            lambda x, y, g: np.polyfit(x, within(y, g), 1)[0]
        ),
    },
    hint="np.polyfit(a, b, 1)[0] is the slope of b on a.",
)

steps = np.arange(12.0)
mixed = np.array([1.0, -4, -2, 3, -1, -6, 0, -3, -2, -5, 2])

check_jump = lib.Check(
    step_up,
    cases=[
        (steps, (steps - 3) ** 3 / 20 + 4 * (steps >= 6), 6, 3.5),
        (mixed, np.sin(mixed) + mixed / 2 - 5 * (mixed >= -2), -2, 2),
    ],
    slips={
        "That compares two means, and so counts the slope as a jump.": (
            lambda x, y, cutoff, radius: step_up(x, y, cutoff, radius, degree=0)
        ),
        "That uses every row. Keep those within the radius.": (
            lambda x, y, cutoff, radius: step_up(x, y, cutoff, np.inf)
        ),
    },
    hint="Fit y to x - cutoff. The intercept is then the height at the cutoff.",
)
