"""What the reader can take away: the figure, the numbers, and the code that repeats them."""

import csv
import io
import re
from textwrap import indent, wrap

import numpy as np

from lib.explorers.core import Layer, Panel
from lib.explorers.core.axis import STEPS
from lib.explorers.tags import Html, static, tag
from page.own_file.analysis import Analysis, Source

EXAMPLE = "data/wages.csv"

WIDTH, LEFT, RIGHT = 800, 90, 30
HEIGHTS, ABOVE, BELOW = (340, 170), 20, 56
LINE, LETTERS = 20, 68  # Of a heading or a legend, which an SVG file cannot wrap for itself.
FINE = 2  # Paths hold whole numbers, so they count in parts of a pixel.
# The theme gives each colour twice: for light pages, and then for dark.
INK = dict(reversed(re.findall(r"--lib-(\w+): (#\w+)", static("theme.css"))))

SCRIPT = """\
# Repeats the page's analysis. Run it where the course is installed, beside your file.
{imports}import matplotlib.pyplot as plt

import lib

{path}
table = lib.read_table(path{options})
table = table.dropna(subset={names!r})
_, (top, bottom) = plt.subplots(2, sharex=True, figsize=(7, 7), layout="constrained")

{loop}
plt.show()
"""
EACH_CURVE = """\
curve = lib.smooth(
{arguments})
print(curve.summary())
band, slope = curve.band(), curve.slope()
print(band.to_frame(), slope.to_frame(), sep="\\n")
curve.plot(ax=top{label})
lib.plot_band(slope, ax=bottom{label})
"""


def code(source: Source, analysis: Analysis) -> str:
    """Every name and label is written with `repr`, so that the reader's text stays text."""
    choices = analysis.choices
    rows = "rows" if choices.group else "table"
    given = [f"{rows}[{choices.x!r}]", f"{rows}[{choices.y!r}]"]
    given += [f"span={analysis.span!r}"] * (analysis.span is not None)
    given += [f"cluster={rows}[{choices.cluster!r}]"] * bool(choices.cluster)
    given += [f"time={rows}[{choices.time!r}]"] * bool(choices.time)
    given += [f"controls={rows}[{choices.controls!r}]"] * bool(choices.controls)
    given += [f"held_at={analysis.held_at!r}"] * bool(analysis.held_at)
    loop = EACH_CURVE.format(
        arguments="".join(f"    {argument},\n" for argument in given),
        label=", label=str(group)" * bool(choices.group),
    )
    if choices.group:
        select = f"rows = table[table[{choices.group!r}] == group]\nprint(group)\n"
        loop = f"for group in {list(analysis.fits)!r}:\n" + indent(select + loop, "    ")
    options = "".join(f", {name}={value!r}" for name, value in source.options.items())
    imports, path = _locate(source)
    return SCRIPT.format(
        imports=imports, path=path, options=options, names=choices.names, loop=loop
    )


def _locate(source: Source) -> tuple[str, str]:
    """The imports and the lines that give the script its `path`."""
    if source.origin == "example":
        return "from importlib.resources import files\n", f'path = files("lib") / "{EXAMPLE}"'
    if source.origin == "pasted":
        lines = "".join(f"    {line!r}\n" for line in source.content.decode().splitlines(True))
        save = 'path = Path(mkdtemp(), "pasted.txt")\npath.write_bytes(text.encode())'
        return (
            "from pathlib import Path\nfrom tempfile import mkdtemp\n",
            f"text = (\n{lines})\n{save}",
        )
    return "", f"path = {source.name!r}"


def numbers(analysis: Analysis) -> str:
    text, choices = io.StringIO(), analysis.choices
    writer = csv.writer(text)
    names = [choices.x, "estimate", "lower 95%", "upper 95%"]
    per_day = " per day" * analysis.dated
    names += [f"slope{per_day}", "slope lower 95%", "slope upper 95%", "span"]
    writer.writerow(map(_as_text, [choices.group] * bool(choices.group) + names))
    for group, (curve, band, slope) in analysis.fits.items():
        x = np.datetime_as_string(band.x, "auto") if band.x.dtype.kind == "M" else band.x
        columns = band.estimate, band.lower, band.upper, slope.estimate, slope.lower, slope.upper
        for at, values in zip(x.tolist(), np.transpose(columns).tolist(), strict=True):
            cells = ["" if np.isnan(value) else value for value in values]
            writer.writerow([_as_text(group)] * bool(choices.group) + [at, *cells, curve.span])
    return "\N{BYTE ORDER MARK}" + text.getvalue()  # Excel needs the mark to read UTF-8.


def _as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


def picture(panels: list[Panel]) -> str:
    """The panels as one SVG file, dark on white. The page's own layout needs its style sheets."""
    parts, top = [], ABOVE
    for panel, height in zip(panels, HEIGHTS, strict=True):
        for words in _heading(panel):
            top += LINE
            parts.append(tag("text", "", *words, x=LEFT, y=top - 12, text_anchor="start"))
        parts.append(tag("g", "", *_panel(panel, height), transform=f"translate({LEFT} {top})"))
        top += height + BELOW + ABOVE
    svg = tag(
        "svg",
        "",
        tag("rect", width="100%", height="100%", fill="white"),
        *parts,
        xmlns="http://www.w3.org/2000/svg",
        width=WIDTH,
        height=top - ABOVE,
        viewBox=f"0 0 {WIDTH} {top - ABOVE}",
        font_family="Helvetica, Arial, sans-serif",
        font_size=14,
        fill=INK["text"],
        text_anchor="middle",
    )
    return re.sub(r"[\x00-\x08\x0b-\x1f]", "", svg)  # XML cannot hold control characters.


def _heading(panel: Panel) -> list[list[Html]]:
    """The title and the legend, in lines that fit."""
    lines = [[tag("tspan", "", text, font_weight="bold")] for text in wrap(panel.title, LETTERS)]
    room = 0
    for layer in panel.layers:
        if layer.label and layer.kind != "band":
            for text in wrap(f"\N{BLACK SQUARE} {layer.label}", LETTERS):
                if len(text) > room:
                    lines.append([])
                    room = LETTERS
                lines[-1].append(tag("tspan", "", f"{text}\N{EM SPACE}", fill=INK[layer.colour]))
                room -= len(text) + 2
    return lines


def _panel(panel: Panel, height: int) -> list[Html]:
    width = WIDTH - LEFT - RIGHT
    (x_title, x_ticks), (y_title, y_ticks) = panel.x.marks(), panel.y.marks()
    parts = [
        tag("text", "", x_title, x=width / 2, y=height + 44),
        tag("text", "", y_title, transform=f"translate({20 - LEFT} {height / 2}) rotate(-90)"),
    ]
    for at, text in x_ticks:
        x = at / STEPS * width
        parts += [tag("path", d=f"M{x} 0v{height}", stroke="#eee")]
        parts += [tag("text", "", text, x=x, y=height + 20)]
    for at, text in y_ticks:
        y = height - at / STEPS * height
        parts += [tag("path", d=f"M0 {y}h{width}", stroke="#eee")]
        parts += [tag("text", "", text, x=-8, y=y + 5, text_anchor="end")]
    paths = [_layer(panel, layer, width * FINE, height * FINE) for layer in panel.layers]
    box = f"0 0 {width * FINE} {height * FINE}"
    return [
        *parts,
        tag("svg", "", *paths, width=width, height=height, viewBox=box),
        tag("path", d=f"M0 0V{height}H{width}", fill="none", stroke=INK["data"]),
    ]


def _layer(panel: Panel, layer: Layer, width: int, height: int) -> Html:
    xs = [panel.x.place(x) / STEPS * width for x in layer.xs]
    ys = [(1 - panel.y.place(y) / STEPS) * height for y in layer.ys]
    d, colour = layer.trace(*xs, *ys), INK[layer.colour]
    if layer.kind == "band":
        return tag("path", d=d, fill=colour, fill_opacity=0.25)
    return tag(
        "path",
        d=d,
        fill="none",
        stroke=colour,
        stroke_width=(layer.size or 2.5) * FINE,
        stroke_opacity=layer.opacity,
        stroke_dasharray=5 * FINE if layer.dashed else None,
        stroke_linecap="round",
    )
