"""A panel of results against a slider's values shows them only where the reader has been."""

import io

import numpy as np
import pytest
from engines import eventually
from PIL import Image

from lib.explorers.core import Axis, Explorer, Panel, Slider, line


@pytest.fixture
def file(tmp_path):
    curve = line([0, 10], [5, 5], colour="orange", size=6)
    panel = Panel("Result", Axis("x", 0, 10), Axis("y", 0, 10), [curve], trail="x")
    words = {"headline": "", "detail": "", "finding": ""}
    html = Explorer("", [Slider("x", "x", list(range(11)), start=6)], [panel], **words).to_html()
    (tmp_path / "trail.html").write_text(f"<!doctype html><meta charset=utf-8>{html}", "utf-8")
    return tmp_path / "trail.html"


def painted(image):
    """From where to where, in tenths of the plot, the orange curve is on the screen."""
    pixels = np.asarray(image.convert("RGB"), dtype=int)
    columns = np.flatnonzero((pixels[..., 0] - pixels[..., 2] > 150).any(axis=0))
    return np.rint(10 * columns[[0, -1]] / pixels.shape[1]).tolist() if len(columns) else []


def test_in_chromium_and_in_print(open_page, file):
    page = open_page(file)
    plot, slider = page.locator(".lib-plot"), page.locator(".lib-live input")
    slider.wait_for()

    def photograph():
        return Image.open(io.BytesIO(plot.screenshot()))

    assert painted(photograph()) == [6, 6]
    for stop, shown in ("8", [6, 8]), ("3", [3, 8]), ("5", [3, 8]):
        slider.fill(stop)
        assert painted(photograph()) == shown
    page.emulate_media(media="print")
    assert painted(photograph()) == [0, 10]


def test_in_other_browsers(other_browser, file):
    other_browser.goto(file).find(".lib-live input").send_keys("\ue011")  # Home
    eventually(lambda: painted(other_browser.screenshot(".lib-plot")) == [0, 6], "drawn to 6")
