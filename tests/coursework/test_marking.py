"""The page that ``mark`` opens, used by keyboard in a real browser."""

import http.client
import os
import threading

import pytest
from classroom import TINY, feedback, read_csv, save, solved, totals
from playwright.sync_api import expect, sync_playwright

from course_book.chromium import launch_chromium
from coursework.grade.desk import open_desk
from coursework.grade.marking.pile import criteria
from coursework.grade.marking.server import Server
from coursework.grade.reports.pages import markdown

pytestmark = pytest.mark.usefixtures("quick_scores")
ANSWER = r"**Bold**, $\bar{x} < 2$, $5 and $6. <img src=x onerror=alert(1)> ![a](x) [b](x)"
RUBRIC = "- Quotes `mean`.\n- Says why.\n- Is brief."


@pytest.fixture
def out(release_tiny, tiny, tmp_path, command):
    text = TINY.read_text("utf-8").replace(
        "The rubric gives three marks for quoting `mean`.", RUBRIC
    )
    (tmp_path / "tiny.md").write_text(text, "utf-8")
    out = release_tiny("id,name\na,Ann Roe\nb,Bo Lee\nc,Cy Poe\n", tmp_path / "tiny.md")
    for student in "ab":
        notebook = solved(tiny, answer=ANSWER)
        notebook["cells"].append({"cell_type": "markdown", "source": "An afterthought."})
        save(tmp_path / "in" / f"{student}.ipynb", notebook)
    command("grade", out, tmp_path / "in")
    return out


@pytest.fixture
def server(out):
    with open_desk(out, "mark") as desk, Server(desk) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def page(server):
    with sync_playwright() as playwright:
        try:
            browser = launch_chromium(playwright)
        except FileNotFoundError as missing:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
        page, errors = browser.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        expect.set_options(timeout=60_000)
        page.set_default_timeout(60_000)
        page.goto(server.url)
        yield page
        browser.close()
    assert not errors


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_marking_by_keyboard_is_saved_as_it_goes(page, out, command):
    expect(page.locator("#who")).to_have_text("Answer 1")
    assert page.locator("#answer strong, #answer math").count() == 2
    assert page.locator("#answer img, #answer a").count() == 0
    expect(page.locator("#answer")).to_contain_text("$5 and $6. <img src=x")
    expect(page.locator("#elsewhere")).to_have_text("An afterthought.")
    expect(page.locator("#numbers tbody")).to_contain_text("mean")
    assert not {"Ann", "Bo"} & set(page.inner_text("body").split())

    press(page, "1", "2", "2", "c")
    page.keyboard.type("Say why, in 1 or 2 lines.")
    press(page, "Control+Enter", "h")
    first = "a" if "Ann Roe" in page.inner_text("#who") else "b"
    press(page, "n", "q", "m", "2", "5")
    expect(page.locator("#count")).to_have_text("1 of 2 marked")  # 25 is no mark, and nor is the 2
    press(page, "Backspace", "Enter")
    expect(page.locator("#saved")).to_have_text("Saved")

    page.reload()
    expect(page.locator("#count")).to_have_text("2 of 2 marked")
    expect(page.locator("#tick-1")).to_have_attribute("aria-pressed", "mixed")
    expect(page.locator("#reuse-0")).to_have_attribute("aria-pressed", "true")
    command("grade", out)  # while the page is still open
    second = "b" if first == "a" else "a"
    assert totals(out) == {first: "8.5", second: "9", "c": ""}
    assert "Part 2: half marks" in feedback(out, first)
    assert "Say why, in 1 or 2 lines." in feedback(out, second)
    assert {row["id"]: row["q4"] for row in read_csv(out / "marks.csv")}[first] == "1.5"


def test_the_page_is_closed_to_other_sites(server):
    def status(method, path, **headers):
        connection = http.client.HTTPConnection(*server.server_address)
        connection.request(method, path, "{}" if method == "POST" else None, headers)
        return connection.getresponse().status

    ours = f"/{server.token}"
    assert server.server_address[0] == "127.0.0.1"
    assert (status("GET", f"{ours}/pile"), status("POST", f"{ours}/mark")) == (200, 400)
    assert status("GET", "/pile") == status("GET", "/guess/pile") == 403
    assert status("GET", f"{ours}/pile", Host="other.test") == 403
    assert status("POST", f"{ours}/mark", Origin="http://other.test") == 403
    assert status("GET", f"{ours}/../server.py") == 403


@pytest.mark.parametrize(
    "text",
    [
        r"$\text{<script>alert(1)</script>}$",
        r"$\text{&lt;script&gt;}$",
        r"$\href{javascript:alert(1)}{x}$",
        r"$\style{position:fixed}{x}$",
        r"$$\frac{<script>$$",
    ],
)
def test_maths_carries_nothing_live(text):
    assert not [live for live in ("<script", "href=", "style=") if live in markdown(text)]


def test_a_rubrics_table_gives_the_ticks():
    rubric = "Before.\n\n| Part | For |\n|---|---|\n| 1 | Says why. |\n| 2 | Is brief. |\n\nAfter."
    assert criteria(rubric) == (["Says why.", "Is brief."], "Before.\n\n\nAfter.")
    assert criteria("Use judgement.") == ([], "Use judgement.")
