"""A trial run that catches the usual mistakes in a reader's own model, and sees what it learns with."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from ...errors import DataError, listing
from ..model import Array, Model, checked_probabilities, first_memories, learn, players
from .columns import as_floats, named
from .parameters import limits

# Attributes of a model, and columns that stand beside its parameters in results.
RESERVED = {"option", "options", "start", "update", "utilities", "probabilities", "parameters"}
RESERVED |= {"participant", "log_likelihood", "aic", "bic", "trials", "missed", "flags"}
MAX_PARAMETERS = 12


def check_model(model: Any) -> None:
    """Refuse anything but a model's class, with names that it may use."""
    if not (isinstance(model, type) and issubclass(model, Model)):
        raise DataError(f"Give a model's class, such as `bandits.RescorlaWagner`, not {model!r}.")
    name = model.__name__
    if not isinstance(model.parameters, dict) or len(model.parameters) > MAX_PARAMETERS:
        raise DataError(f"{name}.parameters must be a dictionary of up to {MAX_PARAMETERS} names and bounds.")
    names = [*RESERVED, *model.parameters, *named(model, "reads"), *named(model, "outcomes")]
    if taken := sorted({each for each in names if names.count(each) > 1}):
        raise DataError(f"{name} cannot have a parameter or a column called {listing(taken)}. Rename it.")


def verify(model: type[Model], options: int, columns: dict[str, Array]) -> Array:
    """Memories x parameters: which depends on which. Raises a `DataError` unless the model works."""
    if not (wanted := [*named(model, "reads"), *named(model, "outcomes")]):
        return _try_out_once(model, options, None)  # type: ignore[arg-type]
    if not columns:
        raise DataError(f"{model.__name__} reads {listing(wanted)}, so its task must be a table of trials.")
    sample = {name: columns[name].take(range(13), axis=1, mode="wrap") for name in wanted}
    return _try_out(model, options, {name: as_floats(v, float) for name, v in sample.items()})


def _try_out(model: type[Model], options: int, sample: dict[str, Array] | None) -> Array:
    name, sample = model.__name__, sample or {}
    rng = np.random.default_rng(0)
    try:
        box = limits(model)
        theta = rng.uniform(box[:, :1], box[:, 1:], (len(box), 13))
        choices, rewards = rng.integers(options, size=(8, 13)), rng.integers(2, size=(8, 13))
        with np.errstate(all="ignore"):
            together, *alone = (
                _run(model, options, who, theta, choices, rewards, sample)
                for who in (slice(None), [0], [1], [2])
            )
    except DataError:
        raise
    except (ValueError, TypeError, IndexError, AttributeError) as error:
        raise DataError(
            f"{name} failed in a trial run: {error}\nA model needs `parameters`, `probabilities` (or "
            "`utilities`) and, if `start` gives it memories, `update`. They get arrays that hold many "
            "players, with the options along axis 0. Use `np.where` in place of `if`, multiply by "
            "`chosen` in place of indexing, and use `self.option` in place of a list of options. "
            "List the columns that it needs in `reads`, or in `outcomes` if only `update` does."
        ) from error
    if not np.allclose(together[..., :3], np.concatenate(alone, axis=-1)):
        raise DataError(
            f"{name} gives a player other probabilities in company than alone. Add `axis=0` to each "
            "sum, mean and max, draw no random numbers, and keep all memory in what `update` returns."
        )
    with np.errstate(all="ignore"):
        return _links(model, options, theta[:, 0], {name: v[:, :1] for name, v in sample.items()})


_try_out_once = lru_cache(maxsize=256)(_try_out)


def _links(model: type[Model], options: int, theta: Array, sample: dict[str, Array]) -> Array:
    """Give one parameter two values at a time, and see which memories then have two."""
    links = np.ones((len(players(model, options, theta[:, None], 1, sample).start()), len(theta)), bool)
    for place, name in enumerate(model.parameters):
        player = players(model, options, theta[:, None], 1, sample | {name: theta[[place, place]]})
        with suppress(ValueError, IndexError):  # The memories begin from it, or are updated in place.
            memories = first_memories(player, (1,))
            for _ in links:
                memories = learn(player, memories, (player.option == 0) * 1.0, np.ones((options, 1)))
            links[:, place] = [np.shape(memory)[-1] == 2 for memory in memories]
    # Memories can be replayed apart only if they share all their parameters or none.
    apart = (links[:, None] == links).all(axis=2) | ~(links[:, None] & links).any(axis=2)
    return links if apart.all() else links | links.any(axis=0)


def _run(
    model: type[Model], options: int, who: Any, theta: Array, choices: Array, rewards: Array, sample: Any
) -> Array:
    shape, outcomes = choices[0, who].shape, {n: sample[n][:, who] for n in named(model, "outcomes")}
    theta, shown = theta[:, who], {name: sample[name][:, who] for name in named(model, "reads")}
    memories = first_memories(players(model, options, theta, 1), shape)
    chooser, learner = (players(model, options, theta, 1, seen) for seen in (shown, shown | outcomes))
    seen, states = [], [(player, dict(vars(player))) for player in (chooser, learner)]
    for choice, reward in zip(choices[:, who], rewards[:, who], strict=True):
        for memory in memories:
            memory.flags.writeable = False  # Choosing must not change what is remembered.
        seen.append(checked_probabilities(chooser, memories, shape).copy())
        if memories:
            full, chosen = memories[0].shape, (learner.option == choice) * 1.0
            new = learn(learner, [memory.copy() for memory in memories], chosen, reward + np.zeros(full))
            if not isinstance(new, tuple | list) or [np.shape(m) for m in new] != [full] * len(memories):
                raise DataError(
                    f"{model.__name__}.update must return the new {listing(learner.start())}, "
                    "each with a number for every option."
                )
            memories = [np.array(memory, float) for memory in new]
        if any(
            value is not state.get(key) for player, state in states for key, value in vars(player).items()
        ):
            raise DataError(f"{model.__name__} stores a value on `self`. Make it a memory, named in `start`.")
    return np.array(seen)
