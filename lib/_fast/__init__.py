"""The shortcut for large jobs. Nothing here is needed to understand the statistics.

====================  ==============================================================================
``door``              When a job may take the shortcut, and how its results are checked
``shortcuts``         What a model can declare: bins, a fixed window, the nearest rows, a regression
``samples``           Many samples at once. Tied rows collapse into ``totals``
``normal_equations``  Solves local fits from weighted sums, and says where digits were lost
``direct``            Least squares as in the definition, for those fits and for any kernel
====================  ==============================================================================

The weighted sums come from running sums over long windows (``blocks``, ``pieces``), or from matrix
products over short windows (``batches``) and several predictors (``surfaces``).
"""

from lib._fast.door import (
    large_job,
    many_degrees,
    many_folds,
    many_knots,
    many_points,
    many_resamples,
    many_samples,
    radii,
)
from lib._fast.polynomials import quickened
from lib._fast.shortcuts import FixedWindow, NearestRows, Regression, Shortcut, WithinBins

__all__ = [
    "FixedWindow",
    "NearestRows",
    "Regression",
    "Shortcut",
    "WithinBins",
    "large_job",
    "many_degrees",
    "many_folds",
    "many_knots",
    "many_points",
    "many_resamples",
    "many_samples",
    "quickened",
    "radii",
]
