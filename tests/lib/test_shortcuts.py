"""Each shortcut, forced, against the plain definition; and the door that they sit behind."""

import math
import shutil
import subprocess
import sys
import tracemalloc
from collections import Counter
from pathlib import Path

import brute_force
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lib
from lib import kernels
from lib._fast import batches, blocks, direct, door, running_sums
from lib._fast.samples import Rows, Samples
from lib._inputs.data import Data
from lib.inference.bins import Bins
from lib.inference.rows import read_rows


def by_definition(model, x, y, weights, at, noise):
    estimate = lib.Model.estimate.__wrapped__(model, x, y, weights, at, noise)
    return np.array([*estimate, lib.Model.degrees.__wrapped__(model, x, weights, at)])


def compare(model, shape, n, count=1, size=None, targets=12, noisy=True):
    """Fit `count` samples at once, and check some of them against the definition."""
    x, y = brute_force.example(shape, n)
    rng = np.random.default_rng(1)
    data = Data(x, y, rng.uniform(0.5, 2, n))
    samples = Samples(Rows(x, y, data.weights), rng.integers(n, size=(count, size or n)))
    x0 = np.unique(np.quantile(x, np.linspace(0, 1, targets), method="nearest"))[None]
    noise, model = rng.uniform(1, 2, n) if noisy else None, model.for_data(data, n)
    some = slice(None, None, 1 + targets // 12)
    quick = model.shortcut().for_samples(samples, x0, noise)[:, -2:, some]
    plain = [
        by_definition(model, x[k], y[k], data.weights[k], x0[0, some], noise[k] if noisy else None)
        for k in samples.rows[-2:]
    ]
    plain = np.stack(plain, axis=1)
    known = ~np.isnan(plain[0])
    assert (np.isnan(quick[0]) == ~known).all()
    for field in 0, 2, 3:
        assert_allclose(quick[field][known], plain[field][known], rtol=1e-7, atol=1e-8)
    has_row = known & (plain[1] != 0)
    assert_allclose(quick[1][has_row], plain[1][has_row], rtol=1e-7, atol=1e-9)


@pytest.fixture
def calls(monkeypatch):
    """Watch a function, and return the list that gets its arguments."""

    def watch(owner, name):
        seen, real = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: seen.append(a) or real(*a, **k))
        return seen

    return watch


@pytest.mark.parametrize(
    "route, options",
    [
        ((direct, "fit"), {"n": 40}),
        ((direct, "fit"), {"n": 5000, "count": 30, "size": 50}),
        ((batches, "fit"), {"n": 150, "count": 20, "noisy": False}),
        ((running_sums.RunningSums, "_level_by_level"), {"n": 3000, "targets": 3000}),
        ((running_sums.RunningSums, "_level_by_level"), {"n": 900, "count": 40, "targets": 900}),
        ((running_sums.RunningSums, "_between"), {"n": 9000, "count": 15}),
        ((blocks, "_fit_block"), {"n": 20_000, "count": 2, "size": 2000, "targets": 400}),
    ],
    ids=["direct", "own x", "batch", "one sample", "many targets", "many samples", "long own x"],
)
@pytest.mark.parametrize("shape", ["even", "very skewed", "tightly clustered"])
def test_each_route_equals_the_definition(route, options, shape, calls):
    used = calls(*route)
    compare(lib.Loess(0.6), shape, **options)
    assert used


@pytest.mark.parametrize("shape", brute_force.SHAPES)
@pytest.mark.parametrize("span", [0.1, 0.5, 0.75])
def test_cutting_into_pieces_leaves_little_to_fit_directly(shape, span, calls):
    """Work in the direct route grows with the square of the rows, so it must stay rare."""
    left_over = calls(direct, "fit")
    assert np.isfinite(lib.Loess(span).fit(*brute_force.example(shape, 50_000)).fitted).all()
    assert sum((fits.stop - fits.start).sum() for _, fits, *_ in left_over) < 30 * 50_000


def test_one_wild_row_does_not_spoil_standard_errors_far_from_it():
    x, y = brute_force.example("even", 5000)
    arrays, noise = (x, y, np.ones(5000)), np.where(x == np.sort(x)[2000], 1e16, 1.0)
    x0, model = np.sort(x), lib.Loess(0.2)
    expected = by_definition(model, *arrays, x0[::50], noise)[2]
    assert_allclose(model.shortcut().estimate(Rows(*arrays), x0, noise)[2, ::50], expected, 1e-6)


@settings(max_examples=60)
@given(
    st.one_of(
        st.builds(lib.Loess, st.sampled_from([0.1, 0.34, 0.67, 1, 3]), st.integers(0, 2)),
        st.builds(
            lib.LocalRegression,
            st.sampled_from([0.3, 2.9, 8]),
            st.integers(0, 2),
            st.sampled_from(kernels.NAMES),
        ),
        st.builds(lib.Piecewise, st.integers(1, 9)),
        st.builds(lib.Polynomial, st.integers(0, 3)),
    ),
    st.sampled_from(list(brute_force.SHAPES)),
    st.sampled_from([40, 300, 1500]),
    st.sampled_from([1, 17]),
    st.sampled_from([5, 300]),
    st.booleans(),
)
def test_any_shortcut_equals_the_definition(model, shape, n, count, targets, noisy):
    compare(model, shape, n, count, targets=targets, noisy=noisy)


def functions_run(work):
    """How often each of lib's functions is entered."""
    counts, folder = Counter(), str(Path(lib.__file__).parent)

    def note(frame, event, _):
        if event == "call" and frame.f_code.co_filename.startswith(folder):
            counts[frame.f_code.co_qualname] += 1

    sys.setprofile(note)
    try:
        work()
    finally:
        sys.setprofile(None)
    return counts


@pytest.mark.parametrize("use", [lambda fit: fit.fitted, lambda fit: fit.predict(range(3, 17))])
def test_one_fit_of_the_wages_runs_the_definition_through_at_most_30_functions(use):
    wages, loess = lib.load_dataset("wages"), lib.Loess
    counts = functions_run(lambda: use(loess(span=0.75).fit(wages["school"], wages["wage"])))
    assert len(counts) <= 30, list(counts)
    for step in "Loess.radius", "Loess.neighbourhood", "Loess.smoother_weights", "least_squares":
        assert counts[step] == wages["school"].nunique()


LARGE_JOBS = {
    "fit": lambda model, x, y: model.fit(x, y).standard_error(x),
    "band": lambda model, x, y: lib.bootstrap_band(model.fit(x, y), n_boot=20, rng=1),
    "clusters": lambda model, x, y: lib.bootstrap_band(model.fit(x, y), n_boot=20, block=7, rng=1),
    "folds": lambda model, x, y: lib.cross_validate(model, x, y),
    "simulation": lambda model, x, y: lib.simulate(
        lib.CurvePopulation(np.sin), model, n=50, n_rep=20, rng=1
    ),
}


@pytest.mark.parametrize("job", LARGE_JOBS)
@pytest.mark.parametrize("shape", ["even", "very skewed", "tightly clustered"])
@pytest.mark.parametrize("model", [lib.Loess(), lib.LocalRegression(1e3), lib.Linear()], ids=repr)
def test_a_large_job_runs_the_definition_only_as_a_check(model, shape, job, calls):
    checks = calls(
        next(c for c in type(model).__mro__ if "shortcut" in vars(c)), "smoother_weights"
    )
    LARGE_JOBS[job](model, *brute_force.example(shape, 400))
    assert door.CHECKED <= len(checks) <= 6 * door.CHECKED


@pytest.mark.parametrize("model", [lib.Loess(), lib.Linear(), lib.Additive()], ids=repr)
def test_so_does_a_large_table(model):
    x = np.random.default_rng(1).lognormal(size=(300, 3))
    counts = functions_run(lambda: model.fit(x, x[:, 0]).fitted)
    ran = counts["Loess.smoother_weights"] + counts["MultipleRegression.smoother_weights"]
    assert door.CHECKED <= ran <= 3 * door.CHECKED


def test_an_edited_radius_changes_surfaces_and_additive_models(monkeypatch):
    x = np.random.default_rng(1).normal(size=(120, 2))
    y, radius = np.sin(3 * x).sum(axis=1), lib.Loess.radius
    expected = [model(4).fit(x, y).fitted for model in (lib.Loess, lib.Additive)]
    monkeypatch.setattr(lib.Loess, "radius", lambda *given: 2 * radius(*given))
    assert_allclose([model(1).fit(x, y).fitted for model in (lib.Loess, lib.Additive)], expected)


def run_edited(file, old, new, code, folder):
    shutil.copytree(Path(lib.__file__).parent, folder / "lib")
    source = folder / "lib" / file
    assert old in source.read_text("utf-8")
    source.write_text(source.read_text("utf-8").replace(old, new), "utf-8")
    return subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True)


def test_an_edit_that_keeps_the_mathematics_keeps_the_shortcut(tmp_path):
    code = "import lib; lib.bootstrap_band(lib.Loess().fit(range(99), [0, 1, 5] * 33), rng=1)"
    output = run_edited("loess.py", "        last = ", "        print(1); last = ", code, tmp_path)
    assert len(output.split()) == 2 * door.CHECKED


@pytest.mark.parametrize(
    "file, old, new, result",
    [
        (
            "bootstrap.py",
            "rng.integers(data.n, size=data.n)",
            "rng.permutation(data.n)",
            "lib.bootstrap_band(lib.Linear().fit(range(30), [0, 1, 5] * 10), n_boot=9, rng=1)",
        ),
        (
            "simulation.py",
            "model.curve(x, y,",
            "model.curve(x, 0 * y,",
            "lib.simulate(lib.CurvePopulation(abs), lib.Linear(), n=30, n_rep=9, rng=1)",
        ),
    ],
)
def test_editing_a_loop_changes_its_result(file, old, new, result, tmp_path):
    code = f"import lib; print({result}.curves.std(axis=-2).max())"
    assert float(run_edited(file, old, new, code, tmp_path)) < 1e-12


def results(model, x, y):
    """Every way to the curve at three rows."""
    fit, rows = model.fit(x, y), [0, 5, 9]
    band = lib.bootstrap_band(fit, x[rows], n_boot=16, rng=1)
    by_weights = [fit.smoother_weights(x0) @ y for x0 in x[rows]]
    return [fit.fitted[rows], fit.predict(x[rows]), band.estimate, by_weights], band.curves[0]


def expected(x, y, at, weigh):
    radius = [np.sort(np.abs(x - x0))[int(0.75 * len(x)) - 1] for x0 in at]
    return [
        brute_force.smoother_row(x, x0, weigh(np.abs(x - x0) / h), 2) @ y
        for x0, h in zip(at, radius, strict=True)
    ]


def check(model, n, weigh):
    x, y = brute_force.example("even", n)
    curves, resampled = results(model, x, y)
    assert_allclose(curves, [expected(x, y, x[[0, 5, 9]], weigh)] * 4, atol=1e-9)
    rows = np.random.default_rng(1).integers(n, size=n)
    assert_allclose(resampled, expected(x[rows], y[rows], x[[0, 5, 9]], weigh), atol=1e-9)


@pytest.mark.parametrize("n", [50, 2000])
@pytest.mark.parametrize(
    "kernel",
    [lambda u: (1 - u**2) ** 2, lambda u: 3 * np.exp(-4 * u**2), lambda u: u < 0.9, lambda u: 1],
)
def test_another_kernel_changes_every_result_alike(kernel, n, monkeypatch):
    monkeypatch.setattr(kernels, "tricube", kernel)
    check(lib.Loess(), n, lambda u: 1.0 * kernel(u) * (u <= 1))


@pytest.mark.parametrize("model", [lib.Loess(), lib.LocalRegression()])
@pytest.mark.parametrize(
    "kernel, message",
    [
        (lambda u: 1 if u < 1 else 0, "np.where for if"),
        (lambda u: math.exp(-u), "np.exp for math.exp"),
        (lambda u: 1 - 2 * u, "0 or more"),
        (lambda u: np.where(u > 0, 1, np.inf), "finite"),
        (lambda u: None, "must return"),
    ],
)
def test_a_kernel_that_would_give_nonsense_is_refused(model, kernel, message, monkeypatch):
    monkeypatch.setattr(kernels, "tricube", kernel)
    with pytest.raises(ValueError, match=message):
        model.fit(*brute_force.example("even", 50))


@pytest.mark.parametrize("longer", [1, 1.5])
def test_the_weights_behind_smooth_follow_the_kernel_and_the_radius(longer, monkeypatch):
    def bell(u):
        return np.exp(-4 * u**2) * (u <= 1)

    monkeypatch.setattr(lib.Loess, "kernel", lambda self, u: bell(u))
    if longer != 1:
        radius = lib.Loess.radius
        monkeypatch.setattr(lib.Loess, "radius", lambda *given: longer * radius(*given))
    x, y = brute_force.example("even", 80)
    bins = Bins(read_rows(x, y, serial=False), len(x))
    weights = bins.weights(*bins.sides, x[:9], bins.radius(*bins.sides, x[:9], 0.75))
    assert_allclose(weights @ y[x.argsort()], expected(x, y, x[:9], lambda u: bell(u / longer)))


def test_df_and_leave_one_out_follow_another_kernel():
    class Bell(lib.Loess):
        def kernel(self, u):
            return 3 * np.exp(-4 * u**2)

    class SlowBell(Bell):
        def shortcut(self):
            return None

    x, y = brute_force.example("even", 60)
    assert Bell().fit(x, y).df == pytest.approx(SlowBell().fit(x, y).df)
    assert_allclose(*lib.cross_validate([Bell(), SlowBell()], x, y)["mse"])


def test_leave_one_out_obeys_an_overridden_reweighting():
    class Trusting(lib.Loess):
        def robustness(self, x, y, weights):
            return np.ones_like(y)

    x, y = brute_force.example("even", 40)
    y[::13] += 9
    assert_allclose(*lib.cross_validate([Trusting(robust=True), lib.Loess()], x, y)["mse"])


def test_bins_and_their_edges_follow_overridden_dividers():
    class Uneven(lib.Regressogram):
        def dividers(self):
            return np.array([1.0, 2.0])

    fit = Uneven().fit([0, 1, 2, 3, 9], [1, 3, 5, 7, 9])
    assert_allclose(fit.fitted, [2, 2, 5, 8, 8])
    assert_allclose(fit.edges[1:-1], [1, 2])


def test_an_overridden_definition_is_obeyed():
    class Wider(lib.Loess):
        def radius(self, x, x0):
            return super().radius(x, x0) * (2 if len(x) > 100 else 1)

    check(Wider(), 200, lambda u: np.clip(1 - (u / 2) ** 3, 0, 1) ** 3)


@pytest.mark.parametrize(
    "file, old, new",
    [
        ("kernels.py", "(1 - u**3) ** 3", "(1 - u**2) ** 4"),
        ("loess.py", "float(farthest)", "float(farthest) * 1.5"),
        ("loess.py", "float(farthest)", "min(farthest, 3)"),
        ("least_squares.py", "[weights, [0]]), degree)", "[weights, [0]]), 1)"),
        ("loess.py", "self.degree, at=x0", "1, at=x0"),
    ],
)
def test_editing_the_source_changes_every_result_alike(file, old, new, tmp_path):
    code = """
import numpy as np, lib
x = np.linspace(0, 9, 2000)
fit = lib.Loess().fit(x, np.sin(x))
print(fit.fitted[700], *fit.predict(x[700]), fit.smoother_weights(x[700]) @ fit.y)
print(*lib.bootstrap_band(fit, x[700], n_boot=2).estimate)
"""
    output = run_edited(file, old, new, code, tmp_path)
    first, *others = map(float, output.split())
    x = np.linspace(0, 9, 2000)
    assert_allclose(others, first, atol=1e-10)
    assert abs(first - brute_force.loess(x, np.sin(x), x[[700]], 0.75)) > 1e-3


def test_a_band_for_a_high_degree_takes_little_memory():
    fit = lib.Polynomial(25).fit(*brute_force.example("even", 5000))
    tracemalloc.start()
    try:
        lib.bootstrap_band(fit, n_boot=100, rng=1)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()
