"""A miner's parts as versioned JSON."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import DataError
from ..writing import write_whole
from .clustering import TitleTypes, Type
from .decisions import Decision
from .rules.rule import Rule, from_table

KIND, FORMAT, MAX_BYTES = "PrefMiner", 2, 200_000_000


class _Unusable(DataError):
    """A file that is not damaged, but cannot be opened here."""


def save(path: Path, overwrite: bool, rules: pd.DataFrame, **parts: Any) -> None:
    """Write the rules and the other `parts`, whole or not at all."""
    if path.exists() and not overwrite:
        raise DataError(f"{path} exists. Give another name, or `overwrite=True`.")
    columns = rules.astype(object).where(rules.notna(), None).to_dict("list")
    text = json.dumps({"kind": KIND, "format": FORMAT, **parts, "rules": columns}, indent=1, default=_plain)
    try:
        write_whole(path, text.encode())
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror}.") from error


def _plain(value: Any) -> Any:
    if isinstance(value, TitleTypes | Decision):
        return asdict(value)
    return value.item() if hasattr(value, "item") else str(value)


def _types(saved: Any) -> TitleTypes:
    types = [Type(**one | {"cores": list(map(tuple, one["cores"]))}) for one in saved["types"]]
    return TitleTypes(**saved | {"types": types})


def _upgraded(
    types: TitleTypes, app: str, keywords: list[str], context: dict[str, Any], accepted: bool
) -> list[Decision]:
    """A decision of format 1, which knew its type by app and keywords alone.

    If that type has gone, the keywords stand for its titles. A refusal then covers any title with one.
    """
    known, wanted = types, (app.casefold(), set(keywords))
    kinds = [kind for kind in types.types if (kind.app.casefold(), set(kind.keywords)) == wanted]
    if not kinds:
        kinds = [Type(app, app, keywords, [tuple(keywords)])]
        known = replace(types, types=kinds, terms=sorted({*keywords, *(types.terms if accepted else ())}))
    rules = [Rule(kind.name, tuple(context.items()), "dismiss") for kind in kinds]
    return [Decision.on(known, rule, accepted).among(types) for rule in rules]


@contextmanager
def opened(path: Path) -> Iterator[tuple[dict[str, Any], list[Rule], TitleTypes, list[Decision]]]:
    """What `save` wrote. An error while it is tried out means that the file is damaged."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise _Unusable(f"{path.name} is larger than {MAX_BYTES // 10**6} MB, so it is no saved miner.")
        saved = json.loads(path.read_bytes())
        if saved["kind"] != KIND or saved["format"] > FORMAT:
            raise _Unusable(f"{path.name} was saved by a newer version, or by another program.")
        types, table = _types(saved["types"]), pd.DataFrame(saved["rules"], dtype=object)
        if saved["format"] == 1:
            decisions = [new for one in saved["decisions"] for new in _upgraded(types, **one)]
        else:
            decisions = [Decision(**one | {"known": _types(one["known"])}) for one in saved["decisions"]]
        fields = [table[name] for name in Rule._fields[2:] if name != "expected" or name in table]
        rules = from_table(table, saved["settings"]["context"], table["type"], *fields)
        yield saved["settings"], rules, types, decisions
    except _Unusable:
        raise
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError, AttributeError, IndexError, RecursionError) as error:
        raise DataError(f"{path.name} is damaged, or is not a saved miner.") from error
