"""Telling a table's options from its marks for a missed trial, and from another cue's options."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Array, as_list
from ...errors import DataError, listing
from ...tables.cells import plain_value
from ...tables.columns import Table
from ...tables.names import near_pairs

MAX_OPTIONS = 1000
MISSED = re.compile(r"miss(ed|ing)?|time.?out|too.?(slow|late)|none|no.?(resp|answ|choi).*|skip(ped)?|\W+")
NOT_ON_OFFER = (
    "not on offer. If choices are keys or sides, say which column each picks, as in "
    "`offered={'f': 'left_image', 'j': 'right_image'}`. If they are missed trials, use `missing`."
)


def choices(table: Table, options: Any, missing: Any, sides: Any) -> tuple[dict[str, Array], list[Any], bool]:
    """The choice and each offer, as options from 0 or -1; the options' names; and whether they are a guess.

    With `sides`, the choice names one of the places on offer, and stands for the option in it.
    """
    places, marks = (
        offer_columns(table.columns),
        dict.fromkeys([None, *map(plain_value, as_list(missing))], -1),
    )
    roles, remembered, guessed = places or ["choice"], table.frame.attrs.get("options", ()), False
    seen = {value for role in roles for value in table.values(role)[1]} - {*marks}
    if options is not None:
        names = known = as_list(options)
        if not 2 <= len({*map(plain_value, names)} - {*marks}) == len(names) <= MAX_OPTIONS:
            raise DataError(f"`options` must list 2 to {MAX_OPTIONS} different options, not {options!r}.")
    elif len(remembered) > 1 and seen <= set(range(len(remembered))):
        names, known = list(remembered), list(range(len(remembered)))
    elif not len(places) // 2 < len(seen) <= MAX_OPTIONS:
        where = f"{table.name}, column {listing(repr(table.columns[role]) for role in roles)}"
        raise DataError(f"{where}: expected 2 to {MAX_OPTIONS} options, and found {len(seen)}.")
    else:
        known, guessed = sorted(seen, key=lambda value: (isinstance(value, str), value)), not places
        known = _options_seen(table, known) if guessed else known
        names = [int(v) if isinstance(v, float) and v.is_integer() else v for v in known]

    def numbered(role: str, values: Any, problem: str) -> Array:
        return table.coded(role, {plain_value(v): n for n, v in enumerate(values)} | marks, problem)

    unknown = "not among the `options`. If they are missed trials, use `missing`."
    found = {role: numbered(role, known, unknown) for role in roles}
    if places:
        offers, picked = np.array([*found.values()]), numbered("choice", sides or known, NOT_ON_OFFER)
        choice = np.where(picked < 0, -1, offers[picked, np.arange(len(picked))]) if sides else picked
        table.refuse("choice", (picked >= 0) & ((choice < 0) | (offers != choice).all(axis=0)), NOT_ON_OFFER)
        found = {"choice": choice} | found
    return found, names, guessed


def _options_seen(table: Table, seen: list[Any]) -> list[Any]:
    """The options that the choices imply. A value that may not be an option is refused."""
    numbers, words = [v for v in seen if isinstance(v, float)], [v for v in seen if isinstance(v, str)]
    codes, values = table.values("choice")
    counts = np.bincount(codes[codes >= 0], minlength=len(values))
    share = pd.Series(counts / len(codes)).groupby(np.array(values, object), sort=False).sum()
    if words:
        rare = len(words) > 2 and share[words].min() < 0.02 / len(words) and not _lettered(words)
        slips = len(words) > 2 and any(5 * share[a] < share[b] for a, b in near_pairs(words, words))
        doubtful = bool(numbers) or rare or slips or any(map(MISSED.fullmatch, words))
    else:
        gaps = len(numbers) > 2 and set(np.diff(numbers)) != {1}
        gaps &= numbers[0] <= 1 or share.loc[numbers].min() < 0.5 / len(numbers)  # Key codes leave gaps too.
        doubtful = gaps or (numbers[0] < 0 and numbers != [-1, 1]) or not all(n.is_integer() for n in numbers)
    if doubtful:
        raise DataError(
            f"{table.name}, column {table.columns['choice']!r} holds "
            f"{listing([f'{n:g}' for n in numbers] + words)}, and these may not all be options. Tell "
            "`read_trials` the real ones with `options=[…]`, and the mark of a missed trial with `missing=…`."
        )
    return [0.0, 1.0] if set(seen) <= {0, 1} else seen + ["(never chosen)"] * (len(seen) == 1)


def _lettered(names: list[Any]) -> bool:
    """Whether the names are a series, such as deck a, deck b and deck c."""
    return all(name == str(names[0])[:-1] + chr(ord("a") + k) for k, name in enumerate(names))


def ask_if_missed(table: Table, choice: Array, names: list[Any], points: Array, bold: bool) -> None:
    """Ask about choices that always earn the same and no gain, where others' luck makes that hard to believe.

    If `bold`, it is enough to be the only such choice.
    """
    choice, points = choice[choice >= 0], points[choice >= 0]
    each = pd.Series(points).groupby(choice).agg(["size", "min", "max"])
    dead = each[(each["min"] == each["max"]) & (each["max"] <= points.min(initial=np.inf).clip(0))]
    if len(each) - len(dead) < (1 if bold and len(choice) >= 20 else 2) or _lettered(names):
        return
    others = points[~np.isin(choice, dead.index)]
    chance = np.array([(others == value).mean() for value in dead["max"]]) ** dead["size"].to_numpy()
    alone = bold and len(dead) == 1 and (len(choice) >= 20 or chance[0] < 0.1)
    marks = [names[k] for k in dead.index[(chance < 1e-3 / len(each)) | alone]]
    # A mark stands outside the options' own series.
    if marks := [m for m in marks if isinstance(m, str) or m in (names[0], names[-1])][: len(names) - 2]:
        raise DataError(
            f"{table.name}: the choice {listing(map(repr, marks))} is never rewarded. If it marks a missed "
            f"trial, tell `read_trials` with `missing={marks[0] if len(marks) == 1 else marks!r}`. "
            f"If it is an option, list them all with `options={names}`."
        )


def ask_if_offered(table: Table, choice: Array, names: list[Any]) -> None:
    """Ask about options that fall into separate sets, one for each cue, game or group of people."""
    for role in filter(table.__contains__, ("cue", "reset", "participant") if len(names) > 3 else ()):
        from scipy.sparse import csgraph, csr_array

        group = table.labels(role)[0][choice >= 0]
        chosen = csr_array((np.ones(len(group)), (group, choice[choice >= 0])))
        if (np.bincount(csgraph.connected_components(chosen.T @ chosen)[1]) > 1).sum() > 1:
            raise DataError(
                f"{table.name}: each {table.columns[role]!r} has its own few choices, so the rest may not "
                "have been on offer. If so, name the columns that hold the options with `offered=`, or give "
                f"the options of each the same names, such as 0 and 1. If not, say `options={names}`."
            )


def ask_if_cued(table: Table, person: Array, choice: Array, points: Array) -> None:
    """Ask about a spare column that changes from trial to trial, and decides which option is the better."""
    rows = np.flatnonzero(choice >= 0)[:20_000]
    for name, codes, cells in table.spare(rows):
        if not 2 <= len(cells) <= 8 or 4 * np.count_nonzero(np.diff(codes)) <= len(rows):
            continue
        first = choice[rows] == choice[rows[0]]
        seen = pd.DataFrame({"person": person[rows], "cue": codes, "first": first, "paid": points[rows]})
        if (seen.groupby(["first", "cue"])["paid"].nunique() == 1).groupby("first").all().any():
            continue  # The column is the outcome itself.
        each = seen.groupby(["person", "cue", "first"])["paid"].agg(["mean", "size"]).unstack()
        lead = each["mean"].diff(axis=1).iloc[:, -1] / np.sqrt((1 / each["size"]).sum(axis=1))
        clear = (1.8 + len(cells) / 10) * seen["paid"].std()
        if ((lead.groupby("person").max() > clear) & (lead.groupby("person").min() < -clear)).mean() > 0.3:
            finding = f"which choice pays best depends on {name!r}, like a cue that needs its own learning"
            raise table.doubt(finding, "cue", name)


def offer_columns(names: Iterable[Any]) -> list[str]:
    """Those of a tidy table's columns that hold the options on offer."""
    found = [name for name in names if re.fullmatch(r"offered_\d+", str(name))]
    return found if len(found) > 1 else []
