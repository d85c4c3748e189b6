"""A file's cells as text, under its header: CSV, TSV, xlsx and JSON as people save them."""

import csv
import json
import re
import warnings
import zipfile
from collections import deque
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import DataError, check_one_of, listing
from .cells import plain_name

MAX_BYTES = 1_000_000_000
MAX_ROWS = 20_000_000
HEADER_WITHIN = 50
AS_TEXT: dict[str, Any] = {"dtype": str, "na_filter": False, "index_col": False, "skip_blank_lines": False}
JSON = re.compile(r'[\s[]*\{\s*"')
TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)


def read_file(path: Path, names: set[str], encoding: str, sheet: str | None, given: Any) -> pd.DataFrame:
    """The rows below the header, or below the one `given`, as text. The index is their number in the file."""
    kind = path.suffix.lower()
    try:
        check_size(path.name, path.stat().st_size)
        if kind in {".xls", ".ods", ".numbers", ".gz", ".zip"}:
            raise DataError(f"{path.name} is not a kind of file that can be read. Save it as xlsx or CSV.")
        if kind in {".xlsx", ".xlsm"}:
            return _headed(path.name, *_sheet_cells(path, names, sheet, given), given)
        with path.open(encoding=encoding) as file:
            if kind == ".json" or JSON.match(file.read(100)):  # Servers save jsPsych's as .txt.
                return _records(path, encoding)
        return _headed(path.name, *_text_cells(path, names, encoding, given), given)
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
        cause = f"{str(error).rpartition('C error: ')[2].strip()}. Check its quotes and separators."
        raise DataError(f"{path.name} is not a regular table: {cause}") from error


def check_size(name: str, size: int) -> None:
    """Refuse more bytes than can be read."""
    if size > MAX_BYTES:
        raise DataError(f"{name} holds more than {MAX_BYTES / 1e9:g} GB. Split it.")


def _headed(name: str, cells: Array, above: int, given: Any) -> pd.DataFrame:
    """The `cells` that have a column name. `above` counts the file's rows before them."""
    header = [cell.strip() for cell in cells[0]]
    if not given or [*map(plain_name, header[: len(given)])] == [*map(plain_name, given)]:
        cells, above = cells[1:], above + 1
    elif len(given) > len(header):
        found = f"{len(header)} columns" if header[1:] else "no commas, semicolons, tabs or spaces"
        raise DataError(f"{name} has {found}, and `header` names {len(given)} columns.")
    else:
        header = given
    named = [place for place, title in enumerate(header) if title]
    beyond = cells[:, max(named, default=-1) + 1 :]
    if spilt := [above + 1 + n for n in np.flatnonzero(beyond.any(axis=1)) if "".join(beyond[n]).strip()]:
        raise DataError(
            f"{name} has more cells than column names in rows {listing(spilt)}. "
            "Name every column, and put quotes around a value that holds the separator."
        )
    cells = _without_total(cells[:, named])
    rows = pd.RangeIndex(len(cells)) + above + 1
    return pd.DataFrame(cells, rows, [*filter(None, header)], dtype=object, copy=False)


def _without_total(cells: Array) -> Array:
    """The rows, less a last one that a spreadsheet labels as its total."""
    for last in reversed(range(len(cells))):
        for place, cell in enumerate(cells[last]):
            if cell.strip():
                total = TOTAL.fullmatch(cell.strip()) and (cells[:, place] == cell).sum() == 1
                return cells[:last] if total else cells
    return cells


def _header(rows: Sequence[Sequence[str]], names: set[str]) -> tuple[int, int, int]:
    """Of the best row: the wanted names it holds, its filled cells, and minus its place."""
    found = [len(names & {plain_name(cell) for cell in row if not cell[:1].isdigit()}) for row in rows]
    filled = [len([cell for cell in row if cell.strip()]) for row in rows]
    return max((found[place], filled[place], -place) for place in range(len(rows)))


def _text_cells(path: Path, names: set[str], encoding: str, given: Any) -> tuple[Array, int]:
    csv.field_size_limit(MAX_BYTES)  # A cell may hold a whole picture.
    loss = warnings.catch_warnings(action="error", category=pd.errors.ParserWarning)  # It drops cells.
    with path.open(encoding=encoding) as file, loss:
        lines = list(islice(file, HEADER_WITHIN))
        if "\0" in (start := "".join(lines)):
            raise UnicodeError
        if not start.strip(",; \t\n|"):
            raise DataError(f"{path.name} is empty.")
        splits = {
            separator: [
                next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines
            ]
            for separator in ("\t;|, " if given else ",;\t|")  # With no header, a comma may be a decimal one.
            if separator in start + ","
        }
        if given:
            separator, above = max(splits, key=lambda s: sum(len(row) >= len(given) for row in splits[s])), 0
        else:
            heads = {separator: _header(rows, names) for separator, rows in splits.items()}
            separator = max(heads, key=heads.__getitem__)
            above = -heads[separator][2]
        layout: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True}
        width = max(map(len, splits[separator][above:]))
        cells = pd.read_csv(_after(file, above), names=range(width), nrows=MAX_ROWS + 2, **layout, **AS_TEXT)
        # A stray quote swallows the rows up to the next one, and only a strict reading notices.
        if len(cells) <= MAX_ROWS and sum(1 for _ in _after(file, above)) != len(cells):
            deque(csv.reader(_after(file, above), **layout, strict=True), maxlen=0)
    return cells.to_numpy(object), above


def _after(file: Any, lines: int) -> Any:
    """The open file, from after its first few lines."""
    file.seek(0)
    deque(islice(file, lines), maxlen=0)
    return file


def _sheet_cells(path: Path, names: set[str], sheet: str | None, given: Any) -> tuple[Array, int]:
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(path.name, sum(member.file_size for member in archive.infolist()))
        book = pd.read_excel(path, None, header=None, dtype=str, na_filter=False, engine="openpyxl")
    except DataError:
        raise
    except Exception as error:  # A damaged workbook fails in openpyxl in many ways.
        raise DataError(f"{path.name} is damaged or is not an xlsx file. Save it again.") from error
    if sheet is not None:
        check_one_of("sheet", sheet, book)
    # A cell that shows an error, such as #DIV/0!, must not pass for an empty one.
    sheets = {t: cells.fillna("#ERROR").to_numpy(object) for t, cells in book.items() if sheet in (None, t)}
    heads = {t: _header(cells[:HEADER_WITHIN].tolist(), names) for t, cells in sheets.items() if cells.size}
    if not heads:
        raise DataError(f"{path.name} is empty.")
    best = max(heads, key=heads.__getitem__)
    rivals = [title for title, head in heads.items() if head[0] == heads[best][0]]
    if (heads[best][0] or given) and len(rivals) > 1:
        raise DataError(f"{path.name} has such a table on sheets {listing(rivals)}. Pick one with `sheet=`.")
    above = 0 if given else -heads[best][2]
    return sheets[best][above:], above


def _records(path: Path, encoding: str) -> pd.DataFrame:
    """A JSON list of rows, alone or under "trials" as jsPsych has it."""
    try:
        rows = json.loads(path.read_text(encoding))
    except (json.JSONDecodeError, RecursionError) as error:
        raise DataError(
            f"{path.name} is empty, cut short or not JSON with one list of rows: {error}."
        ) from error
    rows = rows.get("trials") if isinstance(rows, dict) else rows
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise DataError(f'{path.name} must hold a list of rows, such as [{{"trial": 1}}, {{"trial": 2}}].')
    return _as_text(rows, range(1, len(rows) + 1))


def _as_text(rows: list[dict[str, Any]], index: Any) -> pd.DataFrame:
    texts = [{k: v if isinstance(v, str | None) else json.dumps(v) for k, v in row.items()} for row in rows]
    return pd.DataFrame(texts, index, dtype=object).fillna("")


def unpacked(frame: pd.DataFrame, names: set[str], where: str) -> pd.DataFrame:
    """A row for each entry, if the missing `names` are in cells that hold lists, as jsPsych's gaze is."""
    missing = names - set(map(plain_name, frame.columns.tolist()))
    for name, column in frame.items() if missing else ():
        lists = column[column.str.startswith('[{"')]
        if len(lists) and missing <= set(map(plain_name, lists.iloc[0][:1000].split('"'))):
            try:
                entries = lists.map(json.loads).explode()
                inner = _as_text(entries.tolist(), entries.index)
            except (ValueError, AttributeError) as error:
                raise DataError(f"{where}, column {name!r}: a list is damaged or cut short.") from error
            return pd.concat([frame.drop(columns=name).loc[inner.index], inner], axis=1)
    return frame
