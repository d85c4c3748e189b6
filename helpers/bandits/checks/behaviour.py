"""What people did, described without a model."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ...errors import DataError
from ...tables.files import read_table
from ..engine.games import pack
from ..reading.options import offer_columns
from ..trials import checked


def stay_rates(trials: pd.DataFrame) -> pd.DataFrame:
    """How often each participant repeats a choice `after_win` and `after_loss`.

    A win is a reward above 0.5. Each choice is compared with the last answered one in
    the same game, with the same cue and options on offer. A choice with no feedback is neither a win nor
    a loss. Someone who never won, or never lost, has NaN for that rate.

    Examples
    --------
    >>> stay_rates(pd.DataFrame({"choice": [0, 0, 1, 1], "reward": [1, 0, 0, 1]}))
                 after_win  after_loss
    participant
    0                  1.0         0.5
    """
    return stay_counter(trials := checked(trials))(trials)


def stay_counter(trials: pd.DataFrame) -> Callable[[Any], pd.DataFrame]:
    """`stay_rates` for any columns of choices and rewards on these same trials."""
    if places := offer_columns(trials):
        offers = list(np.sort(trials[places].to_numpy()).T)
        trials = trials.assign(cue=trials.groupby([*trials.filter(["cue"]), *offers], dropna=False).ngroup())
    games = pack(trials)
    followed = np.delete(np.arange(len(games.row)), games.edges[1:] - 1)
    followed = followed[~np.isnan(games.reward[followed])]
    last, now, cells = games.row[followed], games.row[followed + 1], 2 * len(games.people)
    person = np.arange(len(games.people)).repeat(games.answered)[followed]

    def rates(columns: Any) -> pd.DataFrame:
        choice, lost = np.asarray(columns["choice"]), np.asarray(columns["reward"])[last] <= 0.5
        stays = np.bincount(cell := 2 * person + lost, choice[now] == choice[last], cells)
        with np.errstate(invalid="ignore"):
            shares = stays / np.bincount(cell, minlength=cells)
        return pd.DataFrame(shares.reshape(-1, 2), games.people, ["after_win", "after_loss"])

    return rates


def learning_curve(trials: pd.DataFrame, column: str = "reward") -> pd.DataFrame:
    """The `mean` of a column across people on each trial of a game, with its `standard_error`.

    Trials are counted from the start of each game, and missed ones are left out. A person
    who played several games counts once. With cues, each cue's trials are counted by
    themselves. For accuracy, give a column such as "chose_best".

    Examples
    --------
    >>> trials = pd.DataFrame({"participant": [1, 1, 2, 2], "choice": 0, "reward": [0, 1, 1, 1]})
    >>> learning_curve(trials)
           mean  standard_error  people
    trial
    1       0.5             0.5       2
    2       1.0             0.0       2
    """
    trials = checked(trials)
    if not isinstance(column, str):
        raise DataError(f"`column` must be a column's name, not {column!r}.")
    value = read_table(trials, {"column": column}).numbers("column", skip=trials["choice"].isna().to_numpy())
    # Where trial numbers run on from the game before, take that game's last number off them.
    before = trials.groupby("participant", sort=False)["trial"].shift(fill_value=0)
    carried = before.where(trials["trial"] > before, 0)
    place = trials["trial"] - carried.groupby([trials["participant"], trials["game"]]).transform("first")
    if "cue" in trials:
        place = trials.groupby(["participant", "game", "cue"], sort=False).cumcount() + 1
    each = pd.Series(value).groupby([place.rename("trial"), trials["participant"]], sort=False).mean()
    return each.groupby(level="trial").agg(mean="mean", standard_error="sem", people="count")
