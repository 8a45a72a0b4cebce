"""Links that no author has to write: to the glossary, the reference, the slides and downloads."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from bs4.element import NavigableString, Tag

from course_book import glossary, members
from course_book.pages import GLOSSARY, REFERENCE, Page

Uses = dict[str, list[tuple[Page, Tag]]]  # For an entry's anchor, its first link in each chapter.

NO_TERMS = "a, code, details, .math, .cell, .no-term, h1, h2, h3, h4"
NO_CALLS = "a, .cell_output, .sig, h1, h2, h3, h4"


def link_terms(pages: Mapping[str, Page]) -> None:
    """Link the chapters to the glossary, and each entry to the passage that defines its term."""
    entries = glossary.entries(pages)
    if not entries:
        return
    home = pages[GLOSSARY]
    uses: Uses = defaultdict(list)
    passages = {}
    for page in (page for page in pages.values() if page.is_chapter):
        for anchor, links in _link_terms_in(page, entries).items():
            uses[anchor].append((page, links[0]))
            passages[home.path_to(f"{page.name}.html"), anchor] = links[-1]["id"]
    for entry in entries:
        entry.term["id"] = entry.anchor
        for link in entry.definition.select("a[href]"):
            if passage := passages.get((str(link["href"]), entry.anchor)):
                link["href"] = f"{link['href']}#{passage}"
        _list_uses(home, entry.definition, uses[entry.anchor])


def link_calls(pages: Mapping[str, Page]) -> None:
    """Link each `lib.name` and each method, in code or in a sentence, to the reference."""
    if REFERENCE not in pages:
        return
    signatures = {str(dt["id"]): dt for dt in pages[REFERENCE].article.select("dt.sig[id]")}
    uses: Uses = defaultdict(list)
    for page in (page for page in pages.values() if page.name != REFERENCE):
        for number, (name, element) in enumerate(_calls(page, signatures), start=1):
            if name in signatures and not element.css.closest(NO_CALLS):
                href = f"{page.path_to(REFERENCE)}.html#{name}"
                link = element.wrap(page.new("a", class_="call", id=f"call-{number}", href=href))
                first = all(page is not other for other, _ in uses[name])
                if first and page.is_chapter and not link.css.closest("details, .tag_exercise"):
                    uses[name].append((page, link))
    for name, found in uses.items():
        _list_uses(pages[REFERENCE], signatures[name].find_next_siblings("dd")[0], found)


def link_slides(page: Page, site: Path) -> None:
    deck = f"slides/{Path(page.name).name}.html"
    if page.is_chapter and (site / deck).exists():
        link = page.new("a", "Slides for this chapter", href=page.path_to(deck))
        page.article.select("h1")[0].insert_after(page.new("p", link, class_="to-slides"))


def link_built_files(page: Page) -> None:
    """A file that only the built site has is named by a span, so JupyterLab shows no dead link."""
    for words in page.article.select("span[data-download], span[data-page]"):
        download = words.get("data-download")
        words.name = "a"
        words.attrs = {"href": page.path_to(str(download or words["data-page"]))}
        if download:
            words["download"] = ""


def _link_terms_in(page: Page, entries: list[glossary.Entry]) -> dict[str, list[Tag]]:
    """Link each term's first use and, if that comes later, its definition in bold."""
    entries = [entry for entry in entries if entry.is_meant_in(page)]
    any_term = "|".join(f"({entry.pattern})" for entry in entries) or "(?!)"
    pattern = re.compile(rf"(?<![\w-])(?:{any_term})(?![\w-])")
    links: dict[str, list[Tag]] = defaultdict(list)
    defined = set()
    for text in _prose(page):
        pieces: list[Tag | str] = []
        done = 0
        for match in pattern.finditer(text):
            entry = entries[(match.lastindex or 1) - 1]
            anchor = entry.anchor
            defines = match[0] == text.strip(" .") and text.find_parent("strong")
            if anchor in defined or (links[anchor] and not defines):
                continue
            if defines:
                defined.add(anchor)
            link = page.new("a", match[0], class_="term", title=entry.meaning)
            link["id"] = f"{anchor}-{len(links[anchor]) + 1}"
            link["href"] = f"{page.path_to(GLOSSARY)}.html#{anchor}"
            links[anchor].append(link)
            pieces += [text[done : match.start()], link]
            done = match.end()
        if pieces:
            text.replace_with(*pieces, text[done:])
    return links


def _prose(page: Page) -> list[NavigableString]:
    texts = page.article.find_all(string=True)
    plain = (text for text in texts if type(text) is NavigableString and text.strip())
    return [text for text in plain if text.parent and not text.parent.css.closest(NO_TERMS)]


def _calls(page: Page, entries: Collection[str]) -> Iterator[tuple[str, Tag]]:
    """Each element that names something in `lib`, with the entry that it would have."""
    variables: members.Variables = {}
    blocks = page.article.select("code.literal, pre:not(.cell_output *)")
    for block in blocks:  # A sentence may name a variable just before the code makes it.
        members.entries_in(block.text, variables, entries)
    for block in blocks:
        found = members.entries_in(block.text, variables, entries)
        if block.name == "pre":
            yield from _names_in(block, found)
        elif named := re.match(r"lib\.\w+", block.text):
            yield named[0], block
        elif found:
            yield found[max(found)], block
        elif bare := re.fullmatch(r"\.(\w+).*|(\w+)\(\)", block.text):
            owners = [e for e in entries if e.split(".")[2:] == [bare[1] or bare[2]]]
            if len(owners) == 1:
                yield owners[0], block


def _names_in(listing: Tag, found: Mapping[tuple[int, int], str]) -> Iterator[tuple[str, Tag]]:
    code = ""
    for text in list(listing.find_all(string=True)):
        code += text
        if text.parent and "n" in text.parent.get_attribute_list("class"):
            lines = code.encode().split(b"\n")  # Python counts columns in bytes.
            if re.search(r"\blib\.\w+$", lines[-1].decode()):
                yield f"lib.{text}", text.parent
            elif entry := found.get((len(lines), len(lines[-1]))):
                yield entry, text.parent


def _list_uses(page: Page, description: Tag, uses: list[tuple[Page, Tag]]) -> None:
    """End an entry with a link to each chapter's first use of it."""
    if not uses:
        return
    line = page.new("p", f"Used in chapter{'s' * (len(uses) > 1)}", class_="uses")
    for chapter, link in uses:
        href = f"{page.path_to(chapter.name)}.html#{link['id']}"
        number = chapter.title.partition(".")[0]
        line.extend([" ", page.new("a", number, href=href, title=chapter.title)])
    members = description.find("dl", class_="py", recursive=False)
    description.insert(description.index(members) if members else len(description), line)
