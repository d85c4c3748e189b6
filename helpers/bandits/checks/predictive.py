"""Predictive checks: does the fitted model behave as the people did?"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...errors import DataError, check_count, listing
from ...plotting import Axes, axes, legend_above
from ...progress import progress
from ..fitting.fits import Fit
from ..model import Array
from ..reading.options import offer_columns
from ..simulation import Task, checked_task, participants_of, play
from ..tasks import Bandit, Seed
from .behaviour import stay_counter, stay_rates

ROWS_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class PredictiveCheck:
    """Statistics as `observed`, and as `simulated`, with a row for each simulated study."""

    observed: pd.Series
    simulated: pd.DataFrame

    @property
    def table(self) -> pd.DataFrame:
        """Each statistic beside the mean and middle 95% of the simulations, and whether it lies `outside`."""
        low, high = self.simulated.quantile(0.025), self.simulated.quantile(0.975)
        columns = {"observed": self.observed, "predicted": self.simulated.mean(), "low": low, "high": high}
        table = pd.DataFrame(columns)
        return table.assign(outside=(table["observed"] < table["low"]) | (table["observed"] > table["high"]))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw what was observed over what the model predicts: a band for a curve, or else bars."""
        table, ax, model = self.table, axes(ax), "model (middle 95%)"
        if pd.api.types.is_numeric_dtype(table.index):
            ax.fill_between(table.index, table["low"], table["high"], alpha=0.35, linewidth=0, label=model)
            ax.plot(table["observed"], "o-", color="C1", markersize=3, linewidth=1, label="observed")
            ax.set(xlabel=str(table.index.name or "").capitalize(), ylabel="Statistic")
        else:
            names = [str(name).replace("_", " ") for name in table.index]
            ax.vlines(names, table["low"], table["high"], color="C0", linewidth=14, alpha=0.6, label=model)
            ax.plot(names, table["observed"], "D", color="C1", label="observed")
            ax.set(xlim=(-0.5, len(names) - 0.5), ylabel="Statistic")
        return legend_above(ax)

    def __repr__(self) -> str:
        return repr(self.table.round(3))


def predictive_check(
    fit: Fit,
    task: Task | None = None,
    statistic: Callable[[pd.DataFrame], Any] | None = None,
    *,
    simulations: int = 200,
    rng: Seed = None,
) -> PredictiveCheck:
    """Let the fitted players play the task afresh, many times, and compare them with the people.

    Each simulated player answers as many trials, in as many games, as their person did.
    The estimates are taken as exact, so the range leaves out the uncertainty about them.

    Parameters
    ----------
    fit, task
        A `Fit`, and the task that its people played: a `Bandit`, or their trials, as `Design` describes.
        By default, the trials that were fitted.
    statistic
        A function from answered trials to a number or a Series. By default, the mean stay rates.
    simulations, rng
        The number of simulated studies, and a seed or a NumPy generator.

    Examples
    --------
    >>> from helpers.bandits import RandomChoice, WinStayLoseSwitch, fit, simulate
    >>> task = Bandit([0.5, 0.5], 200)
    >>> trials = simulate(WinStayLoseSwitch, task, {"epsilon": 0.1}, rng=0)
    >>> predictive_check(fit(RandomChoice, trials), task, rng=1).table["outside"].tolist()
    [True, True]
    """
    if not isinstance(fit, Fit):
        raise DataError(f"Give the result of `bandits.fit`, not a {type(fit).__name__}.")
    check_count("simulations", simulations, least=2, most=100_000)
    seen = fit.trials.dropna(subset="choice").reset_index(drop=True)
    task, rng = checked_task(fit.trials if task is None else task, fit.model), np.random.default_rng(rng)
    parameters = fit.parameters.loc[seen["participant"].unique()]
    trials = task.layout(people := participants_of(parameters, None, task))
    parts = min(simulations, 1 + simulations * len(trials) // ROWS_AT_ONCE)
    if isinstance(task, Bandit):
        trials = trials.take(_places(task, seen)).assign(trial=seen["trial"].to_numpy())
    elif len(absent := people.difference(task.games.people[task.games.answered > 0])):
        raise DataError(f"The task has no trials of the participants {listing(absent)}.")
    trials = trials.dropna(subset="choice")
    observed = _series(statistic(seen)) if statistic else stay_rates(seen).mean()
    rates, study, results = stay_counter(trials), trials.reset_index(drop=True), []
    for some in progress(np.array_split(range(simulations), parts), "Checking"):
        for played in play(fit.model, task, trials, parameters.to_numpy().T, len(some), rng):
            try:
                value = statistic(study.assign(**played)) if statistic else rates(played).mean()
            except (KeyError, AttributeError, NameError) as error:
                raise DataError(
                    f"`statistic` failed on simulated trials ({error}), which have {listing(study, 20)}. To "
                    "keep a column that no choice could change, use `Design(trials, columns=[…])`."
                ) from error
            results.append(_series(value))
    return PredictiveCheck(observed, pd.DataFrame(results).reset_index(drop=True))


def _places(task: Bandit, seen: pd.DataFrame) -> Array:
    """Where each answered trial lies among the rows of a simulated study of `task`."""
    if "cue" in seen or offer_columns(seen) or not seen["reward"].isin([0, 1]).all():
        raise DataError(
            "A `Bandit` pays 0 or 1 on every trial, and has no cues or offers, so these people played "
            "something else. Leave `task` out, and the players will play the real trials."
        )
    person = pd.factorize(seen["participant"])[0]
    game = seen["game"].groupby(person).rank(method="dense").to_numpy(int) - 1
    step = seen.groupby([person, game]).cumcount().to_numpy()
    options = len(seen.attrs["options"])
    if options != task.options or game.max() >= task.games or step.max() >= task.trials:
        raise DataError(
            f"These people had {options} options and up to {game.max() + 1} games of {step.max() + 1} "
            f"trials, but the task has {task.options} options and {task.games} games of {task.trials} trials."
        )
    return (person * task.games + game) * task.trials + step


def _series(value: Any) -> pd.Series:
    try:
        return pd.Series({"statistic": value} if np.isscalar(value) else value, dtype=float)
    except (TypeError, ValueError) as error:
        raise DataError(
            f"`statistic` must return a number or a Series, not a {type(value).__name__}."
        ) from error
