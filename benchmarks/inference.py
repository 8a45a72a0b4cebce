"""Measure `lib.smooth` and `lib.jump` beside R's mgcv, and print Markdown tables.

``python run.py bench inference speed`` takes about a minute. ``bands``, ``questions``, ``jumps``
and ``walks`` simulate, for minutes; add a number for fewer samples, or words to keep only the
worlds whose names hold one. A figure that misses its goal is in bold. It needs R with mgcv
(Debian's r-cran-mgcv).
"""

import os
import subprocess
import sys
import time
import warnings
from collections import defaultdict
from contextlib import suppress
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")  # every program gets one core

import numpy as np
import pandas as pd
from inference_worlds import FEW_VALUES, HELD_OUT, TUNING, WANDERING, wave

import lib

SAMPLES = 400
PEER_SAMPLES = 100  # the first of them, which mgcv is given too
PERCENTILES = np.linspace(0.05, 0.95, 19)


def mgcv(job, rows, at):
    with TemporaryDirectory() as folder:
        rows.to_csv(f"{folder}/rows.csv")
        pd.DataFrame({"x": at}).to_csv(f"{folder}/at.csv")
        subprocess.run(["Rscript", Path(__file__).with_suffix(".R"), job, folder], check=True)
        return np.loadtxt(f"{folder}/out.txt")


class Trial:
    """One world at one size: draws samples, and keeps score."""

    def __init__(self, world, n):
        self.world, self.n, self.scores = world, n, defaultdict(list)
        self.rng = np.random.default_rng(crc32(f"{world.name} {n}".encode()))
        many = np.concatenate([world.draw_x(self.rng, n)[0] for _ in range(200)])
        self.at = np.unique(np.quantile(many, PERCENTILES, method="nearest"))
        self.shown = world.shown(self.at, n)

    def draw(self, mean):
        """x, and the arguments for `lib.smooth`. A y with no 1s at all is drawn again."""
        world, rng = self.world, self.rng
        x, unit = world.draw_x(rng, self.n)
        y = world.draw_y(rng, x, unit, mean(x))
        weights = rng.lognormal(0, 0.7, self.n) if world.weighted else None
        given = {"x": world.shown(x, self.n), "y": y, "cluster": unit, "weights": weights}
        return (x, given) if np.ptp(y) else self.draw(mean)

    def keep(self, name, answer, truth):
        """Whether the answer held the truth; NaN where it gave no number."""
        held = (answer.lower <= truth) & (truth <= answer.upper)
        self.scores[name].append(np.where(np.isnan(answer.lower), np.nan, held))

    def share(self, name):
        return np.nanmean(self.scores[name])


def percent(share, low=0.0, high=100.0):
    value = round(100 * share, 1)
    return "" if np.isnan(value) else f"{value}" if low <= value <= high else f"**{value}**"


def bands(world, n, samples):
    trial = Trial(world, n)
    truth, widths, tables = world.curve(trial.at), [], []
    for sample in range(samples):
        x, given = trial.draw(world.curve)
        curve = lib.smooth(**given)
        band = curve.band(trial.shown)
        trial.keep("point", band, truth)
        trial.keep("whole", curve.band(trial.shown, simultaneous=True), truth)
        trial.keep("slope", curve.slope(trial.shown), world.slope(trial.at, n))
        average = np.average(world.slope(x, n), weights=given["weights"])
        trial.keep("average", curve.average_slope(), average)
        if not curve.binary:
            new_x, new = trial.draw(world.curve)
            some = trial.rng.choice(np.flatnonzero(new_x == new_x.clip(*trial.at[[0, -1]])), 20)
            trial.keep("new", curve.prediction_band(new["x"][some]), new["y"][some])
        if sample < PEER_SAMPLES * min(1, 600 / n):
            widths.append(band.width)
            tables.append(pd.DataFrame({"sample": sample, "x": x, "y": given["y"]}))

    peer = ["", "", ""]
    if world.independent and not world.weighted:  # gam takes no sampling weights
        lower, upper = np.hsplit(mgcv("bands", pd.concat(tables), trial.at), 2)
        held = ((lower <= truth) & (truth <= upper)).mean(axis=0)
        ratio = round(np.nansum(widths) / (upper - lower)[~np.isnan(widths)].sum(), 2)
        shown = f"{ratio:.2f}" if ratio <= 1.3 else f"**{ratio:.2f}**"
        peer = [shown, f"{held.mean() * 100:.0f}", f"{held.min() * 100:.0f}"]
    points = np.array(trial.scores["point"])
    return [
        percent(trial.share("point"), 93, 98),
        percent(np.nanmean(points, axis=0).min(), 88),
        percent(np.nanmean(np.nanmin(trial.scores["whole"], axis=1)), 90),
        *(percent(trial.share(name), 92, 98) for name in ("slope", "average", "new")),
        percent(np.isnan(points).mean()),
        *peer,
    ]


def questions(world, n, samples):
    trial = Trial(world, n)
    size = 0.1 if world.noise is None else np.ptp(world.curve(trial.at)) / 2 or 1
    cutoff = trial.at[len(trial.at) // 2]
    line = np.polynomial.Polynomial.fit(trial.at, world.curve(trial.at), 1)

    def straight(x):
        return line(x).mean() + 0 * x if world.noise is None else line(x)

    def stepped(x):  # the slope changes too
        return 0.8 * world.curve(x) + size * (x >= cutoff - 1e-9) * (1 + x - cutoff)

    for _ in range(samples):
        curved, flat = (lib.smooth(**trial.draw(mean)[1]) for mean in (world.curve, straight))
        trial.scores["power"].append(curved.linearity().p_value <= 0.05)
        if not flat.why_no_band:
            trial.scores["size"].append(flat.linearity().p_value <= 0.05)
        gap = world.curve(trial.at) - straight(trial.at)
        trial.keep("gap", curved.minus(flat, trial.shown), gap)

        with suppress(ValueError):  # too few values of x came up on one side
            step = lib.jump(**trial.draw(stepped)[1], cutoff=world.shown(cutoff, n))
            trial.keep("jump", step, size)

        drawn = {}

        def confounded(x, drawn=drawn):
            drawn["z"] = np.tanh(2 * x - 1 + trial.rng.normal(size=n))
            drawn["group"] = trial.rng.uniform(size=n) < 0.3 + 0.4 * x
            drawn["part"] = size * (0.3 * drawn["z"] + 0.3 + 0.5 * drawn["group"])
            return 0.8 * world.curve(x) + drawn["part"]

        given = trial.draw(confounded)[1]
        truth = 0.8 * world.curve(trial.at) + np.average(
            drawn.pop("part"), weights=given["weights"]
        )
        trial.keep("controls", lib.smooth(**given, controls=drawn).band(trial.shown), truth)
    return [
        *(percent(trial.share(name), 92, 98) for name in ("gap", "controls", "jump")),
        percent(trial.share("size"), high=7),
        percent(trial.share("power")),
    ]


def jumps(samples):
    """Jumps where x has few values, so that bias does not shrink with rows."""
    sizes = 300, 4000, 40_000
    heading("Curve", "Values a side", *(f"{n:,} rows" for n in sizes))
    for name, (curve, values, cutoff) in FEW_VALUES.items():
        cells = []
        for n in sizes:
            rng, held = np.random.default_rng(crc32(f"{name} {n}".encode())), []
            for _ in range(samples):
                level = values(rng, n)
                x = np.arange(level.max() + 1)
                y = curve(x, rng)[level] + (level >= cutoff) + rng.normal(0, 0.4, n)
                with suppress(ValueError):  # too few values came up
                    step = lib.jump(level, y, cutoff)
                    held.append([step.lower <= 1 <= step.upper, step.upper - step.lower])
            share, width = np.mean(held, axis=0)
            cells.append(f"{percent(share, 92, 98)} ({width:.2f})")
        row(name, ceil(cutoff), *cells)


def walks(samples):
    """How often a series gets no band, and how often it gets one that misses."""
    sizes = 30, 100, 300, 3000
    heading("No band / a band that misses", *(f"{n:,} rows" for n in sizes))
    for world in WANDERING:
        cells = []
        for n in sizes:
            trial = Trial(world, n)
            for _ in range(samples):
                curve = lib.smooth(**trial.draw(world.curve)[1])
                trial.scores["refused"].append(bool(curve.why_no_band))
                trial.keep("point", curve.band(trial.shown), world.curve(trial.at))
            missed = np.mean(np.equal(trial.scores["point"], 0))
            cells.append(f"{100 * trial.share('refused'):.0f} / {100 * missed:.0f}")
        row(world.name, *cells)


MILLION = """
import resource, time, numpy as np, lib
rng = np.random.default_rng(0)
x, z, noise = rng.uniform(size=(3, 10**6))
start = time.process_time()
lib.smooth(x, np.sin(6 * x) + noise, {}).band()
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def speed():
    heading("Rows", "lib (ms)", "gam (ms)", "bam (ms)", "Against gam", "Against bam")
    rng = np.random.default_rng(0)
    for n in 200, 3000, 100_000:
        x = rng.uniform(size=n)
        y, times = wave(x) + rng.normal(0, 0.3, n), []
        for _ in range(3 if n > 1e4 else 15):
            start = time.process_time()
            band = lib.smooth(x, y).band()
            times.append(time.process_time() - start)
        ours, peers = np.median(times), mgcv("speed", pd.DataFrame({"x": x, "y": y}), band.x)
        ratios = (f"{peer / ours:.1f}x" for peer in peers)
        row(f"{n:,}", *(f"{seconds * 1000:,.1f}" for seconds in (ours, *peers)), *ratios)
    heading("A million rows", "Seconds", "Peak memory (MB)")
    for name, options in {
        "Independent": "",
        "As a time series": "serial=True",
        "Weights, a control and 100,000 clusters": "weights=1 + z, controls=z, "
        "cluster=rng.integers(10**5, size=10**6)",
    }.items():
        printed = subprocess.check_output([sys.executable, "-c", MILLION.format(options)])
        seconds, megabytes = map(float, printed.split())
        row(name, f"{seconds:.1f}", f"{megabytes:.0f}")


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")


COLUMNS = {
    bands: "Pointwise, Worst point, Whole curve, Slope, Average slope, New y, No answer, "
    "Width / gam's, gam pointwise, gam worst point",
    questions: "Gap, Controlled curve, Jump, True line rejected, This curve rejected",
}


def main(words):
    warnings.simplefilter("ignore")  # points with no answer are counted instead
    parts = {"speed", "bands", "questions", "jumps", "walks"}
    wanted = parts & set(words) or parts
    samples = next((int(word) for word in words if word.isdigit()), SAMPLES)
    names = [word for word in words if word not in parts and not word.isdigit()] or [""]
    if "speed" in wanted:
        speed()
    if "jumps" in wanted:
        jumps(samples)
    if "walks" in wanted:
        walks(samples)
    for measure in (measure for measure in COLUMNS if measure.__name__ in wanted):
        for title, worlds in ("Tuning", TUNING), ("Held-out", HELD_OUT):
            heading(f"{title} world", "Rows", *COLUMNS[measure].split(", "))
            for world in worlds:
                if any(name in f"{title} {world.name}" for name in names):
                    for n in world.rows if measure is bands else world.rows[-1:]:
                        row(world.name, n, *measure(world, n, samples))


if __name__ == "__main__":
    main(sys.argv[1:])
