import os
from pathlib import Path

import matplotlib
import pytest
from book_pages import ROOT, build_book
from hypothesis import HealthCheck, settings

matplotlib.use("Agg")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of the book's HTML, built from the checkout once per test run.

    To test a book that is already built, name its folder in the environment variable BOOK_SITE.
    """
    if built := os.environ.get("BOOK_SITE"):
        return Path(built).resolve()
    return build_book(ROOT, tmp_path_factory.mktemp("book"))
