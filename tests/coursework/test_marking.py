"""The page that ``mark`` opens, used by keyboard in a real browser."""

import http.client
import os
import re
import threading

import pytest
from classroom import TINY, feedback, read_csv, save, solved, totals
from playwright.sync_api import expect, sync_playwright

from course_book.chromium import launch_chromium
from coursework.grade.desk import Desk
from coursework.grade.marking.pile import pile
from coursework.grade.marking.server import Server
from coursework.grade.reports.pages import criteria, markdown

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
    with Desk(out, "mark") as desk, Server(desk) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        try:
            browser = launch_chromium(playwright)
        except FileNotFoundError as missing:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
        expect.set_options(timeout=60_000)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, server):
    with browser.new_context() as context:
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        context.set_default_timeout(60_000)
        yield open_tab(context, server)
    assert not errors


def open_tab(context, server):
    page = context.new_page()
    page.goto(server.url)
    expect(page.locator("#who")).to_have_text("Answer 1")
    return page


def saved(page, *keys):
    press(page, *keys)
    expect(page.locator("#saved")).to_have_text("Saved")


def recorded(out, column="q4"):
    """In the page's order."""
    with Desk(out, "look") as desk:
        rows = desk.standings()
        return [rows[answer["student"]].marks.get(column) for answer in pile(desk)["answers"]]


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
    expect(page.locator("#saved")).to_have_text("Enter saves")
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


def test_a_stale_tab_puts_back_nothing_and_is_told_of_a_clash(page, server, out):
    other = open_tab(page.context, server)
    saved(page, "f")
    saved(other, "c", "a", "Escape")
    assert recorded(out) == ["3", None]
    expect(other.locator("#points")).to_have_value("3")

    (out / "marks.csv").write_text("id,q4\na,1\nb,1\n")
    saved(other, "c", "b", "Escape")
    assert recorded(out) == ["1", "1"]
    press(page, "0")
    expect(page.locator("#trouble")).to_contain_text("made 1 elsewhere, and you gave 0")
    expect(page.locator("#saved")).to_have_text("Not saved")
    assert recorded(out) == ["1", "1"] and recorded(out, "q4 comment")[0] in ("ab", "ba")
    saved(page, "0")  # now that they have seen it
    assert recorded(out) == ["0", "1"]


def test_a_stray_key_changes_no_mark_and_a_change_can_be_undone(page, out):
    page.click("#tick-0")
    saved(page, "Space", "j", "Space")
    page.focus("#tick-1")
    saved(page, "k", "Space")
    assert recorded(out) == ["1", None]
    press(page, "m", "3", "/", "4", "Enter")
    expect(page.locator("#trouble")).to_contain_text("'3/4', and must be a number from 0 to 3")
    expect(page.locator("#points")).to_have_value("1")
    assert recorded(out) == ["1", None]
    saved(page, "f", "j", "0")
    assert recorded(out) == ["3", "0"]
    saved(page, "z", "z")
    expect(page.locator("#who")).to_have_text("Answer 1")
    assert recorded(out) == ["1", ""]


def test_finish_says_only_what_is_true(page, server, out):
    saved(page, "f")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.click("#finish")
    page.on("dialog", lambda dialog: dialog.accept())
    (out / "problems.csv").unlink()
    (out / "problems.csv").mkdir()  # so that it cannot be written
    page.click("#finish")
    expect(page.locator("#trouble")).to_contain_text("Not finished")
    (out / "problems.csv").rmdir()
    page.click("#finish")
    expect(page.locator("h1")).to_have_text("Stopped. Students still to mark: 1")
    assert sorted(totals(out).values()) == ["", "10", "7"]


def test_finished_means_that_the_gradebook_and_the_summary_are_written(page, out):
    press(page, "f", "j", "1")
    page.click("#finish")
    expect(page.locator("h1")).to_have_text("Finished")
    assert sorted(totals(out).values()) == ["", "10", "8"]
    page.goto((out / "summary.html").as_uri())
    expect(page.locator("tbody").last).to_have_text(
        re.compile(r"In words\s+2.0 / 3\s+50%\s+Quotes mean.\s+100%\s+Says why.\s+50%")
    )


def test_no_mark_is_counted_after_mark_has_stopped(page, server):
    server.shutdown()
    server.server_close()
    press(page, "f")
    expect(page.locator("#trouble")).to_contain_text("'mark' has stopped")
    press(page, "j", "f")
    expect(page.locator("#count")).to_have_text("0 of 2 marked")
    expect(page.locator("#points")).to_have_value("")
    expect(page.locator("#finish")).to_be_disabled()


def test_the_page_is_closed_to_other_sites(server):
    def status(method, path, **headers):
        connection = http.client.HTTPConnection(*server.server_address)
        connection.request(method, path, "{}" if method == "POST" else None, headers)
        return connection.getresponse().status

    ours = f"/{server.token}"
    assert server.server_address[0] == "127.0.0.1"
    assert (status("POST", f"{ours}/pile"), status("POST", f"{ours}/mark")) == (200, 400)
    assert status("POST", "/pile") == status("POST", "/guess/pile") == status("GET", "/") == 403
    assert status("POST", f"{ours}/pile", Host="other.test") == 403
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
