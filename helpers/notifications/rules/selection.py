"""Choosing rules that, together, can be expected to deliver a precision on later days."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Array, expit, logit
from .columns import joint_codes
from .evidence import expected_dismissal
from .lasting import CUTS, FEWEST_DAYS, History, ahead, doubt, weights
from .rule import Rule, Typed

LEEWAY = 0.15  # No rule may be expected to fall further below the precision, or to err twice as often.


def trusted(logs: Sequence[Typed], precision: float, most: int) -> list[list[Rule]]:
    """For each person's log, the rules to hide by, of up to `most` conditions."""
    history, found = History.of(logs), [list[Rule]() for _ in logs]
    if history.days.max() < FEWEST_DAYS:
        return found
    weight, swing = weights(history)
    known = history.day < np.outer(CUTS, history.days).round()[:, history.who]
    key, example = joint_codes([*history.codes, history.dismissed])
    app, person = (
        np.concatenate([log.app for log in logs]),
        np.arange(len(logs)).repeat([len(log.app) for log in logs]),
    )
    evidence = np.array([np.bincount(key, weight * rows) for rows in known])
    said, used = expected_dismissal(
        history.codes[:, example], history.dismissed[example], evidence, app, person, most
    )
    tests = weight * ~known / (~known).sum(axis=0).clip(1)
    margin = doubt(history, said := said[:, key], tests, swing, precision)
    if np.isinf(margin).all():
        return found
    # The candidates are the types, or their parts.
    rule, example = joint_codes(np.where(used[:, history.codes[0]], history.codes, -1))
    codes, whose = history.codes[:, example], history.who[example]
    rate = expit(logit(said[-1]) - margin[history.who])
    matches, dismissed, hits = (np.bincount(rule, x) for x in (None, history.dismissed, rate))
    hits = matches * ahead(history, weight, rule, whose, hits / matches)
    sound = (
        ((codes >= 0) | ~used[:, codes[0]]).all(axis=0)
        & (2 * dismissed > matches)
        & np.isfinite(margin)[whose]
    )
    counts, names = (
        np.array([matches, dismissed, hits]).T,
        np.concatenate([log.labels[0][:-1] for log in logs]),
    )
    for group in _surest(codes[0], whose, matches, hits * sound, precision):
        log, own = logs[who := whose[group[0]]], codes[:, group[0]].tolist()
        features = used[:, own[0]].nonzero()[0][1:] if len(group) == 1 else ()
        context = tuple(log.labels[feature][own[feature]] for feature in features)
        met, right, hoped = counts[group].sum(axis=0).tolist()
        found[who].append(
            Rule(names[own[0]], context, "dismiss", int(met), met / len(log.day), right / met, hoped / met)
        )
    return found


def _surest(kind: Array, whose: Array, matches: Array, hits: Array, precision: float) -> Iterator[list[int]]:
    """Candidates from the surest down, while all that they hide is expected to meet `precision`.

    Sure ones make room for a few that fall short of it, within `LEEWAY`. Where every part of a type is
    taken, they come together, since one rule can say so.
    """
    floor, taken = max(0.5, precision - min(LEEWAY, 1 - precision)), defaultdict(list)
    order, gains, spare = (
        np.argsort(-hits / matches, kind="stable"),
        hits - precision * matches,
        defaultdict[int, float](float),
    )
    for n in order[(hits > floor * matches)[order]].tolist():
        if spare[whose[n]] + gains[n] >= 0:
            spare[whose[n]] += gains[n]
            taken[kind[n]].append(n)
    parts = np.bincount(kind)
    for own, some in taken.items():
        yield from [some] if len(some) == parts[own] else [[n] for n in some]
