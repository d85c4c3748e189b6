"""The cells of a MyST notebook. Jupytext finds the same ones, but takes seconds to import."""

import re

from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

KINDS = {"{code-cell}": "code", "{raw-cell}": "raw"}
OPTIONS = re.compile(r"\A(?:---.*?\n-{3,}.|(?:[ \t]*:[^\n]*\n)+)", re.DOTALL)
BLOCKS = MarkdownIt().enable("table").use(front_matter_plugin).use(myst_block_plugin).disable("inline")


def read(text: str) -> list[tuple[str, str]]:
    """Each cell that is not blank, as (kind, text), without its options."""
    cells, lines, start = [], text.split("\n"), 0
    for token in BLOCKS.parse(text + "\n"):
        kind = token.type == "fence" and KINDS.get(token.info.partition(" ")[0])
        if token.map and not token.level and (kind or token.type in ("front_matter", "myst_block_break")):
            cells.append(("markdown", "\n".join(lines[start : token.map[0]]).rstrip()))
            cells += [(kind, OPTIONS.sub("", token.content))] if kind else []
            start = token.map[1]
    cells.append(("markdown", "\n".join(lines[start:]).rstrip()))
    return [(kind, source.strip("\n")) for kind, source in cells if source.strip()]
