"""Every chapter's explorers, questions and editors. A chapter's tests share two loads of it."""

import nbformat
import pytest
from book_pages import CHAPTERS, ROOT
from drawn import MISALIGNMENT, PHONE, drag, explorers, picture, settle, swipe
from playwright.sync_api import expect

from course_book.exercises import read_exercises

DESKTOP = {"width": 1280, "height": 720}

# Visit every setting of every control. Report each slider's distinct pictures, and the faults.
SWEEP = """root => {
    const sliders = [...root.querySelectorAll("[type=range]")];
    const buttons = [...root.querySelectorAll("[type=radio]")];
    const heights = new Set(), faults = new Set();
    const look = () => {
        heights.add([root, ...sliders].map((e) => e.offsetHeight + " " + e.offsetWidth).join());
        const paths = [...root.querySelectorAll(".lib-plot path")].map((p) => p.getAttribute("d"));
        const shown = paths.join() + root.querySelector("[role=status]").textContent;
        shown.match(/\\b(nan|inf|undefined|null)\\b/gi)?.forEach((fault) => faults.add(fault));
    };
    const sweep = ([slider, ...rest]) => {
        if (!slider) return look();
        for (let position = 0; position <= slider.max; position++) {
            slider.value = position;
            slider.dispatchEvent(new Event("input", { bubbles: true }));
            sweep(rest);
        }
    };
    for (const button of buttons.length ? buttons : [null]) {
        button?.click();
        sweep(sliders);
    }
    return { sizes: [...heights], faults: [...faults] };
}"""

# Pick each choice of each question, and report the feedback then on show.
PICK_ALL = """questions => questions.map((question) =>
    [...question.querySelectorAll("label")].map((label) => {
        label.click();
        const feedback = [...question.querySelectorAll(".lib-feedback")];
        return feedback.filter((e) => e.checkVisibility()).map((e) => e.textContent);
    }))"""


@pytest.fixture(scope="module", params=CHAPTERS)
def chapter(request):
    return request.param


@pytest.fixture
def desktop(shared_page, site, chapter):
    """The chapter, opened from disk."""
    page = settle(shared_page(site / f"{chapter}.html"))
    page.set_viewport_size(DESKTOP)
    return page


@pytest.fixture
def phone(shared_page, served_site, chapter):
    """The chapter on a phone, from a server."""
    page = settle(shared_page(f"{served_site}/{chapter}.html", **PHONE))
    page.set_viewport_size(PHONE["viewport"])
    return page


def misalignment(page):
    for width, height in (1280, 720), (390, 664), (750, 340):
        page.set_viewport_size({"width": width, "height": height})
        yield max(page.evaluate(MISALIGNMENT))


def test_ticks_meet_their_grid_lines(desktop):
    assert all(0 <= pixels < 2 for pixels in misalignment(desktop))


def test_ticks_meet_their_grid_lines_on_the_welcome_page(open_page, site):
    assert all(0 <= pixels < 2 for pixels in misalignment(open_page(site / "book/welcome.html")))


def test_tab_brings_a_control_into_view_with_its_plot(desktop):
    for explorer in explorers(desktop):
        first = explorer.locator("input:is([type=range], :checked)").first
        for away, back in ("Shift+Tab", "Tab"), ("Tab", "Shift+Tab"):
            first.press(away)
            # Leave the control just on the screen, so that the browser sees no need to scroll.
            first.evaluate("e => e.scrollIntoView({ block: 'end', behavior: 'instant' })")
            desktop.keyboard.press(back)
            expect(first).to_be_focused()
            for part in first, explorer.locator(".lib-main:visible .lib-plot"):
                expect(part).to_be_in_viewport(ratio=0.99)


def test_every_control_works_by_keyboard_and_mouse(desktop, site, chapter):
    page = desktop
    for explorer in explorers(page):
        readout = explorer.get_by_role("status")
        for slider in explorer.get_by_role("slider").all():
            slider.press("Home")
            low, words, value = (
                picture(explorer),
                readout.inner_text(),
                slider.get_attribute("aria-valuetext"),
            )
            slider.press("End")
            high = picture(explorer)
            assert high != low and readout.inner_text() != words
            assert slider.get_attribute("aria-valuetext") != value

            slider.scroll_into_view_if_needed()
            drag(page, slider, slider.bounding_box()["x"] - 5)
            assert picture(explorer) == low
            slider.fill(str(int(slider.get_attribute("max")) // 2))
        for button in explorer.get_by_role("radio").all()[1:]:
            before = picture(explorer)
            button.click()
            assert picture(explorer) != before
    assert page.url == (site / f"{chapter}.html").as_uri()


def test_every_choice_has_feedback_and_one_is_right(desktop):
    questions = desktop.locator(".lib-quiz fieldset").evaluate_all(PICK_ALL)
    assert len(questions) >= 3
    for choices in questions:
        assert all(len(shown) == 1 for shown in choices)
        verdicts = [shown[0].split(". ", 1) for shown in choices]
        assert [verdict for verdict, _ in verdicts].count("Right") == 1
        assert all(reason for _, reason in verdicts)


def test_on_a_phone_touch_works_and_nothing_jumps(phone):
    page = phone
    for explorer in explorers(page):
        explorer.evaluate(
            "e => scrollBy({ top: e.getBoundingClientRect().top - 60, behavior: 'instant' })"
        )
        expect(explorer.locator(".lib-main:visible .lib-plot")).to_be_in_viewport(ratio=0.99)
        for slider in explorer.get_by_role("slider").all():
            expect(slider).to_be_in_viewport(ratio=0.99)
            box = slider.bounding_box()
            left, right = box["x"] + 8, box["x"] + box["width"] - 8
            middle = box["y"] + box["height"] / 2
            swipe(page, (right, middle), (left, middle))
            expect(slider).to_have_value("0")
            before = picture(explorer)
            swipe(page, (left, middle), (right, middle))
            expect(slider).to_have_value(slider.get_attribute("max"))
            assert picture(explorer) != before

        report = explorer.evaluate(SWEEP)
        assert len(report["sizes"]) == 1 and not report["faults"], report
        sizes = explorer.locator("span").evaluate_all(
            "all => all.map((e) => parseFloat(getComputedStyle(e).fontSize))"
        )
        assert min(sizes) >= 12

        last = explorer.locator(".lib-panel:visible").last
        last.evaluate("e => e.scrollIntoView({ block: 'center', behavior: 'instant' })")
        expect(explorer.locator(".lib-controls")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize(("width", "height"), [(750, 340), (568, 320)])
def test_on_its_side_a_phone_shows_the_plot_with_its_controls(phone, width, height):
    page = phone
    page.set_viewport_size({"width": width, "height": height})
    for explorer in explorers(page):
        explorer.evaluate("e => e.scrollIntoView()")
        for part in explorer.locator(".lib-main:visible .lib-chart, .lib-controls").all():
            box = part.bounding_box()
            assert 0 <= box["y"] < box["y"] + box["height"] <= height
        expect(page.locator(".bd-header-article")).not_to_be_in_viewport()


def test_a_chapter_shows_its_editors_and_fetches_no_python(phone, chapter):
    exercises = read_exercises(ROOT / f"{chapter}.ipynb")
    editors = phone.locator(".exercise textarea").all()
    assert [editor.input_value() for editor in editors] == [e.starter for e in exercises]
    labels = ["Run and check" if exercise.checked else "Run" for exercise in exercises]
    expect(phone.locator(".exercise-run")).to_have_text(labels)
    expect(phone.locator(".tag_exercise .cell_input:visible")).to_have_count(0)
    assert "lib.Check" not in phone.locator("article").text_content()
    fetched = phone.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert any("exercises.js" in url for url in fetched) and phone.workers == []
    assert [url for url in fetched if "/runtime/" in url or "worker.js" in url] == []


def test_an_exercise_that_the_page_cannot_run_links_to_the_notebook(desktop, chapter):
    cells = nbformat.read(ROOT / f"{chapter}.ipynb", as_version=4).cells
    tagged = [cell for cell in cells if "notebook-only" in cell.metadata.get("tags", [])]
    links = desktop.locator(f"h3 + .notebook-only a[href$='{chapter}.ipynb']:visible")
    expect(links).to_have_count(len(tagged))


def test_without_scripts_there_is_a_still_picture_and_its_finding(open_page, site, chapter):
    page = open_page(site / f"{chapter}.html", java_script_enabled=False)
    for explorer in explorers(page):
        caption, chart = explorer.locator(".lib-caption"), explorer.get_by_role("img").first
        expect(caption).to_be_visible()
        expect(explorer.get_by_role("slider")).to_have_count(0)
        assert caption.inner_text() in chart.get_attribute("aria-label")
        assert max(line.bounding_box()["width"] for line in chart.locator(".lib-line").all()) > 100
