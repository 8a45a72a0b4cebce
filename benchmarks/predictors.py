"""Time surfaces beside R's loess, and additive models beside mgcv's gam. Prints Markdown tables.

Run ``python run.py bench predictors``. It needs R with mgcv.
"""

import os
import subprocess
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

os.environ.update(OPENBLAS_NUM_THREADS="1", TQDM_DISABLE="1")

import numpy as np
import pandas as pd

import lib
from lib._inputs.arrays import Floats


def table(n: int, p: int, seed: int) -> tuple[Floats, Floats]:
    """Correlated columns, of which the second is skewed and the fourth is rounded."""
    rng = np.random.default_rng(seed)
    z = 0.8 * rng.normal(size=(n, 5)) + 0.6 * rng.normal(size=(n, 1))
    x = np.column_stack([z[:, 0], np.exp(z[:, 1] / 2), z[:, 2], (5 * z[:, 3]).round(), z[:, 4]])
    terms = [
        np.sin(1.5 * x[:, 0]),
        np.log(x[:, 1]),
        x[:, 2] ** 2 / 2,
        np.tanh(x[:, 3] / 5),
        x[:, 4],
    ]
    return x[:, :p], np.sum(terms[:p], axis=0) + rng.normal(size=n)


def cpu_time(work: Callable[[], object]) -> float:
    times: list[float] = []
    while sum(times) < 0.5:
        started = process_time()
        work()
        times.append(process_time() - started)
    return min(times)


def in_r(kind: str, **tables: tuple[Floats, Floats]) -> tuple[float, Floats]:
    with TemporaryDirectory() as folder:
        for name, (x, y) in tables.items():
            pd.DataFrame(x).add_prefix("x").assign(y=y).to_csv(f"{folder}/{name}.csv", index=False)
        subprocess.run(["Rscript", Path(__file__).with_suffix(".R"), folder, kind], check=True)
        result = np.fromfile(Path(folder, "result"))
    return result[0], result[1:]


def fitted(model: lib.Model, x: Floats, y: Floats) -> Floats:
    return model.fit(x, y).fitted


def times(ours: float, theirs: float) -> str:
    return f"{ours * 1000:,.1f} ms | {theirs * 1000:,.1f} ms | {theirs / ours:.1f}x"


def main() -> None:
    print("| Surface | lib | R direct | lib is faster by | Memory | Gap from R / sd(y) |")
    print("|---|--:|--:|--:|--:|--:|")
    for p, n in product([2, 4], [200, 1_000, 5_000]):
        x, y = table(n, p, seed=n + p)
        work = partial(fitted, lib.Loess(), x, y)
        ours, (theirs, expected) = cpu_time(work), in_r("surface", train=(x, y))
        tracemalloc.start()
        gap, peak = np.abs(work() - expected).max() / y.std(), tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert gap < 1e-8
        memory = f"{peak / 1e6:.0f} MB"
        print(f"| {p} predictors, n = {n:,} | {times(ours, theirs)} | {memory} | {gap:.0e} |")

    print("\n| Additive model | lib | mgcv | lib is faster by | Held-out MSE | mgcv's |")
    print("|---|--:|--:|--:|--:|--:|")
    for n in 1_000, 100_000:
        train, (x, y) = table(n, 5, seed=n), table(10_000, 5, seed=1)
        ours = cpu_time(partial(fitted, lib.Additive(), *train))
        theirs, predicted = in_r("additive", train=train, test=(x, y))
        error = lib.mse(y, lib.Additive().fit(*train).predict(x, extrapolate=True))
        errors = f"{error:.3f} | {lib.mse(y, predicted):.3f}"
        print(f"| 5 terms, n = {n:,} | {times(ours, theirs)} | {errors} |")


if __name__ == "__main__":
    main()
