"""The cells of a notebook that was exported as a .py file, by Jupyter, Colab, VS Code or Jupytext."""

import ast
import re
import warnings

MARKER = re.compile(r"^# (?:%%|In\[[ 0-9*]*\]:)(.*)\n", re.MULTILINE)
COLAB_PROSE = re.compile(r'(?:\A#[^\n]*\n|\n\n)"""(?=\S)(.*?)"""(?=\n\n|\s*\Z)', re.DOTALL)


def is_script(text: str) -> bool:
    """Whether some text is Python that defines something, and is neither JSON nor a web page."""
    return text.lstrip()[:1] not in "{[<" and bool(re.search(r"^(def|class) \w", text, re.MULTILINE))


def cells(text: str) -> list[tuple[str, str]]:
    """Each cell as (kind, text). Exports join cells of prose, and Colab's joins those of code too."""
    text = text.replace("\r\n", "\n")
    first, *rest = MARKER.split(text)
    if not rest:
        parts = COLAB_PROSE.split(text)
        found = [
            cell for i, part in enumerate(parts) for cell in ([("markdown", part)] if i % 2 else _apart(part))
        ]
    else:
        found = _with_prose_below(f"\n\n{first}")
        for label, body in zip(rest[::2], rest[1::2], strict=True):
            if re.search(r"\[(markdown|md|raw)\]", label):
                found.append(("markdown", _uncommented(body)))
            else:
                found += _with_prose_below(body) if "\n# In[" in text else [("code", body)]
    return [(kind, body.strip("\n")) for kind, body in found if body.strip()]


def _uncommented(text: str) -> str:
    return re.sub(r"^# ?", "", text, flags=re.MULTILINE)


def _with_prose_below(text: str) -> list[tuple[str, str]]:
    """Jupyter writes the prose that follows a cell as blocks of comments under its code."""
    blocks, prose = text.split("\n\n"), []
    while blocks and all(line[:1] in "#" for line in blocks[-1].split("\n")):
        prose.append(("markdown", _uncommented(blocks.pop())))
    return [("code", "\n\n".join(blocks)), *reversed(prose)]


def _apart(code: str) -> list[tuple[str, str]]:
    """Code that has no cells. If it has a syntax error it is split, so that the error costs nothing else."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [("code", part) for part in re.split(r"\n\n(?=(?!else|elif|except|finally)[\w@!%])", code)]
    return [("code", code)]
