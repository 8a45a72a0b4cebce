"""The "Your own file" tool, on chapter 8's published page."""

import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import lib

CHAPTER = "notebooks/08-your-own-data.html"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}

RNG = np.random.default_rng(0)
DOSE = RNG.uniform(0, 10, 120).round(2)
TABLE = pd.DataFrame(
    {
        "<b>Größe</b>": DOSE,
        "$y$": (np.sin(DOSE) + RNG.normal(0, 0.3, 120)).round(2),
        "arm": RNG.choice(["<img src=x>", "b"], 120),
        "ward": RNG.integers(0, 20, 120),
        "day": [f"{1 + i % 12:02}.{1 + i // 12:02}.2024" for i in range(120)],
        "count": RNG.integers(3 * 10**9, 4 * 10**9, 120),  # more than 32 bits hold
    }
)
X, Y = TABLE.columns[:2]
MESSY = "Trial 4\n\n" + TABLE.to_csv(index=False, sep=";", decimal=",") + "Total;1;;;;\n"


@pytest.fixture
def page(open_page, served_site):
    return open_page(f"{served_site}/{CHAPTER}", **PHONE)


def choose(page, content, name="trial.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.set_input_files(".own-file [type=file]", file)


def settle(page, headline):
    expect(page.locator(".own-file .lib-headline")).to_have_text(headline)
    expect(page.locator(".own-file")).not_to_have_attribute("aria-busy", "true")


def download(page, kind):
    with page.expect_download() as started:
        page.click(f"[data-download-as={kind}]")
    return started.value.path()


def test_a_messy_file_from_its_question_to_its_downloads(page):
    requests = []
    page.context.on("request", lambda request: requests.append(request))
    choose(page, MESSY.encode("cp1252"))
    expect(page.locator(".own-question")).to_contain_text("looks like a summary")
    page.get_by_role("button", name="leave out").click()
    settle(page, "Used all 120 rows")
    expect(page.locator(".own-file .lib-main .lib-x-title")).to_have_text(X)

    page.select_option("[name=cluster]", "ward")
    page.select_option("[name=controls]", "count")
    settle(page, "Used all 120 rows")
    page.locator(".own-file [type=range]").press("End")
    expect(page.locator(".own-file .lib-detail")).to_contain_text("You set the span to 4")
    settle(page, "Used all 120 rows")
    curve = lib.smooth(TABLE[X], TABLE[Y], span=4, cluster=TABLE["ward"], controls=TABLE["count"])
    assert_allclose(pd.read_csv(download(page, "csv"))["lower 95%"], curve.band().lower, atol=1e-6)
    expect(page.locator(".own-slope dd")).to_have_text(curve.summary().findings["slope"])
    assert download(page, "png").read_bytes().startswith(b"\x89PNG")
    assert "skip_rows=[124]" in download(page, "py").read_text("utf-8")
    page.get_by_role("button", name="Let the data choose").click()
    expect(page.locator(".own-file .lib-detail")).to_contain_text("The data chose")

    page.select_option("[name=cluster]", "")
    page.select_option("[name=group]", "arm")
    page.select_option("[name=x]", "day")
    page.locator(".own-question").get_by_role("button", name="2 January 2024").click()
    settle(page, "Used all 120 rows")
    expect(page.locator(".own-findings summary").first).to_have_text("Findings for <img src=x>")
    expect(page.locator(".own-file .lib-main .lib-x-title")).to_contain_text("2024")

    assert page.locator(".own-file :is(a, b, img, mjx-container)").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    fetched = [r for r in requests if r.url.startswith("http")]
    assert all(r.method == "GET" and re.search("/_(static|images)/", r.url) for r in fetched)
    assert not Axe().run(page, ".own-file").response["violations"]


def test_a_table_can_be_pasted_dropped_or_a_workbook(page, tmp_path):
    send = """([type, text]) => {
        const data = new DataTransfer();
        if (type === "drop") data.items.add(new File([text], "dropped.csv"));
        else data.setData("text/plain", text);
        const event = Object.assign(new Event(type, { bubbles: true }), { clipboardData: data, dataTransfer: data });
        document.querySelector(".own-file textarea").dispatchEvent(event);
    }"""  # noqa: E501
    page.evaluate(send, ["paste", TABLE[:100].to_csv(index=False, sep="\t")])
    settle(page, "Used all 100 rows")
    page.evaluate(send, ["drop", TABLE[:90].to_csv(index=False)])
    settle(page, "Used all 90 rows")

    workbook = openpyxl.Workbook()
    for title, size in [("Pilot", 40), ("Main", 80)]:
        sheet = workbook.create_sheet(title)
        for row in [["x", "y"], [-99, 1], *TABLE[[X, Y]][:size].to_numpy().tolist()]:
            sheet.append(row)
    workbook.save(tmp_path / "trial.xlsx")
    page.set_input_files(".own-file [type=file]", tmp_path / "trial.xlsx")
    page.get_by_role("button", name="Main").click()
    page.locator(".own-question").get_by_role("button", name="keep as data").click()
    settle(page, "Used all 81 rows")
    page.get_by_text("How the file was read").click()
    page.fill("[name=missing]", "-99")
    page.press("[name=missing]", "Enter")
    settle(page, "Used 80 of 81 rows")

    page.select_option("[name=x]", "y")
    page.locator("article a.term").first.click()
    page.locator(".way-back").click()
    settle(page, "Used 80 of 81 rows")
    expect(page.locator("[name=x]")).to_have_value("y")


def test_work_can_be_stopped_and_taken_up_again(page):
    held = []
    page.context.route("**/worker.js", lambda route: held.append(route), times=1)
    choose(page, TABLE.to_csv(index=False).encode())
    page.click("[data-do=stop]")
    page.get_by_role("button", name="Try again").click()
    settle(page, "Used all 120 rows")


def test_a_huge_file_is_refused_before_python_is_fetched(page):
    choose(page, b"1,2\n" * 7_600_000)
    expect(page.locator(".own-question")).to_contain_text("up to 30 MB")
    assert not page.workers


def test_from_a_file_address_it_says_how_to_start_the_server(open_page, site):
    page = open_page(site / CHAPTER)
    expect(page.locator(".own-source")).to_contain_text("run.py serve")
    expect(page.get_by_role("button", name="Choose a file")).to_be_disabled()
    page.emulate_media(media="print")
    expect(page.locator(".own-file")).to_be_hidden()


def test_the_example_in_other_browsers(other_browser, served_site):
    other_browser.goto(f"{served_site}/{CHAPTER}")
    other_browser.evaluate("document.querySelector('[data-do=example]').click()")
    wages = lib.load_dataset("wages")
    slope = lib.smooth(wages["exper"], wages["wage"]).summary().findings["slope"]
    assert other_browser.find(".own-slope dd").text == slope


def test_100_000_rows_at_the_widest_span(page):
    """The windows then hold more rows in all than Pyodide's 32-bit integers can count."""
    x, noise = np.random.default_rng(0).random((2, 100_000))
    choose(page, pd.DataFrame({"x": x, "y": x**2 + noise}).round(6).to_csv(index=False).encode())
    settle(page, "Used all 100,000 rows")
    page.locator(".own-file [type=range]").press("End")
    expect(page.locator(".own-span dd")).to_contain_text("as given")


def test_a_file_too_large_to_keep_is_not_lost_to_a_link(page):
    choose(page, b"1,2\n" * 7_600_000)
    with page.context.expect_page():
        page.locator("article a.term").first.click()
    expect(page.locator(".own-name")).to_have_text("trial.csv")
