"""The one table reader: a file or a DataFrame, and the wanted columns in it."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, Unpack

import pandas as pd

from ..errors import DataError, listing
from .cells import plain_name
from .columns import FILE_AND_ROW, Table
from .formats import MAX_ROWS, read_file, unpacked
from .names import Aliases

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Names: TypeAlias = Mapping[str, str]  # For each role, the name of its column


class Reading(TypedDict, total=False):
    """The keywords that every reader takes."""

    aliases: Aliases
    header: Sequence[str] | None
    encoding: str
    sheet: str | None


def read_table(
    source: Source,
    required: Names,
    optional: Names | None = None,
    allow_empty: bool = False,
    **how: Unpack[Reading],
) -> Table:
    """Read a table, and find the wanted columns in it.

    The header is the row, among the first 50, that holds most of the wanted
    names. That settles the separator and the sheet too, and skips any title.

    Parameters
    ----------
    source
        A CSV, TSV, xlsx or JSON file of up to 1 GB and 20 million rows, or a DataFrame.
    required, optional
        For each role, the name of its column. Case, spaces and punctuation do not count.
    allow_empty
        Whether a header with no rows under it is a table.
    **how
        The `encoding` of a text file, the `sheet` of an xlsx file, or the `header` of one that has none.

    Examples
    --------
    >>> table = read_table(pd.DataFrame({" Points ": ["1", "0,5"]}), {"reward": "points"})
    >>> table.numbers("reward").tolist()
    [1.0, 0.5]
    """
    table = opened(source, required, optional or {}, how).without_empty_rows()
    return table if allow_empty else with_data(table)


def opened(source: Any, required: Names, optional: Names, how: Reading) -> Table:
    """One file or DataFrame, with all its rows."""
    wanted = {role: str(name) for role, name in {**optional, **required}.items()}
    header = how.get("header")
    if header is not None and not (isinstance(header, list | tuple) and {*map(type, header)} == {str}):
        raise DataError(f"`header` must list the names of all the columns, in order, not {header!r}.")
    if isinstance(source, pd.DataFrame):
        if header and len(header) != source.shape[1]:
            raise DataError(f"`header` has {len(header)} names for {source.shape[1]} columns.")
        name, frame = "The table", source.set_axis(list(header), axis=1) if header else source
        if indexed := [n for n in frame.index.names if n in wanted.values() and n not in frame]:
            frame = frame.reset_index(indexed)
    elif isinstance(source, str | os.PathLike):
        path, names = Path(source).expanduser(), set(map(plain_name, wanted.values()))
        name = path.name
        frame = read_file(path, names, how.get("encoding", "utf-8-sig"), how.get("sheet"), header)
        frame = unpacked(frame, {plain_name(wanted[role]) for role in required}, name)
        if required and frame.shape[1] == 1 and plain_name(frame.columns[0]) not in names:
            raise DataError(
                f"{name} has a single column. Separate columns with commas, semicolons or tabs. "
                "If spaces do so, list the columns' names in `header=`."
            )
    else:
        raise DataError(f"Give a file's path or a DataFrame, not a {type(source).__name__}.")
    if len(frame) > MAX_ROWS:
        raise DataError(f"{name} has more than {MAX_ROWS:,} rows. Split it.")
    table, present = Table(name, frame, {}), set(map(plain_name, frame.columns.tolist()))
    for role, column in wanted.items():
        if role in required or plain_name(column) in present:
            table = table.with_role(role, column)
    return table


def with_data(table: Table, why: str = "") -> Table:
    """The table, if it has rows from each of its files."""
    rows: Any = table.frame.index
    if rows.names == FILE_AND_ROW and len(empty := rows.levels[0].difference(rows.unique(0))):
        raise DataError(f"{empty[0]} has no rows of data{why}. Correct or leave out {listing(empty, 30)}.")
    if not len(rows):
        raise DataError(f"{table.name} has no rows of data{why}.")
    return table
