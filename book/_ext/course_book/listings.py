"""Mark each line of code with its indentation, so that on a narrow screen it wraps beneath that."""

import re
from collections.abc import Iterable, Iterator

from pygments.formatters import HtmlFormatter
from sphinx.application import Sphinx
from sphinx.highlighting import PygmentsBridge

Line = tuple[int, str]  # Whether it is a line of code, and its HTML.


class WrappingFormatter(HtmlFormatter):  # type: ignore[type-arg]
    def wrap(self, source: Iterable[Line]) -> Iterator[Line]:
        lines = ((is_code, _marked(line)) for is_code, line in source)
        yield from super().wrap(lines)  # type: ignore[no-untyped-call]


def _marked(line: str) -> str:
    text = re.sub("<[^>]*>", "", line)
    indent = len(text) - len(text.lstrip(" "))
    return f'<span class="code-line" style="--indent:{indent}ch">{line.rstrip()}</span>\n'


def setup(app: Sphinx) -> None:
    PygmentsBridge.html_formatter = WrappingFormatter
