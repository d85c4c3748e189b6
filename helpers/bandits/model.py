"""What a model of choice is: a starting memory, a choice rule and an update rule."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import DataError

Array = NDArray[Any]
Bounds = Mapping[str, tuple[float, float]]
Columns = Sequence[str] | Mapping[str, str | Sequence[str]]
CLOSED = -1e30  # The utility of an option that is not on offer


def softmax(utilities: ArrayLike) -> Array:
    """Turn utilities into probabilities along the first axis, without overflow.

    >>> softmax([1000, 1001]).round(2)
    array([0.27, 0.73])
    """
    weights: Array = np.exp(utilities - np.max(utilities, axis=0))
    return weights / weights.sum(axis=0)


class Model:
    """A model of choice. Subclass it, and every function here works with your model.

    A subclass gives four things:

    ``parameters``
        Each parameter's name and bounds. Its value is then ``self.<name>``.
    ``start(self)``
        What the player remembers at first, by name. Each memory is one number per option.
    ``probabilities(self, <memories>)``
        The probability of choosing each option.
    ``update(self, <memories>, chosen, reward)``
        The new memories, in the same order. `chosen` is 1 at the chosen option and 0 elsewhere.

    Many players run at once, so the arguments are arrays with the options along
    axis 0. Use ``np.where`` in place of ``if``, and sum with ``axis=0``.
    ``self.options`` is the number of options, and ``self.option`` numbers them from 0.

    Two more let it read the table of trials. Each lists columns, whose value on the trial is then
    ``self.<column>``. A dictionary renames them, or gives a column for each option, as in
    ``{"price": ["price_a", "price_b"]}``.

    ``reads``
        What the player sees before choosing, such as a cue or a price. "offered" is 1 at the options
        on offer. The others are never chosen, whether the model reads this or not: it is enough to give
        probabilities for all the options, and those on offer are scaled up to sum to 1.
    ``outcomes``
        What follows from the choice, which only `update` may use. "raw_reward" is the reward in
        its own units, where `reward` lies from 0 to 1.

    Examples
    --------
    >>> class Repeater(Model):
    ...     parameters = {"stay": (0, 1)}
    ...
    ...     def start(self):
    ...         return {"last": 1 / self.options}
    ...
    ...     def probabilities(self, last):
    ...         return self.stay * last + (1 - self.stay) / self.options
    ...
    ...     def update(self, last, chosen, reward):
    ...         return chosen
    >>> Repeater(options=2, stay=0.5).probabilities(np.array([1, 0]))
    array([0.75, 0.25])
    """

    parameters: ClassVar[Bounds] = {}
    reads: ClassVar[Columns] = ()
    outcomes: ClassVar[Columns] = ()
    probabilities: Callable[..., Array]
    update: Callable[..., Any]

    def __init__(self, options: int = 2, **values: Any) -> None:
        self.options = options
        self.option = np.arange(options)
        vars(self).update(values)

    def start(self) -> Mapping[str, Any]:
        """What the player remembers before the first trial: by default, nothing."""
        return {}


class SoftmaxModel(Model):
    """A model that gives ``utilities(self, <memories>)``, and chooses by their softmax.

    The likelihood then works with the utilities themselves, which is faster, and
    stays exact where a probability would be too small for a float.

    Examples
    --------
    >>> class Leaning(SoftmaxModel):
    ...     parameters = {"lean": (-5, 5)}
    ...
    ...     def utilities(self):
    ...         return self.lean * (self.option == 0)
    >>> Leaning(options=2, lean=1).probabilities().round(2)
    array([0.73, 0.27])
    """

    utilities: Callable[..., Array]

    def probabilities(self, *memories: Array) -> Array:
        """The softmax of the utilities."""
        return softmax(self.utilities(*memories))


def by_softmax(model: type[Model]) -> bool:
    """Whether the model's choices follow from its utilities alone."""
    return getattr(model, "probabilities", None) is SoftmaxModel.probabilities


def players(model: type[Model], options: int, theta: Any, axes: int, seen: Mapping[str, Array] = {}) -> Model:
    """One object that stands for many players, whose arrays have `axes` axes behind the options."""
    player = model(options, **dict(zip(model.parameters, theta, strict=True)))
    vars(player).update(seen, option=player.option.reshape(-1, *[1] * axes))
    return player


def first_memories(player: Model, shape: tuple[int, ...], dtype: Any = float) -> list[Array]:
    """The starting memories, filled out to `shape` behind the options."""
    return [np.full((player.options, *shape), value, dtype) for value in player.start().values()]


def learn(player: Model, memories: Sequence[Array], chosen: Array, reward: Array, gaps: bool = False) -> Any:
    """The memories after a trial. With `gaps`, a reward of NaN is no feedback, and changes nothing."""
    if gaps:
        blind = np.isnan(reward)
        new = learn(player, [memory.copy() for memory in memories], chosen, np.where(blind, 0, reward))
        return [np.where(blind, *pair) for pair in zip(memories, new, strict=True)]
    new = player.update(*memories, chosen, reward) if memories else ()
    return [new] if len(memories) == 1 else new


def utilities(player: Any, memories: list[Array], shape: tuple[int, ...]) -> Array:
    """A softmax model's utilities, filled out to `shape` behind the options."""
    u = player.utilities(*memories)
    return u if np.shape(u)[1:] == shape and len(u) > 1 else np.broadcast_to(u, (player.options, *shape))


def checked_probabilities(
    player: Model, memories: list[Array], shape: tuple[int, ...], offered: Any = None
) -> Array:
    """The probabilities of the `offered` options, filled out to `shape`, if they are probabilities."""
    if exact := offered is not None and by_softmax(type(player)):
        p = softmax(utilities(player, memories, shape) + (1 - offered) * CLOSED)
    else:
        p = np.broadcast_to(player.probabilities(*memories), (player.options, *shape))
    total = p.sum(axis=0)
    if p.min() >= -1e-12 and total.min() > 1 - 1e-6 and total.max() < 1 + 1e-6:
        if offered is None or exact:
            return p
        p = np.where((p * offered).any(axis=0), p, 1) * offered  # With no wish for any, pick evenly.
        return np.asarray(p / p.sum(axis=0))
    at = tuple(np.argwhere(~((p.min(axis=0) >= -1e-12) & (abs(total - 1) < 1e-6)))[0])
    values = [f"{n}={np.broadcast_to(getattr(player, n), shape)[at]:.3g}" for n in player.parameters]
    raise DataError(
        f"{type(player).__name__} does not give probabilities: with {', '.join(values) or 'no parameters'} "
        f"it gave {p[(slice(None), *at)].round(4).tolist()}. They must be numbers from 0 to 1 that sum "
        "to 1 over the options. Does every sum and max have `axis=0`?"
    )
