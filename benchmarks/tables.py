"""Time `read_table` beside pandas, check that they agree, and print a Markdown table.

Run ``python run.py bench tables``.
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import lib

ANSWERS = ["Agree", "Strongly agree", "Neither", "2 or 3 times a week", "18-24", "Not since 2019"]


def files() -> dict[str, tuple[pd.DataFrame, dict[str, Any]]]:
    """Each table, and how it is saved."""
    rng, rows = np.random.default_rng(0), 200_000
    clean = pd.DataFrame(
        {
            "id": np.arange(rows),
            "x": rng.uniform(0, 100, rows).round(4),
            "y": rng.normal(size=rows).round(4),
            "age": rng.integers(18, 90, rows),
            "region": rng.choice(["North", "South", "East", "West"], rows),
        }
    )
    hours = pd.date_range("2000-01-01", periods=rows, freq="h", unit="us")
    names = [f"question {i}" for i in range(200)]
    return {
        "200,000 clean rows, 5 columns": (clean, {}),
        "The same, with a time in each row": (clean.assign(time=hours), {}),
        "The same, with `;` and decimal commas": (clean, {"sep": ";", "decimal": ","}),
        "1,000 clean rows": (clean[:1000], {}),
        "100 rows by 200 columns of numbers": (
            pd.DataFrame(rng.normal(size=(100, 200)).round(4), columns=names),
            {},
        ),
        "100 rows by 200 columns of text answers": (
            pd.DataFrame(rng.choice(ANSWERS, (100, 200)), columns=names),
            {},
        ),
    }


def cpu_time(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    print("| File | `read_table` | `pd.read_csv` | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, (table, saved) in files().items():
            table.to_csv(path, index=False, **saved)
            dates = list(table.select_dtypes("datetime"))
            readers = (
                partial(lib.read_table, path),
                partial(pd.read_csv, path, parse_dates=dates, **saved),
            )
            pd.testing.assert_frame_equal(readers[0](), readers[1]())
            ours, theirs = np.min([[cpu_time(read) for read in readers] for _ in range(5)], axis=0)
            print(f"| {name} | {ours * 1e3:.0f} ms | {theirs * 1e3:.1f} ms | {ours / theirs:.1f} |")


if __name__ == "__main__":
    main()
