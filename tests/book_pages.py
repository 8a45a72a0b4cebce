"""The book's pages, as `_toc.yml` lists them, and how to build them."""

import subprocess
import sys
from pathlib import Path

from sphinx_external_toc.parsing import parse_toc_yaml

ROOT = Path(__file__).parents[1]
PAGES = sorted(parse_toc_yaml(ROOT / "_toc.yml"))
NOTEBOOKS = [page for page in PAGES if (ROOT / f"{page}.ipynb").exists()]
CHAPTERS = [page for page in PAGES if page.startswith("notebooks/")]
READING_ORDER = sorted(CHAPTERS, key=(ROOT / "_toc.yml").read_text("utf-8").index)


def build_book(source, output):
    """Build with warnings as errors, and return the folder of HTML."""
    jupyter_book = Path(sys.executable).with_name("jupyter-book")
    command = [jupyter_book, "build", source, "--path-output", output, "-qW", "--keep-going"]
    build = subprocess.run(command, capture_output=True, text=True)
    assert build.returncode == 0, build.stderr[-6000:]
    return output / "_build" / "html"
