"""An explorer's notebook form. It is imported only when a notebook asks for it."""

from collections.abc import Mapping
from typing import Any

import anywidget
import ipywidgets
import traitlets

from lib.explorers.core.controls import Choice, Control
from lib.explorers.tags import static


class Chart(anywidget.AnyWidget):
    """The panels and read-out. It gains a trait ``position_<name>`` for each control."""

    _esm = str(static("explorer.js"))
    _css = str(static("theme.css", "explorer.css"))
    markup = traitlets.Unicode().tag(sync=True)
    payload = traitlets.Dict().tag(sync=True)


def control_widget(control: Control) -> Any:
    kind = ipywidgets.ToggleButtons if isinstance(control, Choice) else ipywidgets.SelectionSlider
    return kind(
        options=list(zip(control.texts, control.values, strict=True)),
        value=control.values[control.position],
        description=control.label,
        style={"description_width": "9em"},
        layout={"width": "auto"},
    )


def linked(sliders: Mapping[str, Any], chart: Chart) -> Any:
    """The sliders over the chart, linked in the browser so that a busy kernel cannot stall it."""
    for name, slider in sliders.items():
        chart.add_traits(**{f"position_{name}": traitlets.Int(slider.index).tag(sync=True)})
        ipywidgets.jsdlink((slider, "index"), (chart, f"position_{name}"))
    return ipywidgets.VBox([*sliders.values(), chart]).add_class("lib-widget")
