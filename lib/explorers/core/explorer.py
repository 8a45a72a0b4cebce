"""One explorer in two forms: widgets for a notebook, and HTML for a page with no kernel."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from lib.explorers.core.controls import Control
from lib.explorers.core.layers import Panel
from lib.explorers.core.picture import Picture, Text
from lib.explorers.tags import PLAIN_TEXT, Html, static, tag


class Explorer:
    """Plots and a read-out that follow some controls. It shows as the last line of a cell.

    Parameters
    ----------
    title
        Names the explorer to a screen reader.
    controls, panels
        What the reader sets, and what they see.
    headline, detail
        The read-out: the main figures, then what they mean. Either may follow the controls.
    finding
        What moving the controls shows. It is the alt text, and the still picture's caption.
    """

    def __init__(
        self,
        title: str,
        controls: Sequence[Control],
        panels: Sequence[Panel],
        *,
        headline: Text,
        detail: Text,
        finding: str,
    ) -> None:
        self.title, self.controls, self.panels, self.finding = title, controls, panels, finding
        picture = Picture(controls)
        self._inputs = picture.inputs()
        self._parts = [picture.panel(p, finding if p.place == "main" else "") for p in panels]
        words = picture.text("lib-headline", headline), picture.text("lib-detail", detail)
        self._parts.append(tag("div", "lib-readout", *words, role="status"))
        self._payload = {
            "controls": [{"name": c.name, "label": c.label, "texts": c.texts} for c in controls],
            "frames": [{"by": frames.by, "texts": frames.texts} for frames in picture.moving],
        }

    @cached_property
    def sliders(self) -> dict[str, Any]:
        """The ipywidgets control for each name. Read, set or observe its ``value``."""
        from lib.explorers.core.widgets import control_widget

        return {control.name: control_widget(control) for control in self.controls}

    @property
    def values(self) -> dict[str, Any]:
        """Where the reader has left each control in the notebook."""
        return {name: slider.value for name, slider in self.sliders.items()}

    @cached_property
    def widget(self) -> Any:
        """The notebook form."""
        from lib.explorers.core.widgets import Chart, linked

        return linked(self.sliders, Chart(markup=self._root(), payload=self._payload))

    def to_html(self) -> str:
        """The published form: a piece of HTML that needs no kernel and fetches nothing."""
        payload = json.dumps(self._payload, separators=(",", ":")).replace("<", "\\u003c")
        return tag("style", "", static("theme.css", "explorer.css")) + self._root(
            self._inputs,
            tag("script", "", Html(payload), type="application/json"),
            tag("script", "", static("explorer.js"), Html("connectPage();"), type="module"),
        )

    def _root(self, *extras: Html) -> Html:
        caption = tag("div", "lib-caption", self.finding)
        return tag(
            "div",
            f"lib-explorer {PLAIN_TEXT}",
            tag("div", "lib-layout", *extras, *self._parts, caption),
            role="group",
            aria_label=self.title,
            data_prevent_swipe=True,
        )

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle = self.widget._repr_mimebundle_(**options)
        return {**bundle, "text/html": self.to_html(), "text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"Explorer: {self.title}. {self.finding}"
