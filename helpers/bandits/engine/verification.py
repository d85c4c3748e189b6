"""A trial run that catches the usual mistakes in a reader's own model."""

from functools import lru_cache
from typing import Any

import numpy as np

from ...errors import DataError, listing
from ..model import Array, Model, checked_probabilities, first_memories, players
from .parameters import limits

# Attributes of a model, and columns that stand beside its parameters in results.
RESERVED = {"option", "options", "start", "update", "utilities", "probabilities", "parameters"}
RESERVED |= {"participant", "log_likelihood", "aic", "bic", "trials", "missed", "flags"}
MAX_PARAMETERS = 12


def verify(model: Any, options: int) -> None:
    """Raise a `DataError` unless `model` is a model that works with this many options."""
    if not (isinstance(model, type) and issubclass(model, Model)):
        raise DataError(f"Give a model's class, such as `bandits.RescorlaWagner`, not {model!r}.")
    _try_out(model, options)  # type: ignore[arg-type]


@lru_cache(maxsize=256)
def _try_out(model: type[Model], options: int) -> None:
    name = model.__name__
    if not isinstance(model.parameters, dict) or len(model.parameters) > MAX_PARAMETERS:
        raise DataError(f"{name}.parameters must be a dictionary of up to {MAX_PARAMETERS} names and bounds.")
    if taken := RESERVED & set(model.parameters):
        raise DataError(f"{name} cannot have a parameter called {listing(sorted(taken))}. Rename it.")
    rng = np.random.default_rng(0)
    try:
        box = limits(model)
        theta = rng.uniform(box[:, :1], box[:, 1:], (len(box), 13))
        choices, rewards = rng.integers(options, size=(8, 13)), rng.integers(2, size=(8, 13))
        with np.errstate(all="ignore"):
            together = _run(model, options, theta, choices, rewards)
            alone = [_run(model, options, theta[:, [i]], choices[:, [i]], rewards[:, [i]]) for i in range(3)]
    except DataError:
        raise
    except (ValueError, TypeError, IndexError, AttributeError) as error:
        raise DataError(
            f"{name} failed in a trial run: {error}\nA model needs `parameters`, `probabilities` (or "
            "`utilities`) and, if `start` gives it memories, `update`. They get arrays that hold many "
            "players, with the options along axis 0. Use `np.where` in place of `if`, multiply by "
            "`chosen` in place of indexing, and use `self.option` in place of a list of options."
        ) from error
    if not np.allclose(together[..., :3], np.concatenate(alone, axis=-1)):
        raise DataError(
            f"{name} gives a player other probabilities in company than alone. Add `axis=0` to each "
            "sum, mean and max, draw no random numbers, and keep all memory in what `update` returns."
        )


def _run(model: type[Model], options: int, theta: Array, choices: Array, rewards: Array) -> Array:
    shape = choices.shape[1:]
    player = players(model, options, dict(zip(model.parameters, theta, strict=True)), 1)
    memories = first_memories(player, shape)
    seen = []
    for choice, reward in zip(choices, rewards, strict=True):
        state = dict(vars(player))
        for memory in memories:
            memory.flags.writeable = False  # Choosing must not change what is remembered.
        seen.append(checked_probabilities(player, memories, shape).copy())
        if memories:
            full = memories[0].shape
            new = player.update(
                *map(np.copy, memories), (player.option == choice) * 1.0, reward + np.zeros(full)
            )
            new = new if len(memories) > 1 else [new]
            if not isinstance(new, tuple | list) or [np.shape(m) for m in new] != [full] * len(memories):
                raise DataError(
                    f"{model.__name__}.update must return the new {listing(player.start())}, "
                    "each with a number for every option."
                )
            memories = [np.array(memory, float) for memory in new]
        if any(value is not state.get(key) for key, value in vars(player).items()):
            raise DataError(f"{model.__name__} stores a value on `self`. Make it a memory, named in `start`.")
    return np.array(seen)
