import re
from pathlib import Path

import pytest
from book_pages import CHAPTERS
from playwright.sync_api import expect
from test_pages import serious_findings, settle

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
DECKS = [Path(chapter).name for chapter in CHAPTERS]
OVERFLOW = (
    "slide => [slide.scrollWidth - slide.clientWidth, slide.scrollHeight - slide.clientHeight]"
)


@pytest.fixture
def open_deck(open_page, site):
    def open_(deck):
        return settle(open_page(site / "slides" / f"{deck}.html", **PROJECTOR))

    return open_


def test_the_index_lists_a_deck_for_each_chapter(open_deck):
    links = open_deck("index").locator("article ol a").all()
    assert [link.get_attribute("href") for link in links] == [f"{deck}.html" for deck in DECKS]


@pytest.mark.parametrize("deck", DECKS)
def test_every_slide_fits_the_screen_and_its_explorers_are_live(open_deck, deck):
    page = open_deck(deck)
    assert page.locator(".math:not(:has(mjx-container)), mjx-merror").count() == 0
    slides, moved = page.locator(".slide").all(), 0
    for number, slide in enumerate(slides, start=1):
        expect(page.locator("#position")).to_have_text(f"{number} / {len(slides)}")
        expect(page.locator(".slide:visible")).to_have_count(1)
        assert slide.evaluate(OVERFLOW) == [0, 0], f"slide {number} is too full"
        for slider in slide.get_by_role("slider").all():
            slider.press("Home")
            before = slide.inner_text()
            slider.press("ArrowRight")
            expect(slider).to_have_value("1")
            expect(slide).to_be_visible()
            assert slide.inner_text() != before
            moved += 1
        assert slide.locator("fieldset").count() <= 1
        for choice in slide.locator(".lib-quiz input").all()[:1]:
            before = slide.inner_text()
            choice.check()
            assert slide.inner_text() != before and slide.evaluate(OVERFLOW) == [0, 0]
        page.keyboard.press("PageDown")
    assert moved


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
