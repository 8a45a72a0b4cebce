"""The worker that runs Python in the page."""

import math

import pytest
from book_pages import ROOT
from in_page import call
from playwright.sync_api import expect

FAILURE = """([name, keywords]) =>
    python.call(name, keywords).then(() => null, (error) => [error.name, error.message])"""
ENDLESS = {"code": "while True: pass"}


def test_it_is_the_real_lib_on_numpy(python_page):
    code = "import sys\nprint(sys.platform, lib.load_arrays('wages')['wage'].size)"
    assert call(python_page, "page.exercise.run", code=code) == {"printed": "emscripten 3294\n"}


def test_arrays_come_back_as_lists_and_what_json_lacks_as_null(python_page):
    assert call(python_page, "numpy.array", object=[1, "nan", "inf"], dtype="f8") == [1, None, None]
    assert call(python_page, "numpy.array", object=["2024-02-29"], dtype="M8[D]") == ["2024-02-29"]
    assert call(python_page, "numpy.mean", a=[math.pi]) == math.pi


def test_a_file_arrives_as_bytes(python_page):
    script = "python.call('urllib.parse.quote', {string: new Uint8Array([65, 0, 255]), safe: ''})"
    assert python_page.evaluate(script) == "A%00%FF"


def test_an_exception_keeps_its_name_and_words_and_python_carries_on(python_page):
    name, message = python_page.evaluate(FAILURE, ["lib.load_arrays", {"name": "wags"}])
    assert name == "ValueError" and "got 'wags'" in message
    assert call(python_page, "numpy.sum", a=[1, 2]) == 3


def test_a_workbook_can_be_written_and_read(python_page):
    code = """
import io, openpyxl
book, file = openpyxl.Workbook(), io.BytesIO()
book.active.append(["café", 1.5])
book.save(file)
list(openpyxl.load_workbook(file).active.values)"""
    result = call(python_page, "page.exercise.run", code=code)
    assert result == {"printed": "[('café', 1.5)]\n"}


def test_nothing_is_fetched_until_asked_and_then_progress_shows(open_page, bare_python):
    page = open_page("about:blank")
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto(bare_python)
    assert [url for url in requests if "runtime" in url or "worker" in url] == []
    page.evaluate("""() => {
        window.seen = new Set();
        const status = document.querySelector("#status");
        new MutationObserver(() => {
            seen.add(status.textContent).add(status.querySelector("progress")?.value);
        }).observe(status, {subtree: true, childList: true, attributes: true});
    }""")
    call(page, "numpy.sum", a=[1])
    seen = page.evaluate("[...seen]")
    assert {"Fetching Python…", "Starting Python…"} <= set(seen)
    assert any(isinstance(share, float) and 0 < share < 1 for share in seen)
    expect(page.locator("#status")).to_be_empty()


@pytest.mark.parametrize("lost", ["worker.js", "packages.zip", "pyodide.asm.js"])
def test_a_failed_download_says_so_and_can_be_tried_again(open_page, bare_python, lost):
    page = open_page(bare_python)
    page.context.route(f"**/{lost}*", lambda route: route.fulfill(status=404), times=1)
    _, message = page.evaluate(FAILURE, ["numpy.sum", {"a": [1]}])
    assert message.startswith("Python could not start") and "try again" in message
    expect(page.locator("#status")).to_be_empty()
    if lost == "packages.zip":
        assert call(page, "numpy.sum", a=[1, 2]) == 3


def test_a_browser_that_cannot_compile_python_says_so(open_page, bare_python):
    page = open_page(bare_python)
    page.context.route("**/pyodide.asm.wasm*", lambda route: route.fulfill(body="not for me"))
    assert "This browser cannot run" in page.evaluate(FAILURE, ["numpy.sum", {"a": [1]}])[1]


@pytest.mark.parametrize("failures", [1, 2])
def test_webassembly_that_fails_to_start_gets_one_more_try(open_page, bare_python, failures):
    page = open_page(bare_python)
    worker = (ROOT / "book/_static/python/worker.js").read_text("utf-8")
    broken = f"WebAssembly.instantiateStreaming = async () => {{ throw Error('full') }};{worker}"
    page.context.route(
        "**/worker.js",
        lambda route: route.fulfill(body=broken, content_type="text/javascript"),
        times=failures,
    )
    if failures == 2:
        _, message = page.evaluate(FAILURE, ["numpy.sum", {"a": [1]}])
        assert message.startswith("Python could not start (full)")
        expect(page.locator("#status")).to_be_empty()
    assert call(page, "numpy.sum", a=[1, 2]) == 3
    assert page.evaluate("PagePython.failures") == ["full"] * failures


def test_a_book_built_without_node_says_so_in_the_page(open_page, bare_python):
    page = open_page(bare_python)
    page.context.route("**/files.json", lambda route: route.fulfill(json={"lacks": "Install it."}))
    _, message = page.evaluate(FAILURE, ["numpy.sum", {"a": [1]}])
    assert message == "This copy of the book was built without Python. Install it."


def stops_and_starts_afresh(page):
    assert call(page, "numpy.sum", a=[1, 2]) == 3
    stop = """async (endless) => {
        const ended = python.call("page.exercise.run", endless).catch((error) => error.name);
        setTimeout(() => python.stop(), 200);
        return ended;
    }"""
    assert page.evaluate(stop, ENDLESS) == "AbortError"
    assert call(page, "numpy.sum", a=[3, 4]) == 7


def test_an_endless_loop_can_be_stopped(python_page):
    stops_and_starts_afresh(python_page)


def test_an_endless_loop_can_be_stopped_in_other_browsers(other_browser, bare_python):
    stops_and_starts_afresh(other_browser.goto(bare_python))


def test_what_every_start_imports_is_already_compiled(python_page):
    code = "import json; [module.__file__[-4:] for module in (json, np, np.random)]"
    result = call(python_page, "page.exercise.run", code=code)
    assert result == {"printed": "['.pyc', '.pyc', '.pyc']\n"}
