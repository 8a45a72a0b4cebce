"""The explorer that opens the book. It fills the element `<div class="first-explorer">`."""

from pathlib import Path

import numpy as np
from bs4 import BeautifulSoup

import lib
from course_book.pages import Page
from lib.explorers.core import Axis, Explorer, Panel, Slider, band, line, points

SPANS = (0.08, 0.09, 0.1, 0.12, 0.14, 0.17, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.7, 0.85, 1)


def first_explorer(engel_file: Path) -> Explorer:
    """Food's share of a household's income: smooth enough that the span shows mainly as width."""
    income, food = np.loadtxt(engel_file, delimiter=",", skiprows=1, unpack=True)
    share = 100 * food / income
    # The few households beyond this stretch take part in the fit, but would squash the picture.
    at = np.linspace(400, 1600, 150)
    bands = {
        span: lib.bootstrap_band(lib.Loess(span, degree=1).fit(income, share), at=at, rng=1)
        for span in SPANS
    }
    widths = {span: bands[span].width.mean() for span in SPANS}
    across, up = Axis("Income (francs)", 370, 1630), Axis("Spent on food (%)", 42, 88)
    beyond = np.sum((income > across.high) | (share < up.low) | (share > up.high))
    dot = f"Household ({beyond} off the scale)"
    layers = [
        points(income, share, colour="data", size=4.5, opacity=0.6, label=dot),
        band(
            at,
            lambda span: bands[span].lower,
            lambda span: bands[span].upper,
            opacity=0.3,
            label="95% band",
        ),
        line(at, lambda span: bands[span].estimate, label="LOESS curve"),
    ]

    def headline(span: float) -> str:
        times = "" if span == 1 else f", {widths[span] / widths[1]:.1f} times its width at span 1"
        return f"The band averages {widths[span]:.1f} percentage points wide{times}"

    def detail(span: float) -> str:
        used = "all" if span == 1 else f"the nearest {lib.Loess(span).neighbours(len(food))} of"
        return f"Each point of the curve rests on {used} {len(food)} households."

    return Explorer(
        "A curve and its band",
        [Slider.over("span", "Span", SPANS)],
        [Panel("Richer households spend a smaller share on food", across, up, layers)],
        headline=headline,
        detail=detail,
        finding=f"As the span falls from 1 to {SPANS[0]}, the curve wiggles and its band grows "
        f"{widths[SPANS[0]] / widths[1]:.1f} times as wide.",
    )


def add_explorer(page: Page, root: Path) -> None:
    for place in page.article.select("div.first-explorer"):
        explorer = first_explorer(root / "notebooks" / "engel.csv")
        place.append(BeautifulSoup(explorer.to_html(), "html.parser"))
