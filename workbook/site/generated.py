"""Parts of pages that are drawn from the rest of the course, so that they cannot go stale."""

import re

from helpers import datasets

from ..labs.master import Lab, all_labs
from . import checkpoints
from .lab_pages import lab_page
from .pages import Page, all_pages

PLACE = re.compile(r"^<!-- generated: (\w+) -->$", re.MULTILINE)


def data_cards(_: Page) -> str:
    """The card of each bundled set."""
    return "\n\n".join(
        "#" + card.read_text(encoding="utf-8") for card in sorted(datasets.BUNDLED.glob("*/README.md"))
    )


def _notes(lab: Lab) -> dict[str, str]:
    """The sections of a lab's teaching notes, by heading. The opening's heading is empty."""
    text = (lab.folder / "notes.md").read_text(encoding="utf-8").partition("\n")[2]
    parts = ["", *map(str.strip, re.split(r"^## (.*)", text, flags=re.MULTILINE))]
    return dict(zip(parts[::2], parts[1::2], strict=True))


def teaching_notes(here: Page) -> str:
    """Each lab's notes. Students can read the site, so only sections known to hold no answer are shown."""
    parts = []
    for lab in all_labs(here.root / "labs"):
        notes = _notes(lab)
        parts += [f"## {lab.title}", notes[""], f"[Open the lab](../../labs/{lab.name}.md)."]
        # Where students draw conclusions of their own, the misconceptions would give those away.
        shown = ["Objectives", "Timed plan", *([] if lab.personal else ["Misconceptions"])]
        parts += [f"### {name}\n\n{notes[name]}" for name in shown if name in notes]
    return "\n\n".join(parts)


def objectives(here: Page) -> str:
    """For each lab: the objectives in its teaching notes, and the key to its chapter's checkpoints."""
    chapters, parts = {page.stem[:2]: page for page in all_pages(here.root) if page.has_code}, []
    for lab in all_labs(here.root / "labs"):
        parts += [f"## {lab.title}", _notes(lab).get("Objectives", "")]
        if page := chapters.get(lab.name[:2]):
            key = []
            for number, text in enumerate(checkpoints.BLOCK.findall(page.text), 1):
                right = [
                    str(n) for n, answer in enumerate(checkpoints.parse(text).answers, 1) if answer.right
                ]
                key.append(f"({number}) {' and '.join(right)}")
            parts.append(f"Key to the checkpoints of [the chapter](../../{page.name}.md): {'; '.join(key)}.")
    return "\n\n".join(parts)


def filled(page: Page) -> str:
    """A page's text, with each line `<!-- generated: NAME -->` replaced by what that function returns."""
    makers = {maker.__name__: maker for maker in (data_cards, objectives, teaching_notes, lab_page)}
    return PLACE.sub(lambda match: makers[match[1]](page), page.text)
