"""Trials packed into arrays for the engine."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..model import Array
from ..reading.ordering import changes
from ..trials import checked


@dataclass(frozen=True)
class Games:
    """The answered trials end to end, cut into games.

    Learning starts afresh in each game, so the engine can play games side by side. Each cue
    of a game has its own memories, so here it is a game of its own.
    Missed trials are left out, since they add no term and cause no update.
    """

    options: int
    people: pd.Index
    missed: Array  # by person
    choice: Array  # by trial
    reward: Array
    row: Array  # by trial: its place among the answered trials of the tidy table
    scored: Array  # by trial: whether it counts in the likelihood
    edges: Array  # game g is trials edges[g] to edges[g + 1]
    owned: Array  # person p has games owned[p] to owned[p + 1]

    @property
    def answered(self) -> Array:
        """How many trials each person answered."""
        return np.diff(self.edges[self.owned])

    def as_one_person(self) -> "Games":
        """The same games, all played by one person."""
        return replace(
            self, people=self.people[:1], missed=self.missed.sum(keepdims=True), owned=self.owned[[0, -1]]
        )

    def split(self, later: float) -> tuple["Games", "Games"]:
        """The same games twice: scored on each person's earlier trials, and on the `later` share."""
        n = self.answered
        cut = self.edges[self.owned[1:]] - np.round(n * later).astype(int)
        early = self.row < np.repeat(cut, n)
        return replace(self, scored=early), replace(self, scored=~early)


def pack(trials: pd.DataFrame) -> tuple[pd.DataFrame, Games]:
    """The trials checked and in order, and the same as arrays."""
    trials = checked(trials)
    person, people = pd.factorize(trials["participant"])
    answered = trials["choice"].notna().to_numpy()
    missed = np.bincount(person[~answered], minlength=len(people))
    keys = [person[answered], trials["game"].to_numpy()[answered]]
    row = np.arange(answered.sum(), dtype=np.int32)
    if "cue" in trials:
        keys.append(pd.factorize(trials["cue"])[0][answered])
        row = np.lexsort(keys[::-1])
        keys = [key[row] for key in keys]
    person, first = keys[0], np.flatnonzero(changes(*keys))
    return trials, Games(
        options=len(trials.attrs["options"]),
        people=pd.Index(people, name="participant"),
        missed=missed,
        choice=trials["choice"].to_numpy()[answered].astype(np.int16)[row],
        reward=trials["reward"].to_numpy()[answered][row],
        row=row,
        scored=np.ones(len(person), bool),
        edges=np.append(first, len(person)),
        owned=np.searchsorted(person[first], np.arange(len(people) + 1)),
    )
