"""A table that has been read: its columns as numbers or labels, and errors that point at rows."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array, as_list, factorized
from ..errors import DataError, listing, suggestion
from .cells import (
    DECIMAL,
    GROUPED,
    SHORT,
    blank,
    numbers_if_all,
    plain_measures,
    plain_name,
    plain_numbers,
    plain_value,
)
from .names import Aliases, ask_about, case_twins, caseless, renamed, slips

FILE_AND_ROW = ["(file)", "(row)"]  # The index of a table that was joined from several files.
KEYS = ("participant", "user", "trial", "reset", "cue", "item", "stimulus", "device", "date", "time", "hour")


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
        names = self.frame.columns.tolist()
        found = [name] * names.count(name) or [c for c in names if plain_name(c) == plain_name(str(name))]
        if len(found) > 1:
            raise DataError(f"{self.name} has {len(found)} columns named {name!r}. Rename all but one.")
        if not found:
            unnamed = any(isinstance(plain_value(other), float) for other in names)
            advice = " If it has no header row, list its columns' names in `header=`." * unnamed
            raise DataError(
                f"{self.name} has no column {name!r}. Its columns are {listing(names, 20)}."
                f"{suggestion(name, names)} Name yours to the reader with `{role}=`.{advice}"
            )
        return replace(self, columns=self.columns | {role: found[0]})

    def rows(self, which: Array) -> "Table":
        """The same table with only the rows that are marked."""
        return self if which.all() else replace(self, frame=self.frame[which])

    def without_empty_rows(self, names: Iterable[Any] = (), marks: Collection[str] = ("",)) -> "Table":
        """The table, less the rows that are `blank` in all the columns with these `names`, or in all."""
        empty, frame = np.ones(len(self.frame), bool), self.frame[list(names)] if names else self.frame
        for _, column in sorted(frame.items(), key=lambda pair: pair[1].dtype.kind not in "biuf"):
            if empty.any():
                empty[empty] = blank(column if empty.all() else column[empty], marks)
        return self.rows(~empty)

    def spare(self, rows: Any = slice(None)) -> Iterator[tuple[Any, Array, list[Any]]]:
        """Each column of single values that plays no role: its name, codes for the `rows`, and the cells."""
        for name, column in self.frame.items():
            if name not in self.columns.values():
                with suppress(DataError):
                    yield name, *factorized(column.iloc[rows])

    def doubt(self, finding: str, keyword: str, yes: Any, no: Any = False) -> DataError:
        """A question about the table, with the two values of the `keyword` that answer it."""
        answers = f"If so, tell the reader `{keyword}={yes!r}`. If not, say `{keyword}={no!r}`."
        return DataError(f"{self.name}: {finding}. {answers}")

    def refuse(self, role: str, bad: Any, problem: str) -> None:
        """If any row is `bad`, raise an error that names the column, the rows and their values."""
        if bad.any():
            name, cells = self.name, self[role][np.asarray(bad)]
            if cells.index.names == FILE_AND_ROW:
                name, *others = cells.index.unique(0)
                cells = cells.loc[name]
                problem += f" The same goes for {listing(others)}." * bool(others)
            values = listing((repr(v) for v in cells.head(1000).drop_duplicates().tolist()), 5)
            rows = f"row{'s' * (len(cells) > 1)} {listing(cells.index, 5)}"
            raise DataError(f"{name}, column {self.columns[role]!r}, {rows} ({values}): {problem}")

    def values(self, role: str) -> tuple[Array, list[float | str | None]]:
        """A code for each row, and the plain value that each code stands for."""
        codes, cells = factorized(self[role])
        return codes, [*map(plain_value, cells), None]  # A missing cell has the code -1.

    def holds(self, role: str, marks: Any) -> Array:
        """Which rows hold a mark, or one of a list of them."""
        (codes, values), wanted = self.values(role), set(map(plain_value, as_list(marks)))
        return np.array([value in wanted for value in values])[codes]

    def coded(self, role: str, meanings: Mapping[Any, int], problem: str) -> Array:
        """The number that each row's plain value means. One that has no meaning is a `problem`."""
        codes, values = self.values(role)
        self.refuse(role, np.array([value not in meanings for value in values])[codes], problem)
        return np.array([meanings.get(value, 0) for value in values])[codes]

    def numbers(self, role: str, skip: Array | None = None, if_empty: str = "") -> Array:
        """A column as finite numbers, with NaN in the rows to `skip`.

        An empty cell is NaN too, unless there is something to say `if_empty`.
        """
        column = self[role]
        used = np.ones(len(column), bool) if skip is None else ~skip
        if pd.api.types.is_numeric_dtype(column):
            numbers = column.to_numpy(float, na_value=np.nan)
        elif (numbers := plain_numbers(column)) is None:
            codes, cells = factorized(column)
            values = plain_measures(self._ungrouped(role, codes, cells))
            words = np.array([isinstance(value, str) for value in values])[codes]
            self.refuse(role, words & used, "not a number. Correct these cells or leave them empty.")
            numbers = np.array([v if isinstance(v, float) else np.nan for v in values])[codes]
        self.refuse(role, (np.abs(numbers) > 1e100) & used, "not a finite number of a usable size.")
        self.refuse(role, np.isnan(numbers) & bool(if_empty), f"empty. {if_empty}")
        return numbers if used.all() else np.where(used, numbers, np.nan)

    def _ungrouped(self, role: str, codes: Array, cells: list[Any]) -> list[Any]:
        """The cells without marks between thousands. The table's other numbers tell what "1,250" means."""
        found = [GROUPED.fullmatch(cell.strip()) if isinstance(cell, str) else None for cell in cells]
        if not any(found):
            return cells
        sample = chain(cells, *(self[other].head(5000) for other in self.columns))
        point = next((m[1] for cell in sample if (m := DECIMAL.fullmatch(str(cell).strip()))), None)
        short = {m[0] for m in found if m and SHORT.fullmatch(m[0])}
        if point is None and short:
            # Beside 980 or "1.250,5", "1.250" may be 1250. Beside 603, "602.966" is what it seems.
            top = max(float(text.replace(",", ".")) for text in short)
            hundreds = any(re.fullmatch(r"\d{3}", str(c).strip()) and float(c) > 1.1 * top for c in cells)
            dotted = hundreds or any(m and m[1] == "." and m[0] not in short for m in found)
            doubtful = [bool(m and m[0] in short and (dotted or m[1] == ",")) for m in [*found, None]]
            problem = "this may mark thousands or decimals. Save numbers without grouping."
            self.refuse(role, np.array(doubtful)[codes], problem)
        return [
            m[0].replace(m[1], "") if m and not (m[0] in short and m[1] == (point or ".")) else cell
            for m, cell in zip(found, cells, strict=True)
        ]

    def labels(self, role: str, few: bool = False) -> tuple[Array, pd.Index]:
        """A code for each row, and the names they stand for in the order met. None may be empty.

        Names that differ only in letter case are one, under the commonest spelling, unless case may
        matter. Names that may be `slips` of each other are asked about. With no such column, all are 0.
        """
        if role not in self:
            return np.zeros(len(self.frame), np.intp), pd.Index([0], name=role)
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
        rest = rest.rename(columns={name: f"{name}_" for name in taken}).reset_index(drop=True)
        return rest.apply(numbers_if_all) if rest.shape[1] else rest
