"""Print the built book as one PDF: ``python -m course_book.pdf SITE OUTPUT``.

The pages are joined into one HTML document, so that Chromium numbers the sheets, makes the
bookmarks and keeps the links between chapters.
"""

import io
import posixpath
import sys
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag
from jinja2 import Template
from playwright.sync_api import Page, sync_playwright
from pypdf import PdfReader

from course_book.chromium import launch_chromium

FIRST_PAGE = "book/welcome.html"
TEMPLATE = Path(__file__).with_name("templates") / "whole-book.html"


def follow(page: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(page, "..", link)) if link else page


def anchor(page: str, fragment: str = "") -> str:
    return f"{posixpath.basename(page).removesuffix('.html')}--{fragment}"


def read_pages(site: Path) -> dict[str, BeautifulSoup]:
    """Every page of the book, in reading order."""
    pages, name = {}, FIRST_PAGE
    while True:
        pages[name] = BeautifulSoup((site / name).read_text("utf-8"), "html.parser")
        if not (following := pages[name].select_one("link[rel=next]")):
            return pages
        name = follow(name, str(following["href"]))


def printable_article(name: str, pages: dict[str, BeautifulSoup]) -> Tag:
    """The page's content, unfolded, with anchors that are unique in the whole book."""
    article = pages[name].select("article.bd-article")[0]
    for permalink in article.select("a.headerlink"):
        permalink.decompose()
    for solution in article.select("details.solution, details.answer"):
        solution["open"] = ""
    for element in article.select("[id]:not(svg *)"):
        element["id"] = anchor(name, str(element["id"]))
    for link in article.select("a[href]"):
        url = urlsplit(str(link["href"]))
        if url.scheme:
            continue
        if (target := follow(name, url.path)) in pages:
            link["href"] = f"#{anchor(target, url.fragment)}"
        else:  # a download or a slide deck, which the PDF does not hold
            link.unwrap()
    article["id"] = anchor(name)
    return article


def print_html(page: Page, html: str, path: Path) -> bytes:
    path.write_text(html, "utf-8")
    try:
        page.goto(path.as_uri())
        page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => {})")
        return page.pdf(prefer_css_page_size=True, print_background=True, outline=True, tagged=True)
    finally:
        path.unlink()


def print_book(page: Page, site: Path) -> bytes:
    page.set_default_timeout(0)  # A slow computer may take minutes over the whole book.
    pages = read_pages(site)
    content = {
        "styles": pages[FIRST_PAGE].select("link[rel=stylesheet]"),
        "title": pages[FIRST_PAGE].select(".logo__title")[0].text,
        "footer": pages[FIRST_PAGE].select(".extra_footer")[0],
        "articles": [printable_article(name, pages) for name in pages],
    }
    template = Template(TEMPLATE.read_text("utf-8"))
    path = (site / FIRST_PAGE).with_name("whole-book.html")

    # The first printing finds the page numbers for the contents.
    draft = PdfReader(io.BytesIO(print_html(page, template.render(content, sheets={}), path)))
    sheets = {
        name.lstrip("/"): (draft.get_destination_page_number(place) or 0) + 1
        for name, place in draft.named_destinations.items()
    }
    return print_html(page, template.render(content, sheets=sheets), path)


if __name__ == "__main__":
    site, output = (Path(argument).resolve() for argument in sys.argv[1:])
    with sync_playwright() as playwright:
        try:
            browser = launch_chromium(playwright)
        except FileNotFoundError as missing:
            sys.exit(str(missing))
        output.write_bytes(print_book(browser.new_page(), site))
    print(f"The PDF is {output}")
