"""The explorers in the published book, opened from disk with no kernel."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from drawn import BANDS, PHONE, band_area, brightness, drag, picture, settle, swipe
from playwright.sync_api import expect

import lib

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
CALLS = {
    path.stem: re.findall(r"lib\.(explore_\w+)\(", path.read_text("utf-8")) for path in NOTEBOOKS
}

# Visit every setting of every control. Report each slider's distinct pictures, and the faults.
SWEEP = """root => {
    const sliders = [...root.querySelectorAll("[type=range]")];
    const buttons = [...root.querySelectorAll("[type=radio]")];
    const heights = new Set(), faults = new Set();
    const look = () => {
        heights.add([root, ...sliders].map((e) => e.offsetHeight + " " + e.offsetWidth).join());
        const paths = [...root.querySelectorAll(".lib-plot path")].map((p) => p.getAttribute("d"));
        const shown = paths.join() + root.querySelector("[role=status]").textContent;
        shown.match(/\\b(nan|inf|undefined|null)\\b/gi)?.forEach((fault) => faults.add(fault));
    };
    const sweep = ([slider, ...rest]) => {
        if (!slider) return look();
        for (let position = 0; position <= slider.max; position++) {
            slider.value = position;
            slider.dispatchEvent(new Event("input", { bubbles: true }));
            sweep(rest);
        }
    };
    for (const button of buttons.length ? buttons : [null]) {
        button?.click();
        sweep(sliders);
    }
    return { sizes: [...heights], faults: [...faults] };
}"""


@pytest.fixture(params=CALLS)
def chapter(request, site):
    return site / "notebooks" / f"{request.param}.html"


@pytest.fixture
def bands_page(site):
    name = next(name for name, calls in CALLS.items() if "explore_bands" in calls)
    return site / "notebooks" / f"{name}.html"


def explorers(page):
    found = page.locator(".lib-explorer:visible").all()
    assert found
    return found


def test_the_book_uses_every_explorer():
    used = {name for calls in CALLS.values() for name in calls}
    assert used == {name for name in lib.__all__ if name.startswith("explore_")}


def test_every_control_works_by_keyboard_and_mouse(open_page, chapter):
    page = settle(open_page(chapter))
    for explorer in explorers(page):
        readout = explorer.get_by_role("status")
        for slider in explorer.get_by_role("slider").all():
            slider.press("Home")
            low, words, value = (
                picture(explorer),
                readout.inner_text(),
                slider.get_attribute("aria-valuetext"),
            )
            slider.press("End")
            high = picture(explorer)
            assert high != low and readout.inner_text() != words
            assert slider.get_attribute("aria-valuetext") != value

            slider.scroll_into_view_if_needed()
            drag(page, slider, slider.bounding_box()["x"] - 5)
            assert picture(explorer) == low
            slider.fill(str(int(slider.get_attribute("max")) // 2))
        for button in explorer.get_by_role("radio").all()[1:]:
            before = picture(explorer)
            button.click()
            assert picture(explorer) != before
    assert page.url == chapter.as_uri()


def test_on_a_phone_touch_works_and_nothing_jumps(open_page, chapter):
    page = settle(open_page(chapter, **PHONE))
    for explorer in explorers(page):
        explorer.evaluate(
            "e => scrollBy({ top: e.getBoundingClientRect().top - 60, behavior: 'instant' })"
        )
        expect(explorer.locator(".lib-main:visible .lib-plot")).to_be_in_viewport(ratio=0.99)
        for slider in explorer.get_by_role("slider").all():
            expect(slider).to_be_in_viewport(ratio=0.99)
            box = slider.bounding_box()
            left, right = box["x"] + 8, box["x"] + box["width"] - 8
            middle = box["y"] + box["height"] / 2
            swipe(page, (right, middle), (left, middle))
            expect(slider).to_have_value("0")
            before = picture(explorer)
            swipe(page, (left, middle), (right, middle))
            expect(slider).to_have_value(slider.get_attribute("max"))
            assert picture(explorer) != before

        report = explorer.evaluate(SWEEP)
        assert len(report["sizes"]) == 1 and not report["faults"], report
        sizes = explorer.locator("span").evaluate_all(
            "all => all.map((e) => parseFloat(getComputedStyle(e).fontSize))"
        )
        assert min(sizes) >= 12

        last = explorer.locator(".lib-panel:visible").last
        last.evaluate("e => e.scrollIntoView({ block: 'center', behavior: 'instant' })")
        expect(explorer.locator(".lib-controls")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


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


@pytest.mark.parametrize(("width", "height"), [(750, 340), (568, 320)])
def test_on_its_side_a_phone_shows_the_plot_with_its_controls(open_page, chapter, width, height):
    page = settle(open_page(chapter, **PHONE | {"viewport": {"width": width, "height": height}}))
    for explorer in explorers(page):
        explorer.evaluate("e => e.scrollIntoView()")
        for part in explorer.locator(".lib-main:visible .lib-chart, .lib-controls").all():
            box = part.bounding_box()
            assert 0 <= box["y"] < box["y"] + box["height"] <= height
        expect(page.locator(".bd-header-article")).not_to_be_in_viewport()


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


def test_without_scripts_there_is_a_still_picture_and_its_finding(open_page, chapter):
    page = open_page(chapter, java_script_enabled=False)
    for explorer in explorers(page):
        caption, chart = explorer.locator(".lib-caption"), explorer.get_by_role("img").first
        expect(caption).to_be_visible()
        expect(explorer.get_by_role("slider")).to_have_count(0)
        assert caption.inner_text() in chart.get_attribute("aria-label")
        assert max(line.bounding_box()["width"] for line in chart.locator(".lib-line").all()) > 100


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
