"""Fitting a model to many people at once."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property, reduce
from itertools import compress
from operator import add
from typing import Any

import numpy as np
import pandas as pd

from ...errors import DataError, check_one_of, check_share
from ...plotting import Axes
from ...progress import progress
from .. import plots
from ..engine.games import Games, pack
from ..engine.replay import Engine
from ..model import Array, Bounds, Model
from ..trials import checked
from .intervals import Profile
from .newton import FINE
from .problem import LEVEL, Prior, Problem
from .search import Found, maximize

PEOPLE_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted model.

    Attributes
    ----------
    model, pooling, trials
        What was fitted, how, and to which tidy trials.
    population
        With partial pooling, the median and middle 95% of each parameter in the population.
    """

    model: type[Model]
    pooling: str
    trials: pd.DataFrame
    population: pd.DataFrame | None
    free: list[str]
    _numbers: pd.DataFrame = field(repr=False)
    _scores: pd.DataFrame = field(repr=False)  # What `compare` ranks models by
    _flags: Callable[[], Array] = field(repr=False)
    _interval: Callable[[float], Array] = field(repr=False)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each participant, in the order met.

        It has the parameters, `log_likelihood`, `aic`, `bic`, the answered `trials`, the `missed` ones, and
        `flags`. Flags name each parameter that is "at bound" or "not identified", and say if the search has
        "not converged". A sound fit has none. Read them as ``table["flags"]``. "Not identified" means that
        the parameter's 95% interval, as `intervals` gives it, covers more than nine tenths of its bounds.
        A prior that rules out part of the bounds narrows them.
        """
        return self._numbers.assign(flags=self._flags())

    @property
    def parameters(self) -> pd.DataFrame:
        """The estimates alone, ready for `simulate` or `log_likelihood`."""
        return self._numbers[list(self.model.parameters)]

    def intervals(self, level: float = LEVEL) -> pd.DataFrame:
        """A row for each participant and free parameter: its `estimate`, `low` and `high`.

        These are profile-likelihood intervals; with a prior, the profile includes it.
        With partial pooling they are the middle of each person's posterior. Each holds its estimate.
        """
        estimates = self.table[self.free]  # The flags come first, so that the intervals agree with them.
        estimate = estimates.to_numpy().ravel()
        low, high = self._interval(check_share("level", level)).reshape(-1, 2).T
        index = pd.MultiIndex.from_product([estimates.index, self.free], names=["participant", "parameter"])
        return pd.DataFrame({"estimate": estimate, "low": low, "high": high}, index).reset_index()

    def plot(self, ax: "Axes | None" = None, *, x: str | None = None, y: str | None = None) -> Axes:
        """Draw the estimates of parameters `x` and `y`, by default the first two."""
        return plots.estimates(self.table, list(self.model.parameters), x, y, ax)

    def __repr__(self) -> str:
        return f"Fit of {self.model.__name__} (pooling: {self.pooling})\n{self.table.round(3)}"


def fit(
    model: type[Model],
    trials: pd.DataFrame,
    *,
    bounds: Bounds | None = None,
    prior: Prior | None = None,
    pooling: str = "none",
) -> Fit:
    """Estimate a model's parameters for every participant.

    The search draws no random numbers, so the same trials always give the same fit.

    Parameters
    ----------
    model, trials
        A model's class, and tidy trials.
    bounds
        ``(low, high)`` for any parameters, in place of the model's own. Equal ends hold
        a parameter fixed, and AIC and BIC then do not count it.
    prior
        A SciPy distribution for any parameters. The estimate is then the posterior's peak.
    pooling
        "none" fits each person alone. "complete" finds one set of parameters for everyone;
        `aic` and `bic` then sum to the group's. "partial" learns a prior from the group
        (empirical Bayes), and gives each person's posterior mean.

    Examples
    --------
    >>> from helpers.bandits import RandomChoice
    >>> trials = pd.DataFrame({"choice": [0, 0, 0, 1], "reward": [1, 0, 1, 1]})
    >>> fit(RandomChoice, trials).table[["bias", "log_likelihood"]].round(2)
                 bias  log_likelihood
    participant
    0            0.75           -2.25
    """
    return fit_games(model, pack(checked(trials)), bounds, prior, pooling)


def fit_games(
    model: type[Model],
    games: Games,
    bounds: Bounds | None,
    prior: Prior | None,
    pooling: str = "none",
    hints: Array | None = None,
) -> Fit:
    """`fit` on packed trials. `hints` are places to start from: parameters x hints x people."""
    check_one_of("pooling", pooling, ["none", "partial", "complete"])
    if pooling == "partial" and prior:
        raise DataError(
            "Partial pooling learns its own prior. Give `prior` or `pooling='partial'`, not both."
        )
    engine = Engine(model, games)
    problem = Problem(
        Engine(model, games.as_one_person()) if pooling == "complete" else engine, bounds, prior
    )
    answered, population, k = games.answered, None, len(problem.names)
    who = np.flatnonzero(answered)
    n = answered[who]
    if pooling == "partial" and k:
        from .pooling import pool  # Nothing else here needs SciPy, which is slow to import.

        pooled = pool(problem, who)
        theta, converged = problem.with_fixed(pooled.means.T), pooled.converged
        population, ends = pooled.population, pooled.interval
        vague = lambda: problem.wide(ends(LEVEL))  # noqa: E731
    else:
        groups = _search(problem, hints)
        profiles = cache(lambda level: [Profile(problem, found, level) for found in groups])
        vague = lambda: np.concatenate([profile.wide() for profile in profiles(LEVEL)])  # noqa: E731
        best = reduce(add, (found.best for found in groups))
        theta = np.broadcast_to(problem.from_unit(best.at.T), (len(problem.box), len(who)))
        converged = (best.rise <= FINE) & np.isfinite(best.value)

        def ends(level: float) -> Array:
            return np.concatenate([profile.ends() for profile in progress(profiles(level), "Profiling")])

    def everyone(values: Any, *shape: int, absent: Any = np.nan) -> Array:
        filled = np.full((len(answered), *shape), absent, object if isinstance(absent, str) else float)
        filled[who] = values
        return filled

    def scores(logs: Array, count: float, shared: bool) -> dict[str, Array]:
        """AIC and BIC for `count` parameters. People pay for `shared` ones in proportion to their trials."""
        part, size = (count * n / n.sum(), n.sum()) if shared else (count, n)
        columns = {"log_likelihood": logs, "aic": 2 * part - 2 * logs, "bic": part * np.log(size) - 2 * logs}
        return {name: everyone(values) for name, values in columns.items()}

    logs = (
        best.value - problem.log_prior(theta) if pooling == "none" else engine.score(who, theta[:, None])[0]
    )
    own = scores(logs, k, pooling == "complete")
    numbers = dict(zip(model.parameters, map(everyone, theta), strict=True)) | own
    return Fit(
        model,
        pooling,
        games.trials,
        population,
        problem.names,
        pd.DataFrame(numbers | {"trials": answered, "missed": games.shown - answered}, games.people),
        pd.DataFrame(
            own if population is None else scores(pooled.marginal, k * (k + 3) / 2, True), games.people
        ),
        lambda: everyone(_flags(problem, theta, vague(), converged), absent="no answered trials"),
        lambda level: everyone(ends(level), k, 2),
    )


def _search(problem: Problem, hints: Array | None) -> list[Found]:
    """What the search finds, for one group of people after another."""
    answered = problem.engine.games.answered
    given = problem.to_unit(np.empty((len(problem.box), 0, len(answered))) if hints is None else hints)
    groups = np.array_split(np.flatnonzero(answered), -(-np.count_nonzero(answered) // PEOPLE_AT_ONCE))
    doing = f"Fitting {problem.model.__name__}"
    return [maximize(problem, who, given[..., who]) for who in progress(groups, doing)]


def _flags(problem: Problem, theta: Array, vague: Array, converged: Array) -> list[str]:
    free = theta[problem.free].T
    bound = np.minimum(free - problem.low, problem.high - free) < 1e-7 * (problem.high - problem.low)
    marks = np.column_stack(
        [bound, np.broadcast_to(vague, bound.shape), ~np.broadcast_to(converged, len(bound))]
    )
    words = [f"{name} {flag}" for flag in ("at bound", "not identified") for name in problem.names]
    return ["; ".join(compress([*words, "not converged"], row)) for row in marks.tolist()]
