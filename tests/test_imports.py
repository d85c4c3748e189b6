"""Imports run one way. One inside a function counts, and so does one for type checking."""

import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest

from workbook.paths import COURSE

PARTS = ("helpers.bandits", "helpers.preferences", "helpers.notifications")


def imports(root):
    """Each module of the two packages, with the modules of theirs that it imports."""
    files = {
        ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): file
        for package in ("helpers", "workbook")
        for file in (root / package).rglob("*.py")
    }
    graph = {module: set() for module in files}
    for module, file in files.items():
        package = ".".join(file.parent.relative_to(root).parts)
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                graph[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), package)
                names = (f"{source}.{alias.name}" for alias in node.names)
                graph[module] |= {name if name in files else source for name in names}
    return {module: names & files.keys() for module, names in graph.items()}


GRAPH = imports(COURSE)


def test_there_is_no_circle():
    TopologicalSorter(GRAPH).prepare()


@pytest.mark.parametrize(
    ("importers", "barred"),
    [("helpers", "workbook"), *((one, other) for one in PARTS for other in PARTS if one != other)],
)
def test_a_part_keeps_to_itself(importers, barred):
    imported = {name for module in GRAPH if module.startswith(importers) for name in GRAPH[module]}
    assert imported and not {name for name in imported if name.startswith(barred)}


@pytest.mark.parametrize("line", ["import helpers.a", "from . import a", "from .a import f"])
def test_a_circle_through_a_function_is_seen(line, tmp_path):
    (tmp_path / "helpers").mkdir()
    (tmp_path / "helpers/a.py").write_text("from .b import g")
    (tmp_path / "helpers/b.py").write_text(f"def g():\n    {line}")
    with pytest.raises(CycleError):
        TopologicalSorter(imports(tmp_path)).prepare()
