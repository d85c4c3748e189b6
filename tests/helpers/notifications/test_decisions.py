import copy
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from shopper import NEW, shop

from helpers import DataError, datasets
from helpers.notifications import (
    BlackBox,
    PrefMiner,
    apply_rules,
    evaluate,
    field_study,
    mine_rules,
    read_log,
    simulate_study,
)

OWN = simulate_study(1, days=18, rng=2).log
MODES = pytest.mark.parametrize("mode", [{}, {"confidence": 0.8}], ids=["precision", "confidence"])
FORMAT_1 = Path(__file__).with_name("miner_format_1.json")
# These share words and stay apart, until a bridge joins two of them.
TITLES = ["rate purchase", "review purchase", "rate review order", "parcel order"]
BRIDGES = ["rate purchase review", "parcel order review"]
CONTEXT = {"location": ["home", "work"], "activity": ["still", "walking"]}
EVERY = (
    pd.MultiIndex.from_product([TITLES, *CONTEXT.values()], names=["title", *CONTEXT])
    .to_frame(index=False)
    .assign(app="Shop")
)


def some_log(rng, bridges):
    """New habits, in a new order. Some titles stay away, so words leave the vocabulary."""
    cells = EVERY[EVERY["title"].isin(rng.permutation(TITLES)[: rng.integers(3, 5)] if bridges else TITLES)]
    cells = pd.concat(
        [cells, *(EVERY[:4].assign(title=b) for b in BRIDGES if bridges and rng.random() < 0.3)]
    )
    chance = np.repeat(rng.choice([0.1, 0.6, 0.95], len(cells), p=[0.25, 0.15, 0.6]), 6)
    response = np.where(rng.random(len(chance)) < chance, "dismiss", "accept")
    return (
        cells.iloc[np.arange(len(chance)) // 6]
        .assign(response=response, time="2025-03-03")
        .sample(frac=1, random_state=rng)
    )


def matched(miner, rule):
    same = [EVERY[name] == rule[name] for name in CONTEXT if pd.notna(rule[name])]
    return set(np.flatnonzero(np.all([miner.types.assign(EVERY) == rule["type"], *same], axis=0)))


@pytest.mark.parametrize("bridges", [False, True], ids=["steady types", "types that merge and vanish"])
@pytest.mark.parametrize("seed", range(2))
def test_any_history_agrees_with_a_plain_model(seed, bridges, tmp_path):
    """The model is sets of notifications: each refusal's, and all ever accepted or refused."""
    rng = np.random.default_rng(seed)
    miner = PrefMiner(list(CONTEXT), confidence=0.6).fit(log := some_log(rng, bridges))
    refusals, consented, ever_refused = [], set(), set()
    for step in rng.choice(
        ["accept", "reject", "fit", "fit again", "save"], 30, p=[0.35, 0.25, 0.2, 0.1, 0.1]
    ):
        rules = miner.rules
        expected = rules["decision"].copy()
        if step == "fit":
            expected = miner.fit(log := some_log(rng, bridges)).rules["decision"]
        elif step == "fit again":
            miner.fit(log.sample(frac=1, random_state=rng) if not bridges else log)
        elif step == "save":
            miner.save(tmp_path / "m.json", overwrite=True)
            miner = PrefMiner.load(tmp_path / "m.json")
        else:
            number = rng.choice(rules.index[expected != ""])
            rows = matched(miner, rules.loc[number])
            if step == "reject":
                refusals.append(rows)
                ever_refused |= rows
            else:
                consented |= rows
                if expected[number] == "rejected":  # Only a change of mind lifts a refusal.
                    refusals = [some - rows for some in refusals]
            getattr(miner, step)(number)
            expected[number] = f"{step}ed"
        rules = miner.rules
        assert rules["decision"].tolist() == expected.tolist()
        would, hidden, filtered = (
            set(np.flatnonzero(some))
            for some in (
                apply_rules(rules, EVERY.assign(type=miner.types.assign(EVERY))),
                miner.predict(EVERY),
                miner.predict(EVERY, accepted_only=True),
            )
        )
        shown_as_rejected = [matched(miner, rule) for _, rule in rules[expected == "rejected"].iterrows()]
        assert filtered <= hidden <= would - set().union(*refusals, *shown_as_rejected)
        if not bridges:
            assert would - ever_refused <= hidden
            assert (would & consented) - ever_refused <= filtered <= consented


def test_types_that_share_keywords_are_decided_apart():
    log = read_log(datasets.path("inbox", "log.csv")).query("user == 'user16' and time < '2025-03-10'")
    miner = PrefMiner(confidence=0.8).fit(log)
    kinds = miner.types.assign(log)
    two, three, four = (kinds == name for name in miner.rules["type"][2:5])
    alone = copy.deepcopy(miner).accept(2)
    assert alone.rules["decision"][2:5].tolist() == ["accepted", "proposed", "proposed"]
    assert alone.predict(log, accepted_only=True).tolist() == two.tolist()
    for same in (miner.reject(2).accept(3, 4), copy.deepcopy(miner).fit(log)):
        assert same.rules["decision"][2:5].tolist() == ["rejected", "accepted", "accepted"]
        assert same.predict(log, accepted_only=True).tolist() == (three | four).tolist()


def test_a_refusal_follows_its_titles_when_a_refit_swaps_two_types_names():
    """Repeated words keep these two apart, though their keywords are the same."""
    log = pd.DataFrame({"title": ["gem " * 9 + "coin", "coin " * 9 + "gem"] * 9 + ["hello"], "app": "Game"})
    log = log.assign(time="2025-03-03", response=["dismiss"] * 18 + ["accept"])
    miner = PrefMiner([], confidence=0.8).fit(log).reject(0).accept(1)
    before = miner.types.assign(log[:2]).tolist()
    assert miner.fit(log[1:]).types.assign(log[:2]).tolist() == before[::-1]
    assert miner.rules["decision"].tolist() == ["accepted", "rejected"]
    assert miner.predict(log[:2]).tolist() == [False, True]


def test_only_accepted_rules_filter_in_the_field():
    miner = PrefMiner().fit(shop())
    assert miner.rules["decision"].tolist() == ["proposed"] and len(miner.filter(NEW)) == 3
    assert miner.accept(0).filter(NEW)["location"].tolist() == ["home", "work"]
    assert len(miner.reject(0).filter(NEW)) == 3 and "you rejected" in miner.explain(NEW).iloc[0]
    assert len(miner.accept(0).filter(NEW)) == 2
    with pytest.raises(DataError, match="not a rule that hides"):
        miner.accept(5)


@MODES
def test_a_rejection_outlives_new_clusters_and_a_wider_rule(mode):
    miner = PrefMiner(**mode).fit(shop())
    miner.reject(*miner.rules.query("decision == 'proposed'").index)
    miner.fit(shop("Big sale offer", first=["Apple crumble"] * 30))
    assert miner.rules.query("response == 'dismiss'")[["type", "decision"]].to_numpy().tolist() == [
        ["Shop: big, offer, sale", "rejected"]
    ]
    assert not miner.predict(NEW).any()
    everywhere = shop(work=60).assign(
        response=lambda t: t["response"].mask(t["title"] == "Sale offer", "dismiss")
    )
    miner.accept(*miner.fit(everywhere).rules.query("decision == 'proposed'").index)
    assert miner.predict(NEW, accepted_only=True).tolist() == [False, True, False]


def test_consent_for_one_place_is_not_consent_for_all():
    miner = PrefMiner().fit(shop()).accept(0)
    miner.fit(
        shop(work=60).assign(response=lambda t: t["response"].mask(t["title"] == "Sale offer", "dismiss"))
    )
    assert miner.predict(NEW).tolist() == [True, True, False]
    assert miner.predict(NEW, accepted_only=True).tolist() == [True, False, False]


def test_the_panels_buttons_decide_and_its_text_stays_text():
    miner = PrefMiner().fit(shop().assign(app="<img src=x>"))
    panel = miner.panel()
    assert "&lt;img" in panel.children[0].children[0].value
    for button, decision in enumerate(["accepted", "rejected"]):
        panel.children[0].children[1].children[button].click()
        assert miner.rules["decision"].item() == decision


@MODES
def test_a_saved_miner_predicts_the_same(mode, tmp_path):
    flagged = OWN.assign(weekend=OWN["time"].dt.day_of_week > 4, hour=OWN["time"].dt.hour // 8)
    miner = PrefMiner(["location", "weekend", "hour"], **mode).fit(flagged)
    first, second, *_ = miner.rules.query("decision == 'proposed'").index
    miner.accept(first).reject(second).save(tmp_path / "m.json")
    loaded = PrefMiner.load(tmp_path / "m.json")
    for only in (False, True):
        assert loaded.predict(flagged, accepted_only=only).equals(miner.predict(flagged, accepted_only=only))
    assert loaded.explain(flagged).equals(miner.explain(flagged))
    with pytest.raises(DataError, match="exists"):
        miner.save(tmp_path / "m.json")


def test_a_file_of_format_1_still_opens(tmp_path):
    path = Path(__file__).with_name("miner_format_1.json")
    assert PrefMiner.load(path).predict(NEW, accepted_only=True).tolist() == [True, False, False]
    saved = json.loads(path.read_text(encoding="utf-8"))
    for change, message in (({"format": 3}, "newer"), ({"rules": {}}, "damaged"), ({"types": 3}, "damaged")):
        (tmp_path / "m.json").write_text(json.dumps(saved | change))
        with pytest.raises(DataError, match=message):
            PrefMiner.load(tmp_path / "m.json")


def test_a_refusal_of_format_1_holds_though_its_type_has_gone(tmp_path):
    saved = json.loads(FORMAT_1.read_text(encoding="utf-8"))
    saved["decisions"][0] |= {"keywords": ["sale", "big"], "accepted": False}
    (tmp_path / "m.json").write_text(json.dumps(saved))
    miner = PrefMiner.load(tmp_path / "m.json")
    assert miner.rules["decision"].tolist() == ["rejected"] and not miner.predict(NEW).any()


def test_a_file_of_format_1_loses_nothing_when_saved_again(tmp_path):
    PrefMiner.load(FORMAT_1).save(tmp_path / "m.json")
    old, new = (json.loads(path.read_bytes()) for path in (FORMAT_1, tmp_path / "m.json"))
    assert all(old[part] == new[part] for part in ("settings", "types", "rules"))
    assert PrefMiner.load(tmp_path / "m.json").fit(shop()).rules["decision"].tolist() == ["accepted"]


def test_a_file_of_format_2_still_opens():
    """Sales were rejected everywhere, and after a refit accepted at work."""
    miner = PrefMiner.load(FORMAT_1.with_name("miner_format_2.json"))
    assert miner.predict(NEW, accepted_only=True).tolist() == [True, False, False]
    assert miner.fit(shop().assign(response=["dismiss"] * 44 + ["accept"] * 20)).rules[
        "decision"
    ].tolist() == ["rejected", ""]


def test_the_panel_follows_the_miner_and_drops_no_press():
    def labels():
        return [[button.description for button in row.children[1].children] for row in panel.children]

    miner = PrefMiner(confidence=0.8).fit(shop())
    panel = miner.panel()
    assert miner.accept(1) and labels() == [["✓ Accepted", "Reject"]]
    assert miner.reject(1) and labels() == [["Accept", "✓ Rejected"]]
    copy.deepcopy(miner).accept(1)
    assert labels() == [["Accept", "✓ Rejected"]]
    old_accept = panel.children[0].children[1].children[0]
    miner.fit(pd.concat([shop(), shop().assign(app="Arcade")]))
    assert labels() == [["Accept", "Reject"], ["Accept", "✓ Rejected"]]
    old_accept.click()
    assert labels() == [["Accept", "Reject"], ["✓ Accepted", "Reject"]]
    panel.children[0].children[1].children[1].click()
    assert miner.rules.query("decision != ''")["decision"].tolist() == ["rejected", "accepted"]


@pytest.mark.parametrize(
    "call",
    [
        lambda log: PrefMiner().fit(log),
        lambda log: PrefMiner(confidence=0.8).fit(log),
        lambda log: PrefMiner().fit(shop()).predict(log),
        lambda log: PrefMiner().fit(shop()).accept(0).filter(log),
        lambda log: PrefMiner().fit(shop()).explain(log),
        lambda log: BlackBox().fit(log),
        lambda log: BlackBox().fit(shop()).predict(log),
        lambda log: evaluate(log, PrefMiner()),
        lambda log: field_study(log),
        lambda log: mine_rules(log.assign(type="sale")),
        lambda log: apply_rules(PrefMiner().fit(shop()).rules, log.assign(type="sale")),
        lambda log: apply_rules(
            log[["location", "response"]].assign(type="sale"), shop().assign(type="sale")
        ),
    ],
)
def test_a_dictionary_in_a_context_cell_is_named(call):
    log = shop()
    with pytest.raises(DataError, match="'location' has a cell that holds several values"):
        call(log.assign(location=[*log["location"][1:], {"lat": 52}]))
