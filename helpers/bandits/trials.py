"""Reading and checking tables of trials."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..arrays import as_list
from ..errors import DataError
from ..tables.cells import plain_name
from ..tables.columns import Table
from ..tables.doubts import ask_if_split
from ..tables.files import Reading, read_table
from ..tables.sources import Column, Rows, Sources, if_given, picked, read_columns, refuse_repeats
from .reading.options import ask_if_cued, ask_if_missed, ask_if_offered, choices, offer_columns
from .reading.ordering import changes, ordered, trial_numbers
from .reading.rewards import check_feedback, points_of, rescaled
from .reading.rows import trial_rows

COLUMNS = ("participant", "trial", "choice", "reward", "game", "cue")
# These change what is learnt, so a column's name alone raises a question, and does not settle it.
UNSAID = {"game": "reset", "cue": "cue"}


def read_trials(
    source: Sources,
    *,
    participant: Column = None,
    trial: Column = None,
    choice: str | Sequence[str] = "choice",
    reward: str | Sequence[str] = "reward",
    reset: Column = None,
    cue: Column = None,
    offered: Sequence[str] | Mapping[Any, str] | None = None,
    no_feedback: Rows = None,
    options: Sequence[Any] | None = None,
    missing: Any = None,
    reward_range: tuple[float, float] | None = None,
    only: Rows = None,
    skip: Rows = None,
    **how: Unpack[Reading],
) -> pd.DataFrame:
    """Read choices and rewards into the tidy table that the other functions take.

    Where the file could mean two things, it raises a `DataError` that names the keyword to settle it.

    Parameters
    ----------
    source
        A CSV, TSV, xlsx or JSON file, or a DataFrame. Or a file for each person: a folder, a list or a
        pattern such as ``"data/*.csv"``. With no column of people, each file's name is the person.
    participant, trial
        The columns that say who chose, and in which order. By default, the columns
        with those names; with none, the rows are one person's trials in order.
        False says that there is no such column.
    choice, reward
        The columns of choices and rewards. An empty choice is a missed trial. Choices may have a column for
        each phase. Several columns of rewards are added up; ``["gain", "-loss"]`` takes the second away.
    reset
        The column at whose changes learning starts afresh. It is never guessed.
    cue
        The column that says which situation a trial is in, where several are mixed. Each
        cue has its own memories, so what is learnt about one says nothing about another.
    offered
        The columns that name the options on offer in a trial. The others cannot be chosen. If the choice
        is a key or a side, say which column each picks: ``{"f": "left_image", "j": "right_image"}``.
    no_feedback
        The rows on which no outcome was shown, such as ``{"phase": "test"}``. Their choices are fitted,
        and change no memory. With `offered`, empty rewards at the end of a game are such a test.
    options
        Every option that was on offer, in order. By default, those chosen, sorted.
    missing
        A value, or a list of values, that marks a missed trial.
    reward_range
        The lowest and the highest possible reward, if they are not 0 and 1. Rewards are
        rescaled to lie from 0 to 1. If some can be negative, zero points becomes 0.5: only a
        gain is then a win, and values start at zero points.
    only, skip
        The rows to keep and to leave out, such as ``only={"task": "choice"}`` or
        ``skip={"block": "practice"}``. A list gives several values, and ``""`` means empty.
        PsychoPy's and jsPsych's instruction screens are left out by themselves. Practice is asked about.
    **how
        `header` lists the columns' names for files that have no header row. `encoding` is that of a text
        file, and `sheet` picks one of an xlsx file. `aliases` maps spellings of people and cues to names.

    Returns
    -------
    DataFrame
        `participant`, `trial`, `choice` (0, 1, …), `reward` (0 to 1) and `game`. Then, where they apply,
        `cue`, `offered_1`, `offered_2`, … (numbered like the choice), `no_feedback` and `raw_reward` (in
        its own units); then your other columns, with any that were added up. People come in the order met,
        each in trial order. A missed trial has NaN for choice and reward.
        ``attrs["options"]`` holds the options' names.

    Examples
    --------
    >>> raw = pd.DataFrame({"Key": ["left", "right"], "Points": [10, -10]})
    >>> read_trials(raw, choice="key", reward="points", reward_range=(-10, 10))
       participant  trial  choice  reward  game  raw_reward
    0            0      1       0     1.0     1        10.0
    1            0      2       1     0.0     1       -10.0
    """
    sides = list(offered) if isinstance(offered, Mapping) else None
    places = as_list(offered.values() if isinstance(offered, Mapping) else offered)
    if offered is not None and not (len(places) > 1 and all(isinstance(name, str) for name in places)):
        raise DataError(f"`offered` must name a column for each place, as in ['a', 'b'], not {offered!r}.")
    given = {"participant": participant, "trial": trial, "choice": None, "reward": None}
    given |= {"choice" + "+" * n: name for n, name in enumerate(as_list(choice))}
    for n, name in enumerate(as_list(reward)):
        given["reward" + ("-" if str(name).startswith("-") else "+") * n] = name
    given |= if_given(reset=reset, cue=cue, **{f"offered_{n}": name for n, name in enumerate(places, 1)})
    table = trial_rows(read_columns(source, given, ("choice", "reward"), how), missing, only, skip)
    refuse_repeats(table, ("participant", "reset", "trial"), "say `reset='file'` if each is a game.")
    for column in [name for name in table.frame if name not in table.columns.values()]:
        if (role := UNSAID.get(plain_name(column), "")) and table.lacks(role):
            if table.frame[column].nunique() > 1:
                finding = f"it has a column {column!r}, whose values may each have their own learning"
                raise table.doubt(finding, role, column)
            table = replace(table, frame=table.frame.drop(columns=column))
    trials = _tidy(table, options, missing, reward_range, sides, no_feedback, bold=True)
    if reward_range is None and len(trials) >= 20 and 0 < (top := trials["reward"].max()) <= 0.5:
        advice = "Give `reward_range=`, even if it is (0, 1)."
        raise DataError(f"{table.name}: no reward is above {top:g}, so none would be a win. {advice}")
    return trials


def checked(trials: pd.DataFrame) -> pd.DataFrame:
    """Tidy trials, checked and in order. Learning starts afresh in each `game`, and apart for each `cue`."""
    if not isinstance(trials, pd.DataFrame):
        raise DataError("`trials` must be a DataFrame. Read a file with `read_trials` first.")
    if _is_tidy(trials):
        return trials.reset_index(drop=True)
    optional = {"participant": "participant", "trial": "trial", "reset": "game"}
    if "cue" in trials:  # By its exact name, since a column that was declined as the cue keeps a like one.
        optional["cue"] = "cue"
    table = read_table(trials, {"choice": "choice", "reward": "reward"}, optional)
    return _tidy(table, None, None, None, None, None, bold=False)


def _is_tidy(trials: pd.DataFrame) -> bool:
    """Whether all is as `read_trials` leaves it."""
    options = len(trials.attrs.get("options", ()))
    if list(trials.columns[:5]) != list(COLUMNS[:5]) or not trials.columns.is_unique or options < 2:
        return False
    trial, choice, reward, game = columns = [trials[name].to_numpy() for name in COLUMNS[1:5]]
    kinds = "".join(column.dtype.kind for column in columns)
    if not len(trials) or not re.fullmatch("[if][if]fi", kinds):
        return False
    person, people = pd.factorize(trials["participant"])
    cue = pd.factorize(trials["cue"])[0] if "cue" in trials else person
    blind = trials["no_feedback"].to_numpy(bool) if "no_feedback" in trials else np.isnan(choice)
    sound = np.where(blind | np.isnan(choice), np.isnan(reward), (reward >= 0) & (reward <= 1))
    offers = trials[places].to_numpy().T if (places := offer_columns(trials)) else choice[None].round()
    sound &= np.isnan(choice) | ((choice >= 0) & (choice < options) & (offers == choice).any(axis=0))
    new, step, onward = changes(person), np.diff(game, prepend=0), np.diff(trial, prepend=0)
    restarts = (step == 1) & (trial == trial[new][person])
    follows = ((onward > 0) & ((step == 0) | (step == 1))) | ((onward == 0) & (step == 0) & changes(cue))
    sound &= np.where(new, game == 1, restarts | follows)
    return bool(sound.all() and new.sum() == len(people) and min(person.min(), cue.min()) >= 0)


def _tidy(
    table: Table, options: Any, missing: Any, reward_range: Any, sides: Any, no_feedback: Rows, bold: bool
) -> pd.DataFrame:
    if "offered_1" not in table:
        table = replace(table, columns=table.columns | {name: name for name in offer_columns(table.frame)})
    if no_feedback is None and "no_feedback" in table.frame:
        no_feedback = {"no_feedback": True}
    (person, people), (cue, cues) = table.labels("participant"), table.labels("cue")
    number = trial_numbers(table) if "trial" in table else None
    if table.lacks("participant"):
        ask_if_split(table, "participant", table.labels("reset")[0] * len(cues) + cue, number)
    coded, names, guessed = choices(table, options, missing, sides)
    order, trial, game = ordered(table, person, cue, number)
    missed, games = coded["choice"] < 0, np.cumsum(changes(person[order], game))
    blind = picked(table, "no_feedback", no_feedback).any(axis=0)
    points = points_of(table, missed | blind)
    check_feedback(table, points, missed | blind, order, games)
    blind |= np.isnan(points) & ~missed
    if bold and "reset" in table and pd.Series(blind[order]).groupby(games).all().any():
        raise DataError(
            f"{table.name}: some games have no feedback at all, and learning starts afresh in each. If they "
            f"test what was learnt before, `reset=` must not be {table.columns['reset']!r}."
        )
    reward, choice = rescaled(table, points, reward_range), np.where(blind, -1, coded["choice"])
    if guessed and len(names) > 2:
        if as_list(missing):
            ask_if_missed(table, choice, names, points, bold)
        ask_if_offered(table, choice, names)
    if bold and table.lacks("cue") and "offered_1" not in table:
        ask_if_cued(table, person, choice, points)
    numbered = {role: (np.where(c < 0, np.nan, c) if c.min() < 0 else c)[order] for role, c in coded.items()}
    columns = {"participant": people.take(person[order]), "trial": trial, "choice": numbered["choice"]}
    columns |= {"reward": reward[order], "game": game}
    columns |= {"cue": cues.take(cue[order])} if "cue" in table else {}
    columns |= numbered | ({"no_feedback": blind[order]} if blind.any() else {})
    columns |= {} if reward_range is None else {"raw_reward": points[order]}
    tidy = pd.DataFrame(columns, copy=False)
    parts = [role for role in table.columns if role.startswith("reward")]  # A model may read gain and loss.
    used = {role: name for role, name in table.columns.items() if role not in parts or len(parts) == 1}
    table = replace(table, columns=used | {"no_feedback": "no_feedback"})
    if (others := table.others([*COLUMNS, *columns, *offer_columns(table.frame)])).shape[1]:
        tidy = pd.concat([tidy, others.iloc[order].reset_index(drop=True)], axis=1)
    tidy.attrs["options"] = names
    return tidy
