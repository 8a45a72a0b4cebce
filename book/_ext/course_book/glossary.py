"""The glossary's entries, and how to recognise their terms in a chapter."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from bs4 import Tag
from docutils.nodes import make_id

from course_book.pages import GLOSSARY, Page
from course_book.quoting import words

# These words have other senses, as in a tied score, degrees Fahrenheit or a figure's left panel.
EVERYDAY = "control degree fold kernel leaf node panel penalty power split target ties trend"


@dataclass(frozen=True)
class Entry:
    term: Tag
    definition: Tag

    @property
    def anchor(self) -> str:
        return f"term-{make_id(self.term.text)}"

    @property
    def pattern(self) -> str:
        """The term, singular or plural. An abbreviation, such as MSE, keeps its case."""
        name = self.term.text.strip()
        stems = [re.sub("(?<=[^aisu])s$", "", re.escape(word)) for word in name.split()]
        pattern = r"\s+".join(f"{stem}(?:e?s)?" for stem in stems)
        return pattern if name[:2].isupper() else f"(?i:{pattern})"

    def is_meant_in(self, page: Page) -> bool:
        """An everyday word is taken for the term only in the chapters that its entry cites."""
        cited = self.definition.select(f"a[href*='{page.name}.html']")
        return bool(cited) or self.term.text.strip().lower() not in EVERYDAY.split()

    @property
    def meaning(self) -> str:
        return re.sub(r"( Chapters? \d+[,.]?)+$", "", words(self.definition))


def entries(pages: Mapping[str, Page]) -> list[Entry]:
    """The longest term first, so that "bootstrap band" is found before "bootstrap"."""
    terms = pages[GLOSSARY].article.select("dl > dt") if GLOSSARY in pages else []
    found = [Entry(term, term.find_next_siblings("dd")[0]) for term in terms]
    return sorted(found, key=lambda entry: -len(entry.term.text))
