"""A typed log as integer codes, and its counts for every combination of context that occurs."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...arrays import factorized
from ...errors import DataError, check_count, listing
from ...tables.columns import plain_value

Array = NDArray[Any]
MAX_CONTEXT = 30
RESERVED = {
    "type",
    "response",
    "matches",
    "support",
    "confidence",
    "expected",
    "decision",
    "sentence",
    "sender",
    "title",
}


def check_context(context: Sequence[str] | str | None) -> list[str]:
    """The context columns as a list, if they can be conditions of a rule."""
    names = [context] if isinstance(context, str) else list(context or [])
    if not all(isinstance(name, str) for name in names) or not len(set(names)) == len(names) <= MAX_CONTEXT:
        raise DataError(f"`context` must list up to {MAX_CONTEXT} different columns, not {context!r}.")
    if taken := [name for name in names if name.casefold() in RESERVED]:
        raise DataError(
            f"{listing(taken)} cannot be context: rules use that name, or must never hold people's names."
        )
    return names


def coded(column: pd.Series) -> tuple[Array, list[Any]]:
    """Each row's value as a code, or -1 if it is missing; and the values, each as it was first spelt."""
    codes, cells = factorized(column)
    first: dict[Any, Any] = {}
    plain = [plain_value(cell) for cell in cells]
    for value, cell in zip(plain, cells, strict=True):
        first.setdefault(value, cell.strip() if isinstance(cell, str) else cell)
    first.pop(None, None)
    place = {value: code for code, value in enumerate(first)}
    return np.array([place.get(value, -1) for value in plain] + [-1], codes.dtype)[codes], list(
        first.values()
    )


def joint_codes(columns: Iterable[Array], size: int) -> Array:
    """One code for each distinct combination of these columns of codes, numbered in the order met."""
    key = np.zeros(size, np.int64)
    for column in columns:
        key = pd.factorize(key * (int(column.max(initial=0)) + 2) + column + 1)[0]
    return key


class Cells(NamedTuple):
    """The counts for one set of context `features`. Each cell is a type with a value of each."""

    features: tuple[int, ...]
    values: Array  # cells x (type, then each feature)
    matches: Array
    dismissed: Array
    rows: Array  # the counted rows that lie in a cell
    cell: Array  # and which cell each lies in


@dataclass(frozen=True)
class Counted:
    """Distinct rows: `codes` is (type, then each feature) x rows, with each one's counts."""

    codes: Array
    matches: Array
    dismissed: Array

    @classmethod
    def of(cls, codes: Sequence[Array], dismissed: Array) -> "Counted":
        """Count a log once. Rows with no type are left out."""
        spans = [int(column.max(initial=0)) + 2 for column in codes]
        if math.prod(spans) <= max(len(dismissed), 1000):
            # The whole table of combinations is no larger than the log, so it is counted outright.
            key = np.zeros(len(dismissed), np.intp)
            for column, span in zip(codes, spans, strict=True):
                key *= span
                key += column
                key += 1
            key *= 2
            key += dismissed
            table = np.bincount(key, minlength=2 * math.prod(spans)).reshape(-1, 2)
            present = np.flatnonzero(table.any(axis=1))
            found, counts = (
                np.array(np.unravel_index(present, spans)) - 1,
                (table.sum(axis=1)[present], table[present, 1]),
            )
        else:
            key = joint_codes(codes, len(dismissed))
            example = np.unique(key, return_index=True)[1]
            found, counts = (
                np.array([column[example] for column in codes]),
                (np.bincount(key), np.bincount(key, dismissed)),
            )
        typed = found[0] >= 0
        return cls(found[:, typed].astype(np.int32), *(count[typed].astype(float) for count in counts))

    def cells(self, max_context: int, least: float = 0) -> Iterator[Cells]:
        """The cells of each set of features. Rows in a cell of under `least` matches go no deeper."""
        check_count("max_context", max_context, least=0, most=5)
        everything = np.arange(self.codes.shape[1])
        yield from self._deeper((), np.zeros((1, 0), int), everything, 0 * everything, max_context, least)

    def _deeper(
        self, columns: tuple[int, ...], above: Array, rows: Array, parent: Array, depth: int, least: float
    ) -> Iterator[Cells]:
        for column in range(columns[-1] + 1, len(self.codes)) if columns else [0]:
            code = self.codes[column].take(rows)
            here, key = rows, parent
            if (code < 0).any():
                here, key, code = rows[code >= 0], parent[code >= 0], code[code >= 0]
            if not len(here):
                continue
            span = int(code.max()) + 1
            key, present = key * span + code, None
            if len(above) * span > 4 * len(key):
                key, present = pd.factorize(key)
            matches = np.bincount(key, self.matches.take(here))
            kept = np.flatnonzero((matches > 0) & (matches >= least))
            place = np.full(len(matches), -1)
            place[kept] = np.arange(len(kept))
            cell, whole = place.take(key), kept if present is None else present[kept]
            values = np.column_stack([above[whole // span], whole % span])
            dismissed = np.bincount(key, self.dismissed.take(here))[kept]
            if (cell < 0).any():
                here, cell = here[cell >= 0], cell[cell >= 0]
            yield Cells((*columns, column)[1:], values, matches[kept], dismissed, here, cell)
            if len(columns) < depth:
                yield from self._deeper((*columns, column), values, here, cell, depth, least)
