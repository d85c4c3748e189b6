"""What a cell holds, however it was typed: a number, a word or nothing."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array, factorized
from .names import fold

NO_VALUE = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "undefined", "<na>", "."})
NOTHING = ("", "null", "None", "NA", "NaN", "nan", "undefined")  # As programs write it, and no name is.
TRUTH = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?")
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
SHORT = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # Either grouped, or with three decimals.
DECIMAL = re.compile(rf"(?m)^(?!{SHORT.pattern}$)[-+]?\d+([.,])\d+$")  # Its mark cannot be one of thousands.
CODE = re.compile(rf"\n(0\d|\d{{16}}|(?=.*,){SHORT.pattern}\n)")  # As a number, it might lose its meaning.


@lru_cache(maxsize=10_000, typed=True)
def plain_name(name: Any) -> str:
    """A column name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", fold(name))


def plain_value(cell: Any) -> float | str | None:
    """A cell as a number, as lower-case text, or as None if it holds nothing.

    >>> [plain_value(cell) for cell in [" Left", "2.0", "0,5", "TRUE", "NA"]]
    ['left', 2.0, 0.5, 1.0, None]
    """
    return None if cell is None else _plain_text(str(cell))


@lru_cache(maxsize=10_000)
def _plain_text(text: str) -> float | str | None:
    text = fold(text).replace("\N{MINUS SIGN}", "-")
    if NUMBER.fullmatch(text):
        return float(text.replace(",", "."))
    word = text.rstrip(".") or text
    return None if text in NO_VALUE else TRUTH.get(word, word)


def plain_measures(cells: list[Any]) -> list[float | str | None]:
    """Plain values where numbers belong, so that "None" is no word. One more None stands for the code -1."""
    return [*(None if cell in NOTHING else plain_value(cell) for cell in cells), None]


def blank(column: pd.Series, marks: Collection[str] = ("",)) -> Array:
    """Which cells hold nothing, or but for spaces one of the `marks`."""
    if column.dtype.kind in "biufM":
        return column.isna().to_numpy()
    text = column if pd.api.types.is_string_dtype(column) else column.astype(str).where(column.notna())
    codes, cells = pd.factorize(np.asarray(text, object), size_hint=256)
    return np.array([*(cell.strip() in marks for cell in cells), True])[codes]


def plain_numbers(column: pd.Series) -> Array | None:
    """The quick way for long columns of measurements: text as numbers, if all are plainly that."""
    with suppress(TypeError, ValueError):
        if 2 * column.head(1000).nunique() > min(len(column), 1000):
            cells = np.where(column.isin(NOTHING), "nan", column.to_numpy(object))
            text = "\n".join(["", *cells, ""])
            if "_" not in text and not CODE.search(text) and ("." not in text or DECIMAL.search(text)):
                return cells.astype(float)
    return None


def numbers_if_all(column: pd.Series) -> pd.Series:
    """A column of text as numbers, unless it has a word or a code such as "007"."""
    if not pd.api.types.is_string_dtype(column):
        return column
    if (numbers := plain_numbers(column)) is None:
        codes, cells = factorized(column)
        values = plain_measures(cells)
        if str in map(type, values) or CODE.search("\n".join(["", *cells, ""])):
            return column.infer_objects()
        numbers = np.array(values, float)[codes]
    return pd.Series(whole_if_all(numbers), column.index)


def whole_if_all(numbers: Array) -> Array:
    """Floats as integers, if none has a fraction."""
    whole = (np.abs(numbers) < 1e15).all() and (numbers == np.floor(numbers)).all()
    return numbers.astype(int) if whole else numbers
