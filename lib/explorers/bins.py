"""From bins to windows."""

import warnings
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

import lib
from lib.explorers.common import motorcycle, signed
from lib.explorers.core import Explorer, Panel, Slider, line, marker, points, strip
from lib.plots.fits import outline

BANDWIDTHS = (0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30)


def explore_bins(
    *,
    bins: Iterable[int] = range(1, 26),
    bandwidths: Iterable[float] = BANDWIDTHS,
    kernel: str = "uniform",
    target: float = 21,
) -> Explorer:
    """Cut the motorcycle data into bins, and beside that slide a window along them.

    Parameters
    ----------
    bins
        The numbers of bins on the first slider.
    bandwidths
        The values on the second. A bandwidth is half the window's width, in milliseconds.
    kernel
        How the window weights its readings, as in ``lib.LocalRegression``.
    target
        The time at which one window is shaded.

    Examples
    --------
    >>> lib.explore_bins(bins=[2, 4, 8], bandwidths=[2, 5]).values
    {'bins': 4, 'bandwidth': 2}
    """
    x, y, x_axis, y_axis = motorcycle()
    grid = np.linspace(x.min(), x.max(), 400)
    readings = points(x, y, colour="data", opacity=0.65, size=4.5, label="Reading")

    @cache
    def steps(bins: int) -> lib.Fit:
        return lib.Regressogram(bins=bins).fit(x, y)

    @cache
    def lines(bins: int) -> tuple[Any, Any]:
        return outline(lib.Piecewise(bins=bins).fit(x, y))

    @cache
    def window(bandwidth: float) -> Any:
        return lib.LocalRegression(bandwidth, degree=0, kernel=kernel).fit(x, y).predict(grid)

    def edges(bins: int) -> Any:
        return steps(bins).edges if bins > 1 else np.array([x.min() - 1e-3, x.max()])

    def counts(bins: int) -> Any:
        return np.diff(np.searchsorted(np.sort(x), edges(bins), side="right"))

    def headline(bins: int, bandwidth: float) -> str:
        return f"Bin width {np.ptp(x) / bins:.1f} ms, window width {2 * bandwidth:g} ms"

    def detail(bins: int, bandwidth: float) -> str:
        fewest, most = counts(bins).min(), counts(bins).max()
        held = f"The bins hold {fewest} to {most}" if bins > 1 else f"The one bin holds all {most}"
        gaps = ", with gaps where the window is empty" if np.isnan(window(bandwidth)).any() else ""
        return (
            f"{held} readings, and the lowest bin mean is {signed(steps(bins).fitted.min())} g. "
            f"The moving mean dips to {signed(np.nanmin(window(bandwidth)))} g{gaps}."
        )

    in_bins = [
        marker(edges, colour="data", size=1, opacity=0.5),
        readings,
        line(
            lambda bins: lines(bins)[0],
            lambda bins: lines(bins)[1],
            colour="orange",
            size=2,
            label="Line in each bin",
        ),
        line(
            lambda bins: outline(steps(bins))[0],
            lambda bins: outline(steps(bins))[1],
            size=3,
            label="Mean in each bin",
        ),
    ]
    in_windows = [
        strip(
            lambda bandwidth: target - bandwidth,
            lambda bandwidth: target + bandwidth,
            colour="green",
            label=f"Window at {target:g} ms",
        ),
        readings,
        line(grid, window, colour="green", label="Moving mean"),
    ]
    # An empty window would warn, but the read-out tells of gaps.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return Explorer(
            "Bins and moving windows",
            [
                Slider.over("bins", "Bins", bins, near=5),
                Slider.over("bandwidth", "Bandwidth", bandwidths, near=3, text="{:g} ms".format),
            ],
            [
                Panel("Fixed bins", x_axis, y_axis, in_bins),
                Panel("A moving window", x_axis, y_axis, in_windows, place="twin"),
            ],
            headline=headline,
            detail=detail,
            finding="Wide bins and windows flatten the dip in acceleration near 21 ms. "
            "Narrow ones follow it, but rest on few readings and jump about.",
        )
