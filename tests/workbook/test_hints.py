"""Hints for mistakes that no author listed, on exercises that list none."""

import json
import math
import re

import numpy as np
import pytest

from workbook.checking.arguments import encode
from workbook.checking.verdicts import PASSED, judge
from workbook.labs import keys

EDGES = {"there is one reward": ([0.3], 0.5), "alpha is 0": ([0.2, 0.9, 0.4], 0.0)}


def verdict(right, given, seed=0, **settings):
    """On twelve ordinary cases of (x, alpha), and two edge cases."""
    rng = np.random.default_rng(seed)
    ordinary = [(rng.uniform(0.1, 0.9, rng.integers(3, 9)), rng.uniform(0.1, 0.9)) for _ in range(12)]
    key = {"name": "f", "points": 2, "tolerance": 1e-6, "random": False, "probe": None, "looks_at": ""}
    key |= {"hints": [], "groups": []} | settings
    for name, when, cases in (("ordinary", [""] * 12, ordinary), ("edge", list(EDGES), EDGES.values())):
        cases = [[["x", encode(np.array(x))], ["alpha", alpha]] for x, alpha in cases]
        key["groups"].append({"name": name, "points": 1, "when": when, "cases": cases, "mistakes": []})
    for group, found in zip(key["groups"], keys.outcomes(key, right), strict=True):
        group["right"] = found
    return judge(key, given if isinstance(given, list) else keys.outcomes(key, given))


def score(x, alpha):
    return np.log(x).mean() - alpha


def values(x, alpha, start=0.5, late=False):
    found = [start]
    for reward in x:
        found.append(found[-1] + alpha * (reward - found[-1]))
    return np.array(found[1:] if late else found[:-1])


def table(x, alpha):
    return np.outer(x, [alpha, 1])


def shares(x, alpha):
    return x / x.sum()


def record(x, alpha):
    return {"mean": x.mean(), "top": alpha * x.max()}


def above(x, alpha):
    return sorted(x[x > alpha / 3].tolist())


def overwritten(x, alpha):
    alpha = 0.1
    return score(x, alpha)


def in_place(x, alpha):
    x.sort()
    return values(x, alpha)


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        (score, lambda x, alpha: -score(x, alpha), "wrong sign"),
        (score, lambda x, alpha: 2 * score(x, alpha), "same factor"),
        (score, lambda x, alpha: score(x, alpha) + 0.7, "too high by the same amount"),
        (score, lambda x, alpha: len(x) * score(x, alpha), "length of `x`. Is it a sum where a mean"),
        (score, lambda x, alpha: score(x, alpha) / len(x), "divided by the length of `x`"),
        (score, lambda x, alpha: score(x, alpha) * len(x) / (len(x) - 1), "n and n - 1"),
        (score, lambda x, alpha: math.exp(score(x, alpha)), "before a logarithm"),
        (score, lambda x, alpha: score(x, alpha) / math.log(10), "base-10"),
        (score, lambda x, alpha: round(score(x, alpha), 3), "rounded"),
        (score, lambda x, alpha: np.log(x).mean() - 0.3, "never uses the `alpha`"),
        (score, overwritten, "never uses the `alpha`"),
        (score, lambda x, alpha: 0 * alpha * len(x) - 1, "whatever the arguments"),
        (score, lambda x, alpha: print(score(x, alpha)), "prints, but returns nothing"),
        (score, lambda x, alpha: score(x, alpha) if len(x) > 5 else None, "On some paths"),
        (score, lambda x, alpha: np.log(x) - alpha, "asks for a number"),
        (score, lambda x, alpha: f"{score(x, alpha)}", "is text"),
        (score, lambda x, alpha: np.log(x.mean()) - alpha, "too high whenever"),
        (score, lambda x, alpha: math.log(x) - alpha, "got a whole array"),
        (score, lambda x, alpha: score(x, alpha or 1), "when alpha is 0. What"),
        (score, lambda x, alpha: score(x, alpha) + 0 * x[1], "when there is one reward.*past the end"),
        (values, lambda x, alpha: values(x, alpha, late=True), "one place too early"),
        (values, lambda x, alpha: values(x, alpha)[::-1], "reverse order"),
        (values, lambda x, alpha: values(x, alpha)[1:], "lacks its first value"),
        (values, lambda x, alpha: [*values(x, alpha), 0], "extra last value"),
        (values, lambda x, alpha: values(x, alpha) / values(x, alpha).sum(), "right proportions"),
        (
            values,
            lambda x, alpha: values(x * (1 + 0.5 * np.sin(9 * x) * (np.arange(len(x)) > 0)), alpha),
            "first goes wrong at index 2",
        ),
        (values, lambda x, alpha: (v for v in values(x, alpha)), "Turn it into a list"),
        (values, in_place, "changes `x`"),
        (shares, lambda x, alpha: x / (x.sum() + x * alpha), "do not add up to 1"),
        (table, lambda x, alpha: table(x, alpha).T, "transposed"),
        (
            record,
            lambda x, alpha: record(x, alpha) | {"mean": x.sum()},
            "'top' right.*'mean' is too large by",
        ),
        (record, lambda x, alpha: {"mean": x.mean(), "max": alpha}, "'max' where it should have 'top'"),
        (record, lambda x, alpha: list(record(x, alpha).values()), "no labels"),
        (above, lambda x, alpha: x[x > alpha / 3], "wrong order"),
        (above, lambda x, alpha: set(above(x, alpha)), "a set"),
        (above, lambda x, alpha: above(x, 3 * alpha), "leaves some out"),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_a_general_mistake_is_named(right, wrong, words, seed):
    assert re.search(words, verdict(right, wrong, seed).hint)


def test_tiny_numbers_are_not_taken_for_a_constant_factor():
    assert "factor" not in verdict(values, lambda x, alpha: 1e-12 * values(x, alpha, late=True)).hint


def test_noise_gets_no_hint():
    noise = np.random.default_rng(0)
    hints = [
        verdict(score, lambda x, alpha: score(x, alpha) + noise.normal(), seed).hint for seed in range(30)
    ]
    assert sum(map(bool, hints)) <= 1


def test_a_right_answer_that_changes_its_input_passes_with_a_remark():
    found = verdict(above, lambda x, alpha: x.sort() or above(x, alpha))
    assert found.status == PASSED and "changes `x`" in found.hint
    assert verdict(above, above).hint == ""


def test_a_secret_case_gives_no_hint_but_the_name_of_an_edge_case():
    assert verdict(score, lambda x, alpha: 0 * alpha * len(x) - 1, secret=True).hint == ""
    assert "alpha is 0" in verdict(score, lambda x, alpha: score(x, alpha or 1), secret=True).hint


def test_any_reply_at_all_gets_a_verdict():
    rng = np.random.default_rng(0)
    names = ["dict", "Series", "DataFrame", "tuple", "set", "object", "value", "changed", "unused", "error"]

    def junk(depth):
        kind = rng.integers(4 if depth else 1)
        if kind == 0:
            return [None, "a", 0, 1.5, math.nan, math.inf, 10**400, True][rng.integers(8)]
        if kind == 1:
            return [junk(depth - 1) for _ in range(rng.integers(4))]
        pairs = [[junk(0), junk(depth - 1)] for _ in range(rng.integers(3))]
        return {str(rng.choice(names)): pairs if kind == 2 else junk(depth - 1)}

    for trial in range(300):
        reply = {"value": junk(3), str(rng.choice(names)): junk(1)}
        replies = [[reply if trial % 2 else {"value": junk(3)} for _ in range(n)] for n in (12, 2)]
        right = [score, values, table, record, above][trial % 5]
        assert verdict(right, json.loads(json.dumps(replies))).points == 0
