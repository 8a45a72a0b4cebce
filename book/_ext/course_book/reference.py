"""Show each default in the API reference as a value that a reader can recognise."""

import inspect
from typing import Any

from sphinx.application import Sphinx
from sphinx.util.inspect import object_description

LONGEST = 6  # items of a default that are written out


def readable_defaults(
    app: Sphinx, kind: str, name: str, thing: Any, options: Any, text: str | None, returns: str
) -> tuple[str, str] | None:
    if not text or kind not in ("function", "method", "class"):
        return None
    for parameter in inspect.signature(thing).parameters.values():
        default = parameter.default
        if inspect.isfunction(default):
            short = f"{default.__module__}.{default.__name__}"
        elif isinstance(default, tuple) and len(default) > LONGEST:
            short = f"({default[0]!r}, {default[1]!r}, ..., {default[-1]!r})"
        else:
            continue
        text = text.replace(object_description(default), short)
    return text, returns


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-signature", readable_defaults)
