"""The explorers in the published book, opened from disk with no kernel."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from drawn import BANDS, PHONE, band_area, brightness, explorers, picture, settle, swipe
from playwright.sync_api import expect

import lib

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
CALLS = {
    path.stem: re.findall(r"lib\.(explore_\w+)\(", path.read_text("utf-8")) for path in NOTEBOOKS
}


@pytest.fixture
def bands_page(site):
    name = next(name for name, calls in CALLS.items() if "explore_bands" in calls)
    return site / "notebooks" / f"{name}.html"


def test_the_book_uses_every_explorer():
    used = {name for calls in CALLS.values() for name in calls}
    assert used == {name for name in lib.__all__ if name.startswith("explore_")}


def test_a_finger_that_scrolls_leaves_a_slider_alone_and_a_tap_moves_it(open_page, bands_page):
    page = settle(open_page(bands_page, **PHONE))
    slider = page.locator(BANDS).first.get_by_role("slider")
    slider.evaluate("e => e.scrollIntoView({ block: 'center' })")
    start, top, box = slider.input_value(), page.evaluate("scrollY"), slider.bounding_box()
    x, y = box["x"] + 8, box["y"] + box["height"] / 2
    swipe(page, (x, y), (x + 15, y - 150))
    page.wait_for_function("top => scrollY > top", arg=top)
    assert slider.input_value() == start != "0"

    page = settle(open_page(bands_page, **PHONE))  # A fresh page, which is not still gliding.
    slider = page.locator(BANDS).first.get_by_role("slider")
    slider.tap(position={"x": 8, "y": box["height"] / 2})
    expect(slider).to_have_value("0")


def test_the_book_opens_with_a_band_that_widens_as_the_span_falls(open_page, site):
    page = settle(open_page(site / "book/welcome.html", **PHONE))
    [explorer] = explorers(page)
    slider = explorer.get_by_role("slider")
    for part in slider, explorer.locator(".lib-plot"):
        expect(part).to_be_in_viewport(ratio=0.99)
    areas = []
    for _ in range(int(slider.get_attribute("max")) + 1):
        areas.append(band_area(explorer))
        slider.press("ArrowLeft")
    assert areas == sorted(areas) and areas[-1] > 2.5 * areas[0]


def test_the_drawn_band_is_wider_at_a_narrow_span(open_page, bands_page):
    explorer = settle(open_page(bands_page)).locator(BANDS).first
    slider = explorer.get_by_role("slider", name="Span")
    assert slider.get_attribute("aria-valuetext") == "4"
    areas = {}
    for _ in range(int(slider.get_attribute("max")) + 1):
        areas[slider.get_attribute("aria-valuetext")] = band_area(explorer)
        slider.press("ArrowLeft")
    assert len(areas) >= 25
    assert areas["0.4"] > areas["0.75"] > areas["4"] > 1000
    assert areas["0.4"] > 1.4 * areas["4"]


def test_colours_follow_the_theme_and_print_is_a_light_still(open_page, bands_page):
    page = open_page(bands_page, color_scheme="dark")
    explorer = page.locator(BANDS).first
    assert brightness(explorer, "color") > 200
    behind = explorer.evaluate("e => getComputedStyle(e.parentElement).backgroundColor")
    assert behind == "rgba(0, 0, 0, 0)"

    page.emulate_media(media="print")
    assert brightness(explorer, "color") < 80
    expect(explorer.get_by_role("slider")).to_have_count(0)
    expect(explorer.locator(".lib-caption")).to_be_visible()
    assert band_area(explorer) > 1000


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing(open_page, bands_page, theme):
    page = settle(open_page(bands_page, color_scheme=theme))
    for choice in page.locator(".lib-quiz .lib-wrong input").all():
        choice.check()
    results = Axe().run(page, context=".lib-explorer, .lib-quiz", options={"preload": False})
    assert results.violations_count == 0, results.generate_report()


def test_two_explorers_are_independent_and_survive_hiding_and_resizing(open_page, tmp_path):
    html = lib.explore_bands(spans=[0.4, 4], n_boot=20).to_html()
    file = tmp_path / "two.html"
    file.write_text(f"<!doctype html><meta charset=utf-8>{html}<main hidden>{html}</main>", "utf-8")
    page = open_page(file)
    first, second = page.locator(".lib-explorer").all()
    page.evaluate("document.querySelector('main').hidden = false")
    assert band_area(second) == pytest.approx(band_area(first), rel=1e-3)

    before = picture(first)
    second.get_by_label("Motorcycle").check()
    expect(first.get_by_label("Wages", exact=True)).to_be_checked()
    assert picture(first) == before != picture(second)

    page.evaluate("document.querySelector('main').style.width = '300px'")
    assert 150 < second.locator(".lib-main:visible .lib-plot").bounding_box()["width"] < 300


def test_a_readers_column_names_stay_text(open_page, tmp_path):
    name = "</script><img src=missing.png onerror=\"throw 1\"> & <!-- 'x'"
    crash = lib.load_dataset("mcycle")
    explorer = lib.explore_span(crash["times"].rename(name), crash["accel"].rename(name), n_boot=20)
    file = tmp_path / "names.html"
    file.write_text(f"<!doctype html><meta charset=utf-8>{explorer.to_html()}", "utf-8")
    page = open_page(file)
    expect(page.locator(".lib-x-title").first).to_have_text(name)
    expect(page.get_by_role("slider")).to_be_enabled()
    assert page.locator("img").count() == 0
