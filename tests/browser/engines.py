"""Safari's engine and Firefox, behind a few of the calls that Playwright has for Chromium.

Playwright drives only its own builds of these two. Debian's are driven by Selenium and by
Mozilla's Marionette.
"""

import os
import shutil
import time
from contextlib import contextmanager

import pytest

PATIENCE = 180  # Seconds. Only a failing test waits this long, however busy the machine is.
CALL = """const [argument, done] = arguments;
    (async () => {{
        const value = ({script});
        return typeof value === "function" ? value(argument) : value;
    }})().then((value) => done({{ value }}), (error) => done({{ error: String(error) }}));"""


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name, package):
    return shutil.which(name) or unavailable(f"{name} was not found. Install Debian's {package}.")


class Window:
    """One browser window. `driver` is Selenium's or Marionette's, which are much alike."""

    def __init__(self, driver, navigate, run_script):
        self.driver, self._navigate, self._run_script = driver, navigate, run_script

    def goto(self, url):
        self._navigate(url if isinstance(url, str) else url.as_uri())
        return self

    def evaluate(self, script, argument=None):
        """The value of a JavaScript expression, or of a function of `argument`, once awaited."""
        result = self._run_script(CALL.format(script=script), argument)
        assert "error" not in result, result["error"]
        return result.get("value")

    def wait_for_function(self, script, arg=None):
        deadline = time.monotonic() + PATIENCE
        while not (value := self.evaluate(script, arg)):
            assert time.monotonic() < deadline, f"never true: {script}"
            time.sleep(0.1)
        return value

    def find(self, selector):
        """The first match, once there is one. It has `click`, `clear`, `send_keys` and `text`."""
        centre = """selector => {
            const element = document.querySelector(selector);
            element?.scrollIntoView({ block: "center", behavior: "instant" });
            return element !== null;
        }"""
        self.wait_for_function(centre, selector)
        return self.driver.find_element("css selector", selector)

    def resize(self, width, height):
        self.driver.set_window_rect(width=width, height=height)


@contextmanager
def webkit(folder):
    path = program("WebKitWebDriver", "webkit2gtk-driver")
    program("Xvfb", "xvfb")
    from pyvirtualdisplay import Display
    from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

    with Display(size=(1400, 1000), manage_global_env=False) as display:
        # A test machine has no graphics card.
        environment = {**display.env(), "HOME": str(folder), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        service = WebKitGTKService(path, env=environment)
        with WebKitGTK(options=WebKitGTKOptions(), service=service) as driver:
            driver.command_executor.client_config.timeout = 2 * PATIENCE
            driver.set_script_timeout(PATIENCE)
            yield Window(driver, driver.get, driver.execute_async_script)


@contextmanager
def firefox(folder):
    path = os.path.realpath(program("firefox-esr", "firefox-esr"))
    from marionette_driver.marionette import Marionette

    options = {"workspace": str(folder), "gecko_log": str(folder / "firefox.log")}
    driver = Marionette(bin=path, port=0, headless=True, startup_timeout=PATIENCE, **options)

    def run_script(script, argument):
        return driver.execute_async_script(script, [argument], sandbox=None)

    try:
        driver.start_session()
        driver.timeout.script = PATIENCE
        yield Window(driver, driver.navigate, run_script)
    finally:
        driver.cleanup()
