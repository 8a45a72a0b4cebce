"""Web servers for the parts of the book that run Python, which file:// cannot."""

import shutil
from contextlib import contextmanager
from functools import partial
from http.server import ThreadingHTTPServer
from threading import Thread

from book_pages import ROOT
from engines import PATIENCE

import run
from course_book.page_python import write_runtime

BARE_PAGE = """<!doctype html><meta charset="utf-8"><title>Python</title><p id="status"></p>
<script src="python/python.js"></script>
<script>window.python = new PagePython(document.querySelector("#status"));</script>"""
CALL = """([name, keywords, patience]) => {
    const timer = setTimeout(() => python.stop(), patience);
    return python.call(name, keywords).finally(() => clearTimeout(timer));
}"""


@contextmanager
def served(folder):
    """The address of `folder`, served as `run.py serve` does it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(run.Pages, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def write_bare_page(folder):
    """A page that holds only `window.python`, so that a test of it needs no built book."""
    shutil.copytree(ROOT / "book" / "_static" / "python", folder / "python")
    write_runtime(folder / "python" / "runtime")
    (folder / "index.html").write_text(BARE_PAGE, "utf-8")
    return folder


def call(page, function, **keywords):
    return page.evaluate(CALL, [function, keywords, 1000 * PATIENCE])
