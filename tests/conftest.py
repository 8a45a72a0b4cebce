import os
from pathlib import Path

import matplotlib
import pytest
from book_pages import ROOT, build_book
from filelock import FileLock
from hypothesis import HealthCheck, settings

matplotlib.use("Agg")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--everywhere", action="store_true", help="also in Firefox, WebKit and Podman")


def pytest_configure(config):
    config.addinivalue_line("markers", "elsewhere: needs Firefox, WebKit or Podman")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Each core has a worker of its own.


def runs_elsewhere(test):
    sandbox = test.callspec.params.get("sandbox") if hasattr(test, "callspec") else None
    return sandbox == "podman" or bool({"other_browser", "podman"} & set(test.fixturenames))


@pytest.hookimpl(tryfirst=True)  # so that -m sees the mark
def pytest_collection_modifyitems(config, items):
    for test in filter(runs_elsewhere, items):
        test.add_marker("elsewhere")
        if not config.getoption("everywhere"):
            test.add_marker(pytest.mark.skip(reason="needs --everywhere"))

    # One worker builds the book at once, while the others take the files that do not need it.
    need_site = list(dict.fromkeys(test.path for test in items if "site" in test.fixturenames))
    items.sort(key=lambda test: (test.path not in need_site[:1], test.path in need_site))


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The folder of the book's HTML, built from the checkout once for all workers.

    To test a book that is already built, name its folder in the environment variable BOOK_SITE.
    """
    if built := os.environ.get("BOOK_SITE"):
        return Path(built).resolve()
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    with FileLock(shared / "book.lock"):
        if not (shared / "html").exists():
            build_book(ROOT, shared / "book").rename(shared / "html")
    return shared / "html"
