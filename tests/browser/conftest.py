from urllib.parse import urlsplit

import engines
import in_page
import pytest
from engines import PATIENCE
from playwright.sync_api import expect, sync_playwright

from course_book.chromium import launch_chromium

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch_chromium(playwright)
        except FileNotFoundError as missing:
            engines.unavailable(str(missing))
        yield chromium
        chromium.close()


@pytest.fixture(scope="module", params=[engines.webkit, engines.firefox])
def other_browser(request, tmp_path_factory):
    """An `engines.Window` of WebKit, then of Firefox. The tests of one file share it."""
    with request.param(tmp_path_factory.mktemp("browser")) as window:
        window.resize(1280, 900)
        yield window


@pytest.fixture(scope="session")
def served_site(site):
    """The address of the built book on a local server."""
    with in_page.served(site) as address:
        yield address


@pytest.fixture(scope="session")
def bare_python(tmp_path_factory):
    """The address of a page that holds only `window.python`, a `PagePython`."""
    with in_page.served(in_page.write_bare_page(tmp_path_factory.mktemp("python"))) as address:
        yield address


@pytest.fixture(scope="module")
def python_page(browser, bare_python):
    """That page in Chromium. The tests of one file share it, and so start Python once."""
    with browser.new_page() as page:
        page.goto(bare_python)
        yield page


def is_outside(url):
    parts = urlsplit(url)
    return parts.scheme in ("http", "https") and parts.hostname not in ("127.0.0.1", "localhost")


@pytest.fixture
def open_page(browser):
    """Open a URL or a file. The test fails on a script error, missing file or outside request."""
    contexts, problems = [], []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def note_console(message):
        # JupyterLab asks its server for things that may rightly be absent.
        served = message.location["url"].startswith("http")
        if message.type == "error" and not (served and "Failed to load resource" in message.text):
            problems.append(f"console error: {message.text} ({message.location['url']})")

    def open_(url, **context_options):
        context = browser.new_context(**context_options)
        contexts.append(context)
        context.set_default_timeout(1000 * PATIENCE)
        context.route(is_outside, refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(f"script error: {error}"))
        page.on("console", note_console)
        page.goto(url if isinstance(url, str) else url.as_uri())
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not problems
