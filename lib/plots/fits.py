"""Figures of one data set: its rows, fits, bands and residuals."""

from math import ceil

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from lib._inputs.arrays import Floats, Points, Values
from lib._inputs.checks import instance_of, number_between
from lib._inputs.data import Data
from lib.additive import AdditiveFit
from lib.band import Band
from lib.fit import Fit
from lib.own_models import AnyModel, as_fit
from lib.plots.axes import (
    drawable,
    fingerprint,
    labelled_axes,
    legend_text,
    literal,
    one_predictor,
    scatter,
    with_legend,
)
from lib.plots.style import COLOURS


def plot_data(x: Values, y: Values, *, jitter: float = 0, ax: Axes | None = None) -> Axes:
    """Scatter y against x, with smaller and fainter dots for more rows.

    ``jitter`` moves each dot sideways by up to that much (days, for dates), to part tied x.

    Examples
    --------
    >>> wages = lib.load_dataset("wages")
    >>> lib.plot_data(wages["school"], wages["wage"], jitter=0.2).get_xlabel()
    'school'
    """
    data = Data(x, y)
    x = data.points
    if jitter != 0:
        reach = number_between(jitter, "jitter", 0, np.inf)
        shifts = np.random.default_rng(0).uniform(-reach, reach, data.n)
        x = data.scale.to_points(data.x + shifts)
    ax = labelled_axes(ax, data.x_name, data.y_name, x)
    scatter(ax, x, data.y)
    return ax


def plot_fit(
    fit: Fit | AnyModel,
    *,
    data: bool = True,
    label: str | None = None,
    color: str | None = None,
    ax: Axes | None = None,
    x: Values = None,
    y: Values = None,
) -> Axes:
    """Draw a fitted curve over its data. The data are drawn once, however many fits follow.

    `fit` is a `Fit`; or any model, your own class included, together with `x` and `y`.

    Examples
    --------
    >>> crash = lib.load_dataset("mcycle")
    >>> ax = lib.plot_fit(lib.Loess(span=0.3).fit(crash["times"], crash["accel"]))
    >>> ax = lib.plot_fit(lib.Linear().fit(crash["times"], crash["accel"]), ax=ax)
    >>> ax.get_legend_handles_labels()[1]
    ['LOESS, span 0.3', 'Linear']
    """
    fit = as_fit(fit, x, y, "plot_fit")
    x, y = one_predictor(fit.data.points, "plot_fit", "lib.plot_terms"), fit.data.y
    ax = labelled_axes(ax, fit.x_name, fit.y_name, x)
    if data and not any(line.get_gid() == fingerprint(y) for line in ax.lines):
        scatter(ax, x, y)
    x, y = outline(fit)
    label = literal(fit.model.label) if label is None else legend_text(label)
    ax.plot(drawable(x), y, color=color, label=label)
    return with_legend(ax)


def plot_band(
    band: Band, *, label: str | None = None, color: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a band and the curve inside it.

    Examples
    --------
    >>> crash = lib.load_dataset("mcycle")
    >>> fit = lib.Loess(span=0.3).fit(crash["times"], crash["accel"])
    >>> lib.plot_band(lib.bootstrap_band(fit, rng=1)).get_ylabel()
    'accel'
    """
    instance_of(band, "band", Band, "lib.bootstrap_band(fit)")
    one_predictor(band.x, "plot_band", ".to_frame()")
    ax = labelled_axes(ax, band.x_name, band.y_name, band.x)
    order = np.argsort(band.x)
    x, label = drawable(band.x[order]), literal(band.label) if label is None else legend_text(label)
    [curve] = ax.plot(x, band.estimate[order], color=color, label=label)
    edges = band.lower[order], band.upper[order]
    ax.fill_between(x, *edges, color=curve.get_color(), alpha=0.25, linewidth=0, zorder=1.5)
    return with_legend(ax)


def plot_residuals(
    fit: Fit | AnyModel, ax: Axes | None = None, *, x: Values = None, y: Values = None
) -> Axes:
    """Scatter the residuals against x. A pattern is something that the fit has missed.

    With several predictors, they are drawn against the fitted values.
    `fit` is a `Fit`; or any model, your own class included, together with `x` and `y`.

    Examples
    --------
    >>> crash = lib.load_dataset("mcycle")
    >>> lib.plot_residuals(lib.Linear().fit(crash["times"], crash["accel"])).get_ylabel()
    'Residual of accel'
    """
    fit = as_fit(fit, x, y, "plot_residuals")
    x, x_name, residuals = fit.data.points, fit.x_name, fit.residuals[fit.data.used]
    if fit.data.x.ndim == 2:
        x, x_name = fit.fitted[fit.data.used], f"Fitted {fit.y_name}"
    ax = labelled_axes(ax, x_name, f"Residual of {fit.y_name}", x)
    scatter(ax, x, residuals, color=None, label=literal(fit.model.label))
    ax.axhline(0, color=COLOURS["truth"], linewidth=1)
    return with_legend(ax)


def plot_terms(fit: AdditiveFit, axes: Values = None, *, residuals: bool = True) -> np.ndarray:
    """Draw each term of an additive model over its partial residuals, and return the axes.

    The panels share a vertical scale, so a flat term is one that matters little. `axes`, if given,
    has one for each term.

    Examples
    --------
    >>> wages = lib.load_dataset("wages")
    >>> fit = lib.Additive().fit(wages[["school", "exper", "sex"]], wages["wage"])
    >>> [ax.get_xlabel() for ax in lib.plot_terms(fit)]
    ['school', 'exper', 'sex']
    """
    instance_of(fit, "fit", AdditiveFit, "lib.Additive().fit(table, y)")
    count = len(fit.terms)
    if axes is None:
        across = count if count <= 3 else 2 if count == 4 else 3
        down, (width, height) = ceil(count / across), plt.rcParams["figure.figsize"]
        size = width, height * max(0.75, 0.55 * down)
        axes = plt.subplots(down, across, sharey=True, figsize=size, layout="constrained")[1]
        for spare in np.ravel(axes)[count:]:
            spare.remove()
    if np.size(axes) < count:
        raise ValueError(f"axes must have one for each of the {count} terms, got {np.size(axes)}")
    axes = np.ravel(axes)[:count]
    for ax, term in zip(axes, fit.terms.values(), strict=True):
        grid, x = term.grid(200), term.x
        heights, first = term.predict(grid), ax.get_subplotspec() is None
        first = first or ax.get_subplotspec().is_first_col()
        labelled_axes(ax, term.name, f"Term in {fit.y_name}" if first else "", x)
        if term.data.scale.kind == "categories":
            places = np.arange(len(grid))
            x = term.data.x + np.random.default_rng(0).uniform(-0.2, 0.2, len(x))
            ax.hlines(heights, places - 0.35, places + 0.35, COLOURS["blue"], linewidth=2.5)
            labels = [literal(str(label)) for label in grid]
            ax.set_xticks(places, labels, rotation=90 if len("".join(labels)) > 16 else 0)
        else:
            ax.plot(drawable(grid), heights, color=COLOURS["blue"])
        if residuals:
            scatter(ax, x, term.partial_residuals)
    return np.asarray(axes)


def outline(fit: Fit) -> tuple[Points, Floats]:
    """The x and y that draw a fit. NaN parts each bin's piece from the next."""
    if fit.edges is None:
        x = fit.grid(300)
        return x, fit.predict(x)
    scale = fit.data.scale
    edges = scale.to_floats(fit.edges).clip(*fit.data.limits)
    x = scale.to_points((edges[:-1, None] + np.outer(np.diff(edges), [1e-4, 1, 1])).ravel())
    y = fit.predict(x)
    y[2::3] = np.nan
    return x, y
