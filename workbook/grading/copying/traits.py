"""The traits of an answer: small pieces of it that outlast renaming, reordering and reformatting.

Tools that compare runs of tokens, as MOSS and copydetect do, lose a short function once its lines are
shuffled. So a trait of code is one node of its syntax tree, with the nodes just below it.
"""

import ast
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

MAX_CELL = 50_000
DEPTH = 3
WORDS = 4
MAGIC = re.compile(r"^([ \t]*)(?:%%?[a-z]|![^=]).*", re.MULTILINE)
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
IDLE = (ast.Pass, ast.Import, ast.ImportFrom, ast.Assert)
MIRRORED = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}
SYMMETRIC = (ast.Add, ast.Mult, ast.BitAnd, ast.BitOr, ast.Eq, ast.NotEq)
DECORATION = ("annotation", "returns", "ctx")

Traits = Counter[int]


@dataclass(frozen=True)
class Statement:
    """A statement at the top level of a cell."""

    node: ast.stmt
    text: str

    @property
    def defines(self) -> list[str]:
        """The names that it binds."""
        if isinstance(self.node, DEFINITIONS):
            return [self.node.name]
        targets = getattr(self.node, "targets", [])
        if isinstance(self.node, ast.AnnAssign):
            targets = [self.node.target]
        return [target.id for target in targets if isinstance(target, ast.Name)]

    @cached_property
    def bound(self) -> set[str]:
        """The names that it binds at any depth."""
        return _bound(self.node)

    @cached_property
    def uses(self) -> set[str]:
        """The names that it takes from elsewhere."""
        return {node.id for node in ast.walk(self.node) if isinstance(node, ast.Name)} - self.bound


@lru_cache(maxsize=256)
def statements(cell: str) -> list[Statement] | None:
    """A cell's statements, or None if it is too long or is not Python."""
    if len(cell) > MAX_CELL:
        return None
    lines = re.split(r"\r\n?|\n", cell)
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(MAGIC.sub(r"\1pass", "\n".join(lines))).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    # Statements that share a line would each hold all of it, so the first alone shows it.
    shown = [0, *(node.end_lineno or 0 for node in body)]
    return [
        Statement(node, "\n".join(lines[max(node.lineno - 1, done) : node.end_lineno]))
        for node, done in zip(body, shown, strict=False)
    ]


def of_code(code: Sequence[Statement]) -> Traits:
    """The traits of some statements, whatever they call their own variables and functions."""
    own, found = {name for statement in code for name in statement.bound}, Traits()
    try:
        for statement in code:
            _shapes(statement.node, own, found)
    except RecursionError:
        return Traits()
    return found


def of_prose(text: str) -> Traits:
    """The runs of a few words in a text.

    >>> len(of_prose("One, two, THREE: four five.") & of_prose("one two three four six"))
    1
    """
    words = re.findall(r"\w+", text.casefold())
    return Counter({hash(tuple(words[i : i + WORDS])) for i in range(len(words) - WORDS + 1)})


def _bound(top: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(top):
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def _is_idle(node: ast.AST) -> bool:
    """Whether a statement adds nothing to an answer, as a docstring or a `print` does."""
    if isinstance(node, ast.Expr):
        called = getattr(node.value, "func", None)
        return isinstance(node.value, ast.Constant) or getattr(called, "id", "") == "print"
    return isinstance(node, IDLE) or (isinstance(node, ast.AnnAssign) and not node.value)


def _usual(node: ast.AST) -> ast.AST:
    """One spelling for each of the things that have two."""
    if isinstance(node, ast.AnnAssign) and node.value:
        return ast.Assign([node.target], node.value)
    if isinstance(node, ast.AugAssign):
        return ast.Assign([node.target], ast.BinOp(node.target, node.op, node.value))
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        left, operator, right = node.left, node.ops[0], node.comparators[0]
        if type(operator) in MIRRORED:
            left, operator, right = right, MIRRORED[type(operator)](), left
        return ast.BinOp(left, operator, right)  # type: ignore[arg-type]
    return node


def _label(node: ast.AST, own: set[str]) -> object:
    if isinstance(node, ast.Constant):
        return "constant", node.value
    if isinstance(node, ast.Name):
        return "own" if node.id in own else node.id
    if isinstance(node, ast.Attribute):
        return "attribute", node.attr
    return type(node), type(getattr(node, "op", None))


def _shapes(node: ast.AST, own: set[str], found: Traits) -> list[int]:
    """A node's digest down to each depth. Statements count alone, so their order plays no part."""
    node, below = _usual(node), []
    for field, value in ast.iter_fields(node):
        for child in [] if field in DECORATION else value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field != "op" and not _is_idle(child):
                shapes = _shapes(child, own, found)
                below += [shapes] * (not isinstance(child, ast.stmt))
    unordered = isinstance(node, ast.BoolOp | ast.Dict) or isinstance(getattr(node, "op", None), SYMMETRIC)
    label = hash(_label(node, own))
    shapes = [label]
    for depth in range(DEPTH):
        parts = [child[depth] for child in below]
        free = 0 if unordered else len(parts) - len(getattr(node, "keywords", []))
        shapes.append(hash((label, *parts[:free], *sorted(parts[free:]))))
    if below:
        found.update(shapes[2:])
    return shapes
