"""A table of real trials as a task."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from ..arrays import as_list, spans
from ..errors import DataError, listing
from .engine.columns import column
from .engine.games import Games, pack
from .model import Array
from .reading.options import offer_columns
from .reversals import best_options
from .trials import COLUMNS, checked

ALL = 10**9
REACHES = np.array([ALL, 256, 64, 16, 4, 2])


@dataclass(frozen=True, eq=False)
class Design:
    """Real trials as a task. Where a table is given as the task, it is taken as ``Design(table)``.

    A simulated player meets one person's games, cues and offers, misses the same trials, and gets feedback
    on the same ones. The table does not say what the other options would have paid, so each outcome is
    drawn from real trials on which that option was chosen, under the same cue. They are narrowed down by
    person, game and time, or by which option seems to have been best then, wherever that predicts the real
    rewards better. That is an estimate of each person's odds, so give `columns` or `pays` if you have them.

    Parameters
    ----------
    trials
        Tidy trials.
    columns
        Columns that no choice could change, such as the phase or the best option. Simulated trials
        keep them, and rewards may depend on them. What a model `reads` is added.
    pays
        A column for each option, or for each place in `offered`, that holds its payoff or its chance of
        paying. Each outcome is then drawn from real choices that had the nearest such number.

    Examples
    --------
    >>> from helpers.bandits import RandomChoice, simulate
    >>> real = pd.DataFrame({"choice": [0, 1, 0], "reward": [1, 1, 0], "a": [1, 0, 0], "b": [0, 1, 1]})
    >>> simulate(RandomChoice, Design(real, pays=["a", "b"]), {"bias": 0})["reward"].tolist()
    [0.0, 1.0, 1.0]
    """

    trials: pd.DataFrame
    _: KW_ONLY
    columns: Sequence[str] = ()
    pays: Sequence[str] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "trials", trials := checked(self.trials))
        object.__setattr__(self, "columns", as_list(self.columns))
        if unknown := [name for name in self.columns if name not in trials]:
            raise DataError(f"The trials have no column {listing(unknown)}. They have {listing(trials, 20)}.")

    @cached_property
    def games(self) -> Games:
        """The answered trials. A "place" is a trial's number among these.

        :meta private:
        """
        return pack(self.trials)

    def layout(self, players: pd.Index) -> pd.DataFrame:
        """The trials that players meet, indexed by their real rows: their own, or each person's in turn.

        :meta private:
        """
        count = self.games.shown
        whose = self.games.people.get_indexer(players)
        whose = np.arange(len(players)) % len(count) if (whose < 0).any() else whose
        rows = spans((count.cumsum() - count)[whose], count[whose])
        kept = [*COLUMNS, *offer_columns(self.trials), "no_feedback", "raw_reward", *self.columns]
        trials = self.trials.filter(dict.fromkeys(kept)).take(rows)
        return trials.assign(participant=players.repeat(count[whose]))

    def draw(self, places: Array, choice: Array, luck: Array) -> Array:
        """For choices made at these `places`, the places whose outcomes they get. `luck` is uniform.

        :meta private:
        """
        sources, first, count = self._sources
        if not (count := count[choice, places]).all():
            name = self.trials.attrs["options"][choice[count.argmin()]]
            raise DataError(
                f"No trial shows what {name!r} pays. Give `Design(trials, pays=[…])`, or a `Bandit`."
            )
        return sources[first[choice, places] + (luck * count).astype(int)]

    @cached_property
    def _sources(self) -> tuple[Array, Array, Array]:
        """A list of places; and for options x places, the start and length of the stretch to draw from."""
        sources, shape = np.arange(len(self.games.row)), (self.games.options, 1)
        first, count = np.tile(sources, shape), np.tile(np.isnan(self.games.reward) * 1, shape)
        rules = self._by_pays if len(self.pays) else self._by_choices
        for keys, reach in () if count.all() else rules():  # A trial with no feedback is its own source.
            (paid, known), left = self._sorted(keys), count == 0  # A rule fills what earlier ones left.
            low, high = _near(known, keys[left], reach)
            first[left], count[left], sources = len(sources) + low, high - low, np.append(sources, paid)
        return sources, first, count

    def _sorted(self, keys: Array) -> tuple[Array, Array]:
        """The places with feedback and the keys of their real choices, in the order of those keys."""
        paid = np.flatnonzero(~np.isnan(self.games.reward))
        order = np.argsort(known := keys[self.games.choice[paid], paid], kind="stable")
        return paid[order], known[order]

    def _by_choices(self) -> list[tuple[Array, int]]:
        """Keys for options x places, each with its reach: first those that best predict the real rewards."""
        trials, options = self.trials.take(self.games.row), self.games.options
        time = trials["trial"].rank(method="dense").to_numpy() / (len(trials) + 1)
        cue = trials.get("cue", np.zeros(len(trials)))

        def alike(*labels: Array | pd.Series | str) -> Array:
            group = trials.groupby(list(labels), dropna=False).ngroup().to_numpy()
            return group * options + time + np.arange(options)[:, None]

        best, expected = best_options(self.games)
        least, rule = np.nansum((self.games.reward - expected) ** 2), (alike(cue, best), ALL)
        splits = [[name] for name in ("game", *self.columns) if trials[name].nunique() > 1]
        for person, split in product([[], ["participant"]], [[], *splits]):
            errors = self._errors(keys := alike(cue, *person, *split))
            if errors.min() < least:
                least, rule = errors.min(), (keys, REACHES[errors.argmin()])
        return [rule, (alike(cue), ALL), (alike(np.zeros(len(trials))), ALL)]

    def _errors(self, keys: Array) -> Array:
        """For each reach, how badly each real reward is predicted by the others in its stretch."""
        paid, known = self._sorted(keys)
        reward, (low, high) = self.games.reward[paid], _near(known, known, REACHES[:, None])
        sums, others = np.append(0, reward.cumsum()), high - low - 1
        guess = np.where(others > 0, (sums[high] - sums[low] - reward) / others.clip(1), reward.mean())
        return ((reward - guess) ** 2).sum(axis=1).round(6)

    def _by_pays(self) -> list[tuple[Array, int]]:
        """The numbers in `pays` as keys of one group: for equal numbers, or else for the nearest."""
        games, pays, offers = self.games, as_list(self.pays), offer_columns(self.trials)
        if len(pays) != (wanted := len(offers) or games.options):
            raise DataError(
                f"`pays` must list {wanted} columns, one for each {'place' if offers else 'option'}."
            )
        worth = np.zeros((games.options, len(games.row)))
        for k, name in enumerate(pays):
            option = self.trials[offers[k]].to_numpy()[games.row] if offers else np.full(len(games.row), k)
            needed = (option >= 0) & ~np.isnan(games.reward)
            if (values := column(self.trials, name, games.row, needed)).dtype != float:
                raise DataError(f"The column {name!r}, in `pays`, must hold numbers.")
            worth[option[needed].astype(int), needed] = values[needed]
        paid, known = self._sorted(worth)
        if known @ (games.reward[paid] - games.reward[paid].mean()) < -1e-6:
            raise DataError(f"Higher numbers in {listing(pays)} go with lower rewards. Are they in order?")
        keys = (worth - worth.min()) / (2 * np.ptp(worth) or 1)
        return [(keys, 0), (keys, 1)]


def _near(known: Array, keys: Array, reach: int | Array) -> tuple[Array, Array]:
    """For each key, a stretch of the sorted `known` ones: its equals, and `reach` more on each side.

    A key's whole part is a group, which no stretch leaves. Its fraction is a position in that group.
    """
    first, low, stop = np.searchsorted(known, [np.floor(keys), keys, np.floor(keys) + 1])
    return np.maximum(low - reach, first), np.minimum(np.searchsorted(known, keys, "right") + reach, stop)
