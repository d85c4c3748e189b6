"""Putting trials in order, and cutting them into games."""

import numpy as np
import pandas as pd

from ...arrays import Array
from ...errors import DataError
from ...tables.cells import whole_if_all
from ...tables.columns import Table

NO_ORDER = "If this column is no order, and the rows are in order, say `trial=False`."


def changes(*keys: Array) -> Array:
    """True on the first row, and wherever any of the keys differs from the row before."""
    new = np.arange(len(keys[0])) == 0
    for key in keys:
        new[1:] |= key[1:] != key[:-1]
    return new


def _count_within(steps: Array, person: Array) -> Array:
    """A running count of `steps` that starts at 1 for each person. Rows are sorted by person."""
    count = np.cumsum(steps)
    return count - count[changes(person)][person] + 1


def ordered(table: Table, person: Array, cue: Array, number: Array | None) -> tuple[Array, Array, Array]:
    """The order of the rows, and in that order their trial numbers and game numbers."""
    order, (label, names) = np.argsort(person, kind="stable"), table.labels("reset")
    if pd.api.types.is_numeric_dtype(names):
        label = names.argsort().argsort()[label]
    if number is not None and not (changes(person[order])[1:] | (np.diff(number[order]) > 0)).all():
        order, label = _sorted(table, person, label, cue, number, order)
    person, label = person[order], label[order]
    new = changes(person, label)
    short = table.lacks("cue") and 5 * new.sum() > len(new)
    if short and pd.DataFrame({"person": person[new], "label": label[new]}).duplicated().mean() >= 0.5:
        name = table.columns["reset"]
        finding = f"{name!r} changes every few trials and comes back, like a cue and not a `reset=`"
        raise table.doubt(finding, "cue", name)
    trial = _count_within(np.ones(len(order), bool), person) if number is None else number[order]
    return order, trial, _count_within(new, person)


def trial_numbers(table: Table) -> Array:
    """The column that gives the trials' order."""
    try:
        number = table.numbers("trial", if_empty="Every row needs a trial number.")
    except DataError as error:
        raise DataError(f"{error} {NO_ORDER}") from None
    return whole_if_all(number)


def _sorted(
    table: Table, person: Array, label: Array, cue: Array, number: Array, met: Array
) -> tuple[Array, Array]:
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
    advice = " ".join([*(remedy for role, remedy in remedies.items() if table.lacks(role)), NO_ORDER])
    problem = f"a person has these trial numbers more than once. Look for copied rows. {advice}"
    table.refuse("trial", repeated, problem)
    return order, label + game * (label.max() + 1)
