"""Looking for a lab's solutions and mistakes in text that students can read."""

import ast
import re
from functools import cache

from workbook.labs.solutions import SOLUTION, edited


def squeezed(text):
    return re.sub(r"\\n|\s", "", text)


def leaks(lab, text):
    """The solution blocks that stand in `text`, however they are laid out."""
    everything = squeezed(text)
    blocks = [match[2] for kind, cell in lab.cells if kind == "code" for match in SOLUTION.finditer(cell)]
    # A block as short as `return chosen` gives nothing away.
    return [block for block in blocks if len(squeezed(block)) > 30 and squeezed(block) in everything]


def leaked_mistakes(lab, text):
    """The hint of each mistake whose code stands in `text`, as it is written or as `ast` writes it."""
    everything = _unquoted(text)
    return [
        hint
        for exercise in lab.exercises
        for hint, wrong in exercise.mistakes
        if any(_unquoted(trace) in everything for trace in _traces(lab, exercise, wrong))
    ]


def _unquoted(text):
    return re.sub(r"""\\u[0-9a-f]{4}|[^ -~]|["'\\]""", "", squeezed(text))


def _traces(lab, exercise, wrong):
    """A mistake's whole code, and the parts of it that would give it away alone."""
    if isinstance(wrong, list):
        source = edited(lab.sources[exercise.name], wrong, exercise.name)
        yield from (f"[{old},{new}]" for old, new in wrong)
        nodes = [node for node in ast.parse(source).body if getattr(node, "name", "") == exercise.name]
    else:
        source = (lab.folder / "exercises.py").read_text(encoding="utf-8")
        nodes = _definitions(source)[wrong.__name__ if isinstance(wrong, type) else _first_line(wrong)]
    for node in nodes:
        yield ast.get_source_segment(source, node)
        yield re.sub(r"\A(@.*\n)*", "", ast.unparse(node))
        body = [node.body] if isinstance(node, ast.Lambda) else node.body
        for part in ("".join(ast.get_source_segment(source, line) for line in body), ast.unparse(body)):
            if len(body) > 1 or len(squeezed(part)) > 30:
                yield part


def _first_line(function):
    return getattr(function, "func", function).__code__.co_firstlineno


@cache
def _definitions(source):
    """Classes by their name, and functions by the line at which Python says that they begin."""
    found = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ClassDef):
            found.setdefault(node.name, []).append(node)
        elif isinstance(node, ast.FunctionDef | ast.Lambda):
            found.setdefault([*getattr(node, "decorator_list", []), node][0].lineno, []).append(node)
    return found
