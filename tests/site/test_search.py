"""The search: what comes first, what a hit shows, and where it opens."""

import pytest
from playwright.sync_api import expect


def hits(tab, address, query):
    tab.goto(f"{address}/search.html?q={query}")
    expect(tab.locator(".search-summary")).not_to_have_text("Searching…", timeout=60_000)
    return tab.locator("#search-results li")


@pytest.mark.parametrize("query", ["epsilon", "ε", "Beta", "α"])
def test_a_symbol_and_its_name_find_the_glossary(query, tab, address):
    titles = hits(tab, address, query).locator("a").all_inner_texts()[:3]
    assert any(title.startswith("Glossary") and query.lower() in title for title in titles), titles
    assert not any(
        mark in tab.inner_text("#search-results") for mark in ("\\(", "\\var", "\\alpha", "\\beta", "$")
    )


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("pooling", "05_uncertainty"),
        ("confidence interval", "05_uncertainty"),
        ("softmax", "03_learning"),
        ("parameter recovery", "06_recovery"),
        ("DBSCAN", "11_titles_to_types"),
        ("read_gaze", "api_preferences"),
    ],
)
def test_the_page_that_teaches_a_term_comes_first_and_opens_at_the_match(query, page, tab, address):
    hits(tab, address, query).locator("a").first.click()
    tab.wait_for_url(f"**/{page}.html#*")
    tab.evaluate("async () => await window.MathJax?.startup?.promise")
    expect(tab.locator(":target")).to_be_in_viewport()
    expect(tab.locator(":target")).to_contain_text(query.split()[-1][:4], ignore_case=True)
    assert tab.evaluate("scrollY") > 0


def test_a_query_stays_text_and_may_find_nothing(tab, address):
    assert hits(tab, address, "<img src=zzz>(").count() == 0
    assert "Nothing was found" in tab.inner_text("#search-results")
