"""Write wages.json: figures for the wage data by brute force, sharing no code with lib.

Run from the repository root: python tests/reference/wages.py (about two minutes).
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent))

import brute_force  # noqa: E402

WAGES = pd.read_csv(HERE.parents[1] / "lib" / "data" / "wages.csv")
SCHOOL, WAGE = WAGES["school"].to_numpy(float), WAGES["wage"].to_numpy()
AT, DRAWS = np.arange(8.0, 16), 4000
rng = np.random.default_rng(2718)


def curve(rows, span, at=AT):
    """Regressing on each level's mean, weighted by its rows, equals regressing on the rows."""
    x, y = SCHOOL[rows], WAGE[rows]
    levels, level, count = np.unique(x, return_inverse=True, return_counts=True)
    means = np.bincount(level, y) / count
    weights = (np.bincount(level, brute_force.neighbourhood(x, x0, span)) for x0 in at)
    return [
        brute_force.smoother_row(levels, x0, w, 2) @ means
        for x0, w in zip(at, weights, strict=True)
    ]


def band_width(span):
    curves = [curve(rng.integers(len(WAGE), size=len(WAGE)), span) for _ in range(DRAWS)]
    return np.ptp(np.quantile(curves, [0.025, 0.975], axis=0), axis=0).mean()


def errors(n, span):
    """Bias² and variance, with Monte Carlo errors from 20 equal batches."""
    curves = np.array([curve(rng.permutation(len(WAGE))[:n], span) for _ in range(DRAWS)])
    misses = curves - WAGES.groupby("school")["wage"].mean()[AT].to_numpy()

    def figures(part):
        return [(part.mean(axis=0) ** 2).mean(), part.var(axis=0, ddof=1).mean()]

    spread = np.std([figures(part) for part in np.split(misses, 20)], axis=0, ddof=1) / 20**0.5
    names = "n", "span", "bias2", "variance", "bias2_se", "variance_se"
    return dict(zip(names, [n, span, *figures(misses), *spread], strict=True))


def training_error(groups, degree):
    fitted = np.empty(len(WAGE))
    for rows in WAGES.groupby(groups, observed=True).indices.values():
        fitted[rows] = np.polynomial.Polynomial.fit(SCHOOL[rows], WAGE[rows], degree)(SCHOOL[rows])
    return {"mse": np.mean((WAGE - fitted) ** 2), "mape": 100 * np.mean(abs(1 - fitted / WAGE))}


if __name__ == "__main__":
    thirds = pd.cut(SCHOOL, 3)
    fits = [(0 * SCHOOL, 1), (thirds, 0), (thirds, 1), (SCHOOL, 0)]
    everyone, levels = np.arange(len(WAGE)), np.arange(3.0, 17)
    answers = {
        "curves": {span: curve(everyone, span, levels) for span in (4, 0.75, 0.4)},
        "line, 3 bins, 3 lines, every level": [training_error(*fit) for fit in fits],
        "band widths": {span: band_width(span) for span in (4, 1, 0.75, 0.5, 0.4, 0.1)},
        "errors": [errors(n, span) for n in (300, 1000, 1500) for span in (4, 0.5)],
    }
    (HERE / "wages.json").write_text(json.dumps(answers, indent=1) + "\n", "utf-8")
