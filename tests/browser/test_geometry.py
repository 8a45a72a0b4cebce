"""A plot must line up with its axes in every browser, or the reader takes wrong values from it."""

import pytest
from book_pages import CHAPTERS
from drawn import MISALIGNMENT

EXPLORED = ["book/welcome", *CHAPTERS]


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
