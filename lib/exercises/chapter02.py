"""The checks of chapter 2's exercises."""

from typing import Any

import numpy as np

import lib

check_by_hand = lib.Check(
    (5, 5, 4.95),
    slips={
        "That is the plain mean of the rows inside the radius. Weight them.": (5, 5, 5),
        "Divide the weighted sum by the sum of the weights.": (5, 5, 17.9),
    },
    hint="Round q down, and count the target's own row, at distance 0, as the nearest.",
    within=0.011,
)


def line_near(x: Any, y: Any, x0: float, span: float, power: float) -> Any:
    weights = lib.Loess(span, degree=1).fit(x, y).local(x0).weights
    return np.polyfit(x, y, 1, w=weights**power)


check_slope = lib.Check(
    lambda x, y, x0, span: line_near(x, y, x0, span, 0.5)[0],
    cases=[
        (np.arange(10.0), np.arange(10.0) ** 3, 2, 0.7),
        (np.arange(12.0), np.sin(np.arange(12.0)), 3.5, 0.5),
        (np.array([2.0, -3, -1, -1, 0, -4, 5]), np.array([-6.0, 4, 1, -2, 0, 9, 3]), -2, 1),
    ],
    slips={
        "polyfit squares its weights. Hand it their square roots.": (
            lambda x, y, x0, span: line_near(x, y, x0, span, 1)[0]
        ),
        "That is the intercept. polyfit lists the slope first.": (
            lambda x, y, x0, span: line_near(x, y, x0, span, 0.5)[1]
        ),
        "That is one line through all the rows. Pass the weights as w.": (
            lambda x, y, x0, span: line_near(x, y, x0, span, 0)[0]
        ),
        "Keep the slope's sign: it says whether the curve rises or falls.": (
            lambda x, y, x0, span: abs(line_near(x, y, x0, span, 0.5)[0])
        ),
    },
    hint="Use np.polyfit as the chapter does, with deg=1.",
)

workers = lib.load_arrays("wages")
school, wage = workers["school"], workers["wage"]
near = lib.Loess(span=0.75).fit(school, wage).local(3).weights

check_schooling = lib.Check(
    np.average(school, weights=near),
    slips={
        "That counts all the neighbours alike. Weight them.": school[near > 0].mean(),
        "That is the mean over all workers. Use the weights.": school.mean(),
        "That is their mean wage. Average their schooling.": np.average(wage, weights=near),
        "Divide by the sum of the weights, not by the number of rows.": np.mean(near * school),
    },
    within=0.05,
)
