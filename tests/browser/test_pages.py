"""The built book in a browser. `open_page` also fails on script errors and outside requests."""

import io
import re

import nbformat
import pandas as pd
import pytest
from book_pages import CHAPTERS, PAGES, ROOT
from drawn import PHONE, serious_findings, settle, unfold
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

# Code, printed lines and tables that a reader would have to scroll sideways.
CUT_OFF = """() => [...document.querySelectorAll(
        "article :is(pre, .highlight, .text_html:has(table), .pst-scrollable-table-container)")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .map((box) => box.innerText.slice(0, 80))"""


@pytest.mark.parametrize("name", [*PAGES, "slides/index"])
def test_on_a_phone_in_the_dark(open_page, site, name):
    page = unfold(open_page(site / f"{name}.html", color_scheme="dark", **PHONE))
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    for box in ("html", ".bd-article-container"):
        assert page.locator(box).evaluate("box => box.scrollWidth - box.clientWidth") == 0
    assert page.evaluate(CUT_OFF) == []
    assert serious_findings(page, "article") == []


@pytest.mark.parametrize("name", [*PAGES, "slides/index"])
def test_on_a_desktop_in_the_light(open_page, site, name):
    page = unfold(open_page(site / f"{name}.html", color_scheme="light"))
    assert page.locator("article .math:not(:has(mjx-container))").all_inner_texts() == []
    assert page.locator("mjx-merror, mjx-mtext[style*='color: red']").count() == 0
    assert serious_findings(page, "article") == []


def test_the_front_door_leads_to_the_welcome_page(open_page, site):
    page = open_page(site / "index.html")
    page.wait_for_url("**/book/welcome.html")
    footer = page.locator("footer.bd-footer-content")
    expect(footer).to_contain_text("CC BY 4.0")
    expect(footer).not_to_contain_text("Jupyter Book")


def tap(page, element):
    """As a finger does. Playwright's own tap may scroll first."""
    box = element.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.parametrize("closing", ["tap", "Escape"])
@pytest.mark.parametrize(("side", "outside"), [("primary", 385), ("secondary", 5)])
def test_a_phone_menu_opens_and_closes_in_place(open_page, site, side, outside, closing):
    page = settle(open_page(site / f"{CHAPTERS[1]}.html", **PHONE))
    page.evaluate("scrollTo(0, 2000)")
    menu, button = page.locator(f".bd-sidebar-{side}"), page.locator(f"button.{side}-toggle").last
    expect(menu).not_to_be_in_viewport()
    tap(page, button)
    expect(menu).to_be_in_viewport(ratio=0.9)
    expect(menu.locator(":focus")).to_have_count(1)
    if closing == "tap":
        page.touchscreen.tap(outside, 400)
    else:
        page.keyboard.press("Escape")
    expect(menu).not_to_be_in_viewport()
    assert page.evaluate("scrollY") == 2000


def test_contents_closes_after_a_choice(open_page, site):
    page = settle(open_page(site / f"{CHAPTERS[1]}.html", **PHONE))
    page.locator("button.secondary-toggle").tap()
    page.locator("#pst-page-toc-nav").get_by_role("link", name="Summary").tap()
    expect(page.locator(".bd-sidebar-secondary")).not_to_be_in_viewport()
    expect(page.get_by_role("heading", name="Summary")).to_be_in_viewport()


def test_a_wide_table_is_stacked_with_every_value_named(open_page, site):
    rows = pd.MultiIndex.from_product([["LOESS"], ["narrow", "wide"]], names=["model", "span"])
    table = pd.DataFrame(1234.5678, rows, [f"measure_{i}" for i in range(8)])
    page = open_page(site / "book/credits.html", **PHONE)
    html = f'<div class="cell_output"><div class="text_html">{table.to_html()}</div></div>'
    page.add_init_script(
        f"""document.addEventListener("DOMContentLoaded", () =>
            document.querySelector("article").insertAdjacentHTML("afterbegin", {html!r}))"""
    )
    page.reload()
    cells = settle(page).locator("table.dataframe tbody tr").last.locator("th, td")
    named = cells.evaluate_all(
        "all => all.map((cell) => [getComputedStyle(cell, '::before').content, cell.innerText])"
    )
    expected = {"model": "LOESS", "span": "wide"} | dict.fromkeys(table, "1234.5678")
    assert {name.strip('"'): text for name, text in named} == expected
    assert page.evaluate(CUT_OFF) == []


def test_short_maths_does_not_scroll_on_a_phone(open_page, site):
    page = settle(open_page(site / f"{CHAPTERS[1]}.html", **PHONE))
    scrolls = page.locator("article span.math mjx-container:visible").evaluate_all(
        "all => all.filter((e) => e.clientWidth < 200).map((e) => e.scrollWidth > e.clientWidth)"
    )
    assert scrolls and not any(scrolls)


def test_wrapped_code_is_copied_as_it_was_written(open_page, site):
    page = settle(open_page(site / f"{CHAPTERS[1]}.html", **PHONE))
    cells = nbformat.read(ROOT / f"{CHAPTERS[1]}.ipynb", as_version=4).cells
    shown = page.locator(".cell_input pre:visible").all_inner_texts()
    assert len(shown) > 5
    assert {code.strip() for code in shown} <= {cell.source.strip() for cell in cells}


def test_the_dark_theme_prints_just_as_the_light_one_does(open_page, site):
    printed = []
    for theme in "light", "dark":
        page = settle(open_page(site / f"{CHAPTERS[1]}.html"))
        page.evaluate("theme => localStorage.setItem('mode', theme)", theme)
        page.reload()
        sheets = PdfReader(io.BytesIO(settle(page).pdf(page_ranges="1-4"))).pages
        drawing = b"".join(sheet.get_contents().get_data() for sheet in sheets)
        colours = set(re.findall(rb"[\d.]+ [\d.]+ [\d.]+ rg", drawing))
        figures = [figure.data for sheet in sheets for figure in sheet.images]
        printed.append((colours, figures))
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
    assert printed[0] == printed[1] and all(printed[0])


@pytest.mark.parametrize("scripts", [True, False])
def test_a_solution_unfolds_by_keyboard(open_page, site, scripts):
    page = open_page(site / f"{CHAPTERS[1]}.html", java_script_enabled=scripts)
    solution = page.locator("details.solution").first
    answer = solution.locator("summary + *").first
    expect(answer).to_be_hidden()
    solution.locator("summary").first.press("Enter")
    expect(answer).to_be_visible()


def test_in_the_dark_figures_and_tables_are_dark(open_page, site):
    page = unfold(open_page(site / f"{CHAPTERS[1]}.html", color_scheme="dark"))
    for output in (".cell_output img", ".text_html:has(table)", ".solution .text_html"):
        picture = Image.open(io.BytesIO(page.locator(output).first.screenshot())).convert("L")
        _, commonest_shade = max(picture.getcolors())
        assert commonest_shade < 64 and picture.getextrema()[1] > 160


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_in_print_an_explorer_is_a_captioned_still(open_page, site, chapter):
    page = unfold(open_page(site / f"{chapter}.html"))
    page.emulate_media(media="print")
    for explorer in page.locator(".lib-explorer").all():
        expect(explorer.locator(".lib-plot").first).to_be_visible()
        expect(explorer.locator(".lib-caption")).to_be_visible()
        expect(explorer.get_by_role("slider")).to_have_count(0)
