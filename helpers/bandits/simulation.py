"""Letting a model play a task."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..errors import DataError, check_count
from ..progress import progress
from ..tables.formats import MAX_ROWS
from .design import Design
from .engine.columns import as_floats, gather, named
from .engine.games import pack
from .engine.parameters import Values, by_person
from .engine.verification import check_model, verify
from .model import Array, Model, checked_probabilities, first_memories, learn, players
from .tasks import Bandit, Seed

Task: TypeAlias = Bandit | Design | pd.DataFrame


def simulate(
    model: type[Model], task: Task, parameters: Values, *, participants: int | None = None, rng: Seed = None
) -> pd.DataFrame:
    """Simulate people who follow `model` as they play `task`.

    Parameters
    ----------
    model, task
        A model's class, and a `Bandit` or a table of real trials, which is played as `Design` describes.
    parameters
        A table with a row for each player, or a dictionary. A dictionary gives each
        parameter one number, a list with a number for each player, or a SciPy distribution.
    participants
        The number of players. By default, as many as `parameters` describes, or else a table's people.
    rng
        A seed or a NumPy generator. The same seed gives the same trials.

    Returns
    -------
    DataFrame
        Tidy trials, as from `read_trials`. With a `Bandit`, `chose_best` says whether the choice
        had the highest probability of paying on that trial.

    Examples
    --------
    >>> from helpers.bandits import WinStayLoseSwitch
    >>> simulate(WinStayLoseSwitch, Bandit([0.5, 0.75], 10), {"epsilon": 0.1}, participants=3, rng=0).shape
    (30, 6)
    """
    task, rng = checked_task(task, model), np.random.default_rng(rng)
    people = participants_of(parameters, participants, task)
    theta, trials = by_person(model, parameters, people, rng), task.layout(people)
    return trials.assign(**next(play(model, task, trials, theta, 1, rng))).reset_index(drop=True)


def checked_task(task: Task, *models: type[Model]) -> Bandit | Design:
    """The task, ready for these models to play."""
    for model in models:
        check_model(model)
    if isinstance(task, Bandit):
        return task
    if not isinstance(task, Design | pd.DataFrame):
        raise DataError(
            "`task` must be a Bandit, such as Bandit([0.2, 0.8]), or a table of trials, "
            f"not a {type(task).__name__}."
        )
    design = task if isinstance(task, Design) else Design(task)
    read = {name: None for model in models for names in named(model, "reads").values() for name in names}
    more = [name for name in read if name in design.trials and name not in design.columns]
    return Design(design.trials, columns=[*design.columns, *more], pays=design.pays) if more else design


def participants_of(
    parameters: Values, count: int | None, task: Bandit | Design, default: int = 1
) -> pd.Index:
    """The names of the players that `parameters` describes."""
    real = task.games.people if isinstance(task, Design) else pd.RangeIndex(1)
    if count is not None:
        check_count("participants", count)
    if isinstance(parameters, pd.DataFrame):
        people = pd.Index(parameters.get("participant", parameters.index))
        if count not in (None, len(people)):
            raise DataError(f"`participants` is {count}, but `parameters` has {len(people)} rows.")
    else:
        lists = [v for v in dict(parameters).values() if np.ndim(v)] if hasattr(parameters, "keys") else []
        indexed = [v.index for v in lists if isinstance(v, pd.Series)]
        n = count or max(map(len, lists), default=max(default, len(real)))
        people = indexed[0] if indexed and not count else real if n == len(real) else pd.RangeIndex(n)
    length = len(task.trials) // len(real) if isinstance(task, Design) else task.games * task.trials
    if not 0 < (rows := len(people) * length) <= MAX_ROWS:
        raise DataError(f"That would be {rows:,} trials. Simulate from 1 to {MAX_ROWS:,} at a time.")
    return people.rename("participant")


class _Crowd:
    """Games played side by side, and what their players remember."""

    def __init__(self, model: type[Model], options: int, theta: Array) -> None:
        self.player = players(model, options, theta, 1)
        self.memories, self.theta = first_memories(self.player, theta.shape[1:]), theta

    def choose(self, pick: Array, **seen: Array) -> Array:
        """A choice for each uniform `pick`. With fewer picks than before, the last games have ended."""
        self.player = players(type(self.player), self.player.options, self.theta[:, : len(pick)], 1, seen)
        self.memories = [memory[:, : len(pick)] for memory in self.memories]
        p = checked_probabilities(self.player, self.memories, pick.shape, seen.get("offered"))
        return (np.cumsum(p[:-1], axis=0) <= pick).sum(axis=0)

    def learn(self, choice: Array, reward: Array, **seen: Array) -> None:
        vars(self.player).update(seen)
        chosen = (self.player.option == choice) * 1.0
        gaps = bool(np.isnan(reward).any())
        self.memories = learn(self.player, self.memories, chosen, reward + 0 * chosen, gaps)


def play(
    model: type[Model], task: Bandit | Design, trials: pd.DataFrame, theta: Array, copies: int, rng: Any
) -> Iterator[dict[str, Any]]:
    """For each copy of a study, the columns that playing fills in. `trials` are rows of the task's layout."""
    if isinstance(task, Design):
        yield from _play_design(model, task, trials, theta, copies, rng)
        return
    verify(model, task.options, {})
    theta = np.tile(theta.repeat(task.games, axis=1), copies)
    crowd, n = _Crowd(model, task.options, theta), theta.shape[1]
    choice, (reward, best) = np.empty((task.trials, n), np.int16), np.empty((2, task.trials, n), bool)
    for t, chances in zip(progress(range(task.trials), "Simulating"), task.chances(n, rng), strict=True):
        pick, luck = rng.random((2, n))
        choice[t] = crowd.choose(pick)
        chance = chances[choice[t], np.arange(n)]
        reward[t], best[t] = luck < chance, chance == chances.max(axis=0)
        crowd.learn(choice[t], reward[t])
    for games in np.arange(n).reshape(copies, -1):
        picked, paid, right = (each.T[games].take(trials.index) for each in (choice, reward, best))
        yield {"choice": picked.astype(int), "reward": paid.astype(float), "chose_best": right}


def _play_design(
    model: type[Model], task: Design, trials: pd.DataFrame, theta: Array, copies: int, rng: Any
) -> Iterator[dict[str, Any]]:
    """`play`, where every outcome is that of a real trial, its source."""
    real, games, outcomes = task.games, pack(trials), named(model, "outcomes")
    verify(model, real.options, columns := gather(model, real))
    columns = {name: as_floats(values, float) for name, values in columns.items()}
    places = pd.Index(real.row).get_indexer(trials.index[games.row])
    order = np.argsort(-np.diff(games.edges), kind="stable")  # The longest games come first.
    first, length = games.edges[order], np.diff(games.edges)[order]
    crowd = _Crowd(model, real.options, theta.repeat(np.diff(games.owned), axis=1)[:, order.repeat(copies)])
    choices, sources = (np.repeat([each], copies, axis=0) for each in (trials["choice"], trials.index))
    for t in progress(range(length.max(initial=0)), "Simulating"):
        now = first[length > t] + t
        here, (pick, luck) = places[now].repeat(copies), rng.random((2, len(now) * copies))
        choice = crowd.choose(pick, **{key: v[:, here] for key, v in columns.items() if key not in outcomes})
        source = task.draw(here, choice, luck)
        crowd.learn(choice, real.reward[source], **{key: columns[key][:, source] for key in outcomes})
        choices.T[games.row[now]] = choice.reshape(-1, copies)
        sources.T[games.row[now]] = real.row[source].reshape(-1, copies)
    drawn = task.trials.filter(dict.fromkeys(chain(["reward", "raw_reward"], *outcomes.values())))
    for choice, source in zip(choices, sources, strict=True):
        yield {"choice": choice} | {name: values.array[source] for name, values in drawn.items()}
