"""Looking for a lab's solutions in text that students can read."""

import re

from workbook.labs.solutions import SOLUTION


def squeezed(text):
    return re.sub(r"\\n|\s", "", text)


def leaks(lab, text):
    """The solution blocks that stand in `text`, however they are laid out."""
    everything = squeezed(text)
    blocks = [match[2] for kind, cell in lab.cells if kind == "code" for match in SOLUTION.finditer(cell)]
    # A block as short as `return chosen` gives nothing away.
    return [block for block in blocks if len(squeezed(block)) > 30 and squeezed(block) in everything]
