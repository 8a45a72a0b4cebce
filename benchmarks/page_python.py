"""Measure Python in the page, and print its table of docs/budgets.md.

Run it on a quiet machine: python run.py bench page_python [A BUILT SITE]
"""

import gzip
import os
import re
import sys
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread

from budgets import ROOT, time_build
from playwright.sync_api import Browser, Page, sync_playwright

import run
from course_book.chromium import launch_chromium
from course_book.exercises import read_exercises

CHAPTERS = sorted(ROOT.glob("notebooks/*.ipynb"))
VISITS = 3

# Seconds from the click until Python is ready, and until the verdict shows.
CHECK = """(code) => new Promise((resolve) => {
    const exercise = document.querySelector(".exercise[data-checked]");
    exercise.querySelector("textarea").value = code;
    const start = performance.now();
    let ready;
    new MutationObserver((_, observer) => {
        const seconds = (performance.now() - start) / 1000;
        if (!exercise.querySelector("progress")) ready ??= seconds;
        if (!exercise.querySelector(".exercise-output > *")) return;
        observer.disconnect();
        resolve([ready, seconds, exercise.querySelector(".exercise-output").textContent]);
    }).observe(exercise, { subtree: true, childList: true });
    exercise.querySelector(".exercise-run").click();
})"""
RUN_EACH = """async (exercises) => {
    const python = new PagePython(), seconds = [];
    await python.call("numpy.sum", { a: [] });
    for (const exercise of exercises) {
        const start = performance.now();
        await python.call("page.exercise.run", exercise);
        seconds.push((performance.now() - start) / 1000);
    }
    return seconds;
}"""


def check(page: Page, code: str) -> tuple[float, float]:
    ready, seconds, output = page.evaluate(CHECK, code)
    assert "Right." in output, output
    return ready, seconds


def first_visit(browser: Browser, address: str) -> list[float]:
    """With an empty cache, the seconds to start, to a first check and to a second."""
    solution = next(e.solution for e in read_exercises(CHAPTERS[0]) if e.checked)
    with browser.new_page() as page:
        page.goto(address)
        page.wait_for_selector("html.settled")
        return [*check(page, solution), check(page, solution)[1]]


def gzipped(paths: list[Path]) -> int:
    return sum(len(gzip.compress(path.read_bytes())) for path in paths)


def measure(site: Path) -> None:
    chapter = f"notebooks/{CHAPTERS[0].stem}.html"
    html = (site / chapter).read_text("utf-8")
    scripts = [site / name for name in set(re.findall(r"_static/python/[\w.-]+", html))]
    runtime = list(site.glob("_static/python/runtime/*"))
    exercises = [
        {"code": exercise.solution}
        for notebook in CHAPTERS
        for exercise in read_exercises(notebook)
    ]
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(run.Pages, directory=site))
    Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/{chapter}"
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        visits = [first_visit(browser, address) for _ in range(VISITS)]
        page = browser.new_page()
        page.goto(address)
        each = page.evaluate(RUN_EACH, exercises)
        version = browser.version

    start, first, second = map(median, zip(*visits, strict=True))
    stored = sum(path.stat().st_size for path in runtime)
    figures = {
        "Fetched by a reader who runs no Python, gzipped": f"{gzipped(scripts) / 1e3:.0f} KB",
        "Fetched at the first run, gzipped": f"{gzipped(runtime) / 1e6:.1f} MB",
        "The same, from a server that does not compress": f"{stored / 1e6:.1f} MB",
        "From the click until Python is ready": f"{start:.1f} s",
        "From the click to the first verdict": f"{first:.1f} s",
        "To the next verdict": f"{second:.2f} s",
        f"The slowest of the {len(each)} exercises, once Python is ready": f"{max(each):.1f} s",
    }
    print("| Figure | Measured |\n| --- | ---: |")
    print(*(f"| {name} | {value} |" for name, value in figures.items()), sep="\n")
    print(f"\nMeasured on {os.cpu_count()} cores, Chromium {version}.")


if __name__ == "__main__":
    if sys.argv[1:]:
        measure(Path(sys.argv[1]).resolve())
    else:
        with TemporaryDirectory() as folder:
            time_build(Path(folder))
            measure(Path(folder, "_build", "html"))
