"""The log probability of a block of choices."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..model import CLOSED, Array, Model, by_softmax, checked_probabilities, players, utilities

PART_BYTES = 800_000  # Arrays of this size stay in the cache.
FIRST = slice(1)


class Block(NamedTuple):
    """Some trials of some games. Arrays are options x trials x candidates x games."""

    model: type[Model]
    theta: Array  # parameters x candidates x games
    history: Array  # by memory: what was remembered before each trial, in slots that candidates share
    slots: list[list[int]]  # by memory and candidate
    seen: dict[str, Array]  # the columns that the model reads
    chosen: Array
    beyond: tuple[Array, Array]  # trials and games: a short game runs on into trials that do not count
    first: Array  # by game: where the block's first trial lies in the `Games`

    def parts(self, start: int, stop: int) -> Iterator[slice]:
        """Some candidates, a few at a time."""
        step = max(1, PART_BYTES // self.chosen.nbytes)
        return (slice(first, min(first + step, stop)) for first in range(start, stop, step))

    def memories(self, part: slice) -> list[Array]:
        """What a `part` of the candidates remembered."""
        return [h.take(s[part], axis=2).swapaxes(0, 1) for h, s in zip(self.history, self.slots, strict=True)]

    def choice_rule(self, part: slice, memories: list[Array], as_utilities: bool = False) -> Array:
        """Each option's probability, or its utility."""
        theta, (options, trials, *_) = self.theta[:, part], self.chosen.shape
        given = players(self.model, options, theta, 3, self.seen), memories, (trials, *theta.shape[1:])
        return utilities(*given) if as_utilities else checked_probabilities(*given, self.seen.get("offered"))

    def signal(self, part: slice, memories: list[Array] | None = None) -> Array:
        """What a choice's probability follows from: itself, the utilities, or the gap between two of them."""
        values = self.choice_rule(part, memories or self.memories(part), softmax := by_softmax(self.model))
        if not softmax:
            return self._of_chosen(values)[None]
        return np.subtract(values[1:], values[:1], dtype=self.chosen.dtype) if len(values) == 2 else values

    def leads(self, signal: Array) -> Array:
        """By how much each rival's utility exceeds the chosen option's. It may overwrite `signal`."""
        closed = 1 - self.seen["offered"] if "offered" in self.seen else 0
        if len(signal) > 1:
            return np.asarray(signal - self._of_chosen(signal) + CLOSED * (self.chosen + closed))
        signal *= self.chosen[0] - self.chosen[1]
        return signal + CLOSED * np.sum(closed, axis=0) if np.ndim(closed) else signal

    def blank(self, values: Array, filler: float) -> Array:
        """Overwrite the values that lie `beyond` their game's end."""
        values[..., self.beyond[0], :, self.beyond[1]] = filler
        return values

    def _of_chosen(self, values: Array) -> Array:
        return np.asarray(np.einsum("k...,k...->...", values, self.chosen))


def log_probability(block: Block, part: slice = FIRST) -> Array:
    """The log probability of each choice."""
    if not by_softmax(block.model):
        return np.log(block.signal(part)[0].clip(0))
    return -np.logaddexp.reduce(block.leads(block.signal(part)), axis=0, initial=0)


def summed(block: Block) -> Array:
    """`log_probability`, summed over the trials: candidates x games."""
    sums = []
    for part in block.parts(0, block.theta.shape[1]):
        terms = block.signal(part)
        if by_softmax(block.model):
            terms = np.exp(terms := block.leads(terms), out=terms)
            terms[0] += 1
        sums.append(log_product(block, part, terms[0] if len(terms) == 1 else terms.sum(axis=0)))
    return np.concatenate(sums)


def log_product(block: Block, part: slice, factor: Array) -> Array:
    """`summed`, from each choice's probability or, for a softmax, one over it. It saves most logarithms."""
    if not (product := block.blank(factor, 1).prod(axis=0)).max() < np.inf:
        product = factor.astype(float).prod(axis=0)
    if 1e-300 < product.min() <= product.max() < np.inf:
        return np.asarray(np.log(product) * (-1 if by_softmax(block.model) else 1))
    return np.asarray(block.blank(log_probability(block, part), 0).sum(axis=0, dtype=float))
