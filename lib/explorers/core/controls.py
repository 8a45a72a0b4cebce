"""Controls, and the quantities that follow them.

A quantity that follows controls is a function whose parameters are named after them, such as
``lambda span: fits[span].fitted``. It is worked out in advance for each of their settings.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from itertools import product
from numbers import Real
from typing import Any

MAX_STOPS = 200  # on one slider; each is worked out in advance


@dataclass(frozen=True)
class Control:
    """Something the reader sets to one of ``values``. It starts at the first, or at ``start``."""

    name: str
    label: str
    values: list[Any]
    start: Any = None
    text: Callable[[Any], str] = str

    def __post_init__(self) -> None:
        if len(self.values) == 0:
            raise ValueError(f"{self.name} needs at least one value to choose from")
        if self.start is not None and self.start not in self.values:
            raise ValueError(f"{self.name} must start at one of {self.values}, got {self.start!r}")

    @property
    def position(self) -> int:
        return 0 if self.start is None else self.values.index(self.start)

    @property
    def texts(self) -> list[str]:
        return [self.text(value) for value in self.values]


@dataclass(frozen=True)
class Slider(Control):
    """A slider over numbers."""

    text: Callable[[Any], str] = "{:,g}".format

    @classmethod
    def over(
        cls,
        name: str,
        label: str,
        values: Iterable[float],
        near: float | None = None,
        text: Callable[[Any], str] = "{:,g}".format,
    ) -> Slider:
        """A slider over the distinct ``values`` in rising order.

        It starts at the one nearest to ``near``, or else at the largest.
        """
        listed: list[Any] = list(values) if isinstance(values, Iterable) else [None]
        if not all(isinstance(value, Real) for value in listed):
            raise ValueError(f"the slider for {name} needs a list of numbers, got {values!r}")
        ordered = sorted(set(listed))
        if len(ordered) > MAX_STOPS:
            raise ValueError(f"{name} has {len(ordered):,} values; the limit is {MAX_STOPS}")
        start = max(ordered, key=lambda v: v if near is None else -abs(v - near), default=None)
        return cls(name, label, ordered, start, text)


@dataclass(frozen=True)
class Choice(Control):
    """A row of buttons, one of which is pressed."""


@dataclass(frozen=True)
class Frames:
    """A text for each setting of the controls numbered ``by``; the last of them changes fastest."""

    by: list[int]
    texts: list[str]
    first: str


def number_of(name: str, controls: Sequence[Control]) -> int:
    known = [control.name for control in controls]
    if name not in known:
        raise ValueError(f"there is no control named {name!r}; the controls are {known}")
    return known.index(name)


def followed(quantity: Any) -> list[str]:
    """The names of the controls that a quantity follows."""
    return list(inspect.signature(quantity).parameters) if callable(quantity) else []


def derive(function: Callable[[Any], Any], quantity: Any) -> Any:
    """``function`` of a quantity. It follows whichever controls the quantity follows."""
    if not callable(quantity):
        return function(quantity)
    return wraps(quantity)(lambda *setting: function(quantity(*setting)))


def tabulate(
    write: Callable[..., str], quantities: Sequence[Any], controls: Sequence[Control]
) -> Frames:
    """Call ``write(*quantities)`` for each setting of just the controls that they follow."""
    follows = [followed(quantity) for quantity in quantities]
    names = list(dict.fromkeys(name for parameters in follows for name in parameters))
    by = [number_of(name, controls) for name in names]

    def frame(setting: Mapping[str, Any]) -> str:
        return write(
            *(
                quantity(*(setting[name] for name in parameters))
                if callable(quantity)
                else quantity
                for quantity, parameters in zip(quantities, follows, strict=True)
            )
        )

    settings = product(*(controls[i].values for i in by))
    texts = [frame(dict(zip(names, setting, strict=True))) for setting in settings]
    first = frame({control.name: control.values[control.position] for control in controls})
    return Frames(by, texts, first)
