"""The gate that every reader passes: one table or a file for each person, and which of the rows count."""

import os
from collections.abc import Container, Iterable, Mapping
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from ..arrays import factorized
from ..errors import DataError, suggestion
from .cells import NOTHING, blank, plain_name
from .columns import FILE_AND_ROW, Table
from .doubts import ask_if_practice
from .files import Reading, Source, opened, with_data
from .folders import files_of, joined

Sources: TypeAlias = Source | Iterable[str | os.PathLike[str]]
"""A DataFrame, a file, a folder, a pattern such as "data/*.csv", or a list of files."""
Column: TypeAlias = str | Literal[False] | None
"""A column's name. None looks for the keyword's own name, and False says that there is no such column."""
Rows: TypeAlias = Mapping[str, Any] | None
"""Columns' names, each with a value or a list of values that picks out rows."""

PEOPLE = ("participant", "user")
GROUPS = (*PEOPLE, "stimulus", "device")


def read_columns(source: Sources, given: Mapping[str, Column], needed: Container[str], how: Reading) -> Table:
    """The table, with a column for each `needed` role and for those of the other `given` ones that it has.

    An empty column does not group the rows unless it is named. Several files become one table. There the
    column "file" is each file's name, which is also the person where no column says who that is.
    """
    if unknown := [keyword for keyword in how if keyword not in Reading.__annotations__]:
        raise TypeError(f"The reader has no keyword {unknown[0]!r}.{suggestion(unknown[0], given)}")
    required = {role: name or role for role, name in given.items() if name or role in needed}
    taken = {plain_name(str(name)) for name in required.values()}
    optional = {role: role for role, name in given.items() if name is None and plain_name(role) not in taken}
    if paths := files_of(source):
        named = [r for r, name in given.items() if name == "file" or (r in PEOPLE and name is not False)]
        optional |= {r: required.pop(r) for r in named if r in required and given[r] in (None, "file")}
        table = joined(paths, lambda path: opened(path, required, optional, how), named)
    else:
        table = opened(source, required, optional, how)
    table = with_data(without_idle_rows(table, "time") if "time" in table else table.without_empty_rows())
    unasked = [role for role in GROUPS if role in optional and role in table]
    empty = [role for role in unasked if blank(table[role].head(1)).all() and blank(table[role]).all()]
    return Table(
        table.name,
        table.frame.drop(columns=[table.columns[role] for role in empty]) if empty else table.frame,
        {role: name for role, name in table.columns.items() if role not in empty},
        [role for role, name in given.items() if name is False],
        how.get("aliases"),
    )


def if_given(**columns: Column) -> dict[str, Column]:
    """The keywords that the user gave, for roles that never take a column by its name alone."""
    return {role: name for role, name in columns.items() if name is not None}


def without_idle_rows(table: Table, order: str) -> Table:
    """The table, less rows such as instructions, which have no place in its `order` and no data either."""
    data = {name for role, name in table.columns.items() if role not in (*GROUPS, "reset", "cue")}
    return table.without_empty_rows(data, NOTHING) if order in table else table


def picked(table: Table, keyword: str, picks: Rows) -> Any:
    """For each column that `picks` names, which rows hold one of its values."""
    if not isinstance(picks, Mapping | None):
        raise DataError(f"`{keyword}` must be a dictionary, such as {{'phase': 'test'}}, not {picks!r}.")
    rows = [table.with_role(keyword, name).holds(keyword, marks) for name, marks in (picks or {}).items()]
    return np.array(rows, bool).reshape(-1, len(table.frame))


def kept(table: Table, only: Rows, skip: Rows) -> Any:
    """Which rows `only` and `skip` leave."""
    return picked(table, "only", only).all(axis=0) & ~picked(table, "skip", skip).any(axis=0)


def chosen_rows(table: Table, only: Rows, skip: Rows) -> Table:
    """The rows that `only` and `skip` leave. Practice among them is asked about, unless `skip` is empty."""
    table = with_data(
        table.rows(kept(table, only, skip)), " that `only` and `skip` leave" * bool(only or skip)
    )
    if skip != {} and not table.frame.attrs.get("settled"):
        ask_if_practice(table, dict(skip or {}))
    return table


def refuse_repeats(table: Table, roles: Iterable[str], remedy: str) -> None:
    """Refuse two files that have rows alike in all these `roles`: one person's data, twice over."""
    rows: Any = table.frame.index
    if rows.names != FILE_AND_ROW:
        return
    person, *others = roles
    keys = [table.labels(person)[0], *(factorized(table[role])[0] for role in others if role in table)]
    first = pd.Series(rows.codes[0]).groupby(keys).transform("first").to_numpy()
    if len(again := np.flatnonzero(rows.codes[0] != first)):
        one, other = rows.levels[0][first[again[0]]], rows[again[0]][0]
        who = f" ({table[person].iloc[again[0]]})" if person in table else ""
        raise DataError(f"{one} and {other} are the same person's{who}. Leave one out, or {remedy}")
