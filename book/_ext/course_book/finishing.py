"""Finish the pages once Sphinx has written them all, since these steps read across pages."""

import re
from pathlib import Path

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from course_book import archive, links, search, welcome
from course_book.pages import Page

# Sphinx's highlighter rewrites the page, styles and scripts included. book.js does its job.
# The theme would also load Sphinx's whole search index on every page, and the book has its own.
UNWANTED = re.compile(r"(sphinx_highlight|searchtools|language_data|searchindex)\.js")


def finish(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    site = Path(app.outdir)
    pages = {}
    for name in sorted(app.env.found_docs):
        soup = BeautifulSoup((site / f"{name}.html").read_text("utf-8"), "html.parser")
        pages[name] = Page(name, soup)

    search.write_index(pages, site)
    links.link_terms(pages)
    links.link_calls(pages)
    for page in pages.values():
        links.link_slides(page, site)
        links.link_built_files(page)
        welcome.add_explorer(page, Path(app.srcdir))
        for script in page.soup.find_all("script", src=UNWANTED):
            script.decompose()
        for fold in page.soup.select("summary[aria-label]"):  # MyST-NB's would hide its words.
            del fold["aria-label"]
        (site / f"{page.name}.html").write_text(str(page.soup), "utf-8")

    sources = [Path(app.env.doc2path(name)) for name in pages]
    archive.write_course(Path(app.srcdir), sources, site / "course.zip")


def setup(app: Sphinx) -> None:
    app.connect("build-finished", finish)
