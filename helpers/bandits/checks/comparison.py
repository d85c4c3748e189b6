"""Comparing models by AIC, BIC and later trials that were held out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np
import pandas as pd

from ...errors import DataError, check_one_of, check_share
from ...plotting import Axes
from ...progress import progress
from .. import plots
from ..engine.games import Games, pack
from ..engine.parameters import check_names, only_for
from ..engine.replay import Engine
from ..engine.verification import check_model
from ..fitting.fits import Fit, fit_games
from ..fitting.problem import Prior
from ..model import Array, Bounds, Model
from ..trials import checked

MAX_HINTS = 256


@dataclass(frozen=True, eq=False)
class Comparison:
    """Several models fitted to the same people.

    Attributes
    ----------
    table
        A row for each participant and model: `log_likelihood`, `aic`, `bic` and `held_out`,
        the log-likelihood of the later trials under a fit to the earlier ones.
    fits
        Each model's `Fit` to all the trials, by name.
    """

    table: pd.DataFrame
    fits: dict[str, Fit]

    def wins(self, by: str = "bic") -> pd.DataFrame:
        """Participants x models: 1 for the best model and 0 for the rest. A tie shares the 1."""
        check_one_of("by", by, [name for name in ("aic", "bic", "held_out") if name in self.table])
        wide = pd.DataFrame(
            {name: rows[by].to_numpy() for name, rows in self.table.groupby("model", sort=False)}
        )
        wide = wide.set_axis(next(iter(self.fits.values())).parameters.index).dropna()
        cost = -wide if by == "held_out" else wide
        best = cost.le(cost.min(axis=1) + 1e-6, axis=0)
        return best.div(best.sum(axis=1), axis=0).rename_axis(columns="model")

    @property
    def summary(self) -> pd.DataFrame:
        """Each model's totals over people, and the number of people it `wins` by BIC."""
        totals = self.table.drop(columns="participant").groupby("model", sort=False).sum()
        return totals.assign(wins=self.wins().sum())

    def plot(self, ax: "Axes | None" = None, *, by: str = "bic") -> Axes:
        """Draw how many people each model fits best."""
        return plots.wins(self.wins(by).sum(), by, ax)

    def __repr__(self) -> str:
        return repr(self.summary.round(1))


def compare(
    models: Sequence[type[Model]],
    trials: pd.DataFrame,
    *,
    held_out: float | None = 0.25,
    bounds: Bounds | None = None,
    prior: Prior | None = None,
    pooling: str = "none",
) -> Comparison:
    """Fit several models to each participant, and score them.

    A larger model also starts from the fits of smaller ones that share a parameter's name,
    with its other parameters at 0, at 1, or equal to one of theirs. So it never fits worse
    than a model nested in it in one of those ways.

    Parameters
    ----------
    models, trials
        Models' classes, and tidy trials.
    held_out
        The share of each person's answered trials, at the end, to predict from a fit to the
        rest. The model goes on learning through them. None skips this, and halves the time.
    bounds, prior
        As in `fit`. Each model takes the entries that name its parameters.
    pooling
        As in `fit`. With "partial", `log_likelihood` is averaged over the fitted population, so a needless
        parameter gains little. AIC and BIC then count the population's means, variances and covariances,
        and sum to the group's. Judge by those sums.

    Examples
    --------
    >>> from helpers.bandits import RandomChoice, WinStayLoseSwitch
    >>> trials = pd.DataFrame({"choice": [0, 1] * 10, "reward": 0})
    >>> compare([RandomChoice, WinStayLoseSwitch], trials).summary["wins"].to_dict()
    {'RandomChoice': 0.0, 'WinStayLoseSwitch': 1.0}
    """
    games = pack(checked(trials))
    check_models(models, bounds=bounds, prior=prior)
    earlier = None if held_out is None else games.without_last(check_share("held_out", held_out))
    fits = _fit_all(models, games, bounds, prior, pooling)
    tables = {name: fit._scores for name, fit in fits.items()}
    if earlier:
        who = np.flatnonzero((earlier.answered > 0) & (earlier.answered < games.answered))
        for name, fit in _fit_all(models, earlier, bounds, prior, pooling).items():
            theta = fit.parameters.to_numpy().T[:, None, who]
            whole, start = (Engine(fit.model, part).score(who, theta)[0] for part in (games, earlier))
            later = whole - np.where(np.isinf(start), 0, start)
            tables[name] = tables[name].assign(held_out=pd.Series(later, games.people[who]))
    return Comparison(pd.concat(tables, names=["model"]).swaplevel().reset_index(), fits)


def check_models(models: Sequence[type[Model]], **given: Mapping[str, Any] | None) -> None:
    """Refuse anything but a list of models with different names, and options that fit none of them."""
    if not isinstance(models, list | tuple) or not models:
        raise DataError(f"`models` must be a list of models' classes, not {models!r}.")
    for model in models:
        check_model(model)
    if len({model.__name__ for model in models}) < len(models):
        raise DataError("Two of the `models` have the same name. Give each once.")
    for what, entries in given.items():
        known = {name: None for model in models for name in model.parameters}
        check_names(known, {} if entries is None else entries, what)


def _fit_all(
    models: Sequence[type[Model]], games: Games, bounds: Bounds | None, prior: Prior | None, pooling: str
) -> dict[str, Fit]:
    fits: dict[type[Model], Fit] = {}
    for model in progress(sorted(models, key=lambda m: len(m.parameters)), "Comparing"):
        hints = [hint for smaller in fits.values() for hint in _hints(model, smaller)]
        given = only_for(model, bounds), only_for(model, prior)
        fits[model] = fit_games(model, games, *given, pooling, np.stack(hints, axis=1) if hints else None)
    return {model.__name__: fits[model] for model in models}


def _hints(model: type[Model], smaller: Fit) -> list[Array]:
    """The parameters, each parameters x people, at which `model` might act like the `smaller` fit."""
    known: dict[Any, Array] = {
        name: values.to_numpy() for name, values in smaller.parameters.bfill().ffill().items()
    }
    if not 0 < len(known.keys() & model.parameters.keys()) < len(model.parameters):
        return []
    spare = [name for name in known if name not in model.parameters]
    ways = product(*([name] if name in known else [0, 1, *spare] for name in model.parameters))
    values = known | {level: np.full(len(smaller.parameters), level) for level in (0, 1)}
    whole = (way for way in islice(ways, 100 * MAX_HINTS) if known.keys() <= set(way))
    return [np.array([values[source] for source in way]) for way in islice(whole, MAX_HINTS)]
