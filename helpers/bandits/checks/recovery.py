"""Parameter recovery: simulate players with known parameters, then try to find those."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...errors import DataError, check_count, check_one_of
from ...plotting import Axes, axes
from ...progress import progress
from ..engine.parameters import Values, by_person, check_names, limits
from ..fitting.fits import Fit, fit
from ..fitting.problem import Prior
from ..model import Bounds, Model
from ..plots import points
from ..simulation import Task, checked_task, participants_of, simulate
from ..tasks import Bandit, Seed


@dataclass(frozen=True, eq=False)
class ParameterRecovery:
    """The `true` parameters of simulated players, and the `fit` that tried to find them."""

    true: pd.DataFrame
    fit: Fit

    @property
    def errors(self) -> pd.DataFrame:
        """Estimate minus truth, by participant and free parameter."""
        return (self.fit.parameters - self.true)[self.fit.free]

    @property
    def summary(self) -> pd.DataFrame:
        """For each parameter: the `correlation` of estimate with truth, the `bias` and the `rmse`."""
        true, bias, rmse = self.true[self.fit.free], self.errors.mean(), (self.errors**2).mean() ** 0.5
        with np.errstate(invalid="ignore", divide="ignore"):
            correlation = true.corrwith(self.fit.parameters[self.fit.free]).where(true.nunique() > 1)
        return pd.DataFrame({"correlation": correlation, "bias": bias, "rmse": rmse}).rename_axis("parameter")

    @property
    def tradeoffs(self) -> pd.DataFrame:
        """The rank correlations between the parameters' errors. Far from 0, one stands in for another."""
        return self.errors.corr(method="spearman")

    def plot(self, ax: "Axes | None" = None, *, parameter: str | None = None) -> "Axes":
        """Draw estimates against the truth for one `parameter`, by default the first."""
        name = parameter or next(iter(self.fit.free), "")
        check_one_of("parameter", name, self.fit.free)
        true, table = self.true[name], self.fit.table
        points(ax := axes(ax), true, table[name], table["flags"] != "")
        ax.axline((true.mean(), true.mean()), slope=1, color="0.3", linestyle="--", linewidth=1)
        ax.set(xlabel=f"True {name}", ylabel=f"Estimated {name}")
        return ax

    def __repr__(self) -> str:
        return repr(self.summary.round(3))


def true_parameters(
    model: type[Model], task: Task, given: Values | None, count: int | None, bounds: Bounds | None, rng: Any
) -> pd.DataFrame:
    """True parameters: those `given`, and the rest uniform within their bounds."""
    given = {} if given is None else given
    people = participants_of(given, count, checked_task(task, model), default=100)
    if isinstance(given, pd.Series):
        given = dict(given.filter(model.parameters))
    if not isinstance(given, pd.DataFrame):
        check_names(model.parameters, given, "parameters")
        box = zip(model.parameters, limits(model, bounds), strict=True)
        given = {name: rng.uniform(*pair, len(people)) for name, pair in box} | dict(given)
    return pd.DataFrame(by_person(model, given, people, rng).T, people, list(model.parameters))


def parameter_recovery(
    model: type[Model],
    task: Task,
    parameters: Values | None = None,
    *,
    participants: int | None = None,
    bounds: Bounds | None = None,
    prior: Prior | None = None,
    pooling: str = "none",
    rng: Seed = None,
) -> ParameterRecovery:
    """Simulate players with known parameters, and fit the same model to them.

    Parameters
    ----------
    model, task, rng
        As in `simulate`.
    parameters
        As in `simulate`. Any that a dictionary leaves out is drawn evenly within its bounds.
    participants
        The number of players: by default as many as `parameters` describes, or else 100.
        A table of more people than that gets a player for each.
    bounds, prior, pooling
        As in `fit`.

    Examples
    --------
    >>> from helpers.bandits import WinStayLoseSwitch
    >>> recovery = parameter_recovery(WinStayLoseSwitch, Bandit([0.5, 0.75], 500), rng=0)
    >>> bool(recovery.summary.loc["epsilon", "correlation"] > 0.95)
    True
    """
    task, rng = checked_task(task, model), np.random.default_rng(rng)
    true = true_parameters(model, task, parameters, participants, bounds, rng)
    trials = simulate(model, task, true, rng=rng)
    return ParameterRecovery(true, fit(model, trials, bounds=bounds, prior=prior, pooling=pooling))


@dataclass(frozen=True, eq=False)
class RecoveryByTrials:
    """Recovery against the length of a game. `table` has a row for each length and parameter."""

    table: pd.DataFrame

    def plot(self, ax: "Axes | None" = None, *, measure: str = "correlation") -> "Axes":
        """Draw the "correlation", "bias" or "rmse" against the number of trials."""
        import seaborn as sns

        labels = {"correlation": "Correlation with the truth", "bias": "Bias", "rmse": "RMSE"}
        check_one_of("measure", measure, labels)
        ax = axes(ax)
        sns.lineplot(
            self.table, x="trials", y=measure, hue="parameter", style="parameter", markers=True, ax=ax
        )
        ax.set(xscale="log", xlabel="Trials in a game (log scale)", ylabel=labels[measure])
        ax.set_xticks(lengths := self.table["trials"].unique(), map(str, lengths))
        ax.minorticks_off()
        return ax

    def __repr__(self) -> str:
        return repr(self.table.round(3))


def recovery_by_trials(
    model: type[Model],
    task: Bandit,
    trials: Sequence[int],
    parameters: Values | None = None,
    *,
    participants: int | None = None,
    rng: Seed = None,
    **options: Any,
) -> RecoveryByTrials:
    """`parameter_recovery` for the same players, with games of each length in `trials`.

    Examples
    --------
    >>> from helpers.bandits import WinStayLoseSwitch
    >>> result = recovery_by_trials(WinStayLoseSwitch, Bandit([0.5, 0.75]), [20, 500], rng=0)
    >>> result.table["rmse"].is_monotonic_decreasing
    True
    """
    if not isinstance(task, Bandit):
        raise DataError(
            "Only a `Bandit` can be played at other lengths. Give a table to `parameter_recovery`."
        )
    if not pd.api.types.is_list_like(trials) or not len(trials):
        raise DataError(f"`trials` must be a list of lengths, such as [50, 100, 200], not {trials!r}.")
    rng = np.random.default_rng(rng)
    true = true_parameters(model, task, parameters, participants, options.get("bounds"), rng)
    summaries = {
        n: parameter_recovery(model, replace(task, trials=n), true, rng=rng, **options).summary
        for n in progress([check_count("trials", n) for n in trials], "Recovering")
    }
    return RecoveryByTrials(pd.concat(summaries, names=["trials"]).reset_index())
