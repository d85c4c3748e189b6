"""A quiz's numbers, sentences, tables and listings, as they are printed."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from html import escape
from typing import Any

import numpy as np
from markdown_it import MarkdownIt

MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")
# Students round to two places, either way, so answers must be more than one step apart.
STEP = 0.0101


class Html(str):
    """Text that is ready for the page."""


@lru_cache(maxsize=4096)
def _fraction(number: float) -> Fraction | None:
    """The number as a fraction, if it has three decimal places at most or a small denominator."""
    for denominator in (1000, *range(3, 31)):
        if abs(number * denominator - round(number * denominator)) < 1e-7:
            return Fraction(round(number * denominator), denominator)
    return None


def finite(value: Any) -> bool:
    """Whether a value can be written on paper."""
    return isinstance(value, str) or bool(np.isfinite(np.asarray(value, dtype=float)).all())


def by_hand(value: Any) -> bool:
    """Whether an answer can be reached exactly without a calculator."""
    return isinstance(value, str) or (
        finite(value) and all(_fraction(number) is not None for number in np.ravel(value).tolist())
    )


def apart(one: Any, other: Any, step: float = STEP) -> bool:
    """Whether a marker can tell two answers apart."""
    if isinstance(one, str) or isinstance(other, str):
        return str(one) != str(other)
    return np.shape(one) != np.shape(other) or not np.all(np.abs(np.subtract(one, other)) <= step)


def shown(value: Any, brief: bool = False) -> str:
    """An answer as the key prints it. With `brief`, as it would stand in a sentence about code.

    >>> shown(0.1 + 0.2), shown(2 / 3), shown([-0.125, 2**0.5]), shown([2 / 3, 1], brief=True)
    ('0.3', '2/3 ≈ 0.67', '−0.125, 1.41', '[0.67, 1]')
    """
    if isinstance(value, str):
        return value
    if np.ndim(value):
        return ("[{}]" if brief else "{}").format(", ".join(shown(one, brief) for one in value))
    exact = _fraction(float(value))
    if exact is not None and 1000 % exact.denominator == 0:
        return f"{float(exact):.10g}".replace("-", "−")
    return (f"{exact} ≈ " * bool(exact and not brief) + f"{value:.2f}").replace("-", "−")


@lru_cache(maxsize=4096)
def inline(text: str) -> str:
    """A sentence of Markdown as HTML. Outside code, numbers are tidied, and a formula stays on one line.

    >>> inline(f"From {0.1 + 0.2} to {-2.0}, `x-1` <b>")
    'From 0.3 to −2, <code>x-1</code> &lt;b&gt;'
    """
    pieces = " ".join(text.split()).split("`")
    for place in range(0, len(pieces), 2):
        tidy = re.sub(r"\d+\.(\d{7,}|0\b)", lambda m: f"{round(float(m[0]), 6):.10g}", pieces[place])
        tidy = re.sub(r"(?<!\w)-(?=\d)", "−", tidy)
        pieces[place] = re.sub(r" ([+−×/=]) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", tidy)
    return MARKDOWN.renderInline("`".join(pieces))


def table(rows: Mapping[str, Iterable[Any]]) -> Html:
    """A small table, from each row's label and cells. The first row is its heading."""
    lines = []
    for place, (label, cells) in enumerate(rows.items()):
        tag = "td" if place else "th"
        rest = "".join(f"<{tag}>{inline(shown(cell, brief=True))}</{tag}>" for cell in cells)
        lines.append(f"<tr><th>{inline(label) or '&nbsp;'}</th>{rest}</tr>")
    return Html(f"<table>{''.join(lines)}</table>")


def listing(code: str) -> Html:
    """Code with numbered lines."""
    lines = (f"<i>{number}</i> {escape(line)}" for number, line in enumerate(code.splitlines(), 1))
    return Html("<pre>" + "\n".join(lines) + "</pre>")
