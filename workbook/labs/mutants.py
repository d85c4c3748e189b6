"""Small changes to a solution, each of which its cases should notice."""

import ast
import copy
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

OPERATORS: dict[type, list[Any]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
TWINS = "min max, minimum maximum, argmin argmax, idxmin idxmax, any all, floor ceil, zeros ones, sum mean"
NAMES = {a: b for twins in TWINS.split(", ") for a, b in (twins.split(), twins.split()[::-1])}
NAMES |= {"median": "mean", "nanmean": "mean", "nanmedian": "median", "nansum": "sum", "sorted": "list"}
# Stands in a mutant's code for a value that is ignored: it gives the first one that it ever saw.
FIRST = "import copy as _copy\ndef _first(value, seen=[]):\n    seen[:] = seen or [_copy.deepcopy(value)]\n"
FIRST += "    return _copy.deepcopy(seen[0])\n"


def mutants(source: str, lines: set[int]) -> dict[str, str]:
    """The code of each mutant of these `lines`, by a description such as "n < k -> n <= k"."""
    tree, seen, found = ast.parse(source), Counter[str](), {}
    for description, code in [*_edited(tree, lines), *_ignoring(tree)]:
        seen[description] += 1
        found[description + f" ({seen[description]})" * (seen[description] > 1)] = code
    return found


def _edited(tree: ast.Module, lines: set[int]) -> Iterator[tuple[str, str]]:
    for holder, node in _places(tree):
        if getattr(node, "lineno", 0) not in lines:
            continue
        # A constant or a name says little alone, so it is described in the smallest code around it.
        around = holder if isinstance(node, ast.Constant | ast.Name | ast.Slice) else node
        before, original = _brief(around), copy.copy(node)
        for variant in list(_variants(node, holder)):
            _become(node, variant)
            yield f"{before} -> {_brief(around)}", ast.unparse(tree)
            _become(node, original)


def _places(holder: ast.AST, named: ast.AST | None = None) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each node in reading order, after the nearest one above it that reads well as code."""
    named = named if named and isinstance(holder, ast.Slice | ast.UnaryOp | ast.comprehension) else holder
    for node in ast.iter_child_nodes(holder):
        yield named, node
        yield from _places(node, named)


def _become(node: ast.AST, other: ast.AST) -> None:
    node.__class__, node.__dict__ = other.__class__, dict(other.__dict__)


def _brief(node: ast.AST) -> str:
    return ast.unparse(node).strip().partition("\n")[0]


def _with(node: Any, **fields: Any) -> Any:
    node = copy.copy(node)
    node.__dict__.update(fields)
    return node


def _variants(node: Any, holder: ast.AST) -> Iterator[Any]:
    """What may stand in a node's place."""
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_with(node, op=other()) for other in OPERATORS.get(type(op), []))
            yield from getattr(node, "values", [])
        case ast.Compare(ops=ops):
            for at, old in enumerate(ops):
                yield from (
                    _with(node, ops=[*ops[:at], new(), *ops[at + 1 :]]) for new in OPERATORS[type(old)]
                )
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse)
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.parse(str(value + step), mode="eval").body for step in (1, -1))
        case ast.Constant(value=float(value)):
            yield ast.Constant(2 * value or 1.0)
        case ast.Attribute(attr="nan" | "inf"):
            yield ast.Constant(0.0)
        case ast.Attribute(attr="T", value=value):
            yield value
        case ast.Call(func=function, args=arguments, keywords=keywords):
            name = getattr(function, "attr", getattr(function, "id", ""))
            if name in NAMES:
                yield _with(node, func=_with(function, attr=NAMES[name], id=NAMES[name]))
            if name in ("abs", "sqrt", "log", "exp", "clip", "round"):
                yield from arguments[:1]
            for out in keywords if name != "errstate" else []:
                yield _with(node, keywords=[keyword for keyword in keywords if keyword is not out])
        case ast.Slice():
            yield from (
                _with(node, **{end: None}) for end in ("lower", "upper", "step") if getattr(node, end)
            )
        case ast.Name() if isinstance(holder, ast.Subscript) and holder.slice is node:
            yield ast.BinOp(copy.copy(node), ast.Sub(), ast.Constant(1))
    if isinstance(node, ast.stmt) and not isinstance(node, ast.Pass):
        yield ast.Pass()


def _ignoring(tree: ast.Module) -> Iterator[tuple[str, str]]:
    """Mutants that keep the first value of an argument, or of a model's parameter."""
    top = tree.body[-1]
    for function in [top] if isinstance(top, ast.FunctionDef) else getattr(top, "body", []):
        if isinstance(function, ast.FunctionDef):
            for name in [one.arg for one in function.args.args if one.arg != "self"]:
                function.body.insert(0, ast.parse(f"{name} = _first({name})").body[0])
                yield f"{function.name} ignores {name}", FIRST + ast.unparse(tree)
                del function.body[0]
    code = ast.unparse(tree)
    reads = [n for n in ast.walk(tree) if isinstance(n, ast.Attribute) and ast.unparse(n.value) == "self"]
    for name in dict.fromkeys(node.attr for node in reads):
        if all(isinstance(node.ctx, ast.Load) for node in reads if node.attr == name):
            yield f"ignores self.{name}", FIRST + re.sub(rf"\bself\.{name}\b", r"_first(\g<0>)", code)
