import io
import re
from pathlib import Path

import pytest
from book_pages import CHAPTERS, READING_ORDER
from bs4 import BeautifulSoup
from drawn import serious_findings, settle
from playwright.sync_api import expect
from pypdf import PdfReader

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
DECKS = [Path(chapter).name for chapter in CHAPTERS]
OVERFLOW = """slide => [slide, slide.firstElementChild].some((box) =>
    box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1)"""
SMALLEST_TEXT = """root => Math.min(...[...root.querySelectorAll("*")]
    .filter((e) => e.checkVisibility() && !e.closest("mjx-container, sub, sup"))
    .filter((e) => [...e.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
    .map((e) => parseFloat(getComputedStyle(e).fontSize)))"""


@pytest.fixture
def open_deck(open_page, site):
    def open_(deck):
        return settle(open_page(site / "slides" / f"{deck}.html", **PROJECTOR))

    return open_


@pytest.fixture
def bands_deck(shared_page, site):
    return settle(shared_page(site / "slides" / f"{DECKS[2]}.html", **PROJECTOR))


def test_the_index_lists_a_deck_for_each_chapter(open_deck):
    links = open_deck("index").locator("article ol a").all()
    decks = [Path(chapter).name for chapter in READING_ORDER]
    assert [link.get_attribute("href") for link in links] == [f"{deck}.html" for deck in decks]
    numbers = [link.evaluate("link => link.parentElement.value") for link in links]
    assert numbers == [int(deck[:2]) for deck in decks]


@pytest.mark.parametrize("deck", DECKS)
def test_every_slide_fits_the_screen_and_its_explorers_are_live(open_deck, deck):
    page = open_deck(deck)
    assert page.locator(".math:not(:has(mjx-container)), mjx-merror").count() == 0
    slides, moved = page.locator(".slide").all(), 0
    for number, slide in enumerate(slides, start=1):
        expect(page.locator("#position")).to_have_text(f"{number} / {len(slides)}")
        expect(page.locator(".slide:visible")).to_have_count(1)
        assert not slide.evaluate(OVERFLOW), f"slide {number} is too full"
        assert slide.evaluate(SMALLEST_TEXT) >= 18, f"slide {number} is too full"
        for explorer in slide.locator(".lib-explorer").all():
            assert explorer.evaluate(SMALLEST_TEXT) >= 20
            assert explorer.bounding_box()["width"] > 1200
            assert explorer.locator(".lib-main:visible .lib-plot").bounding_box()["height"] > 200
        for slider in slide.get_by_role("slider").all():
            slider.fill("0")
            before = slide.inner_text()
            slider.press("ArrowUp")
            expect(slider).to_have_value("1")
            expect(slide).to_be_visible()
            assert slide.inner_text() != before
            moved += 1
        assert slide.locator("fieldset").count() <= 1
        for choice in slide.locator(".lib-quiz input").all()[:1]:
            before = slide.inner_text()
            choice.check()
            assert slide.inner_text() != before and not slide.evaluate(OVERFLOW)
        page.keyboard.press("PageDown")
    assert moved


@pytest.mark.parametrize("deck", DECKS)
def test_every_slide_has_its_context(site, deck):
    soup = BeautifulSoup((site / "slides" / f"{deck}.html").read_text("utf-8"), "html.parser")
    for number, slide in enumerate(soup.select(".slide > .content"), start=1):
        assert slide.select(":scope > :is(h1, h2, h3)"), f"slide {number} has no heading"
        words = slide.select(":scope > :is(p, ul, ol, blockquote, table), .lib-quiz")
        assert words, f"slide {number} has no words"
        if slide.select(".lib-explorer"):
            assert slide.select(".question"), f"slide {number} asks nothing about its explorer"


def go_to(page, holding):
    """Open the first slide that holds this. Returns the slide's number and the element."""
    find = "(slides, holding) => slides.findIndex((slide) => slide.querySelector(holding))"
    number = page.locator(".slide").evaluate_all(find, holding) + 1
    page.evaluate("number => (location.hash = number)", number)
    expect(page.locator("#position")).to_have_text(re.compile(f"^{number} /"))
    return number, page.locator(f".current {holding}").first


@pytest.mark.parametrize("control", ["[type=range]", ".lib-buttons input", ".lib-quiz input"])
def test_after_a_click_on_a_control_the_keys_still_turn_the_slides(bands_deck, control):
    page = bands_deck
    for key, step in ("ArrowRight", 1), ("Space", 1), ("ArrowLeft", -1):
        number, element = go_to(page, control)
        element.click()
        page.keyboard.press(key)
        expect(page).to_have_url(re.compile(f"#{number + step}$"))


def test_after_a_choice_of_data_up_and_down_move_the_slider_and_keep_the_choice(bands_deck):
    _, slider = go_to(bands_deck, ".lib-explorer:has([type=radio]) [type=range]")
    slider.fill("5")
    choice = bands_deck.locator(".current").get_by_label("Motorcycle", exact=True)
    choice.click()
    for key, position in ("ArrowDown", "4"), ("ArrowUp", "5"):
        bands_deck.keyboard.press(key)
        expect(slider).to_have_value(position)
        expect(choice).to_be_checked()


def test_a_slider_can_be_worked_with_the_keyboard_alone(open_deck):
    page = open_deck(DECKS[1])
    number, slider = go_to(page, "[type=range]")
    start = int(slider.input_value())
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(slider).to_have_value(str(start + 1))
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile(f"#{number + 1}$"))
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowDown")
    expect(slider).to_have_value(str(start))


def test_a_caption_does_not_answer_the_question_above_it(open_deck):
    page = open_deck(DECKS[4])
    _, caption = go_to(page, ".finding[style]")
    expect(caption).to_be_hidden()
    page.keyboard.press("Space")
    expect(page.locator(".current .finding")).to_be_visible()


def test_a_deck_prints_one_slide_to_a_sheet(bands_deck):
    page = bands_deck
    sheets = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(sheets) == page.locator(".slide").count()
    assert all(sheet.extract_text().strip() for sheet in sheets)


def test_keys_buttons_and_the_address_turn_the_slides(open_deck):
    page = open_deck(DECKS[1])
    last = page.locator(".slide").count()
    steps = [("ArrowLeft", 1), ("ArrowRight", 2), ("Space", 3), ("PageUp", 2), ("End", last)]
    for key, number in [*steps, ("ArrowRight", last), ("Home", 1)]:
        page.keyboard.press(key)
        expect(page).to_have_url(re.compile(f"#{number}$"))
    page.get_by_role("button", name="Next slide").click()
    expect(page).to_have_url(re.compile("#2$"))
    page.reload()
    expect(page.locator(".slide").nth(1)).to_be_visible()
    assert serious_findings(settle(page), "body") == []
