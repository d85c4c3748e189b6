"""The search index: each page's passages, with their anchors. `static/searchtools.js` ranks them."""

import json
import re
import unicodedata
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.utils.math import tex2unichar
from sphinx.application import Sphinx
from sphinx.util import docname_join

SYMBOLS = tex2unichar.mathalpha | tex2unichar.mathbin | tex2unichar.mathrel | tex2unichar.mathop
SYMBOLS |= tex2unichar.mathord | {name: f"{name} " for name in ("ln", "exp", "min", "max", "cos")}
INDEX = "passages.js"


def readable(tex: str) -> str:
    r"""Inline maths as plain text.

    >>> readable(r"\hat\theta = \frac{\varepsilon}{n + 1} \times 2\,\mathrm{LL}")
    'θ̂ = ε/(n + 1) × 2 LL'
    """
    text = re.sub(r"\\hat\s*\{?(\\[a-z]+|\w)\}?", "\\1\N{COMBINING CIRCUMFLEX ACCENT}", tex)
    text = re.sub(r"\\([a-zA-Z]*)(?<!frac)(?![a-zA-Z])[,;!]?", lambda m: SYMBOLS.get(m[1] or "?", " "), text)
    text = re.sub(r"\\t?frac\s*(\{[^{}]*\}|\w)\s*(\{[^{}]*\}|\w)", r"\1/\2", text)
    text = re.sub(r"\{([^{}]*[-+][^{}]*)\}", r"(\1)", text)
    return unicodedata.normalize("NFKC", " ".join(re.sub(r"\\[a-z]*|[{}]", "", text).split()))


def _text(node: nodes.Node) -> str:
    if isinstance(node, nodes.math):
        return readable(node.astext())
    if isinstance(node, nodes.Text):
        return node.astext()
    if isinstance(node, nodes.raw | nodes.math_block):
        return ""
    return (" | " if isinstance(node, nodes.row) else "").join(map(_text, node.children))


def _parts(node: Any, part: dict[str, Any], parts: list[dict[str, Any]], heading: str = "") -> None:
    """Add the passages under `node` to `part`. An entry of the glossary or the API begins a new part."""
    if node.get("nb_element") == "cell_code_output" or node.tagname == "desc_signature":
        return
    if node.tagname == "section":
        heading = _text(node[0])
    elif node.tagname == "definition_list_item" and "glossary" in node.parent["classes"]:
        links = [link.get("refuri", "") for link in node.findall(nodes.reference)]
        part = {"kind": "term", "name": _text(node[0]), "anchor": node[0]["ids"][0], "links": links}
    elif node.tagname == "desc" and node[0]["ids"]:
        part = {"kind": "object", "name": node[0]["fullname"], "anchor": node[0]["ids"][0]}
    if "passages" not in part:
        parts.append(part)
        part["passages"] = []
    if node.tagname not in ("title", "paragraph", "caption", "row", "literal_block"):
        for child in node.children:
            if isinstance(child, nodes.Element):
                _parts(child, part, parts, heading)
        return
    # A hit must open on something that can be seen.
    if (text := " ".join(_text(node).split())) and "visually-hidden" not in node["classes"]:
        holder = node.parent if node.tagname in ("title", "caption") else node
        holder["ids"] = holder["ids"] or [f"passage-{len(parts)}-{len(part['passages'])}"]
        terms = [link.get("refuri", "").partition("#")[2] for link in node.findall(nodes.reference)]
        part["passages"].append(
            {"kind": node.tagname, "anchor": holder["ids"][0], "heading": heading, "text": text}
            | {"terms": [term for term in terms if term.startswith("term-")]}
        )


def _kept(app: Sphinx, page: str) -> Path:
    return Path(app.doctreedir, f"{page}.passages.json")


def note_page(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Give each passage of a page an anchor, and keep the passages, since a later build may skip the page."""
    number = app.env.toc_secnumbers.get(page, {}).get("")
    title = (f"{number[0]}. " if number else "") + _text(app.env.titles[page])
    parts: list[dict[str, Any]] = []
    _parts(doctree, {"kind": "chapter" if number else "page", "name": title}, parts)
    for part in parts:
        links = [link.partition("#") for link in part.pop("links", [])]
        part["page"] = page
        part["terms"] = [anchor for _, _, anchor in links if anchor.startswith("term-")]
        part["links"] = [docname_join(page, path.removesuffix(".html")) for path, _, _ in links if path]
    _kept(app, page).write_text(json.dumps(parts), encoding="utf-8")


def write_index(app: Sphinx) -> list[Any]:
    """Write the index. Only the search page loads it."""
    pages = app.env.collect_relations()  # In reading order.
    parts = [part for page in pages for part in json.loads(_kept(app, page).read_text(encoding="utf-8"))]
    listed = json.dumps(parts, ensure_ascii=False, separators=(",", ":"))
    Path(app.outdir, INDEX).write_text(f"Search.show({listed})", encoding="utf-8")
    return []
