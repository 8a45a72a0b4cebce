"""Time "Your own file" in Chromium, on loopback, and print a Markdown table.

Run ``python run.py book``, then ``python run.py bench own_file``. Another built site's folder may
follow.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

sys.path.extend(
    str(Path(__file__).parents[1] / name) for name in (".", "tests", "tests/browser", "book/_ext")
)

import numpy as np
import pandas as pd
from book_pages import ROOT
from in_page import served
from playwright.sync_api import Browser, sync_playwright

from course_book.chromium import launch_chromium

# Each time runs from the reader's event to the frame that shows its result.
TIMERS = """() => {
    const root = document.querySelector(".own-file");
    const frame = () => new Promise(requestAnimationFrame);
    window.until = async (done) => {
        while (!done()) await frame();
        await frame();
        return (performance.now() - window.began) / 1000;
    };
    for (const type of ["change", "input"])
        root.addEventListener(type, () => (window.began = performance.now()), true);
}"""
SHOWN = "selector => until(() => document.querySelector(selector))"
MOVE = """async (stop) => {
    await until(() => !document.querySelector(".own-file[aria-busy]"));
    const slider = document.querySelector(".own-file [type=range]");
    const panel = document.querySelector(".own-file .lib-main");
    slider.value = stop;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    return until(() => !panel.isConnected);
}"""


def save(rows: int, path: Path) -> Path:
    rng = np.random.default_rng(rows)
    x = rng.uniform(0, 10, rows)
    table = pd.DataFrame({"x": x, "y": np.sin(x) + rng.normal(0, 0.5, rows)}).round(4)
    table = table.assign(age=rng.integers(18, 90, rows), site=rng.choice(["North", "South"], rows))
    if path.suffix == ".xlsx":
        table.to_excel(path, index=False)
    else:
        table.to_csv(path, index=False)
    return path


def measure(browser: Browser, address: str, path: Path) -> list[str]:
    """On a first visit, with Python not yet fetched."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{address}/notebooks/08-your-own-data.html")
        page.evaluate(TIMERS)
        page.locator(".own-file").scroll_into_view_if_needed()
        page.set_input_files(".own-file [type=file]", path)
        first = page.evaluate(SHOWN, ".own-file .lib-main, .own-question p")
        if page.locator(".own-question p").count():
            return [f"Refused in {first:.1f} s", "", ""]
        findings = page.evaluate(SHOWN, ".own-findings dd")
        slider = page.locator(".own-file [type=range]")
        stops = range(0, int(slider.get_attribute("max") or 0) + 1, 3)
        moves = [page.evaluate(MOVE, i) for i in stops if str(i) != slider.input_value()]
        return [f"{first:.1f} s", f"{findings:.1f} s", f"{median(moves):.2f} s ({max(moves):.2f})"]


def main() -> None:
    site = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "_build" / "html"
    files = [(1000, "csv"), (1000, "xlsx"), (100_000, "csv"), (600_000, "csv"), (1_600_000, "csv")]
    print("| File | First curve | Findings | New span: median (worst) |\n|---|---|---|---|")
    with (
        served(site) as address,
        sync_playwright() as play,
        tempfile.TemporaryDirectory() as folder,
    ):
        browser = launch_chromium(play)
        for rows, kind in files:
            path = save(rows, Path(folder, f"table.{kind}"))
            name = f"{rows:,} rows, {kind}, {path.stat().st_size / 1e6:.2g} MB"
            print("|", " | ".join([name, *measure(browser, address, path)]), "|", flush=True)
        browser.close()


if __name__ == "__main__":
    main()
