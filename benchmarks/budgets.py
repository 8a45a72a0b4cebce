"""Measure the book against its budgets, and print the table of docs/budgets.md.

Run it on a quiet machine: python run.py bench budgets
"""

import gzip
import os
import platform
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat
import psutil
from nbclient import NotebookClient
from playwright.sync_api import Page, sync_playwright

from course_book.chromium import launch_chromium

ROOT = Path(__file__).parents[1]
BUILD_BUDGET = 120
BUDGETS = {"Redraw (ms)": 1000 / 60, "Gzipped (KB)": 300, "Run (s)": 15, "Memory (MB)": 1000}

# Step each control through its range. A redraw lasts from the input event, at the start of a frame,
# to the first task after that frame is painted.
REDRAW = """async (root) => {
    const times = [];
    root.scrollIntoView({ behavior: "instant" });
    const steps = [...root.querySelectorAll("input")].flatMap((input) =>
        input.type === "radio"
            ? [[input, { checked: true }]]
            : Array.from({ length: +input.max + 1 }, (_, value) => [input, { value }]));
    for (const [input, change] of steps) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        Object.assign(input, change).dispatchEvent(new Event("input", { bubbles: true }));
        await scheduler.postTask(() => {}, { priority: "user-blocking" });
        times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b)[Math.floor(0.95 * times.length)];
}"""
PEAK_KILOBYTES = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"


def time_build(output: Path) -> float:
    command = [Path(sys.executable).with_name("jupyter-book"), "build", ROOT, "-W", "-q"]
    start = perf_counter()
    subprocess.run([*command, "--path-output", output], check=True, stdout=subprocess.DEVNULL)
    return perf_counter() - start


def time_redraw(page: Page, html: Path) -> float:
    """The 95th percentile of the page's slowest explorer, in milliseconds."""
    page.goto(html.as_uri())
    page.wait_for_selector("html.settled", state="attached")
    return max(float(root.evaluate(REDRAW)) for root in page.locator(".lib-explorer:visible").all())


def gzipped(file: Path) -> float:
    return len(gzip.compress(file.read_bytes())) / 1000


def run_on_one_core(path: Path) -> tuple[float, float]:
    """Seconds from starting a kernel to its last cell, and its peak memory in MB."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK_KILOBYTES))
    process = psutil.Process()
    cores = process.cpu_affinity()
    process.cpu_affinity(cores[:1])  # The kernel inherits it.
    start = perf_counter()
    NotebookClient(notebook).execute(cwd=path.parent, stderr=subprocess.DEVNULL)
    seconds = perf_counter() - start
    process.cpu_affinity(cores)
    return seconds, int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6


def show(value: float, budget: float) -> str:
    text = f"{value:.1f}" if budget < 100 else f"{value:.0f}"
    return text if value <= budget else f"**{text} (over)**"


def main() -> None:
    if sys.platform != "linux":
        sys.exit("This benchmark needs Linux, to hold a notebook to one core.")
    notebooks = sorted(ROOT.glob("notebooks/*.ipynb"))
    figures = {}
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        build = time_build(Path(folder))
        browser = launch_chromium(playwright)
        page = browser.new_page()
        site = Path(folder, "_build", "html")
        for path in notebooks:
            html = site / "notebooks" / f"{path.stem}.html"
            figures[path] = [time_redraw(page, html), gzipped(html)]
        welcome = site / "book" / "welcome.html"
        opening = [time_redraw(page, welcome), gzipped(welcome)]
        index, course = gzipped(site / "passages.js"), (site / "course.zip").stat().st_size / 1000
        machine = f"{os.cpu_count()} {platform.machine()} cores, Chromium {browser.version}"

    lines = [["Chapter", *BUDGETS], ["---", *["---:"] * len(BUDGETS)]]
    lines.append(["Welcome", *map(show, opening, BUDGETS.values(), strict=False), "", ""])
    for path in notebooks:
        values = [*figures[path], *run_on_one_core(path)]
        lines.append([path.stem, *map(show, values, BUDGETS.values(), strict=False)])
    lines.append(["*Budget*", *(show(budget, budget) for budget in BUDGETS.values())])
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    report = (
        f"{table}\n\nThe whole book builds in {show(build, BUILD_BUDGET)} s, against a budget of "
        f"{BUILD_BUDGET} s. The search index is {index:.0f} KB gzipped, and the course's zip "
        f"{course:.0f} KB.\n\nMeasured on {machine}, Python {platform.python_version()}."
    )
    print(report)
    sys.exit("(over)" in report)


if __name__ == "__main__":
    main()
