"""Code whose long lines wrap on a narrow screen, and printed tables that keep their columns."""

import re
from collections.abc import Iterable, Iterator

from pygments.formatters import HtmlFormatter
from sphinx.application import Sphinx

# Printed text has no highlighting, except that a doctest marks it as output.
CODE = re.compile(r'<span class="(?!go"|\s*-Color)')
# A line may also break after an opening bracket, and before a dot.
JOINT = re.compile(r'(?<=[(\[]</span>)|(?=<span class="o">\.</span>)')


class Lines(HtmlFormatter):  # type: ignore[misc]
    """Marks each line with its indentation, under which `book.css` hangs the rest. No character is added."""

    def wrap(self, source: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        lines = [(line, re.sub(r"<[^>]*>", "", line)) for _, line in source]
        columns = any(re.search(r"(^ |  )\S", text) for line, text in lines if not CODE.search(line))

        def marked(line: str, text: str) -> str:
            if columns and not CODE.search(line):
                return line
            indent = len(text) - len(text.lstrip(" "))
            breakable = JOINT.sub("<wbr>", line.removesuffix("\n"))
            return f'<span class="code-line" style="--indent: {indent}ch">{breakable}</span>\n'

        return super().wrap((1, marked(line, text)) for line, text in lines)


def use_lines(app: Sphinx) -> None:
    """Have Sphinx highlight with `Lines`."""
    if app.builder.format == "html":
        app.builder.highlighter.formatter = Lines  # type: ignore[attr-defined]
