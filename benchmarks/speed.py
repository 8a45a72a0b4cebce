"""Time lib beside the other LOESS programs, check every answer, and print Markdown tables.

Run ``python run.py bench speed``, adding words to keep only the rows whose names hold one.
It needs R (Debian's r-base-core) and Linux.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

# Every program gets one core.
os.environ.update(OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1", TQDM_DISABLE="1")
sys.path.append(str(Path(__file__).parents[1] / "tests"))

import brute_force
import numpy as np
from peers import APPROXIMATE, EXACT, PEERS, Job, best_time

import lib
from lib._inputs.arrays import Floats


@dataclass(frozen=True)
class Row:
    name: str
    job: Job
    ours: Callable[[Job], Any]
    peers: list[str] = field(default_factory=lambda: list(APPROXIMATE))


def fitted(job: Job) -> Floats:
    return lib.Loess(job.spans[0], job.degree, job.robust).fit(job.x, job.y).fitted


def with_errors(job: Job) -> Floats:
    fit = lib.Loess(job.spans[0]).fit(job.x, job.y)
    assert fit.df > 0 and np.isfinite(fit.standard_error(job.x)).all()
    return fit.fitted


def bands(job: Job) -> list[Floats]:
    fits = (lib.Loess(span, robust=job.robust).fit(job.x, job.y) for span in job.spans)
    return [lib.bootstrap_band(f, job.at, n_boot=len(job.samples), rng=1).curves for f in fits]


def simulation(job: Job) -> Floats:
    population, models = lib.FinitePopulation(job.x, job.y), map(lib.Loess, job.spans)
    study = lib.simulate(population, models, n=300, n_rep=200, at=job.at, rng=1)
    study.summary()
    return study.curves


def leave_one_out(job: Job) -> Any:
    return lib.cross_validate(map(lib.Loess, job.spans), job.x, job.y)["mse"].to_numpy()


def band_job(x: Floats, y: Floats, spans: tuple[float, ...], at: Floats, **options: Any) -> Job:
    rows = np.random.default_rng(1).integers(len(x), size=(399, len(x)))
    return Job(x, y, spans, "curves", at, rows, **options)


def rows() -> Iterator[Row]:
    wages = lib.load_dataset("wages")
    school, wage = wages["school"].to_numpy(float), wages["wage"].to_numpy()
    yield Row("Wage bands", band_job(school, wage, (4, 0.4), np.arange(3.0, 17)), bands)
    rng = np.random.default_rng(1)
    samples = np.array([rng.choice(len(wage), 300, False, shuffle=False) for _ in range(200)])
    job = Job(school, wage, (4, 0.5), "curves", np.arange(8.0, 16), samples)
    yield Row("Wage simulation", job, simulation)

    def band_row(shape: str, n: int, peers: list[str], *, robust: bool = False) -> Row:
        x, y = brute_force.example(shape, n)
        job = band_job(x, y, (0.5,), np.linspace(x.min(), x.max(), 100), robust=robust)
        return Row(
            f"{'Robust band' if robust else 'Band'}, {shape} x, n = {n:,}", job, bands, peers
        )

    def fit_row(shape: str, n: int, span: float, peers: list[str], *, robust: bool = False) -> Row:
        name = f"{'Robust fit' if robust else 'Fit'}, {shape} x, n = {n:,}, span {span}"
        return Row(name, Job(*brute_force.example(shape, n), (span,), robust=robust), fitted, peers)

    quick, fastest = list(APPROXIMATE), ["R", "scikit-misc"]
    yield band_row("even", 1_000, quick)
    yield fit_row("even", 10_000, 0.75, [*EXACT, *quick])
    yield fit_row("even", 1_000_000, 0.75, fastest)
    job = Job(*brute_force.example("even", 2_000), tuple(np.linspace(0.05, 1, 20)), "score")
    yield Row("Leave-one-out, 20 spans, n = 2,000", job, leave_one_out, ["R direct", "R"])
    for n in 2_000, 20_000, 200_000:
        job = Job(*brute_force.example("even", n), (0.75,), "errors")
        yield Row(f"Fit, df and standard errors, n = {n:,}", job, with_errors, fastest * (n < 1e4))

    yield fit_row("even", 30, 0.75, [*quick, "scikit-misc direct"])
    yield fit_row("even", 100_000, 0.001, ["R", "statsmodels direct (degree 1)"])
    yield fit_row("even", 2_000, 0.75, [*quick, "R direct"], robust=True)
    for shape in "skewed", "clustered", "tightly clustered", "tied":
        yield fit_row(shape, 1_000_000, 0.75, ["R"])
    for shape, n in ("even", 100), ("skewed", 1_000), ("even", 20_000):
        yield band_row(shape, n, fastest)
    yield band_row("even", 1_000, fastest, robust=True)
    for shape in "even", "clustered", "tightly clustered":
        yield band_row(shape, 3_000, ["scikit-misc"], robust=True)


def expected(job: Job) -> tuple[list[int], Floats]:
    """Some positions in the flattened answer, and what brute force gives there."""
    x, y, span = job.x, job.y, job.spans[-1]
    if job.want == "score":
        others = (np.delete(np.arange(len(x)), i) for i in range(len(x)))
        held_out = [brute_force.loess(x[k], y[k], x[[i]], span)[0] for i, k in enumerate(others)]
        return [-1], np.array([np.mean((y - held_out) ** 2)])
    x, y = x[job.samples[-1]], y[job.samples[-1]]
    weights = brute_force.robustness_weights(x, y, span) if job.robust else 1
    at = x if job.at is None else job.at
    places = np.argsort(at)[np.linspace(0, len(at) - 1, 25).astype(int)]
    return list(places - len(at)), brute_force.loess(x, y, at[places], span, weights=weights)


def _measure(row: Row, program: str) -> tuple[float, Floats, float]:
    timing = best_time(partial(row.ours, row.job)) if program == "lib" else PEERS[program](row.job)
    status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    return *timing, int(status["VmHWM"].split()[0]) / 1024


def measure(row: Row, program: str) -> tuple[float, Floats, float]:
    """Seconds, answer and peak megabytes, from a fresh process, which a peer is free to crash."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measure, row, program).result()


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def report(row: Row) -> None:
    places, truth = expected(row.job)
    ours, answer, megabytes = measure(row, "lib")
    error = np.abs(answer[places] - truth).max() / row.job.y.std()
    assert error < (1e-8 if len(row.job.x) <= 10_000 else 1e-6), f"{row.name}: off by {error}"
    print(f"| **{row.name}** | lib ({megabytes:.0f} MB) | {duration(ours)} | | {error:.0e} |")
    for peer in row.peers:
        try:
            seconds, answer, _ = measure(row, peer)
        except ValueError, RuntimeError, BrokenProcessPool:
            print(f"| | {peer} | refuses | | |", flush=True)
            continue
        with np.errstate(invalid="ignore"):  # R's NA is a signalling NaN
            error = np.nanmax(np.abs(answer[places] - truth)) / row.job.y.std()
        gap = "" if row.job.want == "score" or "degree 1" in peer else f"{error:.0e}"
        print(f"| | {peer} | {duration(seconds)} | {seconds / ours:.3g}x | {gap} |", flush=True)


def others() -> Iterator[tuple[str, Callable[[], Any]]]:
    x, y = brute_force.example("even", 1_000_000)
    models = lib.Linear(), lib.Polynomial(5), lib.Regressogram(20), lib.Piecewise(20)
    for model in (*models, lib.LocalRegression(1.0)):
        yield f"`{model!r}`, n = 1,000,000", partial(lambda m: m.fit(x, y).fitted, model)
    high = lib.Polynomial(25).fit(x[:5_000], y[:5_000])
    yield "A band for `Polynomial(25)`, n = 5,000", partial(lib.bootstrap_band, high, rng=1)
    yield "`select_span`, n = 100,000", lambda: lib.select_span(x[:100_000], y[:100_000])
    for name in "bands", "tradeoff", "selection", "coverage":
        yield f"`explore_{name}()`", getattr(lib, f"explore_{name}")
    for code in "pass", "import lib", "import lib; lib.Loess":
        yield f"`python -c '{code}'`", partial(subprocess.run, [sys.executable, "-c", code])


def main(words: list[str]) -> None:
    def wanted(name: str) -> bool:
        return not words or any(word in name for word in words)

    print("| Work | Program | Time | lib is faster by | Error / sd(y) |\n|---|---|--:|--:|--:|")
    for row in rows():
        if wanted(row.name):
            report(row)
    print("\n| Work | Time |\n|---|--:|")
    for name, work in others():
        if wanted(name):
            print(f"| {name} | {duration(best_time(work)[0])} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
