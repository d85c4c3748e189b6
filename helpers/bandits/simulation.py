"""Letting a model play a task."""

import numpy as np
import pandas as pd

from ..errors import DataError, check_count
from ..progress import progress
from ..tables.files import MAX_ROWS
from .engine.parameters import Values, by_person
from .engine.verification import verify
from .model import Array, Model, checked_probabilities, first_memories, players
from .tasks import Bandit, Seed


def simulate(
    model: type[Model], task: Bandit, parameters: Values, *, participants: int | None = None, rng: Seed = None
) -> pd.DataFrame:
    """Simulate people who follow `model` as they play `task`.

    Parameters
    ----------
    model, task
        A model's class, and a `Bandit`.
    parameters
        A table with a row for each player, or a dictionary. A dictionary gives each
        parameter one number, a list with a number for each player, or a SciPy distribution.
    participants
        The number of players. By default, as many as `parameters` describes.
    rng
        A seed or a NumPy generator. The same seed gives the same trials.

    Returns
    -------
    DataFrame
        Tidy trials, as from `read_trials`. `chose_best` says whether the choice
        had the highest probability of paying on that trial.

    Examples
    --------
    >>> from helpers.bandits import WinStayLoseSwitch
    >>> simulate(WinStayLoseSwitch, Bandit([0.5, 0.75], 10), {"epsilon": 0.1}, participants=3, rng=0).shape
    (30, 6)
    """
    check_task(task)
    verify(model, task.options)
    rng = np.random.default_rng(rng)
    people = participants_of(parameters, participants, task)
    theta = by_person(model, parameters, people, rng)
    choice, reward, best = _play(model, task, theta.repeat(task.games, axis=1), rng)
    columns = {
        "participant": people.repeat(task.games * task.trials),
        "trial": np.tile(np.arange(1, task.trials + 1), len(people) * task.games),
        "choice": choice.T.ravel().astype(int),
        "reward": reward.T.ravel().astype(float),
        "game": np.tile(np.arange(1, task.games + 1).repeat(task.trials), len(people)),
        "chose_best": best.T.ravel(),
    }
    trials = pd.DataFrame(columns, copy=False)
    trials.attrs["options"] = list(range(task.options))
    return trials


def check_task(task: Bandit) -> None:
    """Refuse anything but a `Bandit`."""
    if not isinstance(task, Bandit):
        raise DataError(f"`task` must be a Bandit, such as Bandit([0.2, 0.8]), not a {type(task).__name__}.")


def participants_of(parameters: Values, count: int | None, task: Bandit, default: int = 1) -> pd.Index:
    """The names of the players that `parameters` describes."""
    if count is not None:
        check_count("participants", count)
    if isinstance(parameters, pd.DataFrame):
        people = pd.Index(parameters.get("participant", parameters.index))
        if count not in (None, len(people)):
            raise DataError(f"`participants` is {count}, but `parameters` has {len(people)} rows.")
    else:
        lists = [v for v in dict(parameters).values() if np.ndim(v)] if hasattr(parameters, "keys") else []
        named = [v.index for v in lists if isinstance(v, pd.Series)]
        people = (
            named[0] if named and not count else pd.RangeIndex(count or max(map(len, lists), default=default))
        )
    if not 0 < (rows := len(people) * task.games * task.trials) <= MAX_ROWS:
        raise DataError(f"That would be {rows:,} trials. Simulate from 1 to {MAX_ROWS:,} at a time.")
    return people.rename("participant")


def _play(
    model: type[Model], task: Bandit, theta: Array, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Choices, rewards and whether each choice was the best, as trials x games."""
    n = theta.shape[1]
    player = players(model, task.options, dict(zip(model.parameters, theta, strict=True)), 1)
    memories = first_memories(player, (n,))
    choice = np.empty((task.trials, n), np.int16)
    reward, best = (
        np.empty((task.trials, n), bool if task.pays is None else float),
        np.empty(choice.shape, bool),
    )
    each = np.arange(n)
    for t, chances in zip(progress(range(task.trials), "Simulating"), task.chances(n, rng), strict=True):
        pick, luck = rng.random((2, n))
        p = checked_probabilities(player, memories, (n,))
        choice[t] = (p[:-1].cumsum(axis=0) <= pick).sum(axis=0)
        chance = chances[choice[t], each]
        reward[t], best[t] = task.rewards(choice[t], chance, luck, rng), chance == chances.max(axis=0)
        if memories:
            rewards = reward[t] + np.zeros(p.shape)
            new = player.update(*memories, (player.option == choice[t]) * 1.0, rewards)
            memories = list(new) if len(memories) > 1 else [new]
    return choice, reward, best
