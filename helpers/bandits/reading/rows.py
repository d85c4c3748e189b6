"""Telling trials from the other rows that PsychoPy and jsPsych write, such as instructions and feedback."""

import re
from dataclasses import replace
from typing import Any

import pandas as pd

from ...arrays import Array, as_list
from ...errors import DataError, listing
from ...tables.cells import NOTHING, blank, plain_name
from ...tables.columns import Table
from ...tables.names import fold
from ...tables.sources import Rows, chosen_rows, kept, without_idle_rows

# A column tells kinds of screen apart if it has such a name, or holds such words.
TAG = re.compile("trialtype|task(part)?|phase|(test|trial|exp)?(part|stage)|screen|event")
SCREENS = {"fixation", "feedback", "instruction", "instructions", "iti"}


def trial_rows(table: Table, missing: Any, only: Rows, skip: Rows) -> Table:
    """The rows that are trials. A `skip` that is empty says that no more are to be left out."""
    every, marks = table.frame, [*NOTHING, "[]", *map(str, as_list(missing))]
    for role in [role for role in table.columns if role.startswith("choice+")]:
        filled = ~blank(table[role], marks)
        table.refuse(role, filled & ~blank(table["choice"], marks), "another column has a choice here too.")
        table = _with(table, choice=table["choice"].astype(object).mask(filled, table[role].to_numpy()))
    loops = [name for name in every if str(name).endswith(".thisN")]  # PsychoPy counts each loop's rows.
    tags = [name for name, _, cells in table.spare(slice(200)) if SCREENS & {*map(fold, cells)}]
    if screens := loops or tags or {"trial_type", "trial_index"} <= {*every}:
        tags += [name for name in every if TAG.fullmatch(plain_name(name))]
        kinds = [blank(every[name]) for name in loops] or [pd.factorize(every[name])[0] for name in tags]
        table = _without_screens(table, kinds, ~blank(table["choice"], marks))
    table = chosen_rows(without_idle_rows(table, "trial"), only, skip)
    if loops:
        unanswered = blank(every[table.columns["choice"]], marks)
        _ask_if_elsewhere(table, every[unanswered & kept(replace(table, frame=every), only, skip)], only)
    if loops and skip != {} and {*loops}.isdisjoint([*(only or ()), *(skip or ())]):
        _ask_if_apart(table, loops, only)
    if screens and not loops and skip != {} and (empty := blank(table["choice"], marks)).mean() > 0.3:
        raise DataError(
            f"{table.name}: {empty.sum():,} rows have no choice, and may be screens such as a fixation "
            "cross. Pick out the trials, as in `only={'task': 'choice'}`. If they were missed, say `skip={}`."
        )
    return table


def _with(table: Table, **cells: pd.Series) -> Table:
    return replace(table, frame=table.frame.assign(**{table.columns[r]: c for r, c in cells.items()}))


def _unlisted(cells: pd.Series) -> pd.Series:
    """Keys or clicks as text, where PsychoPy may write one as ['left']."""
    return cells.astype(str).str.replace(r"""^\[['"]?([^,'"]+)['"]?\]$""", r"\1", regex=True)


def _without_screens(table: Table, kinds: list[Array], chose: Array) -> Table:
    """Keep the `kinds` of row that have a choice with its reward, or could be a test with no feedback."""
    choice = _unlisted(table["choice"]).where(chose)
    rewards = {r: table[r].mask(blank(table[r], NOTHING)) for r in table.columns if r.startswith("reward")}
    paid = rewards["reward"].notna().to_numpy()
    # Each reward may be on a feedback screen after its choice. An answer there only turns the page.
    if choice[paid].nunique() < 2 and 2 * (chose & ~paid).sum() > (chose & paid).sum():
        chose, choice = chose & ~paid, choice.mask(paid)
        turns = choice.groupby(turn := chose.cumsum())
        rewards = {role: cells.groupby(turn).transform("first") for role, cells in rewards.items()}
        wait = turns.cumcount().where(paid).groupby(turn).transform("min").where(chose)
        paid = (wait <= wait.median()).to_numpy()  # After an instruction, a late one is a missed trial's.
    if not (whole := pd.Series(paid & chose, choice.index)).any():
        return table
    # Where the trials show a few things again and again, a screen that shows another is of another kind.
    shown = pd.Series("", choice.index)
    if "stimulus" in table.frame and 2 * table.frame["stimulus"][whole].astype(str).nunique() < whole.sum():
        shown = table.frame["stimulus"].astype(str)
    kinds = [*kinds, shown.isin(shown[whole]).to_numpy()]
    options = choice.where(choice.isin(choice[whole])).groupby(kinds).transform("nunique")
    offered = "offered_1" in table and ~blank(table["offered_1"], NOTHING)
    trial = whole.groupby(kinds).transform("any") | (options > 1) | ((options > 0) & offered)
    return _with(table, choice=choice, **rewards).rows((trial & shown.isin(shown[chose])).to_numpy())


def _ask_if_elsewhere(table: Table, rest: pd.DataFrame, only: Rows) -> None:
    """Ask about another keyboard that has choices in the `rest` of the rows."""
    known = list(table.columns.values())
    keys = rest.filter(regex=r"(?i)^(?!.*prac).*\.keys$").drop(columns=known, errors="ignore")
    options = table["choice"].dropna().unique()
    if elsewhere := [name for name in keys if _unlisted(keys[name]).isin(options).any()]:
        raise DataError(
            f"{table.name} also has choices in {listing(elsewhere)}, perhaps a test's. To fit them, say "
            f"`choice={[table.columns['choice'], *elsewhere]}`. To leave them out, say "
            f"`only={ {**(only or {}), **dict.fromkeys(elsewhere, '')} }`."
        )


def _ask_if_apart(table: Table, loops: list[str], only: Rows) -> None:
    """Ask about a loop that holds only some of the rewarded trials, and so may be practice."""
    inside = {name: ~blank(table.frame[name])[table["reward"].notna()] for name in loops}
    if apart := [name for name in loops if inside[name].any() and not inside[name].all()]:
        first = next((name for name in apart if inside[name][0]), apart[0])
        raise DataError(
            f"{table.name} has choices in several loops ({listing(apart)}), and some may be practice. To "
            f"drop the first, say `only={ {**(only or {}), first: ''} }`. To fit them all, say `skip={{}}`."
        )
