"""How a block's log-likelihood changes, to second order, when its first candidate's signal moves.

The exponentials, which cost most, are taken for that candidate alone.
"""

from collections.abc import Callable

import numpy as np

from ..model import Array, by_softmax
from .scoring import FIRST, Block, log_probability, log_product


def slopes(block: Block, k: int) -> Array:
    """The first candidate's log-likelihood, the rise from it to each other, and the first k x k bends."""
    signal = block.signal(slice(None))
    value, terms = _expand(block, signal[:, :, :1])
    return np.concatenate([value, terms((signal[:, :, 1:] - signal[:, :, :1])[:, :, :, None], k)])


def surroundings(block: Block, k: int) -> Array:
    """The first candidate's log-likelihood, and then k rises and k x k bends for each of several places.

    The places follow the first candidate, and then come again with each of k - 1 weights nudged.
    A place's moves lead from the first candidate to it, and from there to each nudge.
    """
    base, count = block.signal(FIRST), (block.theta.shape[1] - 1) // k
    value, terms = _expand(block, base)
    found = [value]
    for part in block.parts(1, 1 + count):
        own = block.signal(part, memories := block.memories(part))
        moves = np.empty((*own.shape[:2], k, *own.shape[2:]), own.dtype)
        np.subtract(own, base, out=moves[:, :, 0])
        for j in range(1, k):
            nudged = slice(part.start + j * count, part.stop + j * count)
            np.subtract(block.signal(nudged, memories), own, out=moves[:, :, j])
        found.append(terms(moves, k))
    return np.concatenate(found)


def _expand(block: Block, signal: Array) -> tuple[Array, Callable[[Array, int], Array]]:
    """The log-likelihood, and its rises and bends for moves: options x trials x moves x places x games."""
    if not by_softmax(block.model):
        factor, error, weight = signal[0].copy(), 1 / signal, 1 / signal**2
    else:
        leads = block.leads(signal.copy())
        factor = 1 + (odds := np.exp(leads)).sum(axis=0)
        rivals = odds / factor if factor.max() < np.inf else np.exp(leads + log_probability(block))
        if len(signal) == 1:
            error, weight = rivals * (block.chosen[1] - block.chosen[0]), rivals / factor
        else:
            weight = rivals + block.chosen / factor
            error = block.chosen - weight
    error, weight = (block.blank(each, 0)[:, :, 0] for each in (error, weight))

    def terms(moves: Array, k: int) -> Array:
        rises, near = np.einsum("otipg,otg->pig", moves, error), moves[:, :, :k]
        if len(moves) > 1:  # What all the options' utilities share makes no difference.
            near = near - np.einsum("otipg,otg->tipg", near, weight)
        bends = np.einsum("otipg,otjpg->ijpg", near, near * weight[:, :, None, None])
        return np.hstack([rises, bends.reshape(k * k, *moves.shape[3:]).swapaxes(0, 1)]).reshape(
            -1, moves.shape[4]
        )

    return log_product(block, FIRST, factor), terms
