"""Using rules: the most specific match decides, and with no rule or a tie the notification is shown."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import factorized
from ...errors import DataError, listing
from ...tables.columns import plain_value
from ...tables.files import Source, read_table
from .counting import RESERVED, Array, joint_codes


def apply_rules(rules: Source, typed_log: pd.DataFrame) -> pd.Series:
    """True for each notification that the rules would hide. `rules` may be a table saved as a file.

    >>> rules = pd.DataFrame({"type": "news", "place": [None, "home"], "response": ["dismiss", "accept"]})
    >>> log = pd.DataFrame({"type": ["news", "news", "chat"], "place": ["work", "home", "work"]})
    >>> apply_rules(rules, log).tolist()
    [True, False, False]
    """
    table = read_table(rules, {"type": "type", "response": "response"}, allow_empty=True)
    codes, values = table.values("response")
    table.refuse(
        "response", ~np.isin(np.array(values, object), ["accept", "dismiss"])[codes], "not accept or dismiss."
    )
    context = [
        n
        for n in table.frame
        if n not in RESERVED | {*table.columns.values()} and not str(n).startswith("Unnamed: ")
    ]
    log = read_table(typed_log, {name: name for name in ["type", *context]})
    says = np.array([value == "dismiss" for value in values])[codes]
    found = deciding(
        [table["type"], *(table.frame[name] for name in context)], says, [log[name] for name in log.columns]
    )
    return pd.Series(np.append(says, False)[found], log.frame.index, name="hidden")


def columns_of(log: pd.DataFrame, names: Sequence[str]) -> list[pd.Series]:
    """Some columns of a checked log."""
    if all(name in log for name in names):
        return [log[name] for name in names]
    try:
        table = read_table(log, {name: name for name in names})
    except DataError as error:
        raise DataError(
            f"{str(error).partition(' Name yours')[0]} The `context` is {listing(names[1:])}."
        ) from error
    return [table[name] for name in names]


def _codes(column: pd.Series, known: dict[Any, int], learn: bool) -> Array:
    codes, cells = factorized(column)
    plain = [plain_value(cell) for cell in cells]
    places = [known.setdefault(v, len(known)) if learn and v is not None else known.get(v, -1) for v in plain]
    return np.array([*places, -1])[codes]


def deciding(rules: Sequence[pd.Series], dismiss: Array, log: Sequence[pd.Series]) -> Array:
    """For each notification, the place of the rule that decides it, or -1.

    `rules` and `log` are columns: the type, then each feature. In a tie, a rule to accept decides.
    """
    knowns: list[dict[Any, int]] = [{} for _ in rules]
    given = np.array([_codes(column, known, True) for column, known in zip(rules, knowns, strict=True)])
    seen = np.array([_codes(column, known, False) for column, known in zip(log, knowns, strict=True)])
    return deciding_codes(given, dismiss, seen)


def deciding_codes(rules: Array, dismiss: Array, log: Array) -> Array:
    """`deciding`, for codes: (type, each feature) x rules, and the same x notifications. -1 is missing."""
    n = rules.shape[1]
    # A higher rank wins: more conditions, then accepting, then standing earlier in the table.
    rank = (2 * (rules >= 0).sum(axis=0) + ~dismiss) * n + np.arange(n)[::-1]
    best, patterns = np.full(log.shape[1], -1), (2 ** np.arange(len(rules))) @ (rules >= 0)
    for pattern in np.unique(patterns[rules[0] >= 0]):
        some = np.flatnonzero(patterns == pattern)
        used = np.flatnonzero(rules[:, some[0]] >= 0)
        key = joint_codes(np.concatenate([rules[used][:, some], log[used]], axis=1), len(some) + log.shape[1])
        top = np.full(key.max() + 1, -1)
        np.maximum.at(top, key[: len(some)], rank[some])
        best = np.maximum(best, top[key[len(some) :]])
    return np.where(best < 0, -1, n - 1 - best % max(n, 1))
