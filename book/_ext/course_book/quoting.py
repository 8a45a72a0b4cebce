"""The words of a passage as plain text, to quote in a search result or a tooltip."""

import re
from collections.abc import Iterator

from bs4.element import NavigableString, Tag

# What has an entry of its own, and what is not to be quoted.
APART = "section, dl.py, dt.sig, h1, h2, h3, h4, .headerlink, script, style"
UNQUOTED = "details, .cell, pre, div.math, .toctree-wrapper, .rubric"
BLOCKS = {"p", "li", "dt", "dd", "td", "th"}
SYMBOLS = {r"\sigma": "σ", r"\varepsilon": "ε", r"\ell": "ℓ", r"\hat y": "ŷ", r"\hat f": "f̂"}
SYMBOLS |= {"_0": "₀", "_i": "ᵢ", "^2": "²", r"\times": "×"}


def words(element: Tag) -> str:
    return " ".join("".join(_pieces(element)).split())


def _pieces(element: Tag) -> Iterator[str]:
    for child in element.children:
        if type(child) is NavigableString:
            yield child
        elif isinstance(child, Tag) and not child.css.match(f"{APART}, {UNQUOTED}"):
            yield from [_symbols(child.text)] if child.css.match(".math") else _pieces(child)
            yield " " * (child.name in BLOCKS)


def _symbols(maths: str) -> str:
    """A symbol or two as plain text, and an ellipsis for any longer formula."""
    text = maths.removeprefix(r"\(").removesuffix(r"\)")
    for tex, symbol in SYMBOLS.items():
        text = text.replace(tex, symbol)
    return "…" if re.search(r"[\\{}_^]", text) else text
