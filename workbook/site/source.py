"""The link to the source in each page's footer: to its repository, or else to a zip on the site."""

from html import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from helpers import datasets

from ..labs.files import zipped
from ..paths import COURSE
from .address import Address

ZIP = "source.zip"
CODE = ("py", "toml", "mplstyle", "html", "css", "js", "mjs", "sh")
# The labs and the tests hold solutions, and a stray file may hold anything, so only these go in.
PUBLIC = (
    *("README.md", "CONTRIBUTING.md", "CHANGELOG.md", "LICENSE", "_config.yml", "_toc.yml"),
    *("make.py", "pyproject.toml", "requirements.txt"),
    *("book/**/*.md", "book/**/*.bib", "book/*.svg", "book/cases/*.outputs.ipynb", "data/*.py"),
    *(f"{package}/**/*.{kind}" for package in ("helpers", "workbook") for kind in CODE),
    "workbook/grading/autograder/run_autograder",
)


def write_zip(app: Sphinx) -> list[Any]:
    """Put the source, without the labs, on a site that has no repository to link to."""
    Path(app.outdir, ZIP).unlink(missing_ok=True)
    if not Address.of(Path(app.srcdir), app.config.html_baseurl).source:
        found = {
            file.relative_to(COURSE).as_posix(): file for pattern in PUBLIC for file in COURSE.glob(pattern)
        }
        for card in datasets.BUNDLED.glob("*/README.md"):
            found |= {f"data/{card.parent.name}/{f.name}": f for f in (card, *card.parent.glob("*.csv"))}
        files = {name: found[name].read_bytes() for name in sorted(found)}
        Path(app.outdir, ZIP).write_bytes(zipped("source", files))
    return []


def link_in_footer(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """Add the link after the licence."""
    url = Address.of(Path(app.srcdir), app.config.html_baseurl).source
    label = "Source" if url else "Source, without the labs (zip)"
    link = f'<a href="{escape(url or context["pathto"](ZIP, 1))}">{label}</a>'
    context["theme_extra_footer"] = f"{context['theme_extra_footer']} {link}"
