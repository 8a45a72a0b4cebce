"""What the explorers publish is decoded from their HTML, and held to what lib computes."""

import gzip
import json
import re
from functools import cache

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.dates import date2num

import lib
from lib.explorers.core import Axis, Choice, Explorer, Panel, Slider, band, line, points
from lib.explorers.core.axis import STEPS
from lib.explorers.tags import static

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

WAGES, CRASH = lib.load_dataset("wages"), lib.load_dataset("mcycle")
TIMES, ACCEL = CRASH["times"].to_numpy(), CRASH["accel"].to_numpy()
WAVE = lib.CurvePopulation(lambda x: np.sin(2 * np.pi * x))
NAMES = ["bins", "window", "bands", "tradeoff", "fit", "selection", "coverage"]


class Published:
    """An explorer's HTML, read as the browser's script reads it."""

    def __init__(self, explorer):
        self.explorer, self.html = explorer, explorer.to_html()
        self.soup = BeautifulSoup(self.html, "html.parser")
        self.payload = json.loads(self.soup.find("script", type="application/json").string)

    def frame(self, element, setting):
        if "data-frames" not in element.attrs:
            return element.get("d", element.text)
        frames = self.payload["frames"][int(element["data-frames"])]
        controls = [self.explorer.controls[i] for i in frames["by"]]
        positions = [c.values.index(setting.get(c.name, c.values[c.position])) for c in controls]
        return frames["texts"][np.ravel_multi_index(positions, [len(c.values) for c in controls])]

    def words(self, **setting):
        return " ".join(self.frame(span, setting) for span in self.soup.select(".lib-text > span"))

    def pieces(self, label, panel=0, **setting):
        """The corners of each piece of a layer, in units of the grid it is drawn on."""
        path = self.soup.select(".lib-panel")[panel].find("path", attrs={"data-label": label})
        pieces = re.findall(r"M([-\d ]+)(?:l([-\d ]+))?", self.frame(path, setting))
        return [np.array(" ".join(p).split(), int).reshape(-1, 2).cumsum(axis=0) for p in pieces]

    def shows(self, label, x, y, panel=0, **setting):
        """Assert that the layer passes through these points, to the nearest step of the grid."""
        axes, drawn = self.explorer.panels[panel], np.vstack(self.pieces(label, panel, **setting))
        expected = np.c_[share(axes.x, x), 1 - share(axes.y, y)] * STEPS
        np.testing.assert_allclose(drawn, expected, atol=0.501)

    def shows_band(self, label, x, lower, upper, panel=0, **setting):
        self.shows(label, np.r_[x, x[::-1]], np.r_[upper, lower[::-1]], panel, **setting)


def share(axis, values):
    scale = np.log if axis.log else np.asarray
    return (scale(values) - scale(axis.low)) / (scale(axis.high) - scale(axis.low))


@cache
def default(name):
    return Published(getattr(lib, f"explore_{name}")())


def small(layers, controls=(), text="Words"):
    panel = Panel(text, Axis(text, 0, 10), Axis(text, 0, 10), layers)
    return Explorer(text, controls, [panel], headline=text, detail=text, finding=text)


@pytest.mark.parametrize("name", NAMES)
def test_each_is_small_labelled_and_starts_as_its_still_picture(name):
    page = default(name)
    assert len(gzip.compress(page.html.encode())) < 120_000
    assert not re.search(r"https?:|\bsrc=|url\(", page.html)
    for element in page.soup.select("[data-frames]"):
        assert page.frame(element, {}) == element.get("d", element.text)
    assert all(title.text for title in page.soup.select(".lib-x-title, .lib-y-title"))
    assert len(page.soup.select_one(".lib-legend").contents) >= 2
    for ticks in page.soup.select(".lib-x-ticks, .lib-y-ticks"):
        assert len(ticks.contents) >= 2


def test_bins_show_the_means_and_counts_that_pandas_finds():
    page, groups = default("bins"), CRASH.groupby(pd.cut(TIMES, 7))["accel"]
    edges = np.linspace(TIMES.min(), TIMES.max(), 8)
    ends = np.c_[edges[:-1] + 1e-4 * np.diff(edges), edges[1:]].ravel()
    page.shows("Mean in each bin", ends, groups.mean().repeat(2), bins=7)
    assert len(page.pieces("Line in each bin", bins=7)) == 7
    assert f"hold {groups.size().min()} to {groups.size().max()} readings" in page.words(bins=7)
    assert "holds all 133" in page.words(bins=1)


def test_the_moving_mean_is_the_mean_in_the_window_and_has_gaps_where_that_is_empty():
    page, grid = default("bins"), np.linspace(TIMES.min(), TIMES.max(), 400)
    means = [ACCEL[np.abs(TIMES - time) <= 3 + 1e-9].mean() for time in grid]
    page.shows("Moving mean", grid, means, panel=1, bandwidth=3)
    assert len(page.pieces("Moving mean", 1, bandwidth=0.5)) > 1
    assert "gaps" in page.words(bandwidth=0.5) and "gaps" not in page.words(bandwidth=3)


@pytest.mark.parametrize(("span", "target"), [(0.3, 25), (0.75, 12), (0.15, 44)])
def test_the_window_shows_a_weighted_quadratic_fitted_by_hand(span, target):
    distance = np.abs(TIMES - target)
    radius = np.sort(distance)[int(133 * span) - 1]
    weights = np.clip(1 - (distance / radius) ** 3, 0, 1) ** 3
    quadratic = np.polynomial.Polynomial.fit(TIMES, ACCEL, 2, w=np.sqrt(weights))
    window = np.linspace(max(target - radius, 0), target + radius, 25)

    page, setting = default("window"), {"span": span, "target": target}
    page.shows("Local quadratic", window, quadratic(window), **setting)
    page.shows("Fit at the target", [target], [quadratic(target)], **setting)
    [traced], [dot] = (
        page.pieces(k, **setting) for k in ("LOESS curve so far", "Fit at the target")
    )
    assert traced[-1].tolist() == dot[0].tolist()
    assert f"{radius:.1f} ms" in page.words(**setting)
    assert f"weight to {np.sum(weights > 1e-20)} of" in page.words(**setting)


@pytest.mark.parametrize("span", [0.4, 0.75, 4])
def test_bands_are_those_of_bootstrap_band(span):
    page = default("bands")
    wage = lib.bootstrap_band(lib.Loess(span).fit(WAGES["school"], WAGES["wage"]), rng=1)
    page.shows_band("95% pointwise band", wage.x, wage.lower, wage.upper, span=span)
    usual = wage.to_frame().query("8 <= x <= 15")
    edges = (usual[edge] - usual["estimate"] for edge in ("lower", "upper"))
    page.shows_band("This span", usual["x"].to_numpy(), *map(np.array, edges), panel=1, span=span)
    assert f"8 to 15 years: ${usual['width'].mean():.2f}" in page.words(span=span)

    crash = lib.bootstrap_band(lib.Loess(span).fit(TIMES, ACCEL), rng=1)
    page.shows_band("95% pointwise band", crash.x, crash.lower, crash.upper, panel=3, span=span)
    assert f"{crash.width.mean():.1f} g" in page.words(data="Motorcycle", span=span)


def test_every_span_sees_the_same_resamples_even_from_a_generator():
    seeded, generated = (
        lib.explore_bands(spans=[0.4, 1, 4], n_boot=20, rng=rng).to_html()
        for rng in (5, np.random.default_rng(5))
    )
    assert seeded == generated


def test_the_tradeoff_is_that_of_simulate():
    page, years = default("tradeoff"), np.arange(8, 16)
    spans = page.explorer.controls[0].values
    population = lib.FinitePopulation(WAGES["school"], WAGES["wage"])
    models = [lib.Loess(span) for span in spans]
    study = lib.simulate(population, models, n=1000, n_rep=400, at=years, replace=True, rng=1)
    curves, errors = study.curves[spans.index(0.5)], study.summary()
    page.shows("20 samples' fits", np.tile(years, 20), curves[:20].ravel(), span=0.5, n=1000)
    page.shows("Truth", years, WAGES.groupby("school")["wage"].mean()[years])
    for label, part in [("Bias²", "bias2"), ("Variance", "variance"), ("MSE", "mse")]:
        page.shows(label, spans, errors[part], panel=1, n=1000)
    assert f"MSE {errors['mse']['LOESS, span 0.5']:.3f}" in page.words(span=0.5, n=1000)


@pytest.mark.parametrize(
    ("wage", "words"),
    [
        (8, "MSE 1.00 dollars², MAPE 9.72%"),
        (2, "MSE 17.00 dollars², MAPE 122.22%"),
        (16, "MSE 17.00 dollars², MAPE 20.14%"),
        (9, "is exact"),
    ],
)
def test_measures_of_fit_match_hand_arithmetic(wage, words):
    assert words in default("fit").words(wage=wage)
    default("fit").shows("Observed wage", [1, 2, 3], [wage, 10, 15], wage=wage)


def test_selection_shows_training_cross_validation_and_true_errors():
    page, (x, y) = default("selection"), WAVE.sample(100, rng=1)
    spans, grid = page.explorer.controls[0].values, np.linspace(x.min(), x.max(), 200)
    fits = [lib.Loess(span).fit(x, y) for span in spans]
    selection = lib.select_span(x, y, spans=spans)
    gaps = [np.mean((fit.predict(grid) - WAVE.truth(grid)) ** 2) for fit in fits]
    page.shows("Training", spans, [np.mean(fit.residuals**2) for fit in fits], panel=1)
    page.shows("Leave-one-out", spans, selection.scores["score"], panel=1)
    page.shows("True", spans, 0.3**2 + np.array(gaps), panel=1)
    assert re.search("Leave-one-out .*lowest here", page.words(span=selection.span))
    assert "lowest" not in page.words()
    [bias], [variance] = page.pieces("Bias²", 2), page.pieces("Variance", 2)
    assert variance[0, 1] < bias[0, 1] and bias[-1, 1] < variance[-1, 1]  # y counts from the top


@pytest.mark.parametrize("kind", ["pointwise", "simultaneous"])
def test_coverage_is_that_of_lib(kind):
    page, at = (
        Published(lib.explore_coverage(spans=[0.4, 1], n_rep=10)),
        np.linspace(0.05, 0.95, 19),
    )
    study = lib.coverage(WAVE, [lib.Loess(1)], n=100, n_rep=10, at=at, rng=1)
    shares = study.by_point().query("band == @kind")["coverage"]
    page.shows("Measured", at, 100 * shares, panel=1, band=kind, span=1)
    at_once = study.summary().query("band == @kind")["all_at_once"].item()
    headline = {
        "pointwise": f"{shares.mean():.0%} on average, {shares.min():.0%} at worst, {at_once:.0%}",
        "simultaneous": f"the whole curve at once: {at_once:.0%}",
    }
    assert headline[kind] in page.words(band=kind, span=1)
    assert page.pieces("Truth outside the band", band=kind, span=1)


def test_the_monte_carlo_error_is_that_of_the_figure_shown():
    page = Published(lib.explore_coverage(spans=[0.8], n_rep=20))
    words = page.words(band="simultaneous", span=0.8)
    share = int(re.search(r"at once: (\d+)%", words)[1]) / 100
    assert f"this share is {100 * np.sqrt(share * (1 - share) / 19):.1f} percentage" in words


def test_own_data_with_dates_and_gaps_warn_once_and_match_bootstrap_band():
    days = pd.Series(pd.date_range("2023-01-01", periods=300), name="day")
    y = pd.Series(np.sin(np.arange(300) / 30) + np.arange(300) % 3).where(days.dt.day != 1)
    with pytest.warns(UserWarning, match="Left out 10 of 300") as caught:
        page = Published(lib.explore_span(days, y, span=0.33, spans=[1], n_boot=50))
    assert len(caught) == 1 and page.explorer.values == {"span": 0.33}
    kept = y.notna()
    expected = lib.bootstrap_band(lib.Loess(0.33).fit(days[kept], y[kept]), n_boot=50, rng=1)
    page.shows_band("95% pointwise band", date2num(expected.x), expected.lower, expected.upper)
    assert "Mar" in page.soup.select_one(".lib-x-ticks").text


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3], [1, 5, 2]),
        ([2] * 8, range(8)),
        (10**18 + np.arange(30), np.arange(30) % 4),
        (1e-9 * np.arange(30), 1e12 + np.arange(30) % 4),
        (pd.date_range("2024-03-30", periods=60, freq="h", tz="Europe/Berlin"), np.arange(60) % 4),
        (pd.to_timedelta(np.arange(40), unit="h"), np.arange(40) % 4),
    ],
    ids=["three rows", "one x", "huge integers", "tiny and huge", "time zone", "durations"],
)
@pytest.mark.parametrize("n_boot", [None, 30])
def test_awkward_own_data_fill_the_panel(x, y, n_boot):
    page = Published(lib.explore_span(x, y, n_boot=n_boot))
    dots = np.vstack(page.pieces("Data"))
    assert len(dots) == len(y) and dots.min() > 0 and dots.max() < STEPS
    assert np.ptp(dots[:, 0]) > 0.9 * STEPS or len(set(x)) == 1
    assert not re.search(r"\b(nan|inf)\b", json.dumps(page.payload))
    for ticks in page.soup.select(".lib-x-ticks, .lib-y-ticks"):
        assert len({tick.text for tick in ticks}) >= 2


def test_a_flat_y_is_refused_rather_than_given_a_band_of_no_width():
    with pytest.raises(ValueError, match="same in every row"):
        lib.explore_span(range(20), [3] * 20)


def test_with_many_rows_some_are_drawn_and_the_band_uses_them_all():
    x, y = WAVE.sample(50_000, rng=2)
    y[::200] = 50
    page = Published(lib.explore_span(x, y, spans=[0.5], max_rows=500))
    expected = lib.smooth(x, y, span=0.5).band()
    page.shows_band("95% pointwise band", expected.x, expected.lower, expected.upper)
    assert "500 random rows" in page.soup.text and "off the scale" in page.soup.text
    assert len(gzip.compress(page.html.encode())) < 50_000


@pytest.mark.parametrize(
    ("options", "remark"),
    [
        ({}, "independent"),
        ({"cluster": np.arange(133) % 19}, "19 clusters"),
        ({"serial": True}, "neighbouring rows"),
    ],
)
def test_own_data_start_at_the_span_and_band_of_smooth(options, remark):
    page = Published(lib.explore_span(TIMES, ACCEL, level=0.9, **options))
    curve = lib.smooth(TIMES, ACCEL, **options)
    expected = curve.band(level=0.9)
    assert page.explorer.values == {"span": curve.span} and remark in page.words()
    page.shows_band("90% pointwise band", expected.x, expected.lower, expected.upper)


def test_too_few_rows_get_a_curve_and_the_reason_for_no_band():
    x, y = WAVE.sample(12, rng=1)
    page, fit = Published(lib.explore_span(x, y)), lib.Loess(0.75).fit(x, y)
    page.shows("LOESS fit", fit.grid(), fit.predict(fit.grid()))
    assert "No band" in page.words() and "at least 15 rows" in page.words()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lib.explore_span([1, 2], [1, 2]), "needs at least 3 rows"),
        (lambda: lib.explore_span(range(20), range(20), span=0.05), "smallest span that works"),
        (lambda: lib.explore_span(range(5), list("abcde")), "y must hold numbers"),
        (lambda: lib.explore_bands(spans=[]), "span needs at least one value"),
        (lambda: lib.explore_bands(spans=0.4), "span needs a list of numbers"),
        (lambda: lib.explore_bands(spans=["0.4"]), "span needs a list of numbers"),
        (lambda: lib.explore_window(targets=[70]), "targets must lie from 2.4 to 57.6"),
        (lambda: lib.explore_window(targets=np.linspace(3, 57, 5000)), "the limit is"),
        (lambda: lib.explore_fit(worker=4), "worker must be from 1 to 3"),
        (lambda: lib.explore_fit(wages=[0]), "zero"),
        (lambda: small([line([1], lambda width: [1])]), "no control named 'width'"),
        (lambda: lib.Question("?", {"a": "", "b": ""}, answer="c"), "answer must be one of"),
        (lambda: lib.Question("?", ["a", "b"], answer="a"), "choices must map"),
        (lambda: lib.quiz("?"), "lib.Question"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_layer_keeps_frames_only_for_the_controls_it_follows():
    controls = [Slider("a", "A", [1, 2, 3]), Choice("b", "B", [4, 5])]
    layers = [points(1, 1), points(lambda b: b, 1), points(lambda b: b, lambda a: a, label="Both")]
    page = Published(small(layers, controls))
    assert [len(frames["texts"]) for frames in page.payload["frames"]] == [2, 6]
    page.shows("Both", [4], [3], a=3, b=4)


@given(st.lists(st.none() | st.floats(-5, 15), min_size=1, max_size=30))
def test_lines_and_bands_pass_through_their_points_and_break_at_nan(values):
    y, x = np.array(values, dtype=float), np.linspace(0, 10, len(values))
    page = Published(small([line(x, y, label="Line"), band(x, y - 1, y, label="Band")]))
    known = ~np.isnan(y)
    runs = np.sum(known & ~np.r_[False, known[:-1]])
    assert len(page.pieces("Line")) == len(page.pieces("Band")) == runs
    drawn = {tuple(corner) for piece in page.pieces("Line") for corner in piece}
    assert len(drawn) == known.sum()
    for across, down in drawn:
        assert y[np.abs(x - across / 200).argmin()] == pytest.approx(10 - down / 200, abs=0.003)


@given(
    st.lists(
        st.sampled_from(["</script>", "<!--", "<b>", '"', "'", "&amp;", "é", "\\"]), min_size=1
    )
)
def test_text_stays_text(parts):
    text = "".join(parts)
    page = Published(small([line([1, 2], [1, 2], label=text)], [Choice("c", text, [text])], text))
    assert page.words() == f"{text} {text}" and page.payload["controls"][0]["texts"] == [text]
    assert page.soup.select_one(".lib-explorer")["aria-label"] == text
    assert page.soup.select_one(".lib-legend").text == text
    quiz = lib.quiz(lib.Question(text, {text: text, "other": text}, answer=text))
    soup = BeautifulSoup(quiz.to_html(), "html.parser")
    assert soup.legend.text == f"1. {text}" and soup.b is page.soup.b is None


def test_a_notebook_gets_real_sliders_and_a_book_gets_html():
    explorer = lib.explore_fit()
    bundle = explorer._repr_mimebundle_()
    assert set(bundle) == {"application/vnd.jupyter.widget-view+json", "text/html", "text/plain"}
    slider = explorer.widget.children[0]
    assert isinstance(slider, ipywidgets.SelectionSlider)
    slider.value = 12
    assert explorer.values == {"wage": 12}


def test_choices_keep_the_authors_order():
    question = lib.Question("?", {"z": "No.", "a": "Yes.", "m": "No."}, answer="a")
    choices = BeautifulSoup(lib.quiz(question).to_html(), "html.parser").select(".lib-choice")
    assert [choice.label.text for choice in choices] == ["A. z", "B. a", "C. m"]
    assert ["lib-right" in choice["class"] for choice in choices] == [False, True, False]


def test_explorers_use_the_palette_of_the_figures():
    for name, colour in lib.COLOURS.items():
        assert f"--lib-{name}: {colour};" in static("theme.css")


@pytest.mark.parametrize("name", ["bands", "tradeoff", "fit", "selection"])
def test_a_curve_over_a_sliders_values_is_a_trail(name):
    page = default(name)
    last = page.soup.select(".lib-side")[-1]
    assert last.select(".lib-trail > .lib-line") and not last.select(".lib-plot > .lib-line")
    assert last.select(".lib-plot > .lib-points"), "the dot at the slider's value always shows"
