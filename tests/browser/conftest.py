import warnings
from contextlib import contextmanager
from urllib.parse import urlsplit

import engines
import in_page
import pytest
from engines import PATIENCE
from playwright.sync_api import Error, expect, sync_playwright

from course_book.chromium import launch_chromium

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="module")
def running_chromium():
    """A function that gives this file's Chromium, and starts another if that one has died."""
    started = []

    def running():
        if not started or not started[-1].is_connected():
            try:
                started.append(launch_chromium(playwright))
            except FileNotFoundError as missing:
                engines.unavailable(str(missing))
        return started[-1]

    with sync_playwright() as playwright:
        yield running
        for chromium in started:
            chromium.close()


@pytest.fixture(scope="module")
def browser(running_chromium):
    return running_chromium()


@pytest.fixture
def other_browser(other_window):
    """An `engines.Window` of WebKit, then of Firefox. A failure of Python there is reported."""
    yield other_window
    for failure in other_window.evaluate("window.PagePython?.failures.splice(0) ?? []"):
        warnings.warn(f"Python failed in the page: {failure}", stacklevel=1)


@pytest.fixture(scope="module", params=[engines.webkit, engines.firefox])
def other_window(request, tmp_path_factory):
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


@contextmanager
def watched_pages(running_chromium):
    """A function that opens a URL or a file, and a list of what goes wrong in those pages."""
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
        browser = running_chromium()
        try:
            return load(browser, url, context_options)
        except Error:
            if browser.is_connected():
                raise
            # Chromium itself has been seen to die soon after it starts. The page gets one more try.
            return load(running_chromium(), url, context_options)

    def load(browser, url, context_options):
        context = browser.new_context(**context_options)
        contexts.append(context)
        context.set_default_timeout(1000 * PATIENCE)
        context.route(is_outside, refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(f"script error: {error}"))
        page.on("console", note_console)
        page.goto(url if isinstance(url, str) else url.as_uri())
        return page

    yield open_, problems
    for context in contexts:
        if context.browser.is_connected():
            context.close()


@pytest.fixture
def open_page(running_chromium):
    """Open a URL or a file. The test fails on a script error, missing file or outside request."""
    with watched_pages(running_chromium) as (open_, problems):
        yield open_
    assert not problems


@pytest.fixture(scope="module")
def kept_pages(running_chromium):
    with watched_pages(running_chromium) as (open_, problems):
        yield open_, problems, {}


@pytest.fixture
def shared_page(kept_pages):
    """As `open_page`, but a page stays as it is for the file's next tests, until two more open."""
    open_, problems, kept = kept_pages

    def share(url, **context_options):
        key = repr((url, context_options))
        if key not in kept or kept[key].is_closed():
            kept[key] = open_(url, **context_options)
            for old in list(kept)[:-2]:
                kept.pop(old).context.close()
        return kept[key]

    yield share
    found, problems[:] = problems[:], []
    assert not found
