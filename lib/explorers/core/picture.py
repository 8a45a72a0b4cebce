"""Lay an explorer out as HTML and SVG, drawn at its starting values.

That markup is the still picture. The script brings it to life by swapping in other frames.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from lib.explorers.core.axis import STEPS
from lib.explorers.core.controls import Choice, Control, Frames, followed, number_of, tabulate
from lib.explorers.core.layers import Layer, Panel
from lib.explorers.tags import OWN_KEYS, Html, tag

Text = str | Callable[..., str]


class Picture:
    """Writes the parts of one explorer, and keeps the frames of each part that moves."""

    def __init__(self, controls: Sequence[Control]) -> None:
        self.controls = controls
        self.moving: list[Frames] = []

    def panel(self, panel: Panel, alt: str) -> Html:
        x_title, x_ticks = panel.x.marks()
        y_title, y_ticks = panel.y.marks()
        grid = "".join(f"M{position:.0f} 0V{STEPS}" for position, _ in x_ticks)
        grid += "".join(f"M0 {STEPS - position:.0f}H{STEPS}" for position, _ in y_ticks)
        plot = tag(
            "svg",
            "lib-plot",
            tag("path", "lib-grid", d=grid),
            *(self._layer(panel, layer) for layer in panel.layers),
            viewBox=f"0 0 {STEPS} {STEPS}",
            preserveAspectRatio="none",
            aria_hidden="true",
            **self._trail(panel),
        )
        chart = tag(
            "div",
            "lib-chart",
            tag("div", "lib-y-title", y_title),
            _ticks("lib-y-ticks", y_ticks),
            tag("div", "lib-frame", plot),
            _ticks("lib-x-ticks", x_ticks),
            tag("div", "lib-x-title", x_title),
            role="img",
            aria_label=f"{panel.title}: {y_title} against {x_title}. {alt}".strip(),
        )
        keys = [_key(layer) for layer in panel.layers if layer.label]
        return tag(
            "div",
            f"lib-panel lib-{panel.place}",
            tag("div", "lib-title", panel.title),
            chart,
            tag("div", "lib-legend", *keys),
            **self._condition(panel),
        )

    def text(self, classes: str, text: Text) -> Html:
        """Words that follow the controls, with room kept for the longest so that nothing jumps."""
        frames = tabulate(str, [text], self.controls)
        words = tag("span", "", frames.first, data_frames=self._keep(frames))
        rooms = [tag("div", data_room=shape) for shape in _longest(frames.texts)]
        return tag("div", f"lib-text {classes}", words, *rooms)

    def inputs(self) -> Html:
        """Native inputs, for a page without a kernel. The script enables them."""
        rows = [_buttons(c) if isinstance(c, Choice) else _slider(c) for c in self.controls]
        return tag("form", "lib-controls", *rows, method="dialog", autocomplete="off", **OWN_KEYS)

    def _layer(self, panel: Panel, layer: Layer) -> Html:
        frames = tabulate(partial(panel.path, layer), layer.xs + layer.ys, self.controls)
        path = _path(layer, frames.first, data_frames=self._keep(frames), data_label=layer.label)
        stays = panel.trail and layer.xs and panel.trail not in followed(layer.xs[0])
        return tag("g", "lib-trail", path) if stays else path

    def _trail(self, panel: Panel) -> dict[str, Any]:
        """The slider's number, and how far across the panel each of its values lies."""
        if panel.trail is None:
            return {}
        number = number_of(panel.trail, self.controls)
        percents = 100 * panel.x.place(self.controls[number].values) / STEPS
        return {"data_trail": number, "data_stops": " ".join(f"{p:g}" for p in percents)}

    def _keep(self, frames: Frames) -> int | None:
        if not frames.by:
            return None
        self.moving.append(frames)
        return len(self.moving) - 1

    def _condition(self, panel: Panel) -> dict[str, Any]:
        if panel.when is None:
            return {}
        name, value = panel.when
        number = number_of(name, self.controls)
        control = self.controls[number]
        position = control.values.index(value)
        return {"data_when": f"{number} {position}", "hidden": position != control.position}


def _longest(texts: Sequence[str]) -> list[str]:
    # Digits are equally wide, so texts that differ only in digits take the same room.
    shapes = sorted({re.sub(r"\d", "0", text) for text in texts})
    return sorted(shapes, key=len)[-20:]


def _path(layer: Layer, path: str, **attributes: object) -> Html:
    look = {"colour": f"var(--lib-{layer.colour})", "size": layer.size, "opacity": layer.opacity}
    style = ";".join(f"--{name}:{value}" for name, value in look.items() if value is not None)
    classes = f"lib-layer lib-{layer.kind}" + " lib-dashed" * layer.dashed
    return tag("path", classes, d=path, style=style, **attributes)


def _key(layer: Layer) -> Html:
    samples = {"line": "M2 7H20", "points": "M11 7h.01", "marker": "M11 0V14"}
    sample = _path(layer, samples.get(layer.kind, "M1 1H21V13H1z"))
    return tag(
        "span", "", tag("svg", "", sample, viewBox="0 0 22 14", aria_hidden="true"), layer.label
    )


def _ticks(classes: str, ticks: list[tuple[float, str]]) -> Html:
    marks = [tag("span", "", text, style=f"--at:{at / STEPS:.2%}") for at, text in ticks]
    widest = max((len(text) for _, text in ticks), default=0)
    return tag("div", classes, *marks, style=f"--characters:{widest}")


def _slider(control: Control) -> Html:
    text = control.texts[control.position]
    slider = tag(
        "input",
        type="range",
        name=control.name,
        min=0,
        max=len(control.values) - 1,
        value=control.position,
        aria_label=control.label,
        aria_valuetext=text,
        disabled=True,
    )
    value = tag("span", "lib-value", text, data_room="\n".join(_longest(control.texts)))
    return tag("div", "lib-control", tag("span", "lib-name", control.label), slider, value)


def _buttons(control: Control) -> Html:
    radio = partial(tag, "input", type="radio", name=control.name, disabled=True)
    buttons = [
        tag("label", "", radio(value=i, checked=i == control.position), tag("span", "", text))
        for i, text in enumerate(control.texts)
    ]
    group = tag("div", "lib-buttons", *buttons, role="radiogroup", aria_label=control.label)
    return tag("div", "lib-control", tag("span", "lib-name", control.label), group)
