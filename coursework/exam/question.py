"""What a question's file is written with."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from string.templatelib import Template
from typing import Any

import numpy as np
from numpy.random import Generator

type Text = Template | str
TOLERANCE = 0.01  # relative, for a calculated answer


class Redraw(Exception):
    """These numbers make a poor question."""


def require(*conditions: object) -> None:
    if not all(conditions):
        raise Redraw


def pick[T](rng: Generator, *options: T) -> T:
    return options[rng.integers(len(options))]


def show(value: Any, spec: str = "") -> str:
    """As Markdown: a number to four figures, an array as a list, a dict of rows as a table."""
    match value:
        case str():
            return value
        case Template():
            first, *rest = inspect.cleandoc("\0".join(value.strings)).split("\0")
            holes = (show(hole.value, hole.format_spec) for hole in value.interpolations)
            return first + "".join(hole + text for hole, text in zip(holes, rest, strict=True))
        case dict():
            rows = [f"| {name} | {' | '.join(map(show, row))} |" for name, row in value.items()]
            return "\n".join([rows[0], "|---" + "|--:" * (rows[0].count("|") - 2) + "|", *rows[1:]])
        case _ if np.ndim(value):
            terms = [show(item) for item in value]
            return " + ".join(terms).replace("+ −", "− ") if spec == "+" else ", ".join(terms)
    figures = max(4, len(f"{abs(value):.0f}"))
    text = np.format_float_positional(round(value, 10) + 0.0, figures, fractional=False, trim="-")
    return (format(value, spec) if spec else text).replace("-", "−")


@dataclass
class Question:
    """One draw. With no ``choices``, those of a choice question are the answer and the slips."""

    text: Text
    answer: Any
    steps: Sequence[Text]  # the worked solution; in a written answer each earns a point
    slips: dict[str, Any] = field(default_factory=dict)  # a mistake -> the answer that it gives
    choices: Sequence[Any] = ()
    plot: Callable[..., object] | None = None  # is given one Matplotlib Axes for each panel
    panels: int = 1


def find_the_flaw(rng: Generator, text: Text, *claims: tuple[Text, Any, Any, Text]) -> Question:
    """A claim is a sentence with ``___``, what belongs there, a slip, and the reason."""
    require(*(show(right) != show(slip) for _, right, slip, _ in claims))
    flawed = rng.integers(len(claims))
    choices = [
        show(sentence).replace("___", show(slip if i == flawed else right))
        for i, (sentence, right, slip, _) in enumerate(claims)
    ]
    sentence, right, _, reason = claims[flawed]
    steps = [t"It should read: “{show(sentence).replace('___', show(right))}”", reason]
    text = t"{text}\n\nA report makes these claims. Which one is wrong?"
    return Question(text, choices[flawed], steps, choices=choices)
