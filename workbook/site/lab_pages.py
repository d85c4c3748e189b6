"""Each lab's page in the book, which shows the student's version."""

from ..checking.notebooks import ANSWER_STUB
from ..labs.master import Lab
from .pages import Page

HOW = """\
:::{{admonition}} Doing this lab
Download the lab, unzip it, and open `{name}.ipynb`. The notebook checks your answers as you go.
[Setting up](../book/guides/setup.md) is needed only once.
:::"""


def lab_page(page: Page) -> str:
    """The MyST of the lab in the folder beside the page."""
    lab = Lab(page.root / page.name)
    (_, first), *rest = lab.student_cells()
    title, _, opening = first.partition("\n")
    shown = [
        f"```python\n{text}\n```" if kind == "code" else text
        for kind, text in rest
        if ANSWER_STUB not in text
    ]
    return "\n\n".join([title, HOW.format(name=lab.name), opening, *shown])
