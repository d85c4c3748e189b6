import itertools

import numpy as np
import pandas as pd
import pytest
from shopper import NEW, shop

from helpers import DataError
from helpers.notifications import PrefMiner, simulate_study
from helpers.notifications.rules import evidence

STUDY = simulate_study(4, days=18, rng=0).log
OWN = STUDY[STUDY["user"] == STUDY.query("response == 'dismiss'")["user"].mode()[0]]
MODES = pytest.mark.parametrize("mode", [{}, {"confidence": 0.8}], ids=["precision", "confidence"])


@MODES
def test_it_predicts_and_explains(mode):
    miner = PrefMiner(**mode).fit(shop())
    assert miner.predict(NEW).tolist() == [True, False, False] and list(miner.predict(NEW).index) == [7, 7, 9]
    why = miner.explain(NEW).tolist()
    assert (
        why[0] == "Hide “Shop: offer, sale” at work: you dismissed 23 of 24"
        and "nothing seen before" in why[2]
    )


@MODES
def test_reminders_are_never_hidden_and_a_bare_log_works(mode):
    alarms = shop().assign(app="Alarm", response="dismiss")
    miner = PrefMiner(**mode).fit(pd.concat([shop(), alarms]))
    assert not miner.predict(alarms).any() and "reminders" in miner.explain(alarms)[0]
    assert PrefMiner(**mode).fit(alarms).rules.empty and not PrefMiner(**mode).fit(alarms).predict(NEW).any()
    bare = shop()[["time", "location", "response"]][:44]
    assert PrefMiner(**mode).fit(bare).predict(bare).equals(bare["location"].eq("work").rename("hidden"))


def test_evidence_is_shared_within_an_app():
    def titles(app, response, words, n):
        return pd.DataFrame(
            [(app, word, response) for word in words] * n, columns=["app", "title", "response"]
        )

    def expected(app):
        parts = [
            titles("Game", "dismiss", ["coins", "energy", "gems"], 15),
            titles("Chat", "accept", ["hello", "photo", "voice"], 15),
        ]
        log = pd.concat(
            [*parts, titles("Game", "accept", ["coins"], 1), titles(app, "dismiss", ["prize"], 2)]
        )
        log["time"] = pd.date_range("2025-03-03", periods=4)[log.groupby("title").cumcount() % 4]
        rules = PrefMiner([], precision=0.6).fit(log).rules.set_index("type")
        return rules["expected"].get(f"{app}: prize", 0)

    assert expected("Game") > 0.9 > expected("Chat")


def test_messages_on_the_tree_match_brute_force():
    """One parent with two children, each of which shares its rate or draws its own."""
    rates, habits, own = evidence.RATES, np.random.default_rng(0).dirichlet(np.ones(17)), 0.3
    like = np.exp(evidence.log_likelihoods(np.array([3, 1]), np.array([4, 5])))
    prior = habits[:, None] * own / (1 - own)
    message = evidence._up(like, prior)
    parent = message.prod(axis=1) * habits
    parent = parent[:, None] / parent.sum()
    weights = np.zeros(17)
    for p, a, b in itertools.product(range(17), repeat=3):
        chance = habits[p] * np.prod([(1 - own) * (child == p) + own * habits[child] for child in (a, b)])
        weights[a] += chance * rates[a] ** 3 * (1 - rates[a]) * rates[b] * (1 - rates[b]) ** 4
    posterior = sum(evidence._down(parent, message, prior)) * like
    np.testing.assert_allclose(posterior[:, 0], weights / weights.sum())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: PrefMiner(precision=90), "Did you mean 0.9"),
        (lambda: PrefMiner(precision=0.9, confidence=0.8), "not both"),
        (lambda: PrefMiner().fit(STUDY), "for one person"),
        (lambda: PrefMiner().predict(NEW), "Call `fit` first"),
        (lambda: PrefMiner(["place"]).fit(OWN), "no column 'place'"),
        (lambda: PrefMiner(language="klingon").fit(OWN), "`language` must be one of"),
    ],
)
def test_bad_use_gets_its_cause(call, message):
    with pytest.raises(DataError, match=message):
        call()
