"""Made-up data with a known truth. A seed picks one level of each factor, so all of them cross."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import signal, stats

import lib

CURVES = {  # of x from 0 to 1
    "line": lambda x: 2 * x - 1,
    "bend": lambda x: 2 * np.exp(-3 * x) - 1,
    "wave": lambda x: np.sin(2 * np.pi * x),
    "two waves": lambda x: np.sin(4 * np.pi * x + 1),
    "S": lambda x: np.tanh(10 * (x - 0.4)),
    "peak": lambda x: 2 * np.exp(-(((x - 0.55) / 0.12) ** 2)) - 1,
    "corner": lambda x: 3 * np.abs(x - 0.35) - 1,
}
REAL = [("wages", "exper"), ("traffic", "beer_tax"), ("mcycle", "times"), ("senate", "margin")]


@cache
def real_column(index):
    name, column = REAL[index]
    x = lib.load_arrays(name)[column].astype(float)
    return (x - x.min()) / np.ptp(x)


def heaped(n, rng):
    x = rng.uniform(size=n)
    return np.where(rng.uniform(size=n) < 0.6, x.round(1), x.round(2))


LAYOUTS = {
    "random": lambda n, rng: rng.uniform(size=n),
    "skewed": lambda n, rng: rng.beta(1.2, 3, n),
    "grid": lambda n, rng: np.linspace(0, 1, n),
    "heaped": heaped,
    "doses": lambda n, rng: np.resize([0, 0.03, 0.06, 0.12, 0.25, 0.5, 0.75, 1], n),
    "real column": lambda n, rng: rng.choice(real_column(rng.integers(len(REAL))), n),
}
NOISES = {  # from standard normal noise, which may be correlated, to noise of variance about 1
    "normal": lambda z, x: z,
    "uneven": lambda z, x: z * (0.3 + 1.4 * x),
    "skewed": lambda z, x: stats.expon.isf(stats.norm.sf(z)) - 1,
    "heavy tails": lambda z, x: stats.t.isf(stats.norm.sf(z), 4) / np.sqrt(2),
    "yes or no": None,
}
FACTORS = {
    "curve": list(CURVES),
    "x": list(LAYOUTS),
    "noise": list(NOISES),
    "rows": [60, 200, 600, 2000],
    "weights": ["none", "none", "given"],
    "controls": ["none", "none", "bending", "fixed effects"],
    "cluster": ["none", "none", "given"],
    "time": ["none", "none", "none", "is x", "given"],
}
NOISE_SIZE = 0.5


def autoregression(n, phi, rng):
    shocks = rng.normal(size=n)
    shocks[1:] *= np.sqrt(1 - phi**2)
    return signal.lfilter([1], [1, -phi], shocks)


@dataclass
class World:
    """One x, with its options and controls. `y` draws fresh noise around a curve."""

    seed: int
    fixed: dict | None = None  # levels to use in place of those that the seed picks

    def __post_init__(self):
        rng = self.rng = np.random.default_rng(self.seed)
        levels = {name: options[rng.integers(len(options))] for name, options in FACTORS.items()}
        self.levels = levels = levels | (self.fixed or {})
        n, self.binary = levels["rows"], levels["noise"] == "yes or no"
        self.x = x = rng.permutation(LAYOUTS[levels["x"]](n, rng))
        self.options, self.effect = {}, np.zeros(n)

        # Units differ in x, a little or a lot, and in size.
        units = rng.choice([12, n // 5] if n < 100 else [15, 40, n // 5])
        rank = stats.rankdata(x + x.std() * rng.choice([0.5, 3]) * rng.normal(size=n)) / (n + 1)
        self.unit = np.unique(np.floor(rank**1.3 * units), return_inverse=True)[1]
        if levels["weights"] == "given":
            self.options["weights"] = rng.lognormal(0, 0.6, n)
        if levels["cluster"] == "given":
            self.options["cluster"] = self.unit
        if levels["controls"] == "bending":
            z = self.options["controls"] = 2 * x + rng.normal(size=n)
            self.effect = 0.3 * (z - 0.5) ** 2
        if levels["controls"] == "fixed effects":
            self.options["controls"] = self.unit.astype(str)
            self.effect = (rng.normal(size=units) + np.linspace(0, 2, units))[self.unit]
        self.effect -= np.average(self.effect, weights=self.options.get("weights"))

        self.phi = rng.choice([0.3, 0.6, 0.8])
        if levels["time"] == "is x":
            self.time = np.unique(x, return_inverse=True)[1]
            if levels["x"] != "grid" or rng.integers(2):  # a grid may be left to the default
                self.options["serial"] = True
        if levels["time"] == "given":  # x is a series too. With clusters, many rows share a time
            self.time = np.empty(n, int)
            self.time[np.argsort(x)] = np.argsort(autoregression(n, 0.9, rng))
            if levels["cluster"] == "given":
                self.time, self.phi = self.time * 24 // n, 0.3
            self.options["time"] = self.time

    def mean(self, curve, x):
        return 0.45 + 0.25 * curve(x) if self.binary else curve(x)

    def y(self, curve):
        z = self.normal_noise()
        if self.binary:  # the effects are kept small enough to leave a probability
            effect = 0.1 * self.effect / (np.abs(self.effect).max() or 1)
            return 1.0 * (stats.norm.cdf(z) < self.mean(curve, self.x) + effect)
        return curve(self.x) + self.effect + NOISE_SIZE * NOISES[self.levels["noise"]](z, self.x)

    def new_rows(self, curve, at):
        z = self.rng.normal(size=(20, len(at)))
        return curve(at) + NOISE_SIZE * NOISES[self.levels["noise"]](z, at)

    def normal_noise(self):
        """Standard normal noise, shared within clusters and over time as the levels say."""
        rng, unit, x, levels = self.rng, self.unit, self.x, self.levels
        one_row_a_time = levels["time"] != "none" and self.time.max() + 1 == len(x)
        parts = [] if one_row_a_time else [(np.ones(len(x)), rng.normal(size=len(x)))]
        if levels["cluster"] == "given":  # each unit has its own slope, and its own level
            within = x - (np.bincount(unit, x) / np.bincount(unit))[unit]
            parts.append((0.7 * within / x.std(), rng.normal(size=len(x))[unit]))
            if levels["controls"] != "fixed effects":
                parts.append((np.full(len(x), 0.8), rng.normal(size=len(x))[unit]))
        if levels["time"] != "none":
            series = autoregression(self.time.max() + 1, self.phi, rng)[self.time]
            parts.append((np.full(len(x), 1 if one_row_a_time else 0.6), series))
        return sum(size * z for size, z in parts) / np.sqrt(sum(size**2 for size, _ in parts))
