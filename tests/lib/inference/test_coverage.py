"""Short seeded simulations, which catch a band that is plainly wrong. The benchmark is finer."""

import numpy as np
import pytest

import lib

N, SAMPLES = 120, 60
AT = np.linspace(0.15, 0.85, 8)
UNIT = np.arange(N) // 5


def wave(x):
    return np.sin(2 * np.pi * x)


def uneven(rng):
    x = rng.uniform(size=N)
    return {"x": x, "y": wave(x) + (0.1 + 0.7 * x) * rng.normal(size=N)}, wave(AT)


def clustered(rng):
    x = rng.uniform(size=N)
    y = wave(x) + rng.normal(0, 0.6, N)[UNIT] + rng.normal(0, 0.1, N)
    return {"x": x, "y": y, "cluster": UNIT}, wave(AT)


def own_levels(rng):
    x, level = rng.uniform(size=N), rng.normal(size=N)[UNIT]
    y = x + level + rng.normal(0, 0.3, N)
    return {"x": x, "y": y, "cluster": UNIT, "controls": UNIT.astype(str)}, AT + level.mean()


def lingering(rng, n=N):
    return np.convolve(rng.normal(size=n + 29), 0.6 ** np.arange(30), "valid")


def series(rng):
    x = np.linspace(0, 1, N)
    return {"x": x, "y": wave(x) + 0.25 * lingering(rng)}, wave(AT)


def panel(rng):
    x, unit = np.tile(np.linspace(0, 1, 30), 8), np.arange(240) // 30
    y = x + np.tile(0.4 * lingering(rng, 30), 8) + rng.normal(0, 0.2, 240)
    return {"x": x, "y": y, "cluster": unit, "serial": "fading"}, AT


def controlled(rng):
    x = rng.uniform(size=N)
    z = 3 * x + rng.normal(0, 0.3, N)
    return {"x": x, "y": wave(x) + z + rng.normal(0, 0.3, N), "controls": z}, wave(AT) + z.mean()


def weighted(rng):
    x, weights = rng.uniform(size=N), rng.lognormal(0, 0.8, N)
    return {"x": x, "y": wave(x) + rng.normal(0, 0.3, N), "weights": weights}, wave(AT)


def rare(rng):
    return {"x": rng.uniform(size=200), "y": rng.uniform(size=200) < 0.05}, 0.05


def holds(answer, truth):
    return (answer.lower <= truth) & (truth <= answer.upper)


@pytest.mark.filterwarnings("ignore:The series wanders")  # a band that is withheld counts as a miss
@pytest.mark.parametrize(
    "world", [uneven, clustered, own_levels, series, panel, controlled, weighted, rare]
)
def test_bands_hold_the_truth_as_often_as_they_say(world):
    rng, half, usual, whole = np.random.default_rng(0), [], [], []
    for _ in range(SAMPLES):
        given, truth = world(rng)
        curve = lib.smooth(**given)
        half.append(holds(curve.band(AT, level=0.5, extrapolate=True), truth))
        usual.append(holds(curve.band(AT, extrapolate=True), truth))
        whole.append(holds(curve.band(AT, simultaneous=True, extrapolate=True), truth).all())
    assert 0.38 < np.mean(half) < 0.65  # a band that is too wide shows here
    assert np.mean(usual) > 0.89
    assert np.mean(whole) > 0.85


def test_slopes_jumps_and_new_rows():
    rng, held = np.random.default_rng(0), []
    for _ in range(100):
        given, truth = uneven(rng)
        x, y, curve = given["x"], given["y"], lib.smooth(**given)
        new = truth + (0.1 + 0.7 * AT) * rng.normal(size=len(AT))
        answers = [
            (curve.slope(AT, level=0.8), 2 * np.pi * np.cos(2 * np.pi * AT)),
            (curve.average_slope(level=0.8), np.mean(2 * np.pi * np.cos(2 * np.pi * x))),
            (curve.prediction_band(AT, level=0.8), new),
            (lib.jump(x, y + (x >= 0.5), 0.5, level=0.8), 1),
        ]
        held.append([np.mean(holds(*pair)) for pair in answers])
    assert np.mean(held, axis=0) == pytest.approx(0.8, abs=0.12)


@pytest.mark.parametrize("world", [uneven, clustered, series])
def test_linearity_keeps_a_line_and_rejects_a_wave(world):
    rng, lines = np.random.default_rng(0), []
    for _ in range(40):
        given, _ = world(rng)
        straight = given | {"y": given["y"] - wave(given["x"]) + given["x"]}
        lines.append(lib.smooth(**straight).linearity().p_value)
    assert np.mean(np.less(lines, 0.05)) <= 0.125
    assert np.mean(lines) > 0.35
    assert lib.smooth(**given).linearity().p_value < 0.05
    if world is not uneven and np.mean(lines) >= 0.7:
        pytest.xfail("With dependent rows the test is conservative: see docs/inference.md")
    assert np.mean(lines) < 0.7


def test_a_prediction_band_allows_for_noise_that_lingers():
    rng, x, held = np.random.default_rng(0), np.linspace(0, 1, 100), []
    for _ in range(SAMPLES):
        noise = np.convolve(rng.normal(size=159), 0.8 ** np.arange(60), "valid") * 0.6
        curve = lib.smooth(x, 3 * wave(x) + noise, serial="fading")
        band = curve.prediction_band(AT, extrapolate=True)
        held.append(holds(band, 3 * wave(AT) + rng.normal(size=(50, len(AT)))))
    assert 0.91 < np.mean(held) < 0.99


def test_noisy_rows_far_out_in_x_do_not_reject_a_line():
    rng, rejected = np.random.default_rng(0), []
    for _ in range(SAMPLES):
        x = rng.lognormal(-1.5, 0.8, 300)
        y = x + (0.1 + 0.1 * x) * rng.normal(size=300)
        rejected.append(lib.smooth(x, y).linearity().p_value <= 0.05)
    assert np.mean(rejected) < 0.12


@pytest.mark.parametrize("cutoff", [6, 5.5])
@pytest.mark.parametrize("quirks", [0, 0.1])
def test_more_rows_do_not_make_a_jump_in_whole_years_too_sure(cutoff, quirks):
    rng, age, held = np.random.default_rng(0), np.arange(600) % 12, []
    for _ in range(30):
        mean = wave(np.arange(12) / 11) + rng.normal(0, quirks, 12)
        y = mean[age] + (age >= cutoff) + rng.normal(0, 0.05, 600)  # as exact as 40,000 at 0.4
        held.append(holds(lib.jump(age, y, cutoff), 1))
    assert np.mean(held) > 0.85


def test_a_jump_in_whole_years_sharpens_if_the_curve_is_straight():
    age, noise = np.arange(600) % 12, np.random.default_rng(0).normal(0, 0.01, 600)
    step = lib.jump(age, age + (age >= 6) + noise, 6)
    assert 0.95 < step.lower < 1 < step.upper < 1.05


@pytest.mark.filterwarnings("ignore:The series wanders")
@pytest.mark.parametrize("n", [150, 1000])
def test_a_random_walk_seldom_gets_a_band_that_misses(n):
    rng, missed = np.random.default_rng(0), []
    for _ in range(30):
        band = lib.smooth(np.arange(n), rng.normal(size=n).cumsum()).band()
        missed.append((band.lower > 0) | (band.upper < 0))
    if n == 1000 and 0.12 <= np.mean(missed) < 0.17:
        pytest.xfail("A long walk too often passes for a trend: see docs/inference.md")
    assert np.mean(missed) < 0.12


@pytest.mark.filterwarnings("ignore:The series wanders")
def test_the_bands_that_are_kept_hold_where_noise_is_nearly_a_walk():
    rng, x, held = np.random.default_rng(0), np.linspace(0, 1, 100), []
    root = np.linalg.cholesky(0.8 ** np.abs(np.arange(100) - np.arange(100)[:, None]))
    for _ in range(200):
        curve = lib.smooth(x, np.sin(2 * np.pi * x) + 0.3 * root @ rng.normal(size=100))
        if not curve.why_no_band:
            held.append(holds(curve.band(AT), np.sin(2 * np.pi * AT)))
    assert len(held) > 110 and np.mean(held) > 0.93


def test_noise_that_fades_keeps_its_band():
    rng = np.random.default_rng(0)
    assert sum(bool(lib.smooth(**series(rng)[0]).why_no_band) for _ in range(30)) <= 2
    lake = lib.load_dataset("huron")
    assert not lib.smooth(lake["year"], lake["level"]).why_no_band


def test_exact_readings_at_even_steps_get_a_narrow_band():
    x = np.linspace(0, 1, 40)
    curve = lib.smooth(x, np.sin(4 * x) + np.random.default_rng(0).normal(0, 0.001, 40))
    band = curve.band(AT, simultaneous=True)
    assert holds(band, np.sin(4 * AT)).all() and band.width.max() < 0.02
