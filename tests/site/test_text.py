"""What the built pages say: the footer, the teaching notes, outputs and the reference pages."""

import inspect
import re
import zipfile

import pytest
import yaml
from built_site import soup

from helpers import DataError, bandits, notifications, preferences
from helpers.tables.files import Reading
from workbook.labs import master
from workbook.paths import COURSE
from workbook.site import pages
from workbook.site.address import Address

PAGES = pages.all_pages()


def words(tag):
    return set(re.findall(r"\w+", tag.text))


def test_every_page_ends_with_the_licence_and_the_source(site):
    for path in [site / "search.html", *(site / f"{page.name}.html" for page in PAGES)]:
        footer = soup(path).select_one(".extra_footer")
        assert "CC BY 4.0" in footer.text and "MIT" in footer.text
        assert (path.parent / footer.a["href"]).resolve() == site / "source.zip"


def test_the_source_has_all_of_both_packages_and_no_lab(site):
    with zipfile.ZipFile(site / "source.zip") as archive:
        names = {name.removeprefix("source/") for name in archive.namelist()}
    files = [file for package in ("helpers", "workbook") for file in (COURSE / package).rglob("*")]
    kept = [file for file in files if file.is_file() and file.suffix != ".pyc" and file.name[0] != "."]
    assert {file.relative_to(COURSE).as_posix() for file in kept} < names
    assert "LICENSE" in names and not [name for name in names if name.startswith(("labs/", "tests/"))]


def test_the_source_is_the_repository_where_one_is_known(tmp_path):
    def source(repository, url=None):
        (tmp_path / "_config.yml").write_text(yaml.dump({"html": {}, "repository": {"url": repository}}))
        return Address.of(tmp_path, url).source

    assert source("", "https://ann.github.io/course") == "https://github.com/ann/course"
    assert source("https://git.example.org/ann/course") == "https://git.example.org/ann/course"
    assert source("", "https://example.org/course") == ""
    with pytest.raises(DataError, match="repository: url"):
        source("https://ann:password@git.example.org/course")


def test_the_teaching_notes_have_each_plan_and_no_answer(site):
    sections = soup(site / "book/guides/teaching_notes.html").select("article section:has(> h2)")
    for lab, section in zip(master.all_labs(), sections, strict=True):
        headings = [heading.text.rstrip("#") for heading in section.select("h3")]
        assert headings == ["Objectives", "Timed plan"] + ["Misconceptions"] * (not lab.personal)
        assert "Minutes" in section.text and "0 points." not in section.text


def test_no_page_shows_a_dtype_line(site):
    shown = {page.name: soup(site / f"{page.name}.html").article.text for page in PAGES}
    assert [name for name, text in shown.items() if "dtype:" in text] == []


@pytest.mark.parametrize("part", [bandits, notifications, preferences], ids=lambda part: part.__name__)
def test_an_api_page_explains_every_keyword_of_a_reader_and_shows_nothing_private(part, site):
    page = soup(site / f"book/reference/api_{part.__name__.partition('.')[2]}.html").article
    assert re.findall(r"<factory>|\b_[a-z]+| at 0x", page.text) == []
    readers = [name for name in part.__all__ if name.startswith("read_")]
    shared = {term.text for term in soup(site / "book/reference/api.html").select("#reading-files td code")}
    assert readers and page.select("a[href='api.html#reading-files']")
    for name in readers:
        signature = page.find(id=f"{part.__name__}.{name}")
        keywords = set(inspect.signature(getattr(part, name)).parameters) - {"source"}
        assert keywords <= words(signature), name
        # A reader may leave a keyword to another that it names, or to the list of those that all share.
        cited = words(signature.parent) & set(readers)
        explained = shared.union(*(words(page.find(id=f"{part.__name__}.{n}").parent.dd) for n in cited))
        assert (keywords - {"how"} | set(Reading.__annotations__)) - explained == set(), name


def test_the_bibliography_goes_by_author_and_year(site):
    labels = soup(site / "book/reference/bibliography.html").select(".citation > .label")
    labels = [label.text.strip("[]") for label in labels]
    assert "Wilson and Collins (2019)" in labels and len(set(labels)) == len(labels)
    assert all(re.fullmatch(r"\D+ \(\d{4}\)", label) for label in labels)
    initials = [label[0].upper() for label in labels]
    assert initials == sorted(initials)
