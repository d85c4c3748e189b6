"""Choosing rules that, together, can be expected to deliver a precision on later days."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Array, expit, logit
from .columns import Typed, joint_codes
from .evidence import expected_dismissal
from .lasting import CUTS, FEWEST_DAYS, History, ahead, doubt, weights
from .rule import Rule

LEEWAY = 0.15  # No rule may be expected to fall further below the precision, or to err twice as often.
MOST_TOGETHER = 16_000  # Rows times sets of context. Past this, working side by side only costs memory.


def trusted(logs: Sequence[Typed], precision: float, most: int) -> list[list[Rule]]:
    """For each person's log, the rules to hide by, of up to `most` conditions."""
    half, sets = len(logs) // 2, 2 ** (len(logs[0].codes) - 1)
    if half and sets * sum(len(log.day) for log in logs) > MOST_TOGETHER:
        return trusted(logs[:half], precision, most) + trusted(logs[half:], precision, most)
    history, found = History(logs), [list[Rule]() for _ in logs]
    if history.days.max() < FEWEST_DAYS:
        return found
    weight, swing = weights(history)
    known = history.day < np.outer(CUTS, history.days).round()[:, history.who]
    key, example = joint_codes([*history.codes, history.dismissed])
    evidence = np.array([np.bincount(key, weight * rows) for rows in known])
    distinct = history.codes[:, example], history.dismissed[example]
    said, used = expected_dismissal(*distinct, evidence, history.app, history.owner, most)
    margin = doubt(history, said[:, key], weight * ~known / (~known).sum(axis=0).clip(1), swing, precision)
    rate = expit(logit(said[-1, key]) - margin[history.who])

    # The candidates are the types, or their parts. One with a missing condition can be no rule.
    rule, example = joint_codes(np.where(used[:, history.codes[0]], history.codes, -1))
    codes, whose = history.codes[:, example], history.who[example]
    counts = np.array([np.bincount(rule, counted) for counted in (None, history.dismissed, rate)])
    counts[2] = counts[0] * ahead(history, weight, rule, whose, counts[2] / counts[0])
    whole = ((codes >= 0) | ~used[:, codes[0]]).all(axis=0)
    sound = whole & (2 * counts[1] > counts[0]) & np.isfinite(margin)[whose]
    names = np.concatenate([log.labels[0][:-1] for log in logs])
    for group in _surest(codes[0], whose, counts[0], counts[2] * sound, precision):
        log, own = logs[who := whose[group[0]]], codes[:, group[0]]
        features = used[:, own[0]].nonzero()[0][1:] if len(group) == 1 else ()
        context = tuple(log.labels[feature][own[feature]] for feature in features)
        matches, dismissed, hits = counts[:, group].sum(axis=1).tolist()
        shares = matches / len(log.day), dismissed / matches, hits / matches
        found[who].append(Rule(names[own[0]], context, "dismiss", int(matches), *shares))
    return found


def _surest(kind: Array, whose: Array, matches: Array, hits: Array, precision: float) -> Iterator[list[int]]:
    """Candidates from the surest down, while all that a person's hide is expected to meet `precision`.

    Sure ones make room for a few that fall short of it, within `LEEWAY`. Where every part of a type is
    taken, they come together, since one rule can say so.
    """
    floor, order = max(0.5, precision - min(LEEWAY, 1 - precision)), np.argsort(-hits / matches, stable=True)
    gains, spare, taken = hits - precision * matches, np.zeros(whose[-1] + 1), defaultdict(list)
    for n in order[(hits > floor * matches)[order]].tolist():
        if spare[whose[n]] + gains[n] >= 0:
            spare[whose[n]] += gains[n]
            taken[kind[n]].append(n)
    parts = np.bincount(kind)
    for own, some in taken.items():
        yield from [some] if len(some) == parts[own] else [[n] for n in some]
