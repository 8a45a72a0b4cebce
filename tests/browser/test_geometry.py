"""A plot must line up with its axes in every browser, or the reader takes wrong values from it."""

import pytest
from book_pages import CHAPTERS

EXPLORED = ["book/welcome", *CHAPTERS]

# For each chart on show, the furthest that a tick's label lies from its grid line, in pixels.
MISALIGNMENT = """() => [...document.querySelectorAll(".lib-panel:not([hidden]) .lib-chart")]
    .filter((chart) => chart.offsetWidth)
    .map((chart) => {
        const plot = chart.querySelector(".lib-plot").getBoundingClientRect();
        const grid = chart.querySelector(".lib-grid").getAttribute("d");
        const gaps = (side, lines, start, size) => [...grid.matchAll(lines)].map(([, at], i) => {
            const label = chart.querySelector(`.lib-${side}-ticks`).children[i];
            const box = label.getBoundingClientRect();
            return Math.abs(box[start] + box[size] / 2 - plot[start] - (plot[size] * at) / 2000);
        });
        return Math.max(
            ...gaps("x", /M(\\d+) 0V/g, "left", "width"),
            ...gaps("y", /M0 (\\d+)H/g, "top", "height"),
        );
    })"""


@pytest.mark.parametrize("chapter", EXPLORED)
def test_ticks_meet_their_grid_lines_in_chromium(open_page, site, chapter):
    page = open_page(site / f"{chapter}.html")
    for width, height in (1280, 720), (390, 664), (750, 340):
        page.set_viewport_size({"width": width, "height": height})
        assert 0 <= max(page.evaluate(MISALIGNMENT)) < 2


@pytest.mark.parametrize("chapter", EXPLORED)
def test_ticks_meet_their_grid_lines_in_other_browsers(other_browser, site, chapter):
    page = other_browser.goto(site / f"{chapter}.html")
    page.wait_for_function("document.querySelector('.lib-live') !== null")
    for width in 1280, 520:
        page.resize(width, 900)
        assert 0 <= max(page.evaluate(MISALIGNMENT)) < 2


def test_a_key_redraws_an_explorer_in_other_browsers(other_browser, site):
    page = other_browser.goto(site / f"{CHAPTERS[0]}.html")
    paths = "[...document.querySelectorAll('.lib-plot path')].map((p) => p.outerHTML).join()"
    slider = page.find(".lib-live [type=range]")
    before = page.evaluate(paths)
    slider.send_keys("\ue010")  # End
    assert page.wait_for_function(f"before => {paths} !== before", before)
