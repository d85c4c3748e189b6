"""How likely each notification is to be dismissed, with evidence shared up and down a tree.

The tree is person, app, type, context. Each app either shares the person's dismissal rate or has a
habit of its own, and so does each type within its app. A type may also be split by some context,
and each part then shares the type's rate or has its own. Rates lie on a grid, so the tree's
posterior is exact. What this person's habits look like, how often they differ, which context
matters and what it does to other types are learnt by expectation-maximisation.
"""

import heapq
import math
from collections.abc import Callable
from itertools import chain, combinations, islice

import numpy as np

from ...arrays import Array, expit, logit
from ...errors import check_count
from .columns import joint_codes
from .counting import Counted

# Spaced more closely near 0 and 1, so that equal weights on them are Jeffreys' prior.
RATES = np.sin(np.linspace(0.12, np.pi / 2 - 0.12, 17)) ** 2
EVEN, ODDS, MISSES = 1 / len(RATES), logit(RATES), np.log1p(-RATES)
MAX_SPLITS, ROUNDS, FORECASTS = 24, 8, 3
GUESS = 4  # What is assumed before seeing a log counts as this many types.
WORTH_A_SPLIT = 0.15  # A split this probable is used. Its parts are joined again if all are hidden.


def _splits(codes: Array, dismissed: Array, weights: Array, most: int) -> dict[tuple[int, ...], list[float]]:
    """One person's plain types, then the most promising ways to split them; with each forecast's prior."""
    features = range(1, len(codes))

    def prior(split: tuple[int, ...]) -> float:
        return [0.6, 0.34, 0.05, 0.01, 0.002, 0.0004][len(split)] / math.comb(len(features), len(split))

    def promising(weight: Array) -> list[tuple[int, ...]]:
        from scipy.special import betaln

        promise: dict[tuple[int, ...], float] = {}
        # A trace of weight keeps a place for the rows that a forecast does not learn from.
        for cells in islice(Counted(codes, dismissed, weight + 1e-9).cells(most), 1, None):
            fits = np.bincount(cells.last, betaln(*cells.hits + 1) + np.log(2) * cells.matches)
            promise |= {(*cells.used[1:], last): fits[last] for last in np.unique(cells.last).tolist()}
        return heapq.nlargest(MAX_SPLITS, promise, lambda split: promise[split] + math.log(prior(split)))

    if sum(math.comb(len(features), n + 1) for n in range(most)) <= MAX_SPLITS:
        every = (split for n in range(most) for split in combinations(features, n + 1))
        chosen = [[split for split in every if (codes[list(split)] >= 0).all(axis=0).any()]] * len(weights)
    else:
        chosen = list(map(promising, weights))
    splits = chain([()], *reversed(chosen))
    return {split: [prior(split) * (split in [(), *own]) for own in chosen] for split in splits}


def log_likelihoods(dismissed: Array, matches: Array) -> Array:
    """The log-likelihood of some counts, with a first axis for the rate."""
    return np.multiply.outer(ODDS, dismissed) + np.multiply.outer(MISSES, matches)


def scaled(logs: Array) -> tuple[Array, Array]:
    """Each likelihood as a share of that at the best rate; and the logarithm of that best."""
    top = logs.max(axis=0)
    return np.exp(logs - top), top


def _adder(owner: Array, size: int, most: int = len(RATES)) -> Callable[[Array], Array]:
    """A function that sums the last axis into `size` owners. Before it come up to `most` x forecasts."""
    cells = np.add.outer(np.arange(most * FORECASTS) * size, owner).ravel()

    def add(values: Array) -> Array:
        shape = *values.shape[:-1], size
        return np.bincount(cells[: values.size], values.ravel(), math.prod(shape)).reshape(shape)

    return add


def _up(like: Array, prior: Array) -> Array:
    """From a child's likelihood by its own rate, that by its parent's.

    `prior` is the odds that it has a habit of its own at each rate, against sharing its parent's rate.
    """
    return like + np.einsum("r...,r...", prior, like)


def _down(parent: Array, message: Array, prior: Array) -> tuple[Array, Array]:
    """From a parent's posterior and a child's `_up`, the child's posterior over its likelihood: the part in
    which it shares the parent's rate, and that in which it has a habit of its own."""
    shared = parent / message
    return shared, shared.sum(axis=0) * prior


def _ways(found: list[dict[tuple[int, ...], list[float]]], columns: int) -> tuple[Array, Array]:
    """Everyone's `_splits` as arrays: columns x splits x people, where used; and forecasts x the same."""
    used = np.zeros((columns, max(map(len, found)), len(found)), bool)
    priors = np.zeros((FORECASTS, *used.shape[1:]))
    for who, splits in enumerate(found):
        for place, (split, prior) in enumerate(splits.items()):
            used[[0, *split], place, who], priors[:, place, who] = True, prior
    return used, priors / priors.sum(axis=1, keepdims=True)


def _leaves(codes: Array, who: Array, used: Array, types: int) -> tuple[Array, Array, Array, Array]:
    """Each row's leaf in each split after the plain one, end to end; each leaf's place in splits x types, and
    its context; and each context's person. A row that lacks a split's context has a spare leaf of its type.
    """
    used = used[1:, 1:, who]
    split, row = np.indices(used.shape[1:]).reshape(2, -1)
    known = ~(used & (codes[1:, None] < 0)).any(axis=0)
    values = (np.where(own & known, column, -1).ravel() for own, column in zip(used, codes[1:], strict=True))
    context, example = joint_codes(chain([who[row], split], values))
    leaf, first = joint_codes([codes[0, row], context])
    return leaf, (split[first] + 1) * types + codes[0, row[first]], context[first], who[row[example]]


@np.errstate(divide="ignore")  # A split that a forecast did not choose has no chance in it.
def expected_dismissal(
    codes: Array, dismissed: Array, weights: Array, app: Array, owner: Array, most: int
) -> tuple[Array, Array]:
    """Forecasts x rows: the expected dismissal rate. And columns x types: those that split it in the last.

    `codes` is (type, each feature) x rows. Each type has an `app`, and each app an `owner`. Each forecast has
    its own `weights` for the rows. People's trees are apart, and are only worked out side by side, in arrays
    of rates x forecasts x leaves, types, apps or people.
    """
    check_count("max_context", most, 0, 5)
    kind, person, people = codes[0], owner[app], owner[-1] + 1
    rows = np.equal.outer(range(people), who := person[kind])
    found = [_splits(codes[:, own], dismissed[own], weights[:, own], most) for own in rows]
    used, guess = _ways(found, len(codes))
    leaf, part, context, context_owner = _leaves(codes, who, used, len(app))
    counts, splits = np.array([weights * dismissed, weights]), used.shape[1]
    plain = log_likelihoods(*_adder(kind, len(app), 2)(counts))
    leaf_like, top = scaled(log_likelihoods(*_adder(leaf, len(part), 2)(np.tile(counts, splits - 1))))
    by_part, by_app = _adder(part, splits * len(app)), _adder(app, len(owner))
    by_context = _adder(context, len(context_owner))
    apps, types, contexts = (np.eye(people)[own] for own in (owner, person, context_owner))
    n_apps, n_types = apps.sum(axis=0), types.sum(axis=0)

    habits, chances = np.full((len(RATES), FORECASTS, people), EVEN), guess
    app_odds = type_odds = np.ones(people)
    odds = np.full((FORECASTS, len(contexts)), 1.5)
    context_prior = habits[..., :1] * odds
    for step in range(ROUNDS):
        app_prior, type_prior = (habits * app_odds).take(owner, 2), (habits * type_odds).take(person, 2)
        from_leaves = _up(leaf_like, leaf_prior := context_prior.take(context, 2))
        scale = by_part(top - np.log1p(odds).take(context, 1)).reshape(FORECASTS, splits, -1)
        logs = by_part(np.log(from_leaves)).reshape(-1, *scale.shape) + (scale + np.log(chances)[..., person])
        logs[:, :, 0] += plain
        type_top = logs.max(axis=0).max(axis=1)
        by_split = np.exp(logs - type_top[:, None])
        from_types = _up(type_like := by_split.sum(axis=2), type_prior)
        app_like, app_top = scaled(by_app(np.log(from_types)))
        from_apps = _up(app_like, app_prior)
        logs = np.log(from_apps) @ apps + np.log(habits)
        total = np.logaddexp.reduce(logs)
        if not step:
            fit = total + app_top @ apps + type_top @ types - (n_apps + n_types) * np.log(2)

        of_people = np.exp(logs - total)
        shared, app_own = _down(of_people.take(owner, 2), from_apps, app_prior)
        shared, type_own = _down(((shared + app_own) * app_like).take(app, 2), from_types, type_prior)
        joint = by_split * (shared + type_own)[:, :, None]
        of_parts = joint.reshape(len(RATES), FORECASTS, -1)
        shared, leaf_own = _down(of_parts.take(part, 2), from_leaves, leaf_prior)
        probable = joint.sum(axis=0)
        if step == ROUNDS - 1:
            break

        here = by_context(leaf_own * leaf_like)
        in_apps, in_types = (app_own * app_like) @ apps, (type_own * type_like) @ types
        seen = of_people + in_apps + in_types + here @ contexts + 2 * GUESS * EVEN
        habits = seen / seen.sum(axis=0)
        chances = (probable @ types + GUESS * guess) / (n_types + GUESS)
        own_apps, own_types = in_apps.sum(axis=0) + 0.5, in_types.sum(axis=0) + 0.5
        app_odds, type_odds = own_apps / (n_apps + 1 - own_apps), own_types / (n_types + 1 - own_types)
        differed, tried = here.sum(axis=0), by_context(probable.reshape(FORECASTS, -1).take(part, 1))
        odds = (differed + 0.6) / (tried - differed + 0.4)
        context_prior = (here + habits.take(context_owner, 2)) * (odds / (differed + 1))

    in_leaves = (((shared + leaf_own) * leaf_like).T @ RATES)[leaf].reshape(-1, len(kind), FORECASTS)
    expected = (in_leaves.sum(axis=0) + (joint[:, :, 0].T @ RATES)[kind]).T
    # At even odds, a person has no habits at all. The first round learnt nothing, so it is a fair rival.
    same, top = scaled(plain @ types)
    alike, rate = expit(np.log(same.mean(axis=0)) + top - fit), (same.T @ RATES).T / same.sum(axis=0)
    expected += alike[:, who] * (rate[:, who] - expected)
    probable[-1, 0] = WORTH_A_SPLIT
    return expected, used[:, probable[-1].argmax(axis=0), person]
