"""The one engine: it replays games through a model, for many parameter values at once.

Arrays are options x trials x candidates x games. Only the update runs trial by trial.
Choices are scored afterwards, on blocks of trials small enough to stay in the cache.
A few long games are cut into pieces, which are replayed side by side.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...arrays import spans
from ..model import Array, Model, SoftmaxModel, checked_probabilities, first_memories, players
from .games import Games

WIDTH = 32768  # options x candidates x games replayed together
BLOCK_BYTES = 400_000
BLOCK_TRIALS = 64
CELLS = 4_000_000  # options x trials x games unpacked together
HOPELESS = 80  # Beyond this, 1 + exp(x) is exp(x), which would soon overflow.
NARROW, PIECE = 500, 8  # Below this width, games are cut into pieces of this many trials.


class Block(NamedTuple):
    """Some trials of some games, with what the players remembered before each."""

    player: Model
    memories: list[Array]
    chosen: Array
    scored: Array
    place: Array  # trials x games: where each trial lies in the `Games`
    shape: tuple[int, int, int]


@lru_cache(maxsize=256)
def learning_parameters(model: type[Model], options: int) -> list[int]:
    """The places of the parameters that memory depends on: those it cannot be updated without."""
    needed = []
    for place, name in enumerate(model.parameters):
        others = {n: np.full((1, 1), high, float) for n, (_, high) in model.parameters.items() if n != name}
        try:
            player = players(model, options, others, 2)
            if memories := first_memories(player, (1, 1)):
                player.update(*memories, (player.option == 0) * 1.0, np.ones((1, 1)))
            if hasattr(model, name):
                raise AttributeError  # A class attribute stood in for the parameter.
        except AttributeError:
            needed.append(place)
    return needed


def replay(
    model: type[Model], games: Games, which: Array, theta: Array, cut: bool = False
) -> Iterator[Block]:
    """Play the games `which` with `theta`, which is parameters x candidates x games.

    With `cut`, the blocks' last axis may hold the first piece of every game, then the second, and so on.
    """
    options, dtype, candidates = games.options, theta.dtype, theta.shape[1]
    learning = learning_parameters(model, options)  # type: ignore[arg-type]
    # Candidates that differ only in how they choose share one memory.
    seen: dict[bytes, int] = {}
    shared = [seen.setdefault(values.tobytes(), len(seen)) for values in theta[learning].swapaxes(0, 1)]
    distinct = np.empty(len(seen), int)
    distinct[shared] = np.arange(candidates)
    first, stop = games.edges[which], games.edges[which + 1]
    length, across = int((stop - first).max()), options * len(distinct) * len(which)
    cut = cut and across < NARROW and 6 * PIECE < length < CELLS / across
    pieces, length = (-(-length // PIECE), PIECE) if cut else (1, length)
    place = (first + length * np.arange(pieces)[:, None]).ravel() + np.arange(length)[:, None]
    tiled, width = np.tile(theta, pieces), pieces * len(which)
    # A short game runs on into the trials that follow it, which are not scored.
    choice, reward, scored = (a.take(place, mode="clip") for a in (games.choice, games.reward, games.scored))
    scored &= place < np.tile(stop, pieces)

    shape = (options, len(distinct), width)
    names = list(model.parameters)
    # NumPy is quickest on small arrays when their shapes are equal.
    learner = players(
        model, options, {names[i]: tiled[i, distinct][None].repeat(options, 0) for i in learning}, 2
    )
    chooser = players(model, options, dict(zip(names, tiled, strict=True)), 3)
    memories = first_memories(learner, shape[1:], dtype)
    chosen = (choice[:, None, None] == learner.option.astype(choice.dtype)).astype(dtype)
    reward = reward.astype(dtype)[:, None, None]
    size = min(max(BLOCK_BYTES // (options * candidates * width * dtype.itemsize), 1), BLOCK_TRIALS)
    history = [np.empty((length if cut else size, *shape), dtype) for _ in memories]
    if cut and memories and not _leap(learner, memories, chosen, reward, len(which), history):
        yield from replay(model, games, which, theta)
        return

    for start in range(0, length, size):
        now = slice(start, start + size)
        n = len(place[now])
        past = [h[now] if cut else h[:n] for h in history]
        if memories and not cut:
            memories = _learn(learner, memories, _filled(chosen[now], reward[now], past[0]), past)
        past = [(h.take(shared, axis=2) if 1 < len(seen) < candidates else h).swapaxes(0, 1) for h in past]
        yield Block(
            chooser, past, chosen[now].swapaxes(0, 1), scored[now, None], place[now], (n, candidates, width)
        )


def _filled(chosen: Array, reward: Array, like: Array) -> Array:
    """The choices and the rewards, each filled out to the shape of the memories."""
    both = np.empty((2, *like.shape), like.dtype)
    both[0], both[1] = chosen, reward
    return both


def _leap(
    learner: Model, first: list[Array], chosen: Array, reward: Array, games: int, history: list[Array]
) -> bool:
    """Fill `history` for all the pieces at once. Returns False if that takes a replay from the beginning.

    Most rules are linear in each memory, so a piece's ends from 0 and from 1 give its end from anywhere.
    A guess is kept only if every piece, played from its start, does end where the next begins.
    """
    trials = _filled(chosen, reward, history[0])

    def ends(starts: Array) -> Array:
        return np.array(_learn(learner, list(starts.copy()), trials, history), starts.dtype)

    starts = np.array(first)
    shift = ends(np.zeros_like(starts))
    slope = ends(np.ones_like(starts)) - shift
    for lag in games * 2 ** np.arange(np.log2(starts.shape[-1] // games)).astype(int):
        shift[..., lag:] += slope[..., lag:] * shift[..., :-lag]
        slope[..., lag:] *= slope[..., :-lag].copy()
    starts[..., games:] = (slope * starts + shift)[..., :-games]
    error = np.abs(ends(starts)[..., :-games] - starts[..., games:])
    return bool(
        (error <= 100 * np.finfo(starts.dtype).eps * np.abs(starts).max(axis=(1, 3), keepdims=True)).all()
    )


def _learn(learner: Model, memories: Any, trials: Array, history: list[Array]) -> Any:
    """The trial loop. Writes what was remembered before each trial into `history`."""
    update = learner.update
    if len(history) == 1:
        past, memory = history[0], memories[0]
        for t, (c, r) in enumerate(zip(*trials, strict=True)):
            past[t] = memory
            memory = update(memory, c, r)
        return [memory]
    for t, (c, r) in enumerate(zip(*trials, strict=True)):
        for past, memory in zip(history, memories):  # noqa: B905
            past[t] = memory
        memories = update(*memories, c, r)
    return memories


def log_probability(block: Block, summed: bool = True) -> Array:
    """The log probability of the choices: summed over the block's scored trials, or for each."""
    player, memories, chosen, scored, _, shape = block
    gap = np.zeros((shape[0], 1, 1), chosen.dtype)
    # The probability is exp(-gap) * factor ** power. Factors multiply, which saves most logarithms.
    if isinstance(player, SoftmaxModel) and type(player).probabilities is SoftmaxModel.probabilities:
        u = np.broadcast_to(player.utilities(*memories), (player.options, *shape))
        if player.options == 2:
            against = u[1] - u[0]
            against *= chosen[0] - chosen[1]
            if not against.max() < HOPELESS:
                gap, against = np.maximum(against - HOPELESS, 0), np.minimum(against, HOPELESS)
            factor = np.exp(against, out=against)
            factor += 1
        else:
            u = u - u.max(axis=0)
            gap = -_of_chosen(u, chosen)
            factor = np.exp(u, out=u).sum(axis=0)
        power = -1
    else:
        factor = np.maximum(_of_chosen(checked_probabilities(player, memories, shape), chosen), 0)
        power = 1
    if not summed:
        return power * np.log(factor) - gap
    if not scored.all():
        gap = np.where(scored, gap, 0)
        np.copyto(factor, 1, where=~scored)
    product = factor.prod(axis=0)
    logs = np.log(product)
    if not (safe := np.abs(logs) < 0.9 * np.log(np.finfo(logs.dtype).max)).all():
        logs[~safe] = np.log(factor[:, ~safe]).sum(axis=0)
    return power * logs - gap.sum(axis=0)


def _of_chosen(values: Array, chosen: Array) -> Array:
    return np.einsum("k...,k...->...", values, chosen)


def batches(games: Games, which: Array, candidates: int) -> Iterator[Array]:
    """Places in `which`, in batches of games that are about equally long."""
    length = games.edges[which + 1] - games.edges[which]
    order = np.argsort(-length, kind="stable")
    shorter = -length[order]
    start = 0
    while start < len(order):
        longest = -shorter[start]
        most = max(1, min(WIDTH // candidates, CELLS // longest) // games.options)
        stop = min(start + most, int(np.searchsorted(shorter, -(longest // 3), side="right")))
        yield order[start:stop]
        start = stop


def score(model: type[Model], games: Games, who: Array, theta: Array, cut: bool = True) -> Array:
    """Log-likelihoods, candidates x people, for `theta`, which is parameters x candidates x people."""
    count = games.owned[who + 1] - games.owned[who]
    which, column = spans(games.owned[who], count), np.repeat(np.arange(len(who)), count)
    total = np.zeros(theta.shape[1:])
    step = max(1, WIDTH // games.options)
    with np.errstate(all="ignore"):
        for start in range(0, len(total), step):
            some = slice(start, start + step)
            for batch in batches(games, which, len(total[some])):
                values = theta[:, some].take(column[batch], axis=2)
                blocks = replay(model, games, which[batch], values, cut=cut)
                sums = np.asarray(sum(log_probability(block).astype(float) for block in blocks))
                sums = sums.reshape(len(sums), -1, len(batch)).sum(axis=1)
                np.add.at(total[some].T, column[batch], sums.T)
    return total
