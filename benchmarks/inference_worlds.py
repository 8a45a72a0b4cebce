"""Made-up worlds whose true curve is known, for measuring `lib.smooth` and `lib.jump`.

The method's constants were chosen on `TUNING`. `HELD_OUT` had no say in them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy import exp, log, pi, sin, tanh

import lib


def uniform(rng, n):
    return rng.uniform(size=n)


def even(rng, n):
    return np.linspace(0, 1, n)


def normal(sd):
    """Independent noise. `sd` is a number or a function of x."""
    return lambda rng, x, unit: (sd(x) if callable(sd) else sd) * rng.normal(size=len(x))


def skewed(sd):
    return lambda rng, x, unit: sd * (rng.exponential(size=len(x)) - 1)


def ar1(sd, coefficient):
    def noise(rng, x, unit):
        steps = rng.normal(size=len(x))
        for i in range(1, len(x)):
            steps[i] = coefficient * steps[i - 1] + np.sqrt(1 - coefficient**2) * steps[i]
        return (sd(x) if callable(sd) else sd) * steps

    return noise


def shared(between, within):
    return lambda rng, x, unit: (
        between * rng.normal(size=unit.max() + 1)[unit] + within * rng.normal(size=len(x))
    )


def units(count, inequality=0.0):
    """Labels for `count` clusters, the largest about `exp(inequality)` times the smallest."""
    sizes = exp(np.linspace(0, inequality, count))
    return lambda n: np.searchsorted(sizes.cumsum() / sizes.sum(), (np.arange(n) + 0.5) / n)


@dataclass(frozen=True)
class World:
    name: str
    curve: Callable
    noise: Callable | None  # None for a yes-or-no outcome, whose chance is the curve
    x: Callable = uniform
    rows: tuple[int, ...] = (100, 300)
    units: Callable | None = None
    x_shared: float = 0  # how much of x belongs to the unit and not the row
    clock: str = ""  # "years" or "dates": how x, from 0 to 1, is shown to lib
    weighted: bool = False
    serial: bool = False

    @property
    def independent(self):
        return self.units is None and not self.serial

    def draw_x(self, rng, n):
        x = self.x(rng, n)
        if self.units is None:
            return x, None
        unit = self.units(n)
        return self.x_shared * self.x(rng, n)[unit] + (1 - self.x_shared) * x, unit

    def draw_y(self, rng, x, unit, mean):
        if self.noise is None:
            return (rng.uniform(size=len(x)) < mean).astype(float)
        return mean + self.noise(rng, x, unit)

    def shown(self, x, n):
        if self.clock == "dates":
            seconds = np.rint(x * (n - 1) * 86400).astype("timedelta64[s]")
            return np.datetime64("2020-01-01") + seconds
        return np.round(1700 + x * (n - 1), 6) if self.clock else x

    def slope(self, x, n):
        rise = (self.curve(x + 1e-6) - self.curve(x - 1e-6)) / 2e-6
        return rise / (n - 1) if self.clock else rise


def line(x):
    return 1 + 2 * x


def wave(x):
    return sin(2 * pi * x)


def bump(x):
    return 2 * x + 2 * exp(-(((x - 0.5) / 0.12) ** 2))


def logistic(z):
    return 1 / (1 + exp(-z))


TUNING = [
    World("line", line, normal(0.5), rows=(60, 100, 300)),
    World("wave", wave, normal(0.3), rows=(60, 100, 300)),
    World("three waves", lambda x: sin(6 * pi * x), normal(0.4)),
    World("step", lambda x: tanh(10 * (x - 0.5)), normal(0.3)),
    World("bump", bump, normal(0.4)),
    World("uneven noise", wave, normal(lambda x: 0.1 + 0.7 * x)),
    World("skewed noise", lambda x: log(0.1 + x), skewed(0.5)),
    World("skewed x", lambda x: sin(5 * x), normal(0.3), lambda rng, n: rng.beta(1.2, 3, n)),
    World("tied x", wave, normal(0.4), lambda rng, n: rng.binomial(12, 0.55, n) / 12),
    World("gentle bend", lambda x: exp(1.5 * x), normal(0.6)),
    World("rare yes", lambda x: 0.05 + 0 * x, None),
    World("rising yes", lambda x: logistic(6 * (x - 0.5)), None),
    World("years, AR 0", wave, ar1(0.3, 0), even, clock="years"),
    World("years, AR 0.5", wave, ar1(0.3, 0.5), even, clock="years", serial=True),
    World("dates, AR 0.8", wave, ar1(0.3, 0.8), even, clock="dates", serial=True),
    World("line, AR 0.6", line, ar1(0.5, 0.6), even, clock="years", serial=True),
    World("20 clusters", wave, shared(0.3, 0.3), units=units(20)),
    World("30 unequal clusters", wave, shared(0.3, 0.3), units=units(30, 3), x_shared=0.8),
    World("40 clusters, one x each", wave, shared(0.3, 0.3), units=units(40, 1), x_shared=1),
    World("weights", wave, normal(0.3), weighted=True),
]


@cache
def real(name, x, y, span):
    """A data set's x, scaled to run from 0 to 1, with a fitted curve and its residuals."""
    table = lib.load_dataset(name)
    x = ((table[x] - table[x].min()) / (table[x].max() - table[x].min())).to_numpy()
    fit = lib.Loess(span).fit(x, table[y].to_numpy())
    return x, np.polynomial.Chebyshev.fit(x, fit.fitted, 4 if span > 1 else 14), fit.residuals


def borrowed(name, *data, rows):
    """Real x, and at each x a residual drawn from the 30 or more real rows nearest to it."""

    def noise(rng, x, unit):
        known, _, residuals = real(*data)
        levels, level = np.unique(x, return_inverse=True)
        drawn = np.empty(len(x))
        for i, value in enumerate(levels):
            distance = np.abs(known - value)
            near = residuals[distance <= np.partition(distance, 29)[29]]
            drawn[level == i] = rng.choice(near - near.mean(), np.sum(level == i))
        return drawn

    return World(
        name, lambda x: real(*data)[1](x), noise, lambda rng, n: rng.choice(real(*data)[0], n), rows
    )


def heavy(rng, x, unit):
    return 0.25 * rng.standard_t(4, len(x))


def counts(rng, x, unit):
    return rng.poisson(exp(2 * x)) - exp(2 * x)


def lingering_and_fresh(rng, x, unit):
    return ar1(0.3, 0.7)(rng, x, unit) + 0.2 * rng.normal(size=len(x))


def own_slopes(rng, x, unit):
    return shared(0.3, 0.2)(rng, x, unit) + shared(0.8, 0)(rng, x, unit) * (x - 0.5)


HELD_OUT = [
    borrowed("real wages", "wages", "school", "wage", 4, rows=(300, 3000)),
    borrowed("real crash test", "mcycle", "times", "accel", 0.35, rows=(133,)),
    World("flat", lambda x: 0 * x, normal(1), rows=(60, 1000)),
    World("hump, heavy tails", lambda x: 8 * x * exp(-4 * x), heavy, rows=(60, 300)),
    World("fading wave", lambda x: exp(-2 * x) * sin(12 * x), normal(0.2), rows=(200, 3000)),
    World("kink", lambda x: 2 * np.abs(x - 0.43), normal(0.3), rows=(200,)),
    World("counts", lambda x: exp(2 * x), counts, rows=(200,)),
    World(
        "lognormal x",
        lambda x: np.sqrt(x + 0.05),
        normal(lambda x: 0.1 + 0.1 * x),
        lambda rng, n: rng.lognormal(-1.5, 0.8, n),
        rows=(300,),
    ),
    World("rare, rising yes", lambda x: logistic(-4 + 3 * x), None, rows=(500,)),
    World("humped yes", lambda x: 0.2 + 0.5 * sin(pi * x) ** 2, None, rows=(300,)),
    World("years, AR 0.3", bump, ar1(0.4, 0.3), even, (60, 200), clock="years", serial=True),
    World(
        "dates, AR and fresh", exp, lingering_and_fresh, even, (1000,), clock="dates", serial=True
    ),
    World("10 clusters", np.cos, shared(0.4, 0.3), rows=(200,), units=units(10, 1), x_shared=0.3),
    World("50 clusters, own slopes", bump, own_slopes, rows=(600,), units=units(50, 2.5)),
    World(
        "25 clusters, sparse tail",
        np.sqrt,
        shared(0.3, 0.1),
        lambda rng, n: rng.gamma(2, 0.2, n),
        rows=(250,),
        units=units(25),
        x_shared=0.9,
    ),
]


def whole(count):
    return lambda rng, n: rng.integers(count, size=n)


def thinning(rng, n):
    return rng.choice(14, n, p=0.85 ** np.arange(14) / np.sum(0.85 ** np.arange(14)))


# For jumps in whole numbers: the mean at each (which may be drawn afresh), the rows, the cutoff.
FEW_VALUES = {
    "line": (lambda x, rng: x / 6, whole(12), 6),
    "wave": (lambda x, rng: wave(x / 11), whole(12), 6),
    "each value has its own quirk": (lambda x, rng: rng.normal(x / 23, 0.05), whole(24), 12),
    "flat, but for quirks": (lambda x, rng: rng.normal(0 * x, 0.05), whole(12), 6),
    "held out: wave, bell-shaped x": (
        lambda x, rng: wave(x / 12),
        lambda rng, n: rng.binomial(12, 0.55, n),
        7,
    ),
    "held out: growth": (lambda x, rng: exp(x / 4), whole(10), 5),
    "held out: S, cutoff between values": (lambda x, rng: 3 * logistic(x / 2 - 2), whole(12), 5.5),
    "held out: hump, thinning rows": (lambda x, rng: 2 * x * exp(-x / 3), thinning, 6),
    "held out: drifting slope": (
        lambda x, rng: rng.normal(0, 0.05, len(x)).cumsum().cumsum(),
        whole(16),
        8,
    ),
}


def walk(steps):
    return lambda rng, x, unit: steps(rng, x, unit).cumsum()


def walk_and_fresh(rng, x, unit):
    return rng.normal(size=len(x)).cumsum() + rng.normal(size=len(x))


WANDERING = [
    World(name, curve, noise, even, clock="years", serial=True)
    for name, curve, noise in [
        ("random walk", lambda x: 0 * x, walk(normal(1))),
        ("AR 0.95", lambda x: 0 * x, ar1(1, 0.95)),
        ("AR 0.8", lambda x: 0 * x, ar1(1, 0.8)),
        ("wave, AR 0.8", wave, ar1(0.3, 0.8)),
        ("wave, AR 0.5", wave, ar1(0.3, 0.5)),
        ("wave, AR 0", wave, ar1(0.3, 0)),
        ("held out: walk with drift and heavy tails", line, walk(heavy)),
        ("held out: walk whose steps grow", line, walk(normal(lambda x: 0.5 + x))),
        ("held out: walk whose steps linger", line, walk(ar1(1, 0.3))),
        ("held out: walk plus fresh noise", line, walk_and_fresh),
        ("held out: growth, AR 0.7", lambda x: exp(1.5 * x), ar1(0.5, 0.7)),
    ]
]
