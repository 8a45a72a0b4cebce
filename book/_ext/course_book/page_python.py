"""Put Pyodide, NumPy and `lib` among the site's own files, for `_static/python/worker.js`."""

import hashlib
import json
import shutil
import subprocess
import zipfile
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.util import logging

from course_book import pyodide
from course_book.archive import course_files

PACKAGES = [pyodide.ROOT / "lib", pyodide.PINS / "page"]


def write_runtime(folder: Path) -> None:
    shutil.copytree(pyodide.fetched(), folder, dirs_exist_ok=True)
    with zipfile.ZipFile(folder / "lib.zip", "w") as archive:
        for path in course_files(pyodide.ROOT, []):  # A stray file in lib stays unpublished.
            for package in filter(path.is_relative_to, PACKAGES):
                # The entry has no date, so that the archive's digest changes only with its code.
                entry = zipfile.ZipInfo(path.relative_to(package.parent).as_posix())
                archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)

    files = {name: describe(folder / name) for name in [*pyodide.KEPT, "packages.zip", "lib.zip"]}
    manifest = {"version": files["pyodide.asm.wasm"]["digest"], "files": files}
    (folder / "files.json").write_text(json.dumps(manifest), "utf-8")


def describe(path: Path) -> dict[str, object]:
    content = path.read_bytes()
    return {"size": len(content), "digest": hashlib.sha256(content).hexdigest()[:12]}


def add_runtime(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    folder = Path(app.outdir, "_static", "python", "runtime")
    try:
        write_runtime(folder)
    except pyodide.NoNode as advice:  # No warning, which would fail a book that is otherwise whole.
        logging.getLogger(__name__).info(str(advice))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "files.json").write_text(json.dumps({"lacks": str(advice)}), "utf-8")
    except subprocess.CalledProcessError as failure:
        logging.getLogger(__name__).warning(
            "Python for the page could not be fetched, so the exercises will not run there. "
            "The first build needs PyPI and npm: check the connection, and build again.\n%s",
            failure.stderr.decode(errors="replace")[-1500:],
        )


def add_scripts(app: Sphinx, page: str, *_: Any) -> None:
    if page in app.env.found_docs and Path(app.env.doc2path(page)).suffix == ".ipynb":
        app.add_js_file("python/python.js", priority=400, loading_method="defer")
        app.add_css_file("python/python.css")


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", add_scripts)
    app.connect("build-finished", add_runtime)
