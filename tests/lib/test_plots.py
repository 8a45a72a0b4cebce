import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

import lib

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

WAGES, CRASH = lib.load_dataset("wages"), lib.load_dataset("mcycle")
SCHOOL, WAGE, TIMES, ACCEL = WAGES["school"], WAGES["wage"], CRASH["times"], CRASH["accel"]
WAVE = lib.CurvePopulation(lambda x: np.sin(2 * np.pi * x))


@pytest.fixture(autouse=True)
def style():
    with plt.rc_context():
        lib.use_style()
        yield
    plt.close("all")


def drawn(ax, label):
    [line] = [line for line in ax.lines if line.get_label() == label]
    return line.get_xydata().T


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_fits_share_their_data_and_take_the_palettes_colours_in_turn():
    ax = lib.plot_data(SCHOOL, WAGE, jitter=0.2)
    for span in 4, 1, 0.75, 0.4:
        assert lib.plot_fit(lib.Loess(span).fit(SCHOOL, WAGE), label=f"{span}", ax=ax) is ax
    names = "data", "blue", "orange", "green", "purple"
    assert [to_hex(line.get_color()) for line in ax.lines] == [lib.COLOURS[n] for n in names]
    assert legend(ax) == ["4", "1", "0.75", "0.4"]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("school", "wage")
    assert 0.19 < np.abs(ax.lines[0].get_xdata() - SCHOOL).max() <= 0.2


def test_a_fit_to_other_data_brings_its_own_dots():
    ax = None
    for _, group in WAGES.groupby("sex"):
        ax = lib.plot_fit(lib.Linear().fit(group["school"], group["wage"]), ax=ax)
    assert sum(len(line.get_xdata()) for line in ax.lines if line.get_marker() == "o") == len(WAGES)


def test_tied_x_is_drawn_at_its_levels():
    x, y = drawn(lib.plot_fit(lib.Loess(0.75).fit(SCHOOL, WAGE)), "LOESS, span 0.75")
    assert x.tolist() == list(range(3, 17))
    assert y[x == 12] == pytest.approx(WAGE[SCHOOL == 12].mean())


def test_bins_are_separate_pieces():
    ax = lib.plot_fit(lib.Regressogram(3).fit(SCHOOL, WAGE), data=False)
    [line] = ax.lines
    means = WAGE.groupby(pd.cut(SCHOOL, 3)).mean().to_numpy()
    np.testing.assert_allclose(line.get_ydata(), np.c_[means, means, [np.nan] * 3].ravel())


def test_a_band_is_filled_between_its_edges_in_order_of_x():
    band = lib.bootstrap_band(lib.Loess().fit(TIMES, ACCEL), at=[30, 10, 20], n_boot=20, rng=1)
    ax = lib.plot_band(band, color="red", label="Mine")
    corners = {tuple(corner) for corner in ax.collections[0].get_paths()[0].vertices}
    assert corners == {
        (x, y) for edge in (band.lower, band.upper) for x, y in zip(band.x, edge, strict=True)
    }
    assert drawn(ax, "Mine")[0].tolist() == [10, 20, 30]
    assert to_hex(ax.collections[0].get_facecolor()[0]) == "#ff0000"


def test_curves_show_the_mean_of_all_samples_and_the_truth_once():
    study = lib.simulate(WAVE, [lib.Linear(), lib.Loess()], n=50, n_rep=30, rng=1)
    ax = lib.plot_curves(study, 1, count=5)
    assert len(ax.lines) == 7
    lib.plot_curves(study, 0, ax=ax)
    np.testing.assert_allclose(drawn(ax, "Mean: LOESS, span 0.75")[1], study.curves[1].mean(axis=0))
    np.testing.assert_allclose(drawn(ax, "Truth")[1], np.sin(2 * np.pi * study.x))
    with pytest.raises(ValueError, match="model must be a whole number from 0 to 1"):
        lib.plot_curves(study, 2)


def test_errors_run_along_span_or_stack_per_model():
    study = lib.simulate(WAVE, [lib.Loess(span) for span in (1, 0.3, 0.6)], n=50, n_rep=20, rng=1)
    spans, variance = drawn(lib.plot_errors(study), "Variance")
    assert spans.tolist() == [0.3, 0.6, 1]
    np.testing.assert_allclose(variance, study.summary()["variance"].iloc[[1, 2, 0]])

    mixed = lib.simulate(WAVE, [lib.Linear(), lib.Loess(1), lib.Loess(0.5)], n=50, n_rep=20, rng=1)
    ends = [bar.get_x() + bar.get_width() for bar in lib.plot_errors(mixed).containers[1]]
    np.testing.assert_allclose(ends, mixed.summary()["mse"])


@pytest.mark.parametrize("method", ["loo", "kfold", "gcv", "aicc"])
def test_scores_mark_the_chosen_span(method):
    selection = lib.select_span(TIMES, ACCEL, method=method, spans=[0.1, 0.3, 0.9], rng=1)
    [line] = lib.plot_scores(selection).lines
    [[span, score]] = line.get_xydata()[line.get_markevery()]
    assert (span, score) == (0.3, selection.scores["score"].min())


def test_coverage_shows_the_kind_of_band_asked_for():
    study = lib.coverage(WAVE, [lib.Loess(1)], n=50, n_rep=10, n_boot=30, level=0.9, rng=1)
    ax = lib.plot_coverage(study, band="simultaneous", ax=lib.plot_coverage(study))
    assert legend(ax) == ["Promised: 90%", "LOESS, span 1", "LOESS, span 1, simultaneous"]
    for label, (_, rows) in zip(legend(ax)[1:], study.by_point().groupby("band"), strict=True):
        np.testing.assert_allclose(drawn(ax, label)[1], rows["coverage"])


def test_residuals_are_those_of_least_squares():
    _, residuals = drawn(lib.plot_residuals(lib.Linear().fit(TIMES, ACCEL)), "Linear")
    np.testing.assert_allclose(residuals, ACCEL - np.polyval(np.polyfit(TIMES, ACCEL, 1), TIMES))


def test_dates_and_names_with_dollar_signs_are_drawn():
    days = pd.Series(pd.date_range("2020-01-01", periods=1500), name=r"from $\oops to $")
    y = np.arange(1500) % 7
    ax = lib.plot_data(days, y, jitter=0.5)
    lib.plot_fit(lib.Piecewise(4).fit(days, y), ax=ax)
    lib.plot_band(lib.bootstrap_band(lib.Linear().fit(days, y), n_boot=10, rng=1), ax=ax)
    ax.figure.canvas.draw()
    assert "2022" in [tick.get_text() for tick in ax.get_xticklabels()]
    assert np.ptp(ax.get_xlim()) < 1700


def test_a_readers_own_labels_stay():
    _, ax = plt.subplots()
    ax.set_xlabel("Time (ms)")
    lib.plot_data(TIMES, ACCEL, ax=ax)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Time (ms)", "accel")


@pytest.mark.parametrize("text", ["From $5 to $10", "$_$", "Pay ($) at 5% ($)", r"$\nonsense$"])
def test_dollar_signs_stay_text(text):
    class Named(lib.Linear):
        label = text

    fit, shown = Named().fit(TIMES.rename(text), ACCEL.rename(text)), text.replace("$", r"\$")
    study = lib.simulate(WAVE, Named(), n=20, n_rep=3, rng=1)
    band = lib.bootstrap_band(fit, n_boot=5, rng=1)
    figures = [
        *(plot(fit) for plot in (lib.plot_fit, lib.plot_residuals)),
        *(plot(study) for plot in (lib.plot_curves, lib.plot_errors)),
        lib.plot_fit(fit, label=text),
        lib.plot_band(band),
        lib.plot_band(band, label=text),
        lib.plot_coverage(lib.coverage(WAVE, Named(), n=20, n_rep=2, n_boot=5, rng=1)),
    ]
    for ax in figures:
        ax.figure.draw_without_rendering()
        assert any(shown in t for t in legend(ax) + [t.get_text() for t in ax.get_yticklabels()])


def test_a_label_may_still_be_mathematics():
    assert legend(lib.plot_fit(lib.Linear().fit(TIMES, ACCEL), label=r"$\hat m$")) == [r"$\hat m$"]


def test_durations_are_drawn_in_days():
    fit = lib.Regressogram().fit(pd.to_timedelta(TIMES, "D"), ACCEL)
    band = lib.bootstrap_band(fit, n_boot=9, rng=1)
    for ax in lib.plot_fit(fit), lib.plot_band(band), lib.plot_residuals(fit):
        assert ax.get_xlabel() == "times (days)"
        assert ax.lines[0].get_xdata().max() == pytest.approx(TIMES.max())


@pytest.mark.parametrize("name", ["band", "curves", "errors", "scores", "coverage"])
def test_the_wrong_kind_of_result_is_named(name):
    with pytest.raises(ValueError, match=r"must be a \w+, from lib\..*; got Fit"):
        getattr(lib, f"plot_{name}")(lib.Linear().fit(TIMES, ACCEL))
