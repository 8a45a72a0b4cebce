"""Work that must give the same numbers in Pyodide as here. It may import only NumPy and `lib`."""

from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import lib
from lib.tables import read_columns


def sample(n):
    rng = np.random.default_rng(n)
    x = rng.uniform(0, 10, n)
    return x, np.sin(x) + rng.normal(0, 0.3, n)


def describe(fit, at):
    return [fit.predict(at), fit.df, fit.standard_error(at), fit.residuals[:20]]


def limits(band):
    return [band.estimate, band.lower, band.upper]


def fits():
    x, y = sample(300)
    models = [lib.Loess(0.3, degree) for degree in (0, 1, 2)]
    models += [lib.LocalRegression(1.0), lib.Linear(), lib.Polynomial(5), lib.Regressogram(8)]
    robust = lib.Loess(0.3, robust=True).fit(x, y).predict([1, 5, 9])
    return [robust, *(describe(model.fit(x, y), [1, 5, 9]) for model in models)]


def tied_and_weighted_rows():
    wages = lib.load_arrays("wages")
    fit = lib.Loess(0.4).fit(wages["school"], wages["wage"], weights=wages["exper"])
    return describe(fit, [8, 12, 16])


def rows_whose_count_squared_passes_32_bits():
    x, y = sample(70_000)
    chosen = lib.select_span(x, y, method="gcv", spans=[0.05, 0.5])
    return [describe(lib.Loess(0.1).fit(x, y), [1, 5, 9]), chosen.score, chosen.df]


def whole_numbers_beyond_32_bits():
    x = [5_000_000_000 + 100_000_000 * i for i in range(60)]
    y = np.arange(60) ** 2 % 17 * 100_000  # Their squares overflow.
    fit = lib.Loess(0.5).fit(x, y)
    return [describe(fit, x[10:12]), lib.mse(y, y[::-1]), lib.mape(y + 1, y[::-1])]


def dates_and_durations():
    _, y = sample(200)
    days = np.datetime64("2030-01-01") + np.arange(200) * np.timedelta64(30, "D")  # on past 2038
    columns = [days, days.astype("M8[s]"), days.astype("M8[ns]"), days - days[0]]
    columns.append([date(1890, 1, 1) + timedelta(400 * i) for i in range(200)])
    results = []
    for x in columns:
        fit = lib.Loess(0.3).fit(x, y)
        band = lib.bootstrap_band(fit, rng=1)
        results.append([describe(fit, x[150:153]), band.x[::25], band.upper[::25]])
    return results


def bands():
    x, y = sample(400)
    fit = lib.Loess(0.3).fit(x, y)
    choices = [{}, {"cluster": np.arange(400) % 25}, {"block": 10}]
    return [limits(lib.bootstrap_band(fit, at=[1, 5, 9], rng=1, **how)) for how in choices]


def span_selection():
    x, y = sample(200)
    choices = [{"method": method} for method in ("loo", "kfold", "gcv", "aicc")]
    choices += [{"cluster": np.arange(200) % 12}, {"block": 20}, {"robust": True}]
    chosen = [lib.select_span(x, y, spans=[0.1, 0.3, 0.9], rng=1, **how) for how in choices]
    return [[one.span, one.score, one.df] for one in [*chosen, lib.select_span(x, y)]]


def simulation():
    x, y = sample(500)
    population = lib.FinitePopulation(x.round(), y)
    study = lib.simulate(population, lib.Loess(0.5), n=80, at=[2, 5], rng=1)
    return [study.truth, study.curves]


def findings(curve):
    summary = curve.summary()
    bands = [curve.band(), curve.band(simultaneous=True), curve.slope()]
    numbers = [curve.span, curve.average_slope().upper, curve.linearity().p_value]
    return [numbers, *map(limits, bands), list(summary.findings.values())]


def smooth():
    x, y = sample(300)
    days = np.datetime64("2030-01-01") + np.arange(300) * np.timedelta64(30, "D")
    wages = lib.load_arrays("wages")
    controls = {name: wages[name] for name in ("exper", "sex")}
    curves = [
        lib.smooth(x, y),
        lib.smooth(x, y, cluster=3_000_000_000 + np.arange(300, dtype=np.int64) % 20),
        lib.smooth(days, y[np.argsort(x)]),
        lib.smooth(x, y > 0),
        lib.smooth(wages["school"], wages["wage"], controls=controls),
    ]
    step = lib.jump(x, y + (x > 5), 5)
    return [*map(findings, curves), limits(curves[0].prediction_band()), step.lower, step.upper]


def smooth_on_many_rows():
    x, y = sample(100_000)
    return findings(lib.smooth(x, y, cluster=np.arange(100_000) // 4))


def reading_columns():
    import openpyxl

    header = ["when", "people", "pay", "town"]
    texts = [
        "when,people,pay,town\n2040-02-29,8100000000,5.5,Zürich\n1890-01-01,3,,Köln\n",
        "Pay\n\nwhen;people;pay\n29.02.2040 13:30;8.100.000.000;5,5\n31.01.1890 00:00;3;1,25\n",
    ]
    book = openpyxl.Workbook()
    for row in [header, [date(2040, 2, 29), 8_100_000_000, 5.5, "Zürich"]]:
        book.active.append(row)
    with TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("clean.csv", "messy.csv", "book.xlsx")]
        paths[0].write_text(texts[0], "cp1252")
        paths[1].write_text(texts[1], "utf-16")
        book.save(paths[2])
        return [list(read_columns(path).columns.items()) for path in paths]


ALL = [
    fits,
    tied_and_weighted_rows,
    rows_whose_count_squared_passes_32_bits,
    whole_numbers_beyond_32_bits,
    dates_and_durations,
    bands,
    span_selection,
    simulation,
    smooth,
    smooth_on_many_rows,
    reading_columns,
]
