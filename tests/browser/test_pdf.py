import io
import re
import unicodedata

import pytest
from book_pages import PAGES
from pypdf import PdfReader

from course_book.pdf import print_book, read_pages


@pytest.fixture(scope="module")
def pdf(site, browser):
    return PdfReader(io.BytesIO(print_book(browser.new_page(), site)))


@pytest.fixture(scope="module")
def articles(site):
    return [page.select_one("article.bd-article") for page in read_pages(site).values()]


def squeeze(text):
    """Text without what depends on the fonts: spacing, and ligatures such as "fl"."""
    return re.sub(r"[\s#]", "", unicodedata.normalize("NFKC", text))


def has_grid(sheet):
    """Only an explorer's grid lines are stroked with the opacity 0x12 of `--lib-grid`."""
    states = sheet["/Resources"]["/ExtGState"].values()
    return any(round(255 * state.get_object().get("/CA", 1)) == 0x12 for state in states)


def test_the_bookmarks_and_the_contents_lead_to_every_page(pdf, articles):
    assert len(articles) == len(PAGES)
    bookmarks = [item for item in pdf.outline if not isinstance(item, list)][1:]
    assert [squeeze(item.title) for item in bookmarks] == [squeeze(a.h1.text) for a in articles]
    sheets = [pdf.get_destination_page_number(item) + 1 for item in bookmarks]
    listing = "\n".join(page.extract_text() for page in pdf.pages[1 : sheets[0] - 1])
    contents = re.findall(r"[a-zA-Z] *(\d+)$", listing, re.MULTILINE)
    assert list(map(int, contents[: len(sheets)])) == sheets


def test_no_link_leads_to_the_authors_disk(pdf):
    links = [note.get_object() for page in pdf.pages for note in page.annotations or []]
    addresses = [link["/A"]["/URI"] for link in links if "/A" in link]
    assert addresses and all(address.startswith("http") for address in addresses)
    assert any("/Dest" in link for link in links)


def test_each_explorer_is_plotted_on_the_sheet_that_has_its_caption(pdf, articles):
    captions = [squeeze(c.text)[:30] for a in articles for c in a.select(".lib-caption")]
    texts = [squeeze(page.extract_text()) for page in pdf.pages]
    captioned = [any(caption in text for caption in captions) for text in texts]
    assert [has_grid(page) for page in pdf.pages] == captioned
    assert sum(captioned) == len(captions)


def test_maths_figures_stills_and_solutions_are_printed(pdf, articles):
    text = squeeze("".join(page.extract_text() for page in pdf.pages))
    assert r"\(" not in text and r"\frac" not in text
    for article in articles:
        for caption in article.select(".lib-caption"):
            assert squeeze(caption.text)[:20] in text
        for comment in article.select("details.solution .cell_input .c1"):
            assert squeeze(comment.text) in text
    figures = {image["src"] for article in articles for image in article.select("img")}
    printed = {name for page in pdf.pages for name in page.images.keys()}  # noqa: SIM118
    assert len(printed) >= len(figures) > 0
