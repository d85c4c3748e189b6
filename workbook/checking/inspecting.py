"""What can be seen of an answer besides its result."""

import dis
import json
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from .arguments import encode
from .frames import is_pandas


def unused(answer: Any) -> list[str]:
    """The arguments that a function never reads, or overwrites before it does.

    >>> unused(lambda rewards, alpha: 0.1 * rewards)
    ['alpha']
    """
    return list(_unused(answer.__code__)) if isinstance(answer, FunctionType) else []


@lru_cache(1)  # It is asked again for each group of cases.
def _unused(code: CodeType) -> list[str]:
    waiting = [name for name in code.co_varnames[: code.co_argcount] if name not in code.co_cellvars]
    lost, straight = [], True
    for step in dis.get_instructions(code):
        straight &= step.opcode not in dis.hasjrel
        # Newer Pythons join two steps, as in STORE_FAST_LOAD_FAST, and give a name for each.
        names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        for action, name in zip(step.opname.split("_FAST")[:-1], names, strict=False):
            if name in waiting and (straight or "STORE" not in action):
                waiting.remove(name)
                lost += [name] * ("STORE" in action)
    return lost + waiting


def as_given(case: list[Any], arguments: list[Any]) -> list[Any]:
    """A case as `changed` needs it. A table is far quicker to compare with a copy than with its encoding."""
    pairs = zip(case, arguments, strict=True)
    return [[name, given.copy() if _is_table(given) else encoded] for (name, encoded), given in pairs]


def changed(given: list[Any], arguments: list[Any]) -> list[str]:
    """The arguments that are no longer as they were `given`."""
    return [name for (name, before), now in zip(given, arguments, strict=True) if _differs(before, now)]


def _is_table(value: Any) -> bool:
    return is_pandas(value, "Series", "DataFrame")


def _differs(before: Any, now: Any) -> bool:
    try:
        if _is_table(now):
            return not now.equals(before)
        mutable = isinstance(now, list | dict | set | np.ndarray)
        return mutable and json.dumps(encode(now)) != json.dumps(before)
    except (TypeError, ValueError):
        return True
