"""Putting trials in order, and cutting them into games."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...errors import DataError
from ...tables.columns import Table

Codes = NDArray[np.intp]
NO_ORDER = "If this column is no order, and the rows are in order, say `trial=False`."


def changes(*keys: NDArray[Any]) -> NDArray[np.bool_]:
    """True on the first row, and wherever any of the keys differs from the row before."""
    new = np.arange(len(keys[0])) == 0
    for key in keys:
        new[1:] |= key[1:] != key[:-1]
    return new


def _count_within(steps: NDArray[np.bool_], person: Codes) -> Codes:
    """A running count of `steps` that starts at 1 for each person. Rows are sorted by person."""
    count: Codes = np.cumsum(steps)
    return count - count[changes(person)][person] + 1


def ordered(table: Table, person: Codes, cue: Codes) -> tuple[Codes, NDArray[Any], Codes]:
    """The order of the rows, and in that order their trial numbers and game numbers."""
    order = np.argsort(person, kind="stable")
    label = np.zeros_like(person)
    if "reset" in table:
        label, names = table.labels("reset")
        if pd.api.types.is_numeric_dtype(names):
            label = names.argsort().argsort()[label]
    trial: NDArray[Any]
    if "trial" not in table:
        trial = _count_within(np.ones(len(order), bool), person[order])
    else:
        number = trial_numbers(table)
        if not (changes(person[order])[1:] | (np.diff(number[order]) > 0)).all():
            order, label = _sorted(table, person, label, cue, number, order)
        trial = number[order]
        trial = (
            trial.astype(int) if np.abs(trial).max() < 1e15 and (trial == np.floor(trial)).all() else trial
        )
    new = changes(person[order], label[order])
    if "reset" in table and table.lacks("cue"):
        _ask_if_mixed(table, person[order][new], label[order][new])
    return order, trial, _count_within(new, person[order])


def trial_numbers(table: Table) -> NDArray[Any]:
    """The column that gives the trials' order."""
    try:
        number = table.numbers("trial")
        table.refuse("trial", np.isnan(number), "empty. Every row needs a trial number.")
    except DataError as error:
        raise DataError(f"{error} {NO_ORDER}") from None
    return number


def _ask_if_mixed(table: Table, person: Codes, label: Codes) -> None:
    """Ask about very short games whose labels keep coming back. `person` and `label` are by game."""
    name = table.columns["reset"]
    if 5 * len(label) > len(table.frame) and pd.DataFrame({0: person, 1: label}).duplicated().mean() >= 0.5:
        raise DataError(
            f"{table.name}: {name!r} changes every few trials and comes back, like a cue. To give each of "
            f"its values its own learning, give `read_trials` `cue={name!r}` in place of `reset=`. If "
            "learning really starts afresh at every change, add `cue=False`."
        )


def _sorted(
    table: Table, person: Codes, label: Codes, cue: Codes, number: NDArray[Any], met: Codes
) -> tuple[Codes, Codes]:
    """Sort by trial number; where a person's numbers repeat, by game first. Each cue may count its own."""
    run = np.empty_like(label)
    run[met] = np.cumsum(changes(person[met], label[met]))
    game = np.zeros_like(label)
    # The same label may name two games, as in A, B, A. Then only the file's order tells them apart.
    for finer in (label, run, None):
        order = np.lexsort((cue, number, game, person))
        repeated = np.zeros(len(order), bool)
        repeated[order] = ~changes(person[order], game[order], number[order], cue[order])
        if finer is None or not repeated.any():
            break
        game = np.where(np.isin(person, person[repeated]), finer, game)
    remedies = {
        "participant": "If there are several people, name their column with `participant=`.",
        "reset": "If the numbers restart with each game, name its column with `reset=`.",
        "cue": "If mixed cues each count their own, name their column with `cue=`.",
    }
    advice = [remedy for role, remedy in remedies.items() if table.lacks(role)]
    table.refuse(
        "trial",
        repeated,
        " ".join(
            ["a person has these trial numbers more than once. Look for copied rows.", *advice, NO_ORDER]
        ),
    )
    return order, label + game * (label.max() + 1)
