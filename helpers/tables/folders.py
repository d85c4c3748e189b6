"""A file for each person: finding the files, and joining them into one table."""

import glob
import hashlib
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..errors import DataError, listing
from .cells import NOTHING
from .columns import FILE_AND_ROW, Table
from .formats import MAX_ROWS, check_size

# What lies beside the data: Excel's locks, Windows' own files, PsychoPy's logs, and notes.
NO_DATA = re.compile(r"~\$.*|thumbs\.db|desktop\.ini|readme.*|.*\.(log|log\.gz|psydat)", re.IGNORECASE)


def files_of(source: Any) -> list[Path]:
    """The files of a folder, a pattern or a list. A single table has none."""
    if isinstance(source, str | os.PathLike):
        path = str(Path(source).expanduser())
        if os.path.isdir(path):  # noqa: PTH112 (pathlib raises on a name that is too long)
            path = f"{glob.escape(path)}/*"
        elif os.path.exists(path) or glob.escape(path) == path:  # noqa: PTH110
            return []
        matches = map(Path, glob.glob(path, recursive=True))  # noqa: PTH207
        if not (found := [match for match in matches if not NO_DATA.fullmatch(match.name)]):
            raise DataError(f"Cannot read {source}: no CSV, TSV, xlsx or JSON file is there.")
        return sorted(found, key=_by_number)
    if isinstance(source, pd.DataFrame | Mapping) or not pd.api.types.is_list_like(source):
        return []
    listed = source if isinstance(source, list | tuple) else sorted(source, key=_by_number)
    if not listed or not all(isinstance(one, str | os.PathLike) for one in listed):
        raise DataError("A list must hold one or more files' paths. Join DataFrames with `pd.concat`.")
    return [path for one in listed for path in files_of(one) or [Path(one).expanduser()]]


def _by_number(path: Any) -> str:
    """A key that puts P2 before P10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))


def _each(paths: list[Path], read: Callable[[Path], Table]) -> dict[str, Table]:
    """Each file's table, by its path from the folder that holds them all. One error names every bad file."""
    check_size("This set of files", sum(path.stat().st_size for path in paths if path.is_file()))
    root = os.path.commonpath([path.absolute().parent for path in paths])
    tables, failed, seen, rows = {}, {}, dict[bytes, str](), 0
    for path in paths:
        name = path.absolute().relative_to(root).as_posix()
        try:
            table = read(path)
        except DataError as error:
            failed[name] = error
            continue
        digest = hashlib.sha256(path.read_bytes()).digest()
        if name in tables or (digest in seen and len(table.frame) >= 10):  # Short files can agree by chance.
            raise DataError(f"{seen[digest]} and {name} are the same file. Leave one out.")
        tables[name], seen[digest] = table, name
        if (rows := rows + len(table.frame)) > MAX_ROWS:
            raise DataError(f"These files have more than {MAX_ROWS:,} rows. Read fewer at a time.")
    if failed:
        advice = f" Correct or leave out {len(failed)} of the {len(paths)} files: {listing(failed, 30)}."
        raise DataError(f"{next(iter(failed.values()))}{advice * bool(tables)}")
    return tables


def joined(paths: list[Path], read: Callable[[Path], Table], named: list[str]) -> Table:
    """The files' rows end to end.

    A file that gives one of the `named` roles in only some rows gives it for all. If in none, its name does.
    If that leaves two roles to the name, the first, which is the person, goes to the file's folder.
    """
    tables, frames = _each(paths, read), {}
    columns = {role: f"{role} (by file)" for role in named}
    columns |= {role: column for table in reversed(tables.values()) for role, column in table.columns.items()}
    for name, table in tables.items():
        spelt = {own: columns[role] for role, own in table.columns.items() if own != columns[role]}
        frame = table.frame.rename(columns=spelt) if spelt else table.frame
        frames[name] = frame if frame.columns.is_unique else frame.loc[:, ~frame.columns.duplicated()]
    frame = pd.concat(frames, names=FILE_AND_ROW)
    frame = frame if all(one.shape[1] == frame.shape[1] for one in frames.values()) else frame.fillna("")
    in_folders = len(paths) > 1 and len({path.name for path in paths}) == 1  # As in P01/data.csv.
    folders = [Path(name).parent.as_posix() for name in frames]
    files = [Path(name).with_suffix("").as_posix() for name in frames]
    stems = dict.fromkeys(named, folders if in_folders else files)
    if len(paths) > 1 and len(by_file := [r for r in named if columns[r] == f"{r} (by file)"]) > 1:
        who, what = by_file[:2]  # As in P01/advert.csv.
        if len(set(folders)) == 1:
            raise DataError(
                f"The files' names go to `{what}=`, so nothing says whose they are. Give each person a "
                f"folder, or name their column with `{who}=`. If all are one person's, say `{who}=False`."
            )
        stems |= {who: folders, what: [path.stem for path in paths]}
    file = np.repeat(range(len(frames)), [len(one) for one in frames.values()])
    for role in named:
        cells = frame.get(column := columns[role], pd.Series("", frame.index, object))
        said = cells.mask(cells.isin(NOTHING)).groupby(file)
        alone = said.transform("first").where(
            said.transform("count") > 0, np.array(stems[role], object)[file]
        )
        frame[column] = cells.where(said.transform("nunique") > 1, alone)
    return Table("The set of files", frame, columns)
