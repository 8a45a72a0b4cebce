"""Following a link, and coming back."""

import zipfile

import pytest
from book_pages import CHAPTERS
from drawn import PHONE, settle
from playwright.sync_api import expect


@pytest.mark.parametrize("kind", ["term", "call"])
def test_a_link_leads_to_its_entry_and_back_to_the_passage(open_page, site, kind):
    page = settle(open_page(site / f"{CHAPTERS[2]}.html", **PHONE))
    link = page.locator(f"a.{kind}:not(details *):visible").last
    words, anchor = link.inner_text(), link.get_attribute("id")
    link.tap()
    page.wait_for_url("**/book/**")
    entry = settle(page).locator("dt:target")
    expect(entry).to_be_in_viewport()
    assert words.lower().removeprefix("lib.")[:4] in entry.inner_text().lower()

    entry.get_by_role("link", name="Back to the passage").tap()
    page.wait_for_url(f"**/{CHAPTERS[2]}.html#{anchor}")
    expect(settle(page).locator(":target")).to_be_in_viewport()


def test_a_method_leads_to_its_own_entry(open_page, site):
    page = open_page(site / f"{CHAPTERS[9]}.html")
    links = page.locator("a.call[href$='#lib.Curve.slope']:visible")
    assert links.locator("code").count() and links.locator(".n").count()
    links.first.click()
    expect(page.locator("dt:target")).to_contain_text("slope(")


def test_a_link_lands_on_its_target_where_scrolling_is_not_anchored(other_browser, site):
    """Typesetting the maths moves everything beneath it, and Safari does not follow."""
    page = other_browser.goto(f"{(site / f'{CHAPTERS[3]}.html').as_uri()}#summary")
    page.wait_for_function("document.documentElement.matches('.settled')")
    assert (
        48 <= page.evaluate("document.getElementById('summary').getBoundingClientRect().top") < 99
    )


def test_the_welcome_page_offers_the_course(open_page, site):
    page = open_page(site / "book/welcome.html")
    with page.expect_download() as download:
        page.get_by_role("link", name="the course as a zip").click()
    assert "loess-course/run.py" in zipfile.ZipFile(download.value.path()).namelist()
