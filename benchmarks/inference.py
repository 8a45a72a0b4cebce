"""How often `lib.smooth` and `lib.jump` hold the truth, and how they compare with other programs.

``python run.py bench inference [PART ...] [--samples N] [--seed FIRST] [--only FACTOR=LEVEL ...]``
prints the tables of docs/inference.md. ``peers`` and ``speed`` need R with mgcv, and ``peers`` also
``pip install nprobust-pkg rdrobust``.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import redirect_stdout, suppress
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from inference_worlds import CURVES, FACTORS, World, autoregression

import lib

FRESH_SEED = 1_000_000  # the method was developed on seeds below 100,000
INDEPENDENT = {"weights": "none", "controls": "none", "cluster": "none", "time": "none"}
FEW_VALUES = 25  # with no more values of x, a slope is the rise between a value's neighbours


def holds(answer, truth):
    """1 where an interval holds the truth, 0 where it misses, and NaN where there is none."""
    held = (answer.lower <= truth) & (truth <= answer.upper)
    return np.where(np.isnan(answer.lower), np.nan, held)


def share(values):
    known = np.ravel(values)[~np.isnan(np.ravel(values))]
    return known.mean() if len(known) else np.nan


def points(x):
    return np.unique(np.quantile(x, np.arange(1, 20) / 20, method="nearest"))


def true_slope(world, curve, at):
    levels, start, end = np.unique(world.x), at - 1e-6, at + 1e-6
    if len(levels) <= FEW_VALUES:
        place = levels.searchsorted(at)
        start, end = levels[(place - 1).clip(0)], levels[(place + 1).clip(max=len(levels) - 1)]
    return (world.mean(curve, end) - world.mean(curve, start)) / (end - start)


def score(world):
    """Every answer for one world. An answer that is refused is NaN."""
    f, x, options, at = CURVES[world.levels["curve"]], world.x, world.options, points(world.x)
    truth, found = world.mean(f, at), {"No band": 1.0, "No jump": 1.0}
    try:
        curve, twin, line = (lib.smooth(x, world.y(g), **options) for g in (f, f, CURVES["line"]))
    except ValueError:
        return found
    usual, whole = holds(curve.band(at), truth), holds(curve.band(at, simultaneous=True), truth)
    average = np.average(true_slope(world, f, x), weights=options.get("weights"))
    p_value, answered = line.linearity().p_value, ~np.isnan(usual)
    found |= {
        "Pointwise": share(usual),
        "Whole curve": whole[answered].all() if answered.any() else np.nan,
        "No band": 1 - answered.mean(),
        "Slope": share(holds(curve.slope(at), true_slope(world, f, at))),
        "Average slope": share(holds(curve.average_slope(), average)),
        "Gap": share(holds(curve.minus(twin, at), 0)),
        "Line rejected": np.nan if np.isnan(p_value) else p_value <= 0.05,
    }
    if not world.binary:
        found["New y"] = share(holds(curve.prediction_band(at), world.new_rows(f, at)))
    cutoff = np.quantile(x, 0.5, method="nearest")
    try:
        step = lib.jump(x, world.y(lambda x: f(x) + 0.6 * (x >= cutoff)), cutoff, **options)
    except ValueError:
        return found
    return found | {"Jump": share(holds(step, 0.15 if world.binary else 0.6)), "No jump": 0.0}


def coverage(seeds, only):
    worlds = (World(seed, only) for seed in seeds(600))
    table = pd.DataFrame([world.levels | score(world) for world in worlds])
    goals = {"Pointwise": 92, "Whole curve": 88, "No band": None, "Slope": 92, "Average slope": 92}
    goals |= {"Gap": 92, "New y": 92, "Line rejected": -9, "Jump": 92, "No jump": None}

    def show(name, part):
        cells = []
        for column, goal in goals.items():
            value = 100 * part.reindex(columns=[column])[column].astype(float).mean()
            missed = goal is not None and np.sign(goal) * round(value, 1) < goal
            cells.append(
                "" if np.isnan(value) else f"**{value:.1f}**" if missed else f"{value:.1f}"
            )
        row(name, f"{len(part):,}", *cells)

    heading("Worlds", "Count", *goals)
    show("All", table)
    show("No options", table[(table[list(INDEPENDENT)] == "none").all(axis=1)])
    show("Three or four options", table[(table[list(INDEPENDENT)] != "none").sum(axis=1) >= 3])
    for factor, levels in FACTORS.items():
        for level in dict.fromkeys(levels):
            if level != "none" and (table[factor] == level).any():
                show(f"{factor.capitalize()}: {level}", table[table[factor] == level])


def mgcv(task, rows, at):
    with tempfile.TemporaryDirectory() as folder:
        rows.to_csv(Path(folder, "rows.csv"), index=False)
        at.to_csv(Path(folder, "at.csv"), index=False)
        subprocess.run(["Rscript", Path(__file__).with_suffix(".R"), task, folder], check=True)
        return np.loadtxt(Path(folder, "out.txt"))


def peers(seeds, only):
    worlds = [World(seed, INDEPENDENT | only) for seed in seeds(150)]
    against_mgcv(worlds)
    against_local_polynomials([w for w in worlds if FEW_VALUES < len(set(w.x)) <= len(w.x) <= 200])
    against_least_squares(seeds(150), only)


def compare(title, results):
    """`results` holds a group, the truth, and our edges and the peer's, for each sample."""
    records = []
    for group, truth, ours, theirs in results:
        ours, theirs = np.reshape(ours, (2, -1)), np.reshape(theirs, (2, -1))
        both = ~np.isnan(ours[0] + theirs[0])
        held = [
            share(np.where(np.isnan(low), np.nan, (low <= truth) & (truth <= high)))
            for low, high in (ours, theirs)
        ]
        widths = [share(np.where(both, high - low, np.nan)) for low, high in (ours, theirs)]
        missing = [np.isnan(low).mean() for low, _ in (ours, theirs)]
        records.append([group, *held, *missing, widths[0] / widths[1]])
    table = pd.DataFrame(records).set_index(0)
    heading(title, "Count", "lib holds", "Peer holds", "lib: none", "Peer: none", "Width / peer's")
    for name, part in [("All", table), *(table.groupby(0) if table.index.nunique() > 1 else [])]:
        shares = (f"{100 * part[column].mean():.1f}" for column in range(1, 5))
        row(name, len(part), *shares, f"{np.exp(np.log(part[5]).mean()):.2f}")


def edges(answer):
    return answer.lower, answer.upper


def against_mgcv(worlds):
    rows, ats, results = [], [], []
    for i, world in enumerate(worlds):
        f, at = CURVES[world.levels["curve"]], points(world.x)
        y = world.y(f)
        rows.append(pd.DataFrame({"sample": i, "x": world.x, "y": y}))
        ats.append(pd.DataFrame({"sample": i, "x": at}))
        ours = edges(lib.smooth(world.x, y).band(at))
        results.append([f"Noise: {world.levels['noise']}", world.mean(f, at), ours])
    at = pd.concat(ats)
    theirs = mgcv("bands", pd.concat(rows), at)
    compare("mgcv", ([*found, theirs[at["sample"] == i].T] for i, found in enumerate(results)))


def against_local_polynomials(worlds):
    """On the smaller worlds with a continuous x, since these peers are slow."""
    from nprobust import lprobust
    from rdrobust import rdrobust

    bands, jumps = [], []
    for world in worlds:
        f, x, at = CURVES[world.levels["curve"]], world.x, points(world.x)[1::4]
        y, cutoff = world.y(f), np.quantile(x, 0.5, method="nearest")
        found = lprobust(y, x, eval=at).Estimate
        theirs = found["tau.bc"].to_numpy() + np.outer([-1.96, 1.96], found["se.rb"])
        bands.append(["All", world.mean(f, at), edges(lib.smooth(x, y).band(at)), theirs])
        y = world.y(lambda x, f=f, cutoff=cutoff: f(x) + 0.6 * (x >= cutoff))
        theirs = np.full(2, np.nan)
        with redirect_stdout(None), suppress(ValueError):  # it notes tied x, and may refuse it
            theirs = rdrobust(y, x, c=cutoff).ci.loc["Robust"].to_numpy()
        jumps.append(["All", 0.15 if world.binary else 0.6, edges(lib.jump(x, y, cutoff)), theirs])
    compare("nprobust", bands)
    compare("rdrobust", jumps)


def against_least_squares(seeds, only):
    """The slope of a true line, beside statsmodels' robust or clustered standard error."""
    results = []
    for seed in seeds:
        rows = FACTORS["rows"][seed % 3]  # a column for each fixed effect is slow beyond these
        world = World(seed, {"curve": "line", "time": "none", "rows": rows} | only)
        x, y, options = world.x, world.y(CURVES["line"]), world.options
        table = np.column_stack([x, np.ones(len(x))])
        if world.levels["controls"] == "bending":
            table = np.column_stack([table, options["controls"], options["controls"] ** 2])
        if world.levels["controls"] == "fixed effects":
            table = np.column_stack([x, np.eye(world.unit.max() + 1)[world.unit]])
        clustered = "cluster" in options
        how = {"cov_type": "cluster", "cov_kwds": {"groups": world.unit}}
        fit = sm.WLS(y, table, options.get("weights", 1.0)).fit(
            use_t=True, **how if clustered else {"cov_type": "HC1"}
        )
        ours = edges(lib.smooth(x, y, **options).average_slope())
        group = "Clusters" if clustered else "Independent rows"
        results.append([group, 0.5 if world.binary else 2, ours, fit.conf_int()[0]])
    compare("statsmodels", results)


def walks(seeds, only):
    """Series with no trend at all, left to the defaults. A walk starts from its mean."""
    series = {
        "Random walk": lambda n, rng: rng.normal(size=n).cumsum(),
        "Walk plus fresh noise": lambda n, rng: rng.normal(size=n).cumsum() + rng.normal(0, 3, n),
        "AR(1), 0.95": lambda n, rng: autoregression(n, 0.95, rng),
        "AR(1), 0.8": lambda n, rng: autoregression(n, 0.8, rng),
    }
    heading("No band / a band that misses", "30 rows", "100 rows", "300 rows")
    for name, draw in series.items():
        cells = []
        for n in 30, 100, 300:
            x, rngs = np.arange(n), map(np.random.default_rng, seeds(30))
            held = np.array([holds(lib.smooth(x, draw(n, rng)).band(points(x)), 0) for rng in rngs])
            cells.append(f"{100 * np.isnan(held).mean():.0f} / {100 * (held == 0).mean():.0f}")
        row(name, *cells)


MILLION = """
import resource, time, numpy as np, lib
rng = np.random.default_rng(0)
x, z, noise = rng.uniform(size=(3, 10**6))
unit = rng.integers(10**5, size=10**6)
start = time.process_time()
lib.smooth(x, np.sin(6 * x) + noise, {}).band()
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def speed(seeds, only):
    heading("Rows", "lib (ms)", "gam (ms)", "bam (ms)", "Against gam", "Against bam")
    rng = np.random.default_rng(0)
    for n in 200, 3000, 100_000:
        x = rng.uniform(size=n)
        y, times = CURVES["wave"](x) + rng.normal(0, 0.3, n), []
        for _ in range(3 if n > 1e4 else 15):
            start = time.process_time()
            band = lib.smooth(x, y).band()
            times.append(time.process_time() - start)
        ours = np.median(times)
        theirs = mgcv("speed", pd.DataFrame({"x": x, "y": y}), pd.DataFrame({"x": band.x}))
        ratios = (f"{peer / ours:.1f}x" for peer in theirs)
        row(f"{n:,}", *(f"{seconds * 1000:,.1f}" for seconds in (ours, *theirs)), *ratios)
    heading("A million rows", "Seconds", "Peak memory (MB)")
    for name, options in {
        "Independent": "",
        "As a time series": "serial=True",
        "Weights, a control and 100,000 clusters": "weights=1 + z, controls=z, cluster=unit",
        "5,000 fixed effects": "controls=(unit % 5000).astype('U4')",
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


def main():
    parts = {part.__name__: part for part in (coverage, peers, walks, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=list(parts))
    parser.add_argument("--samples", type=int, help="in place of each part's own number")
    parser.add_argument("--seed", type=int, default=FRESH_SEED, help="the first seed")
    parser.add_argument("--only", nargs="+", default=[], metavar="FACTOR=LEVEL")
    given = parser.parse_args()
    levels = {f"{name}={each}": (name, each) for name in FACTORS for each in FACTORS[name]}
    if unknown := set(given.only) - set(levels):
        parser.error(f"{unknown.pop()} is not one of: {', '.join(levels)}")
    warnings.simplefilter("ignore")  # points with no answer are counted instead
    for name in given.parts or parts:
        parts[name](
            lambda usual: range(given.seed, given.seed + (given.samples or usual)),
            dict(levels[word] for word in given.only),
        )


if __name__ == "__main__":
    main()
