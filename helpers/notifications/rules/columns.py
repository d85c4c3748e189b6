"""Columns of a log as integer codes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Array, as_list, factorized
from ...errors import DataError, listing
from ...tables.cells import plain_value

MAX_CONTEXT = 30
SMALL = 10_000  # A table this large is filled outright, however few the rows.
RESERVED = {"type", "response", "sender", "title"}
RESERVED |= {"matches", "support", "confidence", "expected", "decision", "sentence"}


def check_context(context: Sequence[str] | str | None) -> list[str]:
    """The context columns as a list, if they can be conditions of a rule."""
    names = [] if context is None else as_list(context)
    if not all(isinstance(name, str) for name in names) or not len(set(names)) == len(names) <= MAX_CONTEXT:
        raise DataError(f"`context` must list up to {MAX_CONTEXT} different columns, not {context!r}.")
    if taken := [name for name in names if name.casefold() in RESERVED]:
        why = "rules use that name, or must never hold people's names"
        raise DataError(f"{listing(taken)} cannot be context: {why}.")
    return names


@dataclass(eq=False)
class Column:
    """Each row's code among the `values`, whose last is None: so the code -1 means missing.

    `places` has the code of each value in its plain form.
    """

    codes: Array
    values: Array
    places: dict[Any, int]

    @classmethod
    def of(cls, codes: Array, values: Sequence[Any]) -> "Column":
        """A column with these codes among these distinct values."""
        places = {plain_value(value): code for code, value in enumerate(values)}
        return cls(codes, np.array([*values, None], object), places)

    def __getitem__(self, rows: Array) -> "Column":
        return Column(self.codes[rows], self.values, self.places)

    @property
    def cells(self) -> Array:
        """Each row's value."""
        return self.values[self.codes]

    def code(self, value: Any) -> int:
        """A value's code, however it is spelt. For one that is not here, a code that no row has."""
        return self.places.get(plain_value(value), len(self.values))

    def has(self, value: Any) -> Array:
        """Whether each row has this value."""
        return self.codes == self.code(value)


class Typed:
    """A log to mine, from its `columns`: the type, then the context.

    `codes` is columns x rows, and `labels` are the codes as rules say them: a type, or else a condition.
    It spans so many `days`. Choosing rules for a precision also needs each row's `day` and `app`.
    """

    def __init__(self, columns: dict[str, Column], dismissed: Array, days: int, day: Any = 0, app: Any = 0):
        self.codes = np.array([column.codes for column in columns.values()])
        self.labels = [np.fromiter(zip(repeat(name), own.values), object) for name, own in columns.items()]
        self.labels[0] = columns["type"].values
        self.dismissed, self.days, self.day, self.app = dismissed, days, day, app


def coded(column: pd.Series) -> Column:
    """A column in which values that mean the same are one, as it was first spelt."""
    codes, cells = factorized(column)
    merged = pd.factorize(np.array([*map(plain_value, cells), None], object))[0]
    first: dict[int, Any] = {}
    for code, cell in zip(merged.tolist(), cells, strict=False):
        first.setdefault(code, cell.strip() if isinstance(cell, str) else cell)
    first.pop(-1, None)
    return Column.of(merged.astype(codes.dtype)[codes], list(first.values()))


def joint_codes(columns: Iterable[Array]) -> tuple[Array, Array]:
    """A code for each distinct combination of these codes, in the order met; and a row that has each."""
    key = next(columns := iter(columns)).astype(np.int64)
    bound = int(key.max(initial=0)) + 2
    for column in columns:
        span = int(column.max(initial=0)) + 2
        if bound * span > 2**62:
            key, bound = pd.factorize(key)[0].astype(np.int64), len(key)
        key *= span
        key += column
        bound *= span
    if max(bound, len(key)) <= SMALL:  # A table is filled sooner than pandas starts.
        table, rows = np.empty(bound, np.intp), np.arange(len(key))
        table[key[::-1]] = rows[::-1]
        first = (table[key] == rows).nonzero()[0]
        table[key[first]] = rows[: len(first)]
        return table[key], first
    key, found = pd.factorize(key, size_hint=1024)
    example = np.empty(len(found), np.intp)
    example[key] = np.arange(len(key))
    return key, example
