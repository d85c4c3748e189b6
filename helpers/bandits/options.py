"""Telling a table's options from its marks for a missed trial."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..columns import Table, plain_value
from ..doubts import never_rewarded
from ..errors import DataError, listing
from ..names import near_pairs
from .ordering import Codes

MAX_OPTIONS = 1000
MEANS_MISSED = re.compile(
    r"miss(ed|ing)?|time.?out|too.?(slow|late)|none|no.?(resp|answ|choi).*|skip(ped)?|\W+"
)


def choices(table: Table, options: Any, missing: Any) -> tuple[Codes, list[Any], bool]:
    """Each row's option from 0, or -1 if it was missed; the options' names; and whether they are a guess."""
    codes, values = table.values("choice")
    marks = {None, *map(plain_value, missing if pd.api.types.is_list_like(missing) else [missing])}
    seen = set(values) - marks
    remembered = table.frame.attrs.get("options", ())
    inferred = False
    if options is not None:
        names = list(options) if pd.api.types.is_list_like(options) else []
        known = [plain_value(name) for name in names]
        if not 2 <= len(set(known) - marks) == len(known) <= MAX_OPTIONS:
            raise DataError(f"`options` must list 2 to {MAX_OPTIONS} different options, not {options!r}.")
    elif len(remembered) > 1 and seen <= set(range(len(remembered))):
        names, known = list(remembered), list(map(float, range(len(remembered))))
    else:
        known, inferred = _options_seen(table, seen, codes, values), True
        names = [int(v) if isinstance(v, float) and v.is_integer() else v for v in known]
    place = {value: i for i, value in enumerate(known)} | dict.fromkeys(marks, -1)
    choice = np.array([place.get(value, -2) for value in values])[codes]
    table.refuse("choice", choice == -2, "not among the `options`. If they are missed trials, use `missing`.")
    return choice, names, inferred


def _options_seen(table: Table, seen: set[Any], codes: Codes, values: list[Any]) -> list[Any]:
    """The options that the choices imply. A value that may not be an option is refused."""
    where = f"{table.name}, column {table.columns['choice']!r}"
    if not seen or len(seen) > MAX_OPTIONS:
        raise DataError(f"{where}: expected 2 to {MAX_OPTIONS} options, and found {len(seen)}.")
    numbers = sorted(value for value in seen if isinstance(value, float))
    words = sorted(value for value in seen if isinstance(value, str))
    if words:
        share = pd.Series(np.array(values, object)[codes]).value_counts(normalize=True)
        rare = len(words) > 2 and share[words].min() < 0.02 / len(words)
        slips = len(words) > 2 and any(5 * share[a] < share[b] for a, b in near_pairs(words, words))
        doubtful = bool(numbers) or rare or slips or any(MEANS_MISSED.fullmatch(word) for word in words)
    else:
        gaps = len(numbers) > 2 and set(np.diff(numbers)) != {1}
        doubtful = gaps or (numbers[0] < 0 and numbers != [-1, 1]) or not all(n.is_integer() for n in numbers)
    if doubtful:
        raise DataError(
            f"{where} holds {listing([f'{n:g}' for n in numbers] + words)}, and these may not all be "
            "options. Tell `read_trials` the real ones with `options=[…]`, and the mark of a missed "
            "trial with `missing=…`."
        )
    if seen <= {0, 1}:
        return [0.0, 1.0]
    return [*numbers, *words] + ["(never chosen)"] * (len(seen) == 1)


def ask_if_missed(table: Table, choice: Codes, names: list[Any], points: Any, bold: bool) -> None:
    """Ask about a choice whose `points` suggest that it marks missed trials."""
    answered = choice >= 0
    if dead := [names[k] for k in never_rewarded(choice[answered], points[answered], bold)]:
        raise DataError(
            f"{table.name}: the choice {listing(map(repr, dead))} is never rewarded. If it marks a missed "
            f"trial, tell `read_trials` with `missing={dead[0] if len(dead) == 1 else dead!r}`. "
            f"If it is an option, list them all with `options={names}`."
        )


def ask_if_offered(table: Table, choice: Codes, names: list[Any]) -> None:
    """Ask about options that fall into separate sets, one for each cue, game or group of people."""
    answered = choice >= 0
    for role in filter(table.__contains__, ("cue", "reset", "participant") if len(names) > 3 else ()):
        from scipy.sparse import csgraph, csr_array

        group = table.labels(role)[0][answered]
        chosen = csr_array((np.ones(len(group)), (group, choice[answered])))
        sizes = np.bincount(csgraph.connected_components(chosen.T @ chosen)[1])
        if (sizes > 1).sum() > 1:
            raise DataError(
                f"{table.name}: each {table.columns[role]!r} has its own few choices, so the rest may not "
                "have been on offer. If so, give the options of each the same names, such as 0 and 1. "
                f"If all were always on offer, say `options={names}`."
            )
