"""A page of the built book, open for changes."""

import posixpath
from dataclasses import dataclass

from bs4 import BeautifulSoup, Tag

GLOSSARY, REFERENCE = "book/glossary", "book/api"


@dataclass(frozen=True)
class Page:
    name: str
    soup: BeautifulSoup

    @property
    def article(self) -> Tag:
        return self.soup.select("article.bd-article")[0]

    @property
    def title(self) -> str:
        return self.article.select("h1")[0].text.removesuffix("#")

    @property
    def is_chapter(self) -> bool:
        return self.name.startswith("notebooks/")

    def path_to(self, file: str) -> str:
        """The link from this page to a file of the site."""
        return posixpath.relpath(file, posixpath.dirname(self.name) or ".")

    def new(self, element: str, *children: Tag | str, **attributes: str) -> Tag:
        tag = self.soup.new_tag(element, attrs={k.rstrip("_"): v for k, v in attributes.items()})
        tag.extend(children)
        return tag
