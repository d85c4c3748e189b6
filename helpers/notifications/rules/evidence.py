"""How likely each notification is to be dismissed, with evidence shared up and down a tree.

The tree is person, app, type, context. Each app either shares the person's dismissal rate or has a
habit of its own, and so does each type within its app. A type may also be split by some context,
and each part then shares the type's rate or has its own. Rates lie on a grid, so the tree's
posterior is exact. What this person's habits look like, how often they differ, which context
matters and what it does to other types are learnt by expectation-maximisation.
"""

import heapq
import math

import numpy as np
import pandas as pd
from scipy.special import betaln, expit

from .counting import Array, Cells, Counted, joint_codes

# Spaced more closely near 0 and 1, so that equal weights on them are Jeffreys' prior.
RATES = np.sin(np.linspace(0.12, np.pi / 2 - 0.12, 17)) ** 2
EVEN = np.full(len(RATES), 1 / len(RATES))
MAX_SPLITS, ROUNDS = 24, 8
GUESS = 4  # What is assumed before seeing a log counts as this many types.
WORTH_A_SPLIT = 0.15  # A split this probable is used. Its parts are joined again if all are hidden.


def _splits(counted: Counted, max_context: int) -> tuple[list[Cells], Array]:
    """The plain types, then the most promising ways to split them; and each one's prior probability."""
    features = len(counted.codes) - 1

    def prior(cells: Cells) -> float:
        size = len(cells.features)
        return [0.6, 0.34, 0.05, 0.01, 0.002, 0.0004][size] / math.comb(features, size)

    def promise(cells: Cells) -> float:
        kept = cells.matches - cells.dismissed
        fit = betaln(cells.dismissed + 1, kept + 1).sum() + np.log(2) * cells.matches.sum()
        return float(fit + np.log(prior(cells)))

    every = counted.cells(max_context)
    splits = [next(every), *heapq.nlargest(MAX_SPLITS, every, key=promise)]
    priors = np.array([prior(cells) for cells in splits])
    return splits, priors / priors.sum()


def normalised(logs: Array, axes: int | tuple[int, ...] = -1) -> tuple[Array, Array]:
    """Weights that sum to 1, and the logarithm of what they summed to."""
    top = logs.max(axis=axes, keepdims=True)
    weights = np.exp(logs - top)
    total = weights.sum(axis=axes, keepdims=True)
    return weights / total, top + np.log(total)


def _summed(values: Array, owner: Array, size: int) -> Array:
    cells = (owner[:, None] * len(RATES) + np.arange(len(RATES))).ravel()
    return np.bincount(cells, values.ravel(), size * len(RATES)).reshape(size, -1)


def _up(logs: Array, habits: Array, own: Array | float) -> tuple[Array, Array, Array]:
    """From each child's log-likelihood by rate: its log-likelihood by its parent's rate, the chance
    that it shares that rate, and its posterior if it does not."""
    alone, fresh = normalised(logs + np.log(habits))
    with np.errstate(divide="ignore"):
        shares = np.log1p(-own) + logs
        message = np.logaddexp(shares, np.log(own) + fresh)
    return message, np.exp(shares - message), alone


def _down(parent: Array, shares: Array, alone: Array) -> tuple[Array, Array]:
    """Each child's posterior, and the part of it that is a habit of its own."""
    own = (parent * (1 - shares)).sum(axis=1, keepdims=True) * alone
    return parent * shares + own, own


def _leaves(counted: Counted, splits: list[Cells], types: int) -> tuple[Array, Array, Array]:
    """Each row's leaf in each split; each leaf's type and split, as one code; and its context, as a code.

    A row that lacks a split's context joins a spare leaf of its type.
    """
    n, offset, owners, contexts = len(splits), 0, [], []
    leaf = np.empty((n, len(counted.matches)), int)
    for number, cells in enumerate(splits):
        leaf[number] = offset + len(cells.matches) + counted.codes[0]
        leaf[number, cells.rows] = offset + cells.cell
        offset += len(cells.matches) + types
        owners.append(n * np.append(cells.values[:, 0], np.arange(types)) + number)
        context = joint_codes(cells.values.T[1:], len(cells.matches))
        contexts.append(n * np.append(context + 1, np.zeros(types, int)) + number)
    used, place = np.unique(leaf.ravel(), return_inverse=True)
    return place, np.concatenate(owners)[used], pd.factorize(np.concatenate(contexts)[used])[0]


def log_likelihoods(dismissed: Array, matches: Array) -> Array:
    """The log-likelihood of each count, at each of the `RATES`."""
    return np.multiply.outer(dismissed, np.log(RATES)) + np.multiply.outer(
        matches - dismissed, np.log1p(-RATES)
    )


def expected_dismissal(counted: Counted, app: Array, max_context: int) -> tuple[Array, list[tuple[int, ...]]]:
    """Each counted row's expected dismissal rate; and for each type code, the features that split it.

    `app` is each type code's app, as a code.
    """
    splits, guess = _splits(counted, max_context)
    n, types = len(splits), len(app)
    leaf, owner, context = _leaves(counted, splits, types)
    logs = log_likelihoods(
        *(np.bincount(leaf, np.tile(count, n)) for count in (counted.dismissed, counted.matches))
    )
    is_split = (owner % n > 0)[:, None]

    habits, leaf_habits, chances, fits = EVEN, EVEN, guess, []
    own_app, own_type, own_leaf = 0.5, 0.5, 0.6 * is_split
    for _ in range(ROUNDS):
        from_leaves, *leaf_link = _up(logs, leaf_habits, own_leaf)
        by_split = _summed(from_leaves, owner, types * n).reshape(types, n, -1) + np.log(chances)[:, None]
        split, type_logs = normalised(by_split, 1)
        from_types, *type_link = _up(type_logs[:, 0], habits, own_type)
        from_apps, *app_link = _up(_summed(from_types, app, app.max() + 1), habits, own_app)
        person, fit = normalised(from_apps.sum(axis=0) + np.log(habits))
        fits.append(fit)

        app_rates, app_own = _down(person, *app_link)
        type_rates, type_own = _down(app_rates[app], *type_link)
        joint = split * type_rates[:, None]
        leaf_rates, leaf_own = _down(joint.reshape(types * n, -1)[owner], *leaf_link)

        seen = person + app_own.sum(axis=0) + type_own.sum(axis=0) + leaf_own.sum(axis=0)
        habits = (seen + 2 * GUESS * EVEN) / (seen.sum() + 2 * GUESS)
        chances = (joint.sum(axis=(0, 2)) + GUESS * guess) / (types + GUESS)
        own_app, own_type = ((own.sum() + 0.5) / (len(own) + 1) for own in (app_own, type_own))
        here = _summed(leaf_own, context, context.max() + 1)
        differed, tried = (
            here.sum(axis=1, keepdims=True),
            np.bincount(context, leaf_rates.sum(axis=1))[:, None],
        )
        leaf_habits = ((here + habits) / (differed + 1))[context]
        own_leaf = ((differed + 0.6) / (tried + 1))[context] * is_split

    expected = (leaf_rates @ RATES)[leaf].reshape(n, -1).sum(axis=0)
    # At even odds, the person has no habits at all. The first round learnt nothing, so it is a fair rival.
    same, alike = normalised(log_likelihoods(counted.dismissed.sum(), counted.matches.sum()) + np.log(EVEN))
    expected += expit(alike - fits[0]) * (same @ RATES - expected)
    probable = joint.sum(axis=2)
    probable[:, 0] = WORTH_A_SPLIT
    return expected, [splits[best].features for best in probable.argmax(axis=1)]
