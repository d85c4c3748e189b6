"""Which option was best on each real trial, where that reversed at other times for each person.

This is a hidden Markov model. One option is best, and gives a good reward more often than the rest do. On
each trial there is some chance of a switch, which picks the best option afresh.
"""

import numpy as np

from .engine.games import Games
from .model import Array

ROUNDS = 12
LONGEST = 500  # Longer games are followed in pieces, side by side.
Links = list[tuple[slice, slice]]


def best_options(games: Games) -> tuple[Array, Array]:
    """For each answered trial: a likely best option, and the reward to expect from the other trials.

    The best options are one draw from all the courses that the rewards allow. Their average would be
    smoother than any real task.
    """
    order, links = _side_by_side(games)
    reward, chosen = games.reward[order], games.choice[order] == np.arange(games.options)[:, None]
    paid, good = ~np.isnan(reward), reward > np.nanmean(reward)
    high, low, switch, backwards = 0.75, 0.25, 0.1, [link[::-1] for link in reversed(links)]
    for _ in range(ROUNDS):  # Expectation and maximisation
        # The trial's reward is this many times likelier if the choice was best than if not.
        ratio = np.where(good, high / low, np.where(paid, (1 - high) / (1 - low), 1))
        evidence = 1 + chosen * (ratio - 1)
        before, after = _carried(evidence, links, switch), _carried(evidence, backwards, switch)
        others, ahead = before * after, evidence * after
        total = (others * evidence).sum(axis=0)
        was_best = (others * chosen).sum(axis=0) * ratio / total
        high, low = ((share @ good + 1) / (share @ paid + 2) for share in (was_best, 1 - was_best))
        switch *= (ahead.mean(axis=0) / total).mean()
    means = [np.average(reward[paid], weights=share[paid]) for share in (1 - was_best, was_best)]
    expected = np.interp((others * chosen).sum(axis=0) / others.sum(axis=0), [0, 1], means)
    ahead /= np.random.default_rng(0).exponential(size=ahead.shape)  # The largest is then a fair draw.
    best, back = (ahead * _carried(ahead, links, switch, pick=True)).argmax(axis=0), np.argsort(order)
    return best[back], expected[back]


def _side_by_side(games: Games) -> tuple[Array, Links]:
    """An order with all first trials, then all second ones, and so on; and which stretch leads to which."""
    step = (np.arange(len(games.row)) - games.edges[:-1].repeat(np.diff(games.edges))) % LONGEST
    piece, count = np.cumsum(step == 0), np.bincount(step)
    starts = count.cumsum() - count
    links = [
        (slice(a, a + n), slice(b, b + n)) for a, b, n in zip(starts, starts[1:], count[1:], strict=False)
    ]
    return np.lexsort((-np.bincount(piece)[piece], step)), links


def _carried(evidence: Array, links: Links, switch: float, pick: bool = False) -> Array:
    """Options x trials: the chance of being best, given the trials that lead here, or the last `pick`."""
    belief = np.full(evidence.shape, 1 / len(evidence))
    for last, now in links:
        known = belief[:, last] * evidence[:, last]
        known = known == known.max(axis=0) if pick else known / known.sum(axis=0)
        belief[:, now] = (1 - switch) * known + switch / len(evidence)
    return belief
