"""How well given parameters explain the choices: by person, by trial and over a grid."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...errors import DataError
from ...plotting import Axes
from .. import plots
from ..model import Array, Model
from ..trials import checked
from .games import pack
from .parameters import Values, by_person, check_values, columns, numbers
from .replay import Engine
from .scoring import FIRST, log_probability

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
    engine = Engine(model, games := pack(checked(trials)))
    total = engine.score(np.arange(len(games.people)), by_person(model, parameters, games.people)[:, None])
    return pd.Series(_defined(model, total[0]), games.people, name="log_likelihood")


def trial_likelihood(model: type[Model], trials: pd.DataFrame, parameters: Values) -> pd.DataFrame:
    """The trials, with the `probability` of each choice and its `log_likelihood`. Missed trials get NaN.

    Examples
    --------
    >>> from helpers.bandits import WinStayLoseSwitch
    >>> trials = pd.DataFrame({"choice": [0, 0, 1], "reward": [1, 1, 0]})
    >>> trial_likelihood(WinStayLoseSwitch, trials, {"epsilon": 0.2})["probability"].round(2).tolist()
    [0.5, 0.9, 0.1]
    """
    trials = checked(trials)
    logs = _by_trial(model, trials, parameters, latent=False)[0, 0]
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
    trials = checked(trials)
    answered, options = np.flatnonzero(trials["choice"].notna()), len(trials.attrs["options"])
    values = _by_trial(model, trials, parameters, latent=True)[:, :, answered]
    names = [*model(options, **{n: high for n, (_, high) in model.parameters.items()}).start(), "probability"]
    table = trials.filter(["participant", "game", "cue", "trial"]).iloc[answered.repeat(options)]
    table = table.reset_index(drop=True).assign(option=np.tile(np.arange(options), len(answered)))
    return table.assign(**{name: value.T.ravel() for name, value in zip(names, values, strict=True)})


def _by_trial(model: type[Model], trials: pd.DataFrame, parameters: Values, latent: bool) -> Array:
    """Quantities x options x trials: memories and probabilities, or the log probability alone."""
    engine = Engine(model, games := pack(trials))
    theta = by_person(model, parameters, games.people)[:, None]
    result = np.full(
        (len(engine.links) + 1, games.options, len(trials)) if latent else (1, 1, len(trials)), np.nan
    )
    with np.errstate(all="ignore"):
        for _, blocks in engine.replay(np.arange(len(games.people)), theta, cut=not latent):
            for block in blocks:
                if latent:
                    values = np.array(
                        [*(memories := block.memories(FIRST)), block.choice_rule(FIRST, memories)]
                    )
                else:
                    values = log_probability(block)[None, None]
                t, _, game = np.nonzero(block.blank(np.ones(values.shape[2:], bool), False))
                result[:, :, games.row[block.first[game] + t]] = _defined(model, values[:, :, t, 0, game])
    return result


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

    def plot(self, ax: "Axes | None" = None) -> Axes:
        """Draw a curve for one varied parameter or a map for two, and mark the best point."""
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
    engine = Engine(model, pack(checked(trials)).as_one_person())
    axes = list(map(numbers, model.parameters, columns(model, values)))
    check_values(model, axes)
    if (size := math.prod(map(len, axes))) > MAX_GRID:
        raise DataError(f"That grid has {size:,} points, and the limit is {MAX_GRID:,}. Use `fit` instead.")
    theta = np.reshape(np.meshgrid(*axes, indexing="ij"), (len(axes), size))
    total = engine.score(np.zeros(1, int), theta[:, :, None])[:, 0]
    table = dict(zip(model.parameters, theta, strict=True)) | {"log_likelihood": _defined(model, total)}
    return Grid(pd.DataFrame(table))
