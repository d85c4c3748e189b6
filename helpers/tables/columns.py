"""A table that has been read: its columns as numbers or labels, and errors that point at rows."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Array, factorized
from ..errors import DataError, listing, suggestion
from .names import Aliases, ask_about, case_twins, caseless, fold, renamed, slips

NO_VALUE = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "undefined", "<na>", "."})
TRUTH = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
SHORT = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # Either grouped, or with three decimals.
DECIMAL = re.compile(r"[-+]?\d+([.,])\d+")
FILE_AND_ROW = ["(file)", "(row)"]  # The index of a table that was joined from several files.
KEYS = ("participant", "user", "trial", "reset", "cue", "item", "stimulus", "device", "date", "time", "hour")


def plain_name(name: object) -> str:
    """A column name without its letter case, spaces and punctuation."""
    return _plain_name(str(name))


@lru_cache(maxsize=10_000)
def _plain_name(name: str) -> str:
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
    if text in NO_VALUE:
        return None
    if re.fullmatch(r"[-+]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?", text):
        return float(text.replace(",", "."))
    word = text.rstrip(".") or text
    return TRUTH.get(word, word)


@dataclass(frozen=True)
class Table:
    """A table's `name`, its cells, and the column that plays each role.

    The user has said that no column plays the `declined` roles.
    """

    name: str
    frame: pd.DataFrame
    columns: dict[str, Any]
    declined: Collection[str] = ()
    aliases: Aliases = field(default_factory=dict)

    def __contains__(self, role: str) -> bool:
        return role in self.columns

    def __getitem__(self, role: str) -> pd.Series:
        return self.frame[self.columns[role]]

    def lacks(self, role: str) -> bool:
        """Whether no column plays `role`, and the user has not said so."""
        return role not in self and role not in self.declined

    def with_role(self, role: str, name: str) -> "Table":
        """The same table, in which the column `name` plays `role`."""
        names = list(self.frame.columns)
        found = [name] * names.count(name) or [c for c in names if plain_name(c) == plain_name(name)]
        if len(found) > 1:
            raise DataError(f"{self.name} has {len(found)} columns named {name!r}. Rename all but one.")
        if not found:
            unnamed = any(isinstance(plain_value(other), float) for other in names)
            raise DataError(
                f"{self.name} has no column {name!r}. Its columns are {listing(names, 20)}."
                f"{suggestion(name, names)} Name yours to the reader with `{role}=`."
                + " If it has no header row, list its columns' names in `header=`."
                * unnamed
            )
        return replace(self, columns=self.columns | {role: found[0]})

    def rows(self, which: Any) -> "Table":
        """The same table with only some of its rows."""
        return replace(self, frame=self.frame[which])

    def spare(self) -> Iterator[tuple[Any, Array, list[Any]]]:
        """Each column of single values that plays no role: its name, a code for each row, and the cells."""
        for name, column in self.frame.items():
            if name not in self.columns.values():
                with suppress(DataError):
                    yield name, *factorized(column)

    def refuse(self, role: str, bad: NDArray[np.bool_], problem: str) -> None:
        """If any row is `bad`, raise an error that names the column, the rows and their values."""
        if bad.any():
            name, cells = self.name, self[role][bad]
            if cells.index.names == FILE_AND_ROW:
                name, *others = cells.index.unique(0)
                cells = cells.loc[name]
                problem += f" The same goes for {listing(others)}." * bool(others)
            values = listing((repr(v) for v in cells.head(1000).drop_duplicates().tolist()), 5)
            rows = f"row{'s' * (len(cells) > 1)} {listing(cells.index, 5)}"
            raise DataError(f"{name}, column {self.columns[role]!r}, {rows} ({values}): {problem}")

    def without_empty_rows(self) -> "Table":
        """The table, less the rows in which every cell is blank."""
        empty = np.ones(len(self.frame), bool)
        for _, column in sorted(self.frame.items(), key=lambda pair: pair[1].dtype.kind not in "biuf"):
            empty &= blank(column)
            if not empty.any():
                return self
        return self.rows(~empty)

    def without_total(self) -> "Table":
        """The table, less a last row that a spreadsheet labels as its total."""
        last = self.frame.iloc[-1]
        for place, cell in enumerate(last):
            if isinstance(cell, str) and TOTAL.fullmatch(cell.strip()):
                if (self.frame.iloc[:, place] == cell).sum() == 1:
                    return replace(self, frame=self.frame.iloc[:-1])
            elif str(cell).strip():
                break
        return self

    def values(self, role: str) -> tuple[NDArray[np.intp], list[float | str | None]]:
        """A code for each row, and the plain value that each code stands for."""
        codes, cells = factorized(self[role])
        return codes, [*map(plain_value, cells), None]  # A missing cell has the code -1.

    def numbers(self, role: str, skip: NDArray[np.bool_] | None = None) -> NDArray[np.float64]:
        """A column as finite numbers, with NaN for empty cells and in the rows to `skip`."""
        column = self[role]
        used = np.ones(len(column), bool) if skip is None else ~skip
        if pd.api.types.is_numeric_dtype(column):
            numbers = column.to_numpy(float, na_value=np.nan)
        else:
            codes, cells = factorized(column)
            values = [*map(plain_value, self._ungrouped(role, codes, cells)), None]
            words = np.array([isinstance(value, str) for value in values])[codes]
            self.refuse(role, words & used, "not a number. Correct these cells or leave them empty.")
            numbers = np.array([v if isinstance(v, float) else np.nan for v in values])[codes]
        self.refuse(role, (np.abs(numbers) > 1e100) & used, "not a finite number of a usable size.")
        return numbers if used.all() else np.where(used, numbers, np.nan)

    def _ungrouped(self, role: str, codes: Array, cells: list[Any]) -> list[Any]:
        """The cells without marks between thousands. The table's other numbers tell what "1,250" means."""
        found = [GROUPED.fullmatch(cell.strip()) if isinstance(cell, str) else None for cell in cells]
        if not (marks := {match[1] for match in found if match}):
            return cells
        sample = [cell for other in self.columns for cell in self[other].head(5000).unique()]
        texts = (str(cell).strip() for cell in [*sample, *cells])
        decimal = {m[1] for text in texts if (m := DECIMAL.fullmatch(text)) and not SHORT.fullmatch(text)}
        # Beside 980, "1.250" may be 1250. Beside 603, "602.966" is what it seems.
        top = max((float(m[0]) for m in found if m and m[1] == "." and SHORT.fullmatch(m[0])), default=0)
        hundreds = any(re.fullmatch(r"\d{3}", str(c).strip()) and float(c) > 1.1 * top for c in cells)
        if not decimal and ("," in marks or ("." in marks and hundreds)):
            doubtful = np.array([bool(m and SHORT.fullmatch(m[0])) for m in found] + [False])[codes]
            self.refuse(role, doubtful, "this may mark thousands or decimals. Save numbers without grouping.")
        points = decimal or {"."}
        return [
            m[0].replace(m[1], "") if m and (m[1] not in points or not SHORT.fullmatch(m[0])) else cell
            for m, cell in zip(found, cells, strict=True)
        ]

    def labels(self, role: str, few: bool = False) -> tuple[NDArray[np.intp], pd.Index]:
        """A code for each row, and the names they stand for in the order met. None may be empty.

        Names that differ only in letter case are one, under the commonest spelling, unless case may
        matter. Names that may be `slips` of each other are asked about.
        """
        if self[role].dtype == np.int64 and not self.aliases:  # Whole numbers have one spelling.
            codes, numbers = pd.factorize(self[role])
            return codes, numbers.rename(role)
        codes, cells = factorized(self[role])
        names = [unicodedata.normalize("NFC", c.strip()) if isinstance(c, str) else c for c in cells]
        empty = np.array([*(name == "" for name in names), True])[codes]
        self.refuse(role, empty, "empty. Every row needs a value here.")
        names = renamed(names, self.aliases)
        if self.aliases or any(isinstance(name, str) for name in names):
            merged, names = self._merged(role, names, codes, few)
            codes = merged[codes]
        return codes.astype(np.intp), pd.Index(names, name=role, tupleize_cols=False)

    def _merged(self, role: str, names: list[Any], codes: Array, few: bool) -> tuple[Any, list[Any]]:
        """Each spelling's place among the names that are meant, and those names."""
        if all(re.fullmatch(r"(0|[1-9][0-9]{0,14})(\.0)?", str(name)) for name in names):  # "007" stays text.
            merged, numbers = pd.factorize(np.array(names, float).astype(int))
            return merged, numbers.tolist()
        twins = case_twins(names)
        apart = {name for group in twins for name in group}
        merged = pd.factorize(pd.Index([name if name in apart else caseless(name) for name in names]))[0]
        if merged.max() + 1 < len(names):
            names = [names[place] for place in pd.Series(np.bincount(codes)).groupby(merged).idxmax()]
        if self.aliases != {}:
            pairs = [(name, group[0]) for group in twins for name in group[1:]]
            pairs += slips(names, merged[codes], lambda: self._slots(role), few)
            ask_about(f"{self.name}, column {self.columns[role]!r}", pairs, self.aliases)
        return merged, names

    def _slots(self, role: str) -> Array:
        """A number for each row, shared by rows that are alike in every key but `role`."""
        keys = pd.DataFrame({key: factorized(self[key])[0] for key in KEYS if key in self and key != role})
        return keys.groupby(list(keys)).ngroup().to_numpy() if keys.size else np.arange(len(self.frame))

    def named(self, role: str, few: bool = False) -> pd.Index:
        """A column of names, tidied as by `labels`."""
        codes, names = self.labels(role, few)
        return names.take(codes)

    def others(self, taken: Collection[str]) -> pd.DataFrame:
        """The columns that play no role, as numbers where all cells are. A `taken` name gains a "_"."""
        rest = self.frame.loc[:, [name not in self.columns.values() for name in self.frame.columns]]
        rest = rest.rename(columns={name: f"{name}_" for name in taken})
        return rest.apply(_numbers_if_all) if rest.shape[1] else rest


def blank(column: pd.Series) -> NDArray[np.bool_]:
    """Which cells hold nothing, or only spaces."""
    if column.dtype.kind in "biufM":
        return column.isna().to_numpy()
    codes, cells = factorized(column.astype(str).where(column.notna()) if column.dtype == object else column)
    return np.array([*(not str(cell).strip() for cell in cells), True])[codes]


def _numbers_if_all(column: pd.Series) -> pd.Series:
    if not pd.api.types.is_string_dtype(column):
        return column
    codes, cells = pd.factorize(column)
    values = [*map(plain_value, cells.tolist()), None]
    codelike = any(re.match(r"0\d|\d{16}", cell) or ("," in cell and SHORT.fullmatch(cell)) for cell in cells)
    if codelike or any(isinstance(value, str) for value in values):
        return column
    numbers = pd.Series(np.array(values, float)[codes], column.index)
    return numbers.astype(int) if (numbers % 1 == 0).all() and (numbers.abs() < 1e15).all() else numbers
