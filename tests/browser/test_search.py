"""Search, from the query to the page that a result opens. It all works from disk."""

from urllib.parse import quote

import pytest
from book_pages import CHAPTERS
from drawn import PHONE, serious_findings, settle
from playwright.sync_api import expect


@pytest.fixture
def search(open_page, site):
    def search_(query, **options):
        return settle(open_page(f"{(site / 'search.html').as_uri()}?q={quote(query)}", **options))

    return search_


@pytest.fixture
def results(shared_page, site):
    """Type a query into a page that is already open, and get the links that it finds."""

    def results_(query):
        page = settle(shared_page(site / "search.html"))
        page.locator("article input").fill(query)
        return page.locator("#search-results a")

    return results_


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("neighborhood", "neighbourhood"),
        ("nearest neighbors", "nearest neighbours"),
        ("center", "centre"),
        ("generalized", "generalised"),
        ("heteroscedasticity", "heteroskedasticity"),
        *((typed, "R²") for typed in ["R2", "R^2", "r-squared", "R squared"]),
    ],
)
def test_any_usual_spelling_finds_the_same_passages(results, typed, written):
    found = results(typed).all_inner_texts()
    assert found and found == results(written).all_inner_texts()


@pytest.mark.parametrize("query", ["exercise 5.2", "Exercise 2.4", "10.3", "exercise 1.1"])
def test_an_exercise_is_found_by_its_number(results, query):
    assert results(query).first.inner_text().startswith(f"Exercise {query.split()[-1]}:")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("span", "#term-span"),
        ("Spans", "#term-span"),
        ("degrees of freedom", "#term-degrees-of-freedom"),
        ("bootstrap_band", "#lib.bootstrap_band"),
        ("lib.mse", "#lib.mse"),
    ],
)
def test_a_definition_comes_first(results, query, first):
    link = results(query).first
    assert link.get_attribute("href").endswith(first)


def test_the_passage_that_defines_a_term_comes_next_and_opens_in_view(search):
    page = search("span", **PHONE)
    assert serious_findings(page, "article") == []
    page.locator("#search-results a").nth(1).click()
    page.wait_for_url("**/notebooks/**")
    section = settle(page).locator("section:target")
    expect(section.locator("strong").get_by_text("span", exact=True)).to_have_count(1)
    expect(section.get_by_role("heading").first).to_be_in_viewport()
    assert page.evaluate("CSS.highlights.get('search').size") > 10


def test_excerpts_hold_only_what_a_reader_sees_as_prose(search, open_page, site):
    passages = search("").evaluate("PASSAGES.filter((p) => p.url.startsWith('notebooks/'))")
    text = " ".join(passage["text"] for passage in passages)
    assert len(text) > 20_000 and "\\" not in text and "Skip to main content" not in text
    page = open_page(site / f"{CHAPTERS[2]}.html")
    for part in "details.solution p", "details.answer p", ".lib-feedback", ".lib-caption":
        hidden = [words for words in page.locator(part).all_text_contents() if len(words) > 60]
        assert hidden and not [words for words in hidden if words[:60] in text]


@pytest.mark.parametrize("query", ["<img src=x onerror=alert(1)>", "(", "zzzz", "the", " "])
def test_any_query_stays_text(search, query):
    page = search(query)
    expect(page.locator("article input")).to_have_value(query)
    assert page.locator("article img").count() == 0


def test_results_follow_typing_and_survive_going_back(search):
    page = search("")
    page.locator("article input").press_sequentially("regressog")
    page.locator("#search-results a").first.click()
    page.wait_for_url("**highlight=**")
    page.go_back()
    expect(page.locator("#search-results mark").first).to_contain_text("egressogram")


@pytest.mark.parametrize("words", ["width", "span", "check yourself", "answer"])
def test_arriving_by_search_changes_nothing_in_the_page(open_page, site, words):
    markup = "all => all.map((output) => output.innerHTML.replaceAll(/ tabindex=\"-?\\d\"/g, ''))"
    url = (site / f"{CHAPTERS[2]}.html").as_uri()
    plain, found = (settle(open_page(u)) for u in (url, f"{url}?highlight={quote(words)}"))
    outputs = ".text_html:has(.lib-explorer), .lib-answers, article style"
    assert found.locator(outputs).evaluate_all(markup) == plain.locator(outputs).evaluate_all(
        markup
    )
    assert found.evaluate("CSS.highlights.get('search').size") > 0
    expect(found.locator(".lib-answers")).to_be_hidden()
    expect(found.locator(".lib-explorer").first.get_by_role("slider")).to_be_enabled()


def test_search_works_in_other_browsers(other_browser, site):
    page = other_browser.goto(f"{(site / 'search.html').as_uri()}?q=width")
    page.find("#search-results a[href*='03-']").click()
    assert page.wait_for_function("CSS.highlights.get('search')?.size")
