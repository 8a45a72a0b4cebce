"""Write what the search page looks through: each section, term and function as a reader sees it.

Sphinx's own search finds whole pages, and quotes their menus, tick labels and folded solutions.
"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from course_book import glossary
from course_book.pages import GLOSSARY, Page
from course_book.quoting import words


def write_index(pages: Mapping[str, Page], site: Path) -> None:
    """As a script, since a page that is opened from disk can fetch nothing else."""
    index = [passage for page in pages.values() for passage in _passages(page)]
    index = [passage for passage in index if passage["text"] or passage.get("code")]
    for entry in glossary.entries(pages):
        url = f"{GLOSSARY}.html#{entry.anchor}"
        title, text = entry.term.text, entry.meaning
        index.append({"kind": "term", "url": url, "page": "Glossary", "title": title, "text": text})
    script = f"const PASSAGES = {json.dumps(index, ensure_ascii=False)};"
    (site / "passages.js").write_text(script, "utf-8")


def _passages(page: Page) -> Iterator[dict[str, str]]:
    place = {"page": page.title}
    for section in page.article.select("section[id]:not(details *)"):
        if page.name == GLOSSARY and section.select("dl"):
            continue
        heading = section.select("h1, h2, h3, h4, h5, h6")[0]
        own = [
            part
            for part in section.select(":is(strong, .cell_input):not(details *, dl *)")
            if part.find_parent("section") is section
        ]
        yield place | {
            "kind": "section",
            "url": f"{page.name}.html#{section['id']}",
            "title": words(heading),
            "text": words(section),
            "bold": "|".join(part.text for part in own if part.name == "strong"),
            "code": " ".join(part.text for part in own if part.name != "strong"),
        }
    for signature in page.article.select("dt.sig[id]"):
        yield place | {
            "kind": "call",
            "url": f"{page.name}.html#{signature['id']}",
            "title": str(signature["id"]),
            "text": words(signature.find_next_siblings("dd")[0]),
        }
