"""Reading and checking tables of trials."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..columns import Table, plain_name, plain_value
from ..doubts import ask_if_split, never_rewarded
from ..errors import DataError, listing
from ..names import Aliases, near_pairs
from ..tables import Column, Source, read_columns, read_table
from .ordering import Codes, ordered, trial_numbers

MAX_OPTIONS = 1000
COLUMNS = ("participant", "trial", "choice", "reward", "game", "cue")
MEANS_MISSED = re.compile(
    r"miss(ed|ing)?|time.?out|too.?(slow|late)|none|no.?(resp|answ|choi).*|skip(ped)?|\W+"
)


def read_trials(
    source: Source,
    *,
    participant: Column = None,
    trial: Column = None,
    choice: str = "choice",
    reward: str = "reward",
    reset: Column = None,
    cue: Column = None,
    options: Sequence[Any] | None = None,
    missing: Any = None,
    reward_range: tuple[float, float] | None = None,
    aliases: Aliases = None,
    encoding: str = "utf-8-sig",
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read choices and rewards into the tidy table that the other functions take.

    Where the file could mean two things, it raises a `DataError` that names the keyword to settle it.

    Parameters
    ----------
    source
        A CSV, TSV or xlsx file, or a DataFrame.
    participant, trial
        The columns that say who chose, and in which order. By default, the columns
        with those names; with none, the rows are one person's trials in order.
        False says that there is no such column.
    choice, reward
        The columns of choices and rewards. An empty choice is a missed trial.
    reset
        The column at whose changes learning starts afresh. It is never guessed.
    cue
        The column that says which situation a trial is in, where several are mixed. Each
        cue has its own memories, so what is learnt about one says nothing about another.
    options
        Every option that was on offer, in order. By default, those chosen, sorted.
    missing
        A value, or a list of values, that marks a missed trial.
    reward_range
        The lowest and the highest possible reward, if they are not 0 and 1. Rewards are
        rescaled to lie from 0 to 1. If some can be negative, zero points becomes 0.5: only a
        gain is then a win, and values start at zero points.
    aliases
        Spellings of people and cues, each with the name that it stands for.
    encoding, sheet
        The encoding of a text file; the sheet of an xlsx file.

    Returns
    -------
    DataFrame
        `participant`, `trial`, `choice` (0, 1, …), `reward` (0 to 1) `game` and any `cue`,
        then your other columns. People come in the order met, each in trial order. A missed
        trial has NaN for choice and reward. ``attrs["options"]`` holds the options' names.

    Examples
    --------
    >>> raw = pd.DataFrame({"Key": ["left", "right"], "Points": [10, -10]})
    >>> read_trials(raw, choice="key", reward="points", reward_range=(-10, 10))
       participant  trial  choice  reward  game
    0            0      1       0     1.0     1
    1            0      2       1     0.0     1
    """
    named = {"participant": participant, "trial": trial, "choice": choice, "reward": reward}
    # These two change what is learnt, so a column's name alone is not enough to take it.
    said = {"reset": reset, "cue": cue}
    given = named | {role: name for role, name in said.items() if name is not None}
    table = read_columns(source, given, ("choice", "reward"), encoding, sheet, aliases)
    for role, name, meaning in (
        ("reset", "game", "learning starts afresh in each"),
        ("cue", "cue", "each is learnt apart"),
    ):
        for column, _, cells in table.spare() if table.lacks(role) else ():
            if plain_name(column) == name and len(cells) > 1:
                raise DataError(
                    f"{table.name} has a column {column!r}. If {meaning}, say `{role}={column!r}`. "
                    f"If not, say `{role}=False`."
                )
    return _tidy(table, options, missing, reward_range, first_reading=True)


def checked(trials: pd.DataFrame) -> pd.DataFrame:
    """Tidy trials, checked and in order. Learning starts afresh in each `game`, and apart for each `cue`."""
    if not isinstance(trials, pd.DataFrame):
        raise DataError("`trials` must be a DataFrame. Read a file with `read_trials` first.")
    optional = {"participant": "participant", "trial": "trial", "reset": "game"}
    if "cue" in trials:  # By its exact name, since a column that was declined as the cue keeps a like one.
        optional["cue"] = "cue"
    table = read_table(trials, {"choice": "choice", "reward": "reward"}, optional)
    return _tidy(table, None, None, None, first_reading=False)


def _tidy(table: Table, options: Any, missing: Any, reward_range: Any, first_reading: bool) -> pd.DataFrame:
    (person, people), (cue, cues) = _labels(table, "participant"), _labels(table, "cue")
    if table.lacks("participant"):
        within = _labels(table, "reset")[0] * len(cues) + cue
        ask_if_split(table, "participant", within, trial_numbers(table) if "trial" in table else None)
    choice, names, inferred = _choices(table, options, missing)
    missed = choice < 0
    points = table.numbers("reward", skip=missed)
    reward = _rescaled(table, points, missed, reward_range)
    order, trial, game = ordered(table, person, cue)
    if inferred and len(names) > 2 and not (pd.api.types.is_list_like(missing) and not len(missing)):
        _ask_about_options(table, choice, names, points, first_reading)
    if (
        first_reading
        and reward_range is None
        and len(reward) >= 20
        and 0 < (top := reward[~missed].max(initial=0)) <= 0.5
    ):
        raise DataError(
            f"{table.name}: no reward is above {top:g}, so none would be a win. Give `reward_range=`, "
            "even if it is (0, 1)."
        )
    columns = {
        "participant": people.take(person[order]),
        "trial": trial,
        "choice": (np.where(missed, np.nan, choice) if missed.any() else choice)[order],
        "reward": reward[order],
        "game": game,
    }
    tidy = pd.DataFrame(columns | ({"cue": cues.take(cue[order])} if "cue" in table else {}), copy=False)
    others = table.others(COLUMNS)
    if "game_" in others and (others["game_"] == 1).all():  # A tidy table, read again.
        others = others.drop(columns="game_")
    if others.shape[1]:
        tidy = pd.concat([tidy, others.iloc[order].reset_index(drop=True)], axis=1)
    tidy.attrs["options"] = names
    return tidy


def _labels(table: Table, role: str) -> tuple[Codes, pd.Index]:
    return table.labels(role) if role in table else (np.zeros(len(table.frame), np.intp), pd.Index([0]))


def _ask_about_options(table: Table, choice: Codes, names: list[Any], points: Any, bold: bool) -> None:
    """Ask about a choice that may mark missed trials, and about options that were not all on offer."""
    answered = choice >= 0
    if dead := [names[k] for k in never_rewarded(choice[answered], points[answered], bold)]:
        raise DataError(
            f"{table.name}: the choice {listing(map(repr, dead))} is never rewarded. If it marks a missed "
            f"trial, tell `read_trials` with `missing={dead[0] if len(dead) == 1 else dead!r}`. "
            f"If it is an option, list them all with `options={names}`."
        )
    for role in ("cue", "reset", "participant") if len(names) > 3 else ():
        group = _labels(table, role)[0][answered]
        offers = set(pd.Series(choice[answered]).groupby(group).agg(frozenset))
        widest = (
            [offer for offer in offers if not any(offer < other for other in offers)]
            if len(offers) < 999
            else []
        )
        if len(widest) > 1 and min(map(len, widest)) > 1 and sum(map(len, widest)) == len(names):
            raise DataError(
                f"{table.name}: each {table.columns[role]!r} has its own few choices, so the rest may not "
                "have been on offer. If so, give the options of each the same names, such as 0 and 1. "
                f"If all were always on offer, say `options={names}`."
            )


def _choices(table: Table, options: Any, missing: Any) -> tuple[Codes, list[Any], bool]:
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


def _rescaled(table: Table, reward: Any, missed: NDArray[np.bool_], reward_range: Any) -> NDArray[np.float64]:
    """Rewards from 0 to 1. Where there can be losses, zero points lies in the middle."""
    try:
        low, high = map(float, (0, 1) if reward_range is None else reward_range)
    except (TypeError, ValueError):
        low = high = 0
    if not -np.inf < low < high < np.inf:
        raise DataError(f"`reward_range` must be (lowest, highest), not {reward_range!r}.")
    table.refuse("reward", np.isnan(reward) & ~missed, "a choice with no reward. Fill it in or drop the row.")
    table.refuse(
        "reward",
        (reward < low) | (reward > high),
        f"rewards must lie from {low:g} to {high:g}. Tell `read_trials` the lowest and highest "
        "possible reward with `reward_range=(lowest, highest)`.",
    )
    return 0.5 + reward / (2 * max(-low, high)) if low < 0 else (reward - low) / (high - low)
