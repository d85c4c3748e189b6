"""The one engine: it replays games through a model, for many parameter values at once.

Arrays are options x trials x candidates x games. Only the update runs trial by trial.
Choices are scored afterwards, a block of trials at a time.
A few long games are cut into pieces, which are replayed side by side.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import iadd
from typing import Any

import numpy as np

from ...arrays import spans
from ...errors import DataError
from ..model import Array, Model, first_memories, learn, players
from ..reading.ordering import changes
from .columns import as_floats, gather
from .games import Games
from .scoring import Block, summed
from .verification import check_model, verify

WIDTH = 16384  # options x memories x games replayed together
BLOCK_TRIALS = 64
CELLS = 4_000_000  # options x trials x games unpacked together
NARROW, PIECE = 2400, 8  # Below this width, games are cut into pieces of 1 to 4 times this many trials.
BUFFER = 128  # With its usual 8,192, NumPy copies short rows before it works on them, at twice the cost.

# Once it has freed a large array, Linux's allocator stops fetching fresh pages for each block.
np.empty(30_000_000, np.uint8)


class Engine:
    """A model that has been checked, and the games to replay through it."""

    def __init__(self, model: type[Model], games: Games) -> None:
        check_model(model)
        if not len(games.choice):
            raise DataError("Every trial was missed, so there is nothing to fit or score.")
        self.model, self.games, columns = model, games, gather(model, games)
        self.links, self.gaps = verify(model, games.options, columns), bool(np.isnan(games.reward).any())
        self._columns = {"_choice": games.choice[None], "_reward": games.reward[None]} | columns

    def score(self, who: Array, theta: Array) -> Array:
        """Log-likelihoods, candidates x people, for `theta`, which is parameters x candidates x people."""
        step = max(1, WIDTH // self.games.options)
        parts = (theta[:, start : start + step] for start in range(0, theta.shape[1], step))
        return np.concatenate([self.totals(who, part, summed) for part in parts])

    def totals(self, who: Array, theta: Array, summary: Callable[[Block], Array]) -> Array:
        """Each person's sum of a `summary`, which gives quantities x games."""
        total = np.zeros((0, len(who)))
        with np.errstate(all="ignore"):
            np.setbufsize(BUFFER)
            for column, blocks in self.replay(who, theta):
                sums = reduce(iadd, (summary(block).astype(float) for block in blocks))
                if sums.shape[1] > len(column):
                    sums = sums.reshape(len(sums), -1, len(column)).sum(axis=1)
                total = total if len(total) else np.zeros((len(sums), len(who)))
                first = np.flatnonzero(changes(column))
                total[:, column[first]] += np.add.reduceat(sums, first, axis=1)
        return total

    def replay(self, who: Array, theta: Array, cut: bool = True) -> Iterator[tuple[Array, Iterator[Block]]]:
        """Batches of these people's games: each game's place in `who`, and the blocks.

        Long games are `cut` into pieces that run side by side, which changes the last digits of a memory.
        """
        games, slots = self.games, []
        picks: Array = np.zeros(theta.shape[:2], int)
        # Candidates that agree on a memory's parameters share it, so it is replayed once, in one slot.
        for linked in self.links:
            seen: dict[bytes, int] = {}
            slots.append([seen.setdefault(v.tobytes(), len(seen)) for v in theta[linked].swapaxes(0, 1)])
            picks[linked.nonzero()[0][:, None], slots[-1]] = np.arange(theta.shape[1])
        picks = picks[:, : max(map(max, slots), default=0) + 1]
        count = games.owned[who + 1] - games.owned[who]
        which, column = spans(games.owned[who], count), np.repeat(np.arange(len(who)), count)
        most = min(WIDTH // (games.options * picks.shape[1]), CELLS // theta.shape[1])
        for batch in games.batches(which, most, CELLS // games.options):
            yield column[batch], self._blocks(which[batch], theta.take(column[batch], 2), picks, slots, cut)

    def _blocks(self, which: Array, theta: Array, picks: Array, slots: Any, cut: bool) -> Iterator[Block]:
        """With `cut`, the last axis may hold the first piece of every game, then the second, and so on."""
        model, options, dtype, candidates = self.model, self.games.options, theta.dtype, theta.shape[1]
        first, stop = self.games.edges[which], self.games.edges[which + 1]
        length, across = int((stop - first).max()), options * picks.shape[1] * len(which)
        longest = CELLS / max(across, candidates * len(which) / 8)
        cut = cut and across * len(slots) < NARROW and 6 * PIECE < length < longest
        piece = min(max(PIECE, length * across // WIDTH), 4 * PIECE) if cut else length
        pieces, length = -(-length // piece), piece
        first = first + length * np.arange(pieces)[:, None]
        first, left = first.ravel(), (stop - first).ravel()
        rows, short = first + np.arange(length)[:, None, None], np.flatnonzero(left < length)
        columns = {name: values.take(rows, axis=1, mode="clip") for name, values in self._columns.items()}
        chosen = columns.pop("_choice") == np.arange(options, dtype=np.int16)[:, None, None, None]
        columns = {name: as_floats(values, dtype) for name, values in columns.items()}
        chosen, reward = chosen.astype(dtype), columns.pop("_reward")
        theta, whole = np.tile(theta, pieces) if cut else theta, theta

        # NumPy is quickest on small arrays when their shapes are equal.
        rates = theta[np.arange(len(picks))[:, None], picks][:, None].repeat(options, 1)
        learner = players(model, options, rates, 2)
        memories = first_memories(learner, (picks.shape[1], len(first)), dtype)
        size = min(length, BLOCK_TRIALS)
        room = np.empty((2 + len(memories), size, options, picks.shape[1], len(first)), dtype)
        for start in range(0, length, size):
            now, past = slice(start, start + size), room[:, : length - start]
            seen = {name: values[:, now] for name, values in columns.items()}
            if memories:
                past[0], past[1] = chosen[:, now].swapaxes(0, 1), reward[:, now].swapaxes(0, 1)
                if not cut:
                    memories = list(self._learn(learner, memories, seen, past))
                elif not self._leap(learner, memories, seen, past, len(which)):
                    yield from self._blocks(which, whole, picks, slots, cut=False)
                    return
            trial, game = np.nonzero(np.arange(length)[now, None] >= left[short])
            beyond = trial, short[game]
            yield Block(model, theta, past[2:], slots, seen, chosen[:, now], beyond, first + start)

    def _learn(self, learner: Model, memories: Any, seen: dict[str, Array], past: Array) -> Array:
        """The trial loop. `past` holds the choices and rewards, and gets what was remembered before each."""
        history, memories = list(past[2:]), list(memories)
        for t, (chosen, reward) in enumerate(zip(past[0], past[1], strict=True)):
            for before, memory in zip(history, memories):  # noqa: B905
                before[t] = memory
            for name in seen:
                setattr(learner, name, seen[name][:, t])
            memories = learn(learner, memories, chosen, reward, self.gaps)
        # A copy, since a rule may return `chosen` itself, and the next block will overwrite that.
        return np.array(memories, past.dtype)

    def _leap(
        self, learner: Model, first: list[Array], seen: dict[str, Array], past: Array, games: int
    ) -> bool:
        """`_learn` for all the pieces at once. Returns False if that takes a replay from the beginning.

        Most rules are linear in each memory, so a piece's ends from 0 and from 1 give its end from anywhere.
        A guess is kept only if every piece, played from its start, does end where the next begins.
        """

        starts = np.array(first)
        shift = self._learn(learner, np.zeros_like(starts), seen, past[:2])
        slope = self._learn(learner, np.ones_like(starts), seen, past[:2]) - shift
        for lag in games * 2 ** np.arange(np.log2(starts.shape[-1] // games)).astype(int):
            shift[..., lag:] += slope[..., lag:] * shift[..., :-lag]
            slope[..., lag:] *= slope[..., :-lag].copy()
        starts[..., games:] = (slope * starts + shift)[..., :-games]
        error = np.abs(self._learn(learner, starts.copy(), seen, past)[..., :-games] - starts[..., games:])
        return bool(
            (error <= 100 * np.finfo(starts.dtype).eps * np.abs(starts).max(axis=(1, 3), keepdims=True)).all()
        )
