"""The one table reader: CSV, TSV and xlsx files as people save them, or a DataFrame."""

import csv
import os
import warnings
import zipfile
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, Literal, TypeAlias

import pandas as pd

from ..errors import DataError, check_one_of, listing, suggestion
from .columns import Table, blank, plain_name
from .names import Aliases

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Column: TypeAlias = str | Literal[False] | None
"""A column's name. None looks for the keyword's own name, and False says that there is no such column."""

MAX_BYTES = 1_000_000_000
MAX_ROWS = 20_000_000
HEADER_WITHIN = 50
GROUPS = ("participant", "user", "stimulus", "device")
SEPARATORS = ",;\t|"


def read_table(
    source: Source,
    required: Mapping[str, str],
    optional: Mapping[str, str] | None = None,
    *,
    encoding: str = "utf-8-sig",
    sheet: str | None = None,
    allow_empty: bool = False,
) -> Table:
    """Read a table, and find the wanted columns in it.

    The header is the row, among the first 50, that holds most of the wanted
    names. That settles the separator and the sheet too, and skips any title.

    Parameters
    ----------
    source
        A CSV, TSV or xlsx file of up to 1 GB and 20 million rows, or a DataFrame.
    required, optional
        For each role, the name of its column. Case, spaces and punctuation do not count.
    encoding
        The encoding of a text file.
    sheet
        The sheet of an xlsx file, needed only if several hold such a table.
    allow_empty
        Whether a header with no rows under it is a table.

    Examples
    --------
    >>> table = read_table(pd.DataFrame({" Points ": ["1", "0,5"]}), {"reward": "points"})
    >>> table.numbers("reward").tolist()
    [1.0, 0.5]
    """
    wanted = {**(optional or {}), **required}
    if isinstance(source, pd.DataFrame):
        name, frame = "The table", source
        if indexed := [n for n in frame.index.names if n in wanted.values() and n not in frame]:
            frame = frame.reset_index(indexed)
    elif isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        name, frame = path.name, _read_file(path, set(map(plain_name, wanted.values())), encoding, sheet)
    else:
        raise DataError(f"Give a file's path or a DataFrame, not a {type(source).__name__}.")
    if len(frame) > MAX_ROWS:
        raise DataError(f"{name} has more than {MAX_ROWS:,} rows. Split it.")
    columns: dict[str, Any] = {}
    for role, column in wanted.items():
        found = [c for c in frame.columns if c == column]
        found = found or [c for c in frame.columns if plain_name(c) == plain_name(column)]
        if len(found) > 1:
            raise DataError(f"{name} has {len(found)} columns named {column!r}. Rename all but one.")
        if found:
            columns[role] = found[0]
        elif role in required and frame.shape[1] == 1 and not isinstance(source, pd.DataFrame):
            raise DataError(f"{name} has a single column. Separate columns with commas, semicolons or tabs.")
        elif role in required:
            raise DataError(
                f"{name} has no column {column!r}. Its columns are {listing(frame.columns, 20)}."
                f"{suggestion(column, frame.columns)} Name yours to the reader with `{role}=`."
            )
    table = Table(name, frame, columns).without_empty_rows()
    if len(table.frame) and not isinstance(source, pd.DataFrame):
        table = table.without_total()
    if not len(table.frame) and not allow_empty:
        raise DataError(f"{name} has no rows of data.")
    return table


def read_columns(
    source: Source,
    given: Mapping[str, Column],
    needed: Collection[str],
    encoding: str,
    sheet: str | None,
    aliases: Aliases = None,
) -> Table:
    """`read_table` for a reader's keywords. An empty column does not group the rows unless it is named."""
    required = {role: name or role for role, name in given.items() if name or role in needed}
    taken = set(map(plain_name, required.values()))
    optional = {role: role for role, name in given.items() if name is None and plain_name(role) not in taken}
    table = read_table(source, required, optional, encoding=encoding, sheet=sheet)
    unasked = [role for role in GROUPS if role in optional and role in table]
    empty = [role for role in unasked if blank(table[role].head(1)).all() and blank(table[role]).all()]
    return replace(
        table,
        frame=table.frame.drop(columns=[table.columns[role] for role in empty]) if empty else table.frame,
        columns={role: name for role, name in table.columns.items() if role not in empty},
        declined=[role for role, name in given.items() if name is False],
        aliases=aliases,
    )


def if_given(**columns: Column) -> dict[str, Column]:
    """The keywords that the user gave, for roles that never take a column by its name alone."""
    return {role: name for role, name in columns.items() if name is not None}


def _read_file(path: Path, names: set[str], encoding: str, sheet: str | None) -> pd.DataFrame:
    """The rows below the header, as text, each indexed by its row number in the file."""
    try:
        _check_size(path, path.stat().st_size)
        if path.suffix.lower() in {".xls", ".ods", ".numbers", ".json", ".gz", ".zip"}:
            raise DataError(f"{path.name} is not a kind of file that can be read. Save it as xlsx or CSV.")
        if path.suffix.lower() in {".xlsx", ".xlsm"}:
            cells = _sheet_cells(path, names, sheet)
        else:
            cells = _text_cells(path, names, encoding)
    except UnicodeError as error:
        raise DataError(
            f"{path.name} is not {encoding.removesuffix('-sig').upper()} text. Save it as “CSV UTF-8”, "
            "or name its encoding, such as `encoding='cp1252'` or `encoding='utf-16'`."
        ) from error
    except LookupError as error:
        raise DataError(f"{encoding!r} is not an encoding. Windows' “ANSI” is usually 'cp1252'.") from error
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
    except (csv.Error, pd.errors.ParserError, pd.errors.ParserWarning) as error:
        cause = str(error).rpartition("C error: ")[2].strip()
        raise DataError(
            f"{path.name} is not a regular table: {cause}. Check its quotes and separators."
        ) from error
    header = cells.iloc[0].str.strip()
    body = cells.iloc[1:].set_axis(cells.index[1:] + 1)
    named = (header != "").to_numpy()
    beyond = body.iloc[:, len(named) - named[::-1].argmax() :]
    if len(spilt := body.index[beyond.map(str.strip).ne("").any(axis=1)]):
        raise DataError(
            f"{path.name} has more cells than column names in rows {listing(spilt)}. "
            "Name every column, and put quotes around a value that holds the separator."
        )
    return body.loc[:, named].set_axis(list(header[named]), axis=1)


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise DataError(f"{path.name} holds more than {MAX_BYTES / 1e9:g} GB. Split it.")


def _header(rows: Sequence[Sequence[str]], names: set[str]) -> tuple[int, int, int]:
    """Of the best row: the wanted names it holds, its filled cells, and minus its place."""
    return max(
        (
            (len(names & set(map(plain_name, row))), sum(bool(cell.strip()) for cell in row), -place)
            for place, row in enumerate(rows)
        ),
        default=(0, 0, 0),
    )


def _text_cells(path: Path, names: set[str], encoding: str) -> pd.DataFrame:
    with path.open(encoding=encoding) as file:
        lines = list(islice(file, HEADER_WITHIN))
    if any("\0" in line for line in lines):
        raise UnicodeError
    splits = {
        separator: [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
        for separator in SEPARATORS
    }
    separator = max(splits, key=lambda s: _header(splits[s], names))
    _, filled, place = _header(splits[separator], names)
    if not filled:
        raise DataError(f"{path.name} is empty.")
    # pandas only warns when it drops cells.
    loss = warnings.catch_warnings(action="error", category=pd.errors.ParserWarning)
    with path.open(encoding=encoding) as file, loss:
        for _ in range(-place):
            file.readline()
        cells = pd.read_csv(
            file,
            sep=separator,
            names=range(max(map(len, splits[separator][-place:]))),
            index_col=False,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            nrows=MAX_ROWS + 2,
        )
        # A stray quote swallows the rows up to the next one, and only a strict reading notices.
        file.seek(0)
        if len(cells) <= MAX_ROWS and sum(1 for _ in file) != len(cells) - place:
            file.seek(0)
            rows = csv.reader(
                islice(file, -place, None), delimiter=separator, skipinitialspace=True, strict=True
            )
            deque(rows, maxlen=0)
    return cells.set_axis(cells.index - place)


def _sheet_cells(path: Path, names: set[str], sheet: str | None) -> pd.DataFrame:
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()))
        sheets = pd.read_excel(
            path, sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl"
        )
    except (DataError, FileNotFoundError):
        raise
    except Exception as error:  # A damaged workbook fails in openpyxl in many ways.
        raise DataError(f"{path.name} is damaged or is not an xlsx file. Save it again.") from error
    if sheet is not None:
        check_one_of("sheet", sheet, sheets)
        sheets = {sheet: sheets[sheet]}
    # A cell that shows an error, such as #DIV/0!, must not pass for an empty one.
    sheets = {title: cells.fillna("#ERROR") for title, cells in sheets.items()}
    heads = {t: _header(cells.head(HEADER_WITHIN).to_numpy().tolist(), names) for t, cells in sheets.items()}
    best = max(heads, key=heads.__getitem__)
    found, filled, place = heads[best]
    if not filled:
        raise DataError(f"{path.name} is empty.")
    if found and len(rivals := [title for title in heads if heads[title][0] == found]) > 1:
        raise DataError(f"{path.name} has such a table on sheets {listing(rivals)}. Pick one with `sheet=`.")
    return sheets[best].iloc[-place:]
