"""Predictive checks: does the fitted model behave as the people did?"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...errors import DataError, check_count, listing
from ...progress import progress
from ..fitting.fits import Fit
from ..model import Array
from ..simulation import check_task, simulate
from ..tasks import Bandit, Seed
from .behaviour import stay_rates

if TYPE_CHECKING:
    from matplotlib.axes import Axes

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
        return pd.DataFrame(columns).assign(
            outside=lambda t: (t["observed"] < t["low"]) | (t["observed"] > t["high"])
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw what was observed over what the model predicts."""
        from .. import plots

        return plots.check(self.table, ax)

    def __repr__(self) -> str:
        return repr(self.table.round(3))


def predictive_check(
    fit: Fit,
    task: Bandit | Mapping[Any, Bandit],
    statistic: Callable[[pd.DataFrame], Any] | None = None,
    *,
    simulations: int = 200,
    rng: Seed = None,
) -> PredictiveCheck:
    """Let the fitted players play the task afresh, many times, and compare them with the people.

    Each simulated player answers as many trials, in as many games, as their person did, and meets the
    same cues in the same order. Where the data have just two sizes of reward, the task pays those.
    The estimates are taken as exact, so the range leaves out the uncertainty about them.

    Parameters
    ----------
    fit, task
        A `Fit`, and the task that its people played. With cues, a task describes one cue and counts
        only its trials; give one for them all, or a dictionary with one for each.
    statistic
        A function from answered trials to a number or a Series. By default, the mean stay rates.
    simulations, rng
        The number of simulated studies, and a seed or a NumPy generator.

    Examples
    --------
    >>> from helpers.bandits import RandomChoice, WinStayLoseSwitch, fit
    >>> task = Bandit([0.5, 0.5], 200)
    >>> trials = simulate(WinStayLoseSwitch, task, {"epsilon": 0.1}, rng=0)
    >>> predictive_check(fit(RandomChoice, trials), task, rng=1).table["outside"].tolist()
    [True, True]
    """
    if not isinstance(fit, Fit):
        raise DataError(f"Give the result of `bandits.fit`, not a {type(fit).__name__}.")
    check_count("simulations", simulations, least=2, most=100_000)
    measure = statistic or (lambda trials: stay_rates(trials).mean())
    seen = fit.trials.dropna(subset="choice").reset_index(drop=True)
    person, people = pd.factorize(seen["participant"])
    parameters, parts = fit.parameters.loc[people], []
    for cue, rows in (seen.groupby("cue").indices if "cue" in seen else {None: seen.index}).items():
        if isinstance(task, Mapping) and cue not in task:
            raise DataError(f"`task` has no Bandit for the cue {cue!r}. It has {listing(map(repr, task))}.")
        own = task[cue] if isinstance(task, Mapping) else task
        check_task(own)
        parts.append((_paying_like(own, seen), rows, _places(own, seen.iloc[rows], person[rows])))
    size = len(people) * sum(own.games * own.trials for own, _, _ in parts)
    order = np.argsort(np.concatenate([rows for _, rows, _ in parts]))
    shared = {name: seen[name] for name in ("participant", "trial", "cue") if name in seen}
    rng, results = np.random.default_rng(rng), []
    for some in progress(
        np.array_split(range(simulations), min(simulations, 1 + simulations * size // ROWS_AT_ONCE)),
        "Checking",
    ):
        players = pd.concat([parameters] * len(some), ignore_index=True)
        played = [(simulate(fit.model, own, players, rng=rng), places) for own, _, places in parts]
        for copy in range(len(some)):
            study = pd.concat([many.iloc[copy * len(many) // len(some) + places] for many, places in played])
            results.append(_series(measure(study.iloc[order].reset_index(drop=True).assign(**shared))))
    return PredictiveCheck(_series(measure(seen)), pd.DataFrame(results).reset_index(drop=True))


def _places(task: Bandit, seen: pd.DataFrame, person: Array) -> Array:
    """Where each answered trial lies among the rows of a simulated study of `task`."""
    game = seen.groupby("participant", sort=False)["game"].rank(method="dense").to_numpy(int) - 1
    step = seen.groupby(["participant", "game"], sort=False).cumcount().to_numpy()
    options = len(seen.attrs["options"])
    if options != task.options or game.max() >= task.games or step.max() >= task.trials:
        raise DataError(
            f"These people had {options} options and up to {game.max() + 1} games of {step.max() + 1} "
            f"trials, but the task has {task.options} options and {task.games} games of {task.trials} trials."
        )
    return (person * task.games + game) * task.trials + step


def _paying_like(task: Bandit, seen: pd.DataFrame) -> Bandit:
    """The task, with rewards of the sizes that were `seen`."""
    sizes = np.unique(seen["reward"])
    if task.pays is not None or set(sizes) <= {0, 1}:
        return task
    if len(sizes) != 2:
        raise DataError(
            f"These people had rewards such as {listing(sizes.round(2), 4)}, and the task pays only 0 or 1. "
            "Tell `Bandit` how yours were drawn. For noise around each option's number, that is "
            "`pays=lambda choice, p, rng: rng.normal(p, 0.1).clip(0, 1)`. For 0 or 1, say `pays=(0, 1)`."
        )
    return replace(task, pays=(sizes[0], sizes[1]))


def _series(value: Any) -> pd.Series:
    try:
        return pd.Series({"statistic": value} if np.isscalar(value) else value, dtype=float)
    except (TypeError, ValueError) as error:
        raise DataError(
            f"`statistic` must return a number or a Series, not a {type(value).__name__}."
        ) from error
