"""Trials packed into arrays for the engine."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..model import Array
from ..reading.ordering import changes


@dataclass(frozen=True)
class Games:
    """The answered trials end to end, cut into games.

    Learning starts afresh in each game, so the engine can play games side by side. Each cue
    of a game has its own memories, so here it is a game of its own.
    Missed trials are left out, since they add no term and cause no update.
    """

    trials: pd.DataFrame
    options: int
    people: pd.Index
    choice: Array  # by trial
    reward: Array  # NaN where there was no feedback
    row: Array  # by trial: its place in `trials`
    edges: Array  # game g is trials edges[g] to edges[g + 1]
    shown: Array  # by person: their trials, with the missed ones
    owned: Array  # person p has games owned[p] to owned[p + 1]

    @property
    def answered(self) -> Array:
        """How many trials each person answered."""
        return np.diff(self.edges[self.owned])

    def as_one_person(self) -> "Games":
        """The same games, all played by one person."""
        return replace(self, people=self.people[:1], owned=self.owned[[0, -1]])

    def without_last(self, share: float) -> "Games":
        """The same games, as if each person had missed this `share` of their trials at the end."""
        n = self.answered
        cut = self.edges[self.owned[1:]] - np.round(n * share).astype(int)
        return pack(self.trials, np.sort(self.row)[np.arange(n.sum()) < cut.repeat(n)])

    def batches(self, which: Array, most: int, cells: int) -> Iterator[Array]:
        """Places in `which`, in batches of like length that hold up to `most` games and `cells` trials."""
        length = self.edges[which + 1] - self.edges[which]
        order = np.argsort(-length, kind="stable")
        shorter, start = -length[order], 0
        while start < len(order):
            longest = -shorter[start]
            alike = int(np.searchsorted(shorter, -(longest // 3), side="right")) - start
            parts = -(-alike // max(1, min(most, cells // longest)))
            yield np.sort(order[start : (start := start + -(-alike // parts))])


def pack(trials: pd.DataFrame, row: Array | None = None) -> Games:
    """Checked trials as arrays: those in `row`, which by default are the answered ones."""
    person, people = pd.factorize(trials["participant"])
    choice = trials["choice"].to_numpy()
    row = np.flatnonzero(~np.isnan(choice)) if row is None else row
    keys = [person, trials["game"].to_numpy()]
    if "cue" in trials:
        keys.append(pd.factorize(trials["cue"])[0])
        row = row[np.lexsort([key[row] for key in keys[::-1]])]
    first = np.flatnonzero(changes(*(key[row] for key in keys)))
    return Games(
        trials=trials,
        options=len(trials.attrs["options"]),
        people=pd.Index(people, name="participant"),
        choice=choice[row].astype(np.int16),
        reward=trials["reward"].to_numpy()[row],
        row=row,
        edges=np.append(first, len(row)),
        shown=np.bincount(person),
        owned=np.searchsorted(person[row[first]], np.arange(len(people) + 1)),
    )
