"""The solutions that are marked in a master's cells, and what is made of them."""

import ast
import re

from helpers.errors import DataError

SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n(.*?)^ *### END SOLUTION$", re.DOTALL | re.MULTILINE)
STUB = "raise NotImplementedError  # Write your code in place of this line."


def solved(code: str) -> list[str]:
    """The functions and classes that a cell defines, if it holds a solution."""
    statements = ast.parse(code).body if SOLUTION.search(code) else []
    return [s.name for s in statements if isinstance(s, ast.FunctionDef | ast.ClassDef)]


def unmarked(code: str, keep: bool) -> str:
    """A cell without its marks. Each solution is kept, or gives way to a stub."""
    return SOLUTION.sub(lambda block: block[2].rstrip("\n") if keep else block[1] + STUB, code)


def edited(code: str, edits: list[tuple[str, str]], mistake: str) -> str:
    """A cell with each (old, new) swapped. `mistake` names it in an error."""
    for old, new in edits:
        if (count := code.count(old)) != 1:
            raise DataError(f"{mistake}: {old!r} must be in the solution once, and is there {count} times.")
        code = code.replace(old, new)
    return code
