"""Figures of many fits: simulations, scores and coverage."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from lib._inputs.checks import instance_of, one_of, whole_number
from lib.bootstrap import BANDS
from lib.calibration import Coverage
from lib.loess import Loess
from lib.plots.axes import (
    drawable,
    has_line,
    labelled_axes,
    literal,
    one_predictor,
    span_axes,
    with_legend,
)
from lib.plots.style import COLOURS, ERROR_PARTS
from lib.selection import SpanSelection
from lib.simulation import Study

if TYPE_CHECKING:
    import pandas as pd

SCORE_NAMES = {"loo": "Leave-one-out MSE", "kfold": "k-fold MSE", "gcv": "GCV", "aicc": "AICc"}


def plot_curves(study: Study, model: int = 0, *, count: int = 20, ax: Axes | None = None) -> Axes:
    """Draw one model's fits to the first ``count`` samples, its mean fit, and the truth.

    ``model`` is a position in ``study.models``. The mean is over all the samples.

    Examples
    --------
    >>> study = lib.simulate(lib.CurvePopulation(np.sin), [lib.Linear()], n=50, rng=1)
    >>> lib.plot_curves(study).get_legend_handles_labels()[1]
    ['Mean: Linear', "20 samples' fits", 'Truth']
    """
    instance_of(study, "study", Study, "lib.simulate")
    model = whole_number(model, "model", 0, len(study.models) - 1)
    order = np.argsort(one_predictor(study.x, "plot_curves", "lib.plot_errors"))
    x = drawable(study.x[order])
    curves = study.curves[model, : whole_number(count, "count", 1)][:, order]
    means = study.by_point()["mean"].to_numpy().reshape(len(study.models), -1)
    name = literal(study.labels[model])
    ax = labelled_axes(ax, study.x_name, study.y_name, study.x)
    [mean] = ax.plot(x, means[model, order], linewidth=3, zorder=3, label=f"Mean: {name}")
    fits = ax.plot(x, curves.T, color=mean.get_color(), linewidth=0.9, alpha=0.35)
    if not has_line(ax, "Truth"):
        fits[0].set_label(f"{len(curves)} samples' fits")
        ax.plot(x, study.truth[order], "--", color=COLOURS["truth"], label="Truth", zorder=4)
    return with_legend(ax)


def plot_errors(study: Study, ax: Axes | None = None) -> Axes:
    """Draw bias², variance and MSE: against span if only that varies, or else as a bar per model.

    Examples
    --------
    >>> models = [lib.Loess(span=span) for span in (0.3, 0.6, 1)]
    >>> study = lib.simulate(lib.CurvePopulation(np.sin), models, n=50, rng=1)
    >>> lib.plot_errors(study).get_legend_handles_labels()[1]
    ['Bias²', 'Variance', 'MSE']
    """
    instance_of(study, "study", Study, "lib.simulate")
    errors = study.summary()
    loess = [model for model in study.models if type(model) is Loess]
    if len(loess) == len(errors) > 2 and len({(m.degree, m.robust) for m in loess}) == 1:
        errors = errors.set_axis([model.span for model in loess]).sort_index()
        ax = span_axes(ax, "Estimation error")
        again = ax.has_data()
        for part, (label, colour) in ERROR_PARTS.items():
            name = f"{label}, n = {study.n:,}" if again else label
            # The sum is broad and pale, so that a part which nearly equals it still shows.
            look: dict[str, Any] = (
                {"linewidth": 6, "alpha": 0.35, "zorder": 1.9} if part == "mse" else {}
            )
            ax.plot(errors[part], "--" if again else "-", color=COLOURS[colour], label=name, **look)
        ax.update_datalim([(errors.index[0], 0)])
        return with_legend(ax)

    ax = labelled_axes(ax, "Estimation error (MSE)", "")
    rows = np.arange(len(errors))
    for part, start in [("bias2", 0 * errors["bias2"]), ("variance", errors["bias2"])]:
        label, colour = ERROR_PARTS[part]
        bars = ax.barh(rows, errors[part], 0.55, start, color=COLOURS[colour], label=label)
    ax.bar_label(bars, [f"{mse:.3g}" for mse in errors["mse"]], padding=4)
    ax.set_yticks(rows, [literal(label) for label in errors.index])
    ax.set(xlim=(0, 1.2 * errors["mse"].max() or 1), ylim=(len(rows) - 0.5, -1.1))
    ax.grid(False, axis="y")
    ax.legend(loc="upper left", ncols=2)
    return ax


def plot_scores(selection: SpanSelection, ax: Axes | None = None) -> Axes:
    """Draw each span's score, with a dot on the chosen span.

    Examples
    --------
    >>> crash = lib.load_dataset("mcycle")
    >>> selection = lib.select_span(crash["times"], crash["accel"], spans=[0.1, 0.3, 0.9])
    >>> lib.plot_scores(selection).get_legend_handles_labels()[1]
    ['Leave-one-out MSE: lowest at 0.3']
    """
    instance_of(selection, "selection", SpanSelection, "lib.select_span")
    scores, name = selection.scores["score"], SCORE_NAMES[selection.method]
    if selection.model.robust:
        name = name.replace("MSE", "mean absolute error")
    if selection.unit != "row":
        name += f", whole {selection.unit}s"
    ax = span_axes(ax, "Score (lower is better)")
    chosen = [scores.index.tolist().index(selection.span)]
    label = f"{name}: lowest at {selection.span:g}"
    ax.plot(scores, marker="o", markersize=9, markevery=chosen, label=label)
    return with_legend(ax)


def plot_learning_curve(errors: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw each model's held-out error, and dashed its training error, from `learning_curve`.

    Examples
    --------
    >>> crash = lib.load_dataset("mcycle")
    >>> errors = lib.learning_curve(lib.Linear(), crash["times"], crash["accel"], rng=1)
    >>> lib.plot_learning_curve(errors).get_legend_handles_labels()[1]
    ['Linear, held out', 'Training error']
    """
    if "held_out_mse" not in getattr(errors, "columns", ()):
        raise ValueError(f"errors must come from lib.learning_curve, got {type(errors).__name__}")
    ax = labelled_axes(ax, "Training rows", "MSE")
    # Each model's rows ascend, which parts two models even if they share a label.
    for _, part in errors.groupby([(errors["rows"].diff() <= 0).cumsum(), "model"], sort=False):
        label = literal(part["model"].iloc[0]) + ", held out"
        [curve] = ax.plot(part["rows"], part["held_out_mse"], "o-", markersize=4, label=label)
        ax.plot(part["rows"], part["training_mse"], "--", linewidth=1.5, color=curve.get_color())
    if not has_line(ax, "Training error"):
        ax.plot([], [], "--", linewidth=1.5, color=COLOURS["truth"], label="Training error")
    return with_legend(ax)


def plot_coverage(coverage: Coverage, *, band: str = "pointwise", ax: Axes | None = None) -> Axes:
    """Draw the coverage of each model's band at each x, against the level it promises.

    ``band`` is ``"pointwise"`` or ``"simultaneous"``.

    Examples
    --------
    >>> study = lib.coverage(lib.CurvePopulation(np.sin), [lib.Linear()], n=50, n_rep=10, rng=1)
    >>> lib.plot_coverage(study).get_legend_handles_labels()[1]
    ['Promised: 95%', 'Linear']
    """
    instance_of(coverage, "coverage", Coverage, "lib.coverage")
    one_of(band, "band", BANDS)
    ax = labelled_axes(ax, coverage.x_name, "Coverage", coverage.x)
    promise = f"Promised: {coverage.level * 100:g}%"
    if not has_line(ax, promise):
        look: dict[str, Any] = {"color": COLOURS["truth"], "linestyle": "--", "linewidth": 1.5}
        ax.axhline(coverage.level, label=promise, zorder=3, **look)
    order = np.argsort(one_predictor(coverage.x, "plot_coverage", ".by_point()"))
    shares = coverage.held[:, list(BANDS).index(band)].mean(axis=1)
    for name, share in zip(coverage.labels, shares, strict=True):
        label = literal(name) + ("" if band == "pointwise" else f", {band}")
        ax.plot(drawable(coverage.x[order]), share[order], marker="o", markersize=4, label=label)
    ax.set_ylim(-0.03, 1.03)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    # Coverage can swing from 0 to 100%, which leaves no room for a legend inside.
    columns = 2 if max(len(str(line.get_label())) for line in ax.lines) < 27 else 1
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=columns, frameon=False)
    return ax
