"""How well given parameters explain the choices: by person, by trial and over a grid."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...errors import DataError
from ..model import Array, Model, checked_probabilities
from .games import Games, pack
from .parameters import Values, by_person, check_values, columns, numbers
from .replay import batches, log_probability, replay, score
from .verification import verify

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_GRID = 1_000_000


def log_likelihood(model: type[Model], trials: pd.DataFrame, parameters: Values) -> pd.Series:
    """Each participant's log-likelihood. Choices that the model rules out give minus infinity.

    `parameters` is a dictionary for everyone, or a table with a row for each participant.

    Examples
    --------
    >>> from helpers.bandits import RandomChoice
    >>> trials = pd.DataFrame({"choice": [0, 1], "reward": [1, 0]})
    >>> log_likelihood(RandomChoice, trials, {"bias": 0.5}).round(3).tolist()
    [-1.386]
    """
    _, games = pack(trials)
    verify(model, games.options)
    theta = by_person(model, parameters, games.people)
    total = score(model, games, np.arange(len(games.people)), theta[:, None])[0]
    return pd.Series(_defined(model, total), games.people, name="log_likelihood")


def trial_likelihood(model: type[Model], trials: pd.DataFrame, parameters: Values) -> pd.DataFrame:
    """The trials, with the `probability` of each choice and its `log_likelihood`. Missed trials get NaN.

    Examples
    --------
    >>> from helpers.bandits import WinStayLoseSwitch
    >>> trials = pd.DataFrame({"choice": [0, 0, 1], "reward": [1, 1, 0]})
    >>> trial_likelihood(WinStayLoseSwitch, trials, {"epsilon": 0.2})["probability"].round(2).tolist()
    [0.5, 0.9, 0.1]
    """
    trials, games = pack(trials)
    logs = np.full(len(trials), np.nan)
    logs[trials["choice"].notna()] = _by_trial(model, games, parameters, latent=False)[0, 0]
    return trials.assign(probability=np.exp(logs), log_likelihood=logs)


def latent_values(model: type[Model], trials: pd.DataFrame, parameters: Values) -> pd.DataFrame:
    """What the model remembered before each answered trial, and its `probability` of each option.

    There is a row for each trial and option, ready for seaborn.

    Examples
    --------
    >>> from helpers.bandits import RescorlaWagner
    >>> trials = pd.DataFrame({"choice": [0, 0], "reward": [1, 1]})
    >>> latent_values(RescorlaWagner, trials, {"alpha": 0.5, "beta": 0})
       participant  game  trial  option     Q  probability
    0            0     1      1       0  0.50          0.5
    1            0     1      1       1  0.50          0.5
    2            0     1      2       0  0.75          0.5
    3            0     1      2       1  0.50          0.5
    """
    trials, games = pack(trials)
    values = _by_trial(model, games, parameters, latent=True)
    names = [
        *model(games.options, **{n: high for n, (_, high) in model.parameters.items()}).start(),
        "probability",
    ]
    rows = np.flatnonzero(trials["choice"].notna()).repeat(games.options)
    table = trials.filter(["participant", "game", "cue", "trial"]).iloc[rows].reset_index(drop=True)
    table["option"] = np.tile(np.arange(games.options), len(games.choice))
    return table.assign(**{name: value.T.ravel() for name, value in zip(names, values, strict=True)})


def _by_trial(model: type[Model], games: Games, parameters: Values, latent: bool) -> Array:
    """Quantities x options x answered trials: memories and probabilities, or the log probability alone."""
    verify(model, games.options)
    theta = by_person(model, parameters, games.people).repeat(np.diff(games.owned), axis=1)
    if not len(games.choice):
        raise DataError("Every trial was missed, so there is nothing to score.")
    result = None
    with np.errstate(all="ignore"):
        for which in batches(games, np.arange(theta.shape[1]), 1):
            for block in replay(model, games, which, theta[:, None, which]):
                if latent:
                    chances = checked_probabilities(block.player, block.memories, block.shape)
                    values = np.array([*block.memories, chances])[:, :, :, 0]
                else:
                    values = log_probability(block, summed=False)[None, None, :, 0]
                if result is None:
                    result = np.empty((*values.shape[:2], len(games.choice)))
                inside = block.scored[:, 0]
                result[:, :, games.row[block.place[inside]]] = values[:, :, inside]
    return _defined(model, np.asarray(result))


def _defined(model: type[Model], values: Array) -> Array:
    if np.isnan(values).any():
        raise DataError(f"{model.__name__} gives values that are not finite numbers with these parameters.")
    return values


@dataclass(frozen=True, eq=False)
class Grid:
    """Log-likelihoods over a grid. `table` has a column for each parameter, and `log_likelihood`."""

    table: pd.DataFrame

    @property
    def best(self) -> pd.Series:
        """The row with the highest log-likelihood."""
        return self.table.iloc[int(self.table["log_likelihood"].argmax())].rename("best")

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw a curve for one varied parameter or a map for two, and mark the best point."""
        from .. import plots

        return plots.grid(self.table, self.best, ax)

    def __repr__(self) -> str:
        return f"Grid of {len(self.table):,} points. The best:\n{self.best.to_string()}"


def likelihood_grid(model: type[Model], trials: pd.DataFrame, values: Values) -> Grid:
    """The log-likelihood of all the trials, at every combination of the parameters' `values`.

    Examples
    --------
    >>> from helpers.bandits import RandomChoice
    >>> trials = pd.DataFrame({"choice": [0, 0, 0, 1], "reward": [1, 0, 1, 1]})
    >>> float(likelihood_grid(RandomChoice, trials, {"bias": np.linspace(0, 1, 5)}).best["bias"])
    0.75
    """
    _, games = pack(trials)
    verify(model, games.options)
    axes = list(map(numbers, model.parameters, columns(model, values)))
    check_values(model, axes)
    if (size := math.prod(map(len, axes))) > MAX_GRID:
        raise DataError(f"That grid has {size:,} points, and the limit is {MAX_GRID:,}. Use `fit` instead.")
    theta = np.reshape(np.meshgrid(*axes, indexing="ij"), (len(axes), size))
    # A grid is wide already, and cutting its games into pieces would take it out of the cache.
    total = score(model, games.as_one_person(), np.zeros(1, int), theta[:, :, None], cut=False)[:, 0]
    table = dict(zip(model.parameters, theta, strict=True)) | {"log_likelihood": _defined(model, total)}
    return Grid(pd.DataFrame(table))
