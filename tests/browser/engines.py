"""Safari's engine and Firefox, behind a few of the calls that Playwright has for Chromium.

Playwright drives only its own builds of these two. Debian's are driven by Selenium and by
Mozilla's Marionette.
"""

import io
import os
import shutil
import time
from contextlib import contextmanager
from functools import partial

import pytest
from PIL import Image

PATIENCE = 180  # Seconds. Only a failing test waits this long, however busy the machine is.
CALL = """const [argument, done] = arguments;
    (async () => {{
        const value = ({script});
        return typeof value === "function" ? value(argument) : value;
    }})().then((value) => done({{ value }}), (error) => done({{ error: String(error) }}));"""

# These drivers aim first and click later, without waiting for the page to be drawn, or to be still.
CENTRED_AND_STILL = """async (selector) => {
    const element = document.querySelector(selector);
    if (!element || document.readyState !== "complete") return false;
    await document.fonts.ready;
    element.scrollIntoView({ block: "center", behavior: "instant" });
    const top = element.getBoundingClientRect().top;
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
    return element.getBoundingClientRect().top === top;
}"""


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name, package):
    return shutil.which(name) or unavailable(f"{name} was not found. Install Debian's {package}.")


def eventually(condition, description):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"never true: {description}"
        time.sleep(0.1)
    return value


class Window:
    """One browser window. `driver` is Selenium's or Marionette's, which are much alike."""

    def __init__(self, driver, navigate, run_script, photograph):
        self.driver, self._navigate, self._run_script = driver, navigate, run_script
        self._photograph = photograph

    def goto(self, url):
        self._navigate(url if isinstance(url, str) else url.as_uri())
        return self

    def evaluate(self, script, argument=None):
        """The value of a JavaScript expression, or of a function of `argument`, once awaited."""
        result = self._run_script(CALL.format(script=script), argument)
        assert "error" not in result, result["error"]
        return result.get("value")

    def wait_for_function(self, script, arg=None):
        return eventually(lambda: self.evaluate(script, arg), f"{script} of {arg!r}")

    def find(self, selector):
        """The first match, once there is one. It has `click`, `clear`, `send_keys` and `text`."""
        self.wait_for_function(CENTRED_AND_STILL, selector)
        return self.driver.find_element("css selector", selector)

    def screenshot(self, selector):
        """The first match as an image. It is cut from the window's, which WebKit gets right."""
        self.find(selector)
        box = self.evaluate(
            "s => document.querySelector(s).getBoundingClientRect().toJSON()", selector
        )
        window = Image.open(io.BytesIO(self._photograph()))
        return window.crop([box[side] for side in ("left", "top", "right", "bottom")])

    def resize(self, width, height):
        self.driver.set_window_rect(width=width, height=height)
        self.wait_for_function("width => Math.abs(innerWidth - width) < 100", width)


@contextmanager
def webkit(folder):
    path = program("WebKitWebDriver", "webkit2gtk-driver")
    program("Xvfb", "xvfb")
    from pyvirtualdisplay import Display
    from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

    with Display(size=(1400, 1000), manage_global_env=False) as display:
        # A test machine has no graphics card.
        environment = {**display.env(), "HOME": str(folder), "LIBGL_ALWAYS_SOFTWARE": "1"}
        service = WebKitGTKService(path, env=environment)
        with WebKitGTK(options=WebKitGTKOptions(), service=service) as driver:
            driver.command_executor.client_config.timeout = 2 * PATIENCE
            driver.set_script_timeout(PATIENCE)
            yield Window(
                driver, driver.get, driver.execute_async_script, driver.get_screenshot_as_png
            )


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
        yield Window(
            driver,
            driver.navigate,
            run_script,
            partial(driver.screenshot, format="binary", full=False),
        )
    finally:
        driver.cleanup()
