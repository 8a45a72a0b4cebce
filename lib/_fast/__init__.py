"""Exact shortcuts, behind one door. Nothing here is needed to understand the statistics.

A model declares its shortcut. `shortcut_for` hands it out only while the model is defined by the
very code that the tests compare it with, so an edit to a definition is never ignored.

=================  ================================================================================
``shortcuts``      What can be declared: bins, a fixed window, or the nearest rows
``totals``         Tied rows collapse into totals, and a resample is just another line of totals
``direct``         The definition, for many windows at once. It serves any kernel
``batches``        For short windows in many resamples: matrix products
``blocks``         For long windows: sums of powers of x, from ``pieces`` and ``running_sums``
=================  ================================================================================

The last two need one of the kernels in ``polynomials``, and end in ``normal_equations``. Wherever
that would lose digits, they leave the fit to ``direct``.
"""

import inspect
from functools import cache
from typing import Any
from zlib import crc32

import numpy as np

from lib import kernels, least_squares
from lib._fast.polynomials import quickened
from lib._fast.shortcuts import Bins, FixedWindow, NearestRows, Shortcut
from lib._fast.totals import Estimate
from lib._inputs.arrays import Floats

__all__ = [
    "Bins",
    "Estimate",
    "FixedWindow",
    "NearestRows",
    "Shortcut",
    "quickened",
    "radii",
    "shortcut_for",
]

# Checksums of the functions that the shortcuts stand in for. What a model passes to its shortcut,
# such as its kernel, is used as it is and needs none.
STANDS_FOR = {
    "BinModel.neighbourhood": 2606291420,
    "BinModel.radius": 3924758130,
    "BinModel.smoother_weights": 1800077547,
    "LocalRegression.neighbourhood": 1616719872,
    "LocalRegression.radius": 3330874534,
    "LocalRegression.smoother_weights": 1800077547,
    "Loess.neighbourhood": 2034319051,
    "Loess.radius": 3309808058,
    "Loess.smoother_weights": 3465274133,
    "Smoother.by_definition": 2734268750,
    "least_squares": 3366555017,
    "uncorrelated_terms": 109782924,
    "weigh": 616372348,
}


def shortcut_for(model: Any) -> Shortcut | None:
    """The model's shortcut, unless its definition has been overridden or edited."""
    unchanged = all(STANDS_FOR.get(name) == value for name, value in checksums(model).items())
    return model.shortcut() if unchanged else None


def checksums(model: Any) -> dict[str, int]:
    steps = [model.radius, model.neighbourhood, model.smoother_weights, model.by_definition]
    steps += [kernels.weigh, least_squares.least_squares, least_squares.uncorrelated_terms]
    return dict(_checksum(getattr(step, "__code__", None)) for step in steps)


@cache
def _checksum(code: Any) -> tuple[str, int]:
    try:
        return code.co_qualname, crc32(inspect.getsource(code).encode())
    except AttributeError, OSError:  # not a function in a file, so not one of ours
        return "", 0


def radii(model: Any, x: Floats, at: Floats) -> Floats:
    """The model's radius at each point, among rows whose x ascends."""
    if isinstance(shortcut := shortcut_for(model), NearestRows):
        return shortcut.radii(x, at)
    return np.array([model.radius(x, x0) for x0 in at])
