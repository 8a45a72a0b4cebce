"""The same job, put to each of the other LOESS programs in its fastest way."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import fastloess
import numpy as np
from skmisc.loess import loess
from statsmodels.nonparametric.smoothers_lowess import lowess

from lib._inputs.arrays import Floats, Integers

Timing = tuple[float, Floats]  # seconds, and the answer


@dataclass(frozen=True)
class Job:
    """Fit each span to each sample. Peers are handed the rows, so they do not pay for the draw."""

    x: Floats
    y: Floats
    spans: tuple[float, ...]
    want: str = "fitted"  # or "curves" (at `at`), "score" (GCV), "errors" (with standard errors)
    at: Floats | None = None
    rows: Integers | None = None
    degree: int = 2
    robust: bool = False

    @property
    def samples(self) -> Integers:
        return np.arange(len(self.x))[None] if self.rows is None else self.rows

    @property
    def family(self) -> str:
        return "symmetric" if self.robust else "gaussian"


def best_time(work: Callable[[], Any]) -> Timing:
    """The fastest of as many runs as begin within a second, as in loess.R."""
    times: list[float] = []
    while sum(times) < 1 and len(times) < 200:
        started = perf_counter()
        answer = work()
        times.append(perf_counter() - started)
    return min(times), np.ravel(answer)


def time_r(surface: str, job: Job) -> Timing:
    at = [] if job.at is None else job.at
    inputs = {"x": job.x, "y": job.y, "spans": job.spans, "at": at, "rows": job.samples}
    with TemporaryDirectory() as folder:
        for name, values in {**inputs, "samples": len(job.samples)}.items():
            np.asarray(values, dtype=float).tofile(Path(folder, name))
        script = str(Path(__file__).with_name("loess.R"))
        command = ["Rscript", script, folder, surface, job.want, str(job.degree), job.family]
        run = subprocess.run(command, capture_output=True, text=True)
        if run.returncode:
            raise ValueError(run.stderr)
        result = np.fromfile(Path(folder, "result"))
    return result[0], result[1:]


def time_python(one: Callable[[Job, Floats, Floats, float], Any], job: Job) -> Timing:
    return best_time(
        lambda: [one(job, job.x[rows], job.y[rows], s) for s in job.spans for rows in job.samples]
    )


def _scikit_misc(surface: str, job: Job, x: Floats, y: Floats, span: float) -> Any:
    options = {"degree": job.degree, "family": job.family, "surface": surface}
    fit = loess(
        x, y, span=span, trace_hat="approximate" if surface == "interpolate" else "exact", **options
    )
    fit.fit()
    if job.at is not None:  # it refuses to go beyond a sample's range
        inside = (x.min() <= job.at) & (job.at <= x.max())
        curve = np.full(len(job.at), np.nan)
        curve[inside] = fit.predict(job.at[inside]).values
        return curve
    if job.want == "errors":
        return np.array(fit.predict(x, stderror=True).values)
    return np.array(fit.outputs.fitted_values)


def _statsmodels(share: float, job: Job, x: Floats, y: Floats, span: float) -> Any:
    options = {"frac": span, "it": 3 * job.robust, "delta": share * np.ptp(x)}
    if job.at is None:
        return lowess(y, x, return_sorted=False, **options)
    return np.interp(job.at, *lowess(y, x, **options).T)


def _fastloess(surface: str, job: Job, x: Floats, y: Floats, span: float) -> Any:
    fit = fastloess.Loess(
        span,
        iterations=3 * job.robust,
        degree=("constant", "linear", "quadratic")[job.degree],
        boundary_policy="noboundary",
        surface_mode=surface,
        boundary_degree_fallback=False,
        parallel=False,
        retain_model=job.at is not None,
    ).fit(x, y)
    return fit.y if job.at is None else fit.predict(job.at).y


APPROXIMATE = {
    "R": partial(time_r, "interpolate"),
    "scikit-misc": partial(time_python, partial(_scikit_misc, "interpolate")),
    "statsmodels (degree 1)": partial(time_python, partial(_statsmodels, 0.01)),
    "fastloess": partial(time_python, partial(_fastloess, "interpolation")),
}
EXACT = {
    "R direct": partial(time_r, "direct"),
    "scikit-misc direct": partial(time_python, partial(_scikit_misc, "direct")),
    "statsmodels direct (degree 1)": partial(time_python, partial(_statsmodels, 0.0)),
    "fastloess direct": partial(time_python, partial(_fastloess, "direct")),
}
PEERS = APPROXIMATE | EXACT
