"""Bandit tasks: options that pay with fixed, reversing or drifting probabilities."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..errors import DataError, check_count, check_fraction
from ..plotting import Axes, axes, legend_above
from .model import Array
from .reading.options import MAX_OPTIONS

Seed = int | np.random.Generator | None


@dataclass(frozen=True)
class Bandit:
    """A task in which each option pays 1 with some probability, and 0 otherwise.

    Parameters
    ----------
    probabilities
        Each option's probability of paying, at the start of a game.
    trials
        The number of trials in a game.
    reverse_every
        After this many trials the probabilities move round by a random number of places,
        so that each goes to another option. With two options, they swap.
    drift
        The standard deviation of a random step that each probability takes on each
        trial. It bounces back from 0 and 1.
    games
        The number of games. The task and the player start afresh in each.

    Examples
    --------
    >>> Bandit([0.8, 0.2], trials=3, reverse_every=2).schedule().to_numpy().tolist()
    [[0.8, 0.2], [0.8, 0.2], [0.2, 0.8]]
    """

    probabilities: Any
    trials: int = 100
    _: KW_ONLY
    reverse_every: int | None = None
    drift: float = 0.0
    games: int = 1

    def __post_init__(self) -> None:
        try:
            p = tuple(float(value) for value in self.probabilities)
        except (TypeError, ValueError):
            p = ()
        if not 2 <= len(p) <= MAX_OPTIONS or not all(0 <= value <= 1 for value in p):
            raise DataError(
                f"`probabilities` must be 2 to {MAX_OPTIONS} numbers from 0 to 1, not {self.probabilities!r}."
            )
        object.__setattr__(self, "probabilities", p)
        check_count("trials", self.trials)
        check_count("games", self.games)
        if self.reverse_every is not None:
            check_count("reverse_every", self.reverse_every)
        check_fraction("drift", self.drift)

    @property
    def options(self) -> int:
        """The number of options."""
        return len(self.probabilities)

    def chances(self, games: int, rng: np.random.Generator) -> Iterator[Array]:
        """For each trial, the probabilities of paying: options x independent games."""
        p = np.repeat(np.array(self.probabilities)[:, None], games, axis=1)
        for trial in range(1, self.trials + 1):
            yield p
            if self.reverse_every and trial % self.reverse_every == 0:
                source = np.arange(self.options)[:, None] + rng.integers(1, self.options, games)
                p = np.take_along_axis(p, source % self.options, axis=0)
            if self.drift:
                p = 1 - np.abs(1 - (p + rng.normal(0, self.drift, p.shape)) % 2)

    def layout(self, players: pd.Index) -> pd.DataFrame:
        """The trials that players meet, with no choice or reward yet.

        :meta private:
        """
        columns = {
            "participant": players.repeat(self.games * self.trials),
            "trial": np.tile(np.arange(1, self.trials + 1), len(players) * self.games),
            "choice": 0,
            "reward": 0.0,
            "game": np.tile(np.arange(1, self.games + 1).repeat(self.trials), len(players)),
            "chose_best": False,
        }
        trials = pd.DataFrame(columns, copy=False)
        trials.attrs["options"] = list(range(self.options))
        return trials

    def schedule(self, rng: Seed = None) -> pd.DataFrame:
        """One game's probabilities of paying, with a row for each trial and a column for each option."""
        rows = [p[:, 0] for p in self.chances(1, np.random.default_rng(rng))]
        trials = pd.RangeIndex(1, self.trials + 1, name="trial")
        return pd.DataFrame(rows, trials, pd.RangeIndex(self.options, name="option"))

    def plot(self, ax: "Axes | None" = None, *, rng: Seed = None) -> "Axes":
        """Draw one game's probabilities of paying, trial by trial."""
        import seaborn as sns

        ax = sns.lineplot(self.schedule(rng), drawstyle="steps-mid", ax=axes(ax))
        ax.set(xlabel="Trial", ylabel="Probability of a reward", ylim=(-0.02, 1.02))
        legend_above(ax, min(self.options, 5)).get_legend().set_title("option")  # type: ignore[union-attr]
        return ax
