"""Exact shortcuts, behind one door. Nothing here is needed to understand the statistics.

A model declares what its shortcut computes. `shortcut_for` hands that shortcut out only while the
model's own definition still gives the same weights, so an edit to the definition is never ignored.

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

from typing import Any

import numpy as np

from lib._fast.shortcuts import Bins, FixedWindow, NearestRows, Shortcut
from lib._fast.totals import Estimate

__all__ = ["Bins", "Estimate", "FixedWindow", "NearestRows", "Shortcut", "shortcut_for"]

DEFINITION = {"radius", "neighbourhood", "smoother_weights", "by_definition"}


def shortcut_for(model: Any) -> Shortcut | None:
    """The model's shortcut, unless its definition has been overridden or edited since."""
    for kind in type(model).__mro__:
        if "shortcut" in vars(kind):
            break
        if DEFINITION & vars(kind).keys():
            return None
    shortcut: Shortcut | None = model.shortcut()
    if shortcut is None:
        return None
    x, x0, weights, expected = shortcut.trial()
    agrees = np.abs(model.smoother_weights(x, x0, weights) - expected).max() < 1e-9
    return shortcut if agrees else None
