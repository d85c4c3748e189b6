"""Choosing rules that, together, can be expected to deliver a precision on later days."""

import numpy as np
from scipy.special import expit, logit

from .counting import Array, joint_codes
from .lasting import History, ahead, doubt

LEEWAY = 0.15  # No rule may be expected to fall further below the precision, or to err twice as often.


def trusted(history: History, app: Array, total: int, precision: float, max_context: int) -> dict[str, Array]:
    """The rules to hide by, in the form that `mining.supported` gives, with each one's `expected` precision.

    Rules are taken from the surest down, while all that they hide is expected to meet `precision`.
    Sure rules make room for a few that fall short of it, within `LEEWAY`.
    """
    codes, counts = np.zeros((0, len(history.codes)), int), np.zeros((3, 0))
    if np.isfinite(margin := doubt(history, app, precision, max_context)):
        codes, counts, whole = _candidates(history, app, margin, max_context)
        keep, spare = np.zeros(len(codes), bool), 0.0
        for rule in np.argsort(-counts[2] / counts[0], kind="stable"):
            matches, dismissed, hits = counts[:, rule]
            likely = (
                hits > max(0.5, precision - min(LEEWAY, 1 - precision)) * matches and 2 * dismissed > matches
            )
            if whole[rule] and likely and spare + hits - precision * matches >= 0:
                keep[rule], spare = True, spare + hits - precision * matches
        # Where every context of a type is hidden, one rule says so.
        partly = np.isin(codes[:, 0], codes[~keep, 0]) | (np.bincount(codes[:, 0]) < 2)[codes[:, 0]]
        codes[~partly, 1:] = -1
        codes, counts, _ = _added(codes[keep], counts[:, keep])
    matches, dismissed, hits = counts
    rules = {
        "codes": codes,
        "dismiss": np.ones(len(codes), bool),
        "matches": matches,
        "support": matches / total,
    }
    return rules | {"confidence": dismissed / matches, "expected": hits / matches}


def _candidates(history: History, app: Array, margin: float, max_context: int) -> tuple[Array, Array, Array]:
    """Each type, or its parts: codes; matches, dismissals and expected hits; and if no context is missing."""
    rate, features = history.forecast(history.days, app, max_context)
    used = np.zeros((len(app), len(history.codes)), bool)
    for kind, some in enumerate(features):
        used[kind, [0, *some]] = True
    rows = np.array([np.ones(len(rate)), history.dismissed, expit(logit(rate) - margin)])
    codes, counts, rule = _added(np.where(used[history.codes[0]], history.codes.T, -1), rows)
    counts[2] = counts[0] * ahead(history, rule, counts[2] / counts[0])
    return codes, counts, np.asarray(~(used[codes[:, 0]] & (codes < 0)).any(axis=1))


def _added(codes: Array, counts: Array) -> tuple[Array, Array, Array]:
    """The distinct rows of `codes`, the sums of the `counts` of each, and which of them each row is."""
    key = joint_codes(codes.T, len(codes))
    sums = np.array([np.bincount(key, count) for count in counts])
    return codes[np.unique(key, return_index=True)[1]], sums, key
