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
from .rules.rule import FIGURES, Rule, contexts

KIND, FORMAT, MAX_BYTES = "PrefMiner", 2, 200_000_000
Settings = dict[str, Any]


class _Unusable(DataError):
    """A file that is not damaged, but cannot be opened here."""


def save(
    path: Path,
    overwrite: bool,
    settings: Settings,
    rules: pd.DataFrame,
    types: TitleTypes,
    decisions: list[Decision],
) -> None:
    """Write the file whole or not at all."""
    if path.exists() and not overwrite:
        raise DataError(f"{path} exists. Give another name, or `overwrite=True`.")
    saved = {
        "kind": KIND,
        "format": FORMAT,
        "settings": settings,
        "types": asdict(types),
        "rules": rules.astype(object).where(rules.notna(), None).to_dict("list"),
        "decisions": [asdict(decision) for decision in decisions],
    }
    try:
        text = json.dumps(
            saved, indent=1, default=lambda value: value.item() if hasattr(value, "item") else str(value)
        )
        write_whole(path, text.encode())
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror}.") from error


def _types(saved: Any) -> TitleTypes:
    return TitleTypes(
        **saved
        | {"types": [Type(**one | {"cores": list(map(tuple, one["cores"]))}) for one in saved["types"]]}
    )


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
    return [Decision.on(known, kind.name, context, accepted).among(types) for kind in kinds]


@contextmanager
def opened(path: Path) -> Iterator[tuple[Settings, list[Rule], TitleTypes, list[Decision]]]:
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
        figures = [table[name] for name in [*FIGURES, "expected"][: 4 + ("expected" in table)]]
        mined = list(map(Rule, table["type"], contexts(table, saved["settings"]["context"]), *figures))
        yield saved["settings"], mined, types, decisions
    except _Unusable:
        raise
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError, AttributeError, IndexError, RecursionError) as error:
        raise DataError(f"{path.name} is damaged, or is not a saved miner.") from error
