import itertools

import numpy as np
import pandas as pd
import pytest
from mlxtend.frequent_patterns import apriori, association_rules

from helpers import DataError
from helpers.notifications import apply_rules, mine_rules

PLACES = ["home", "other", "work"]
SLIDES = pd.DataFrame(
    [
        (kind, place, "dismiss" if kind == "N1" or place == "work" else "accept")
        for kind in ("N1", "N2")
        for place in PLACES
    ]
    * 5,
    columns=["type", "location", "response"],
).assign(time="2025-03-03")


def random_log(rng, rows=120, features=3):
    log = pd.DataFrame(
        {
            name: rng.choice(["a", "b", "c", None], rows, p=[0.5, 0.3, 0.15, 0.05])
            for name in ["type", *"uvwxyz"[:features]]
        }
    )
    lean = 0.5 + 0.4 * (log["u"] == "a") - 0.4 * (log["type"] == log["v"])
    return log.assign(response=np.where(rng.random(rows) < lean, "dismiss", "accept"))


def test_the_slides_four_rules():
    rules = mine_rules(SLIDES, ["location"], min_confidence=0.8)
    assert list(rules) == ["type", "location", "response", "matches", "support", "confidence"]
    assert rules.fillna("any").to_numpy().tolist() == [
        ["N1", "any", "dismiss", 15, 1 / 2, 1],
        ["N2", "home", "accept", 5, 1 / 6, 1],
        ["N2", "other", "accept", 5, 1 / 6, 1],
        ["N2", "work", "dismiss", 5, 1 / 6, 1],
    ]


@pytest.mark.parametrize("seed", range(12))
def test_the_rules_are_mlxtends(seed):
    rng = np.random.default_rng(seed)
    log, support, confidence, most = (
        random_log(rng),
        rng.choice([0.01, 0.05, 0.1]),
        rng.choice([0.4, 0.75, 1]),
        seed % 4,
    )
    theirs = association_rules(
        apriori(pd.get_dummies(log, prefix_sep="="), 1e-9, use_colnames=True), min_threshold=confidence - 1e-9
    )
    expected = {
        (rule["antecedents"], *rule["consequents"]): (rule["antecedent support"], rule["confidence"])
        for rule in theirs.to_dict("records")
        if rule["consequents"] in ({"response=accept"}, {"response=dismiss"})
        and any(item.startswith("type=") for item in rule["antecedents"])
        and len(rule["antecedents"]) <= most + 1
        and rule["antecedent support"] >= support - 1e-9
    }
    found = {
        (
            frozenset(f"{n}={rule[n]}" for n in ("type", *"uvw") if pd.notna(rule[n])),
            f"response={rule['response']}",
        ): (rule["support"], rule["confidence"])
        for rule in mine_rules(log, list("uvw"), support, confidence, most, prune=False).to_dict("records")
    }
    assert found.keys() == expected.keys()
    assert all(found[key] == pytest.approx(expected[key]) for key in found)


def plain_decision(rules, row):
    matching = [r for r in rules if all(pd.isna(r[n]) or r[n] == row[n] for n in row)]
    top = max((sum(pd.notna(r[n]) for n in row) for r in matching), default=0)
    return {r["response"] for r in matching if sum(pd.notna(r[n]) for n in row) == top} == {"dismiss"}


@pytest.mark.parametrize("seed", range(6))
def test_the_most_specific_rule_decides_and_pruning_changes_no_prediction(seed):
    log = random_log(np.random.default_rng(seed))
    every, few = (
        mine_rules(log, list("uvw"), 0.02, [0.5, 0.7][seed % 2], prune=prune) for prune in (False, True)
    )
    cases = pd.DataFrame(itertools.product(["a", "b", "c", "new"], repeat=4), columns=["type", *"uvw"])
    listed = every.to_dict("records")
    expected = [plain_decision(listed, row) for row in cases.to_dict("records")]
    assert apply_rules(every, cases).tolist() == apply_rules(few, cases).tolist() == expected
    assert len(few) < len(every) and 0 < sum(expected) < len(cases)


def test_a_long_log_counted_in_blocks_of_columns_has_the_counts_of_groupby():
    rng = np.random.default_rng(0)
    log = random_log(rng, 40_000, 5).assign(many=rng.zipf(1.2, 40_000) % 3000)
    context, expected = ["u", "many", *"vwxy"], set()
    for some in itertools.chain(*(itertools.combinations(context, size) for size in range(3))):
        counts = log["response"].eq("dismiss").groupby([log[name] for name in ["type", *some]])
        counts = counts.agg(["size", "sum"]).query("size >= 40 and sum > 0")
        expected |= {(some, *row) for row in counts.reset_index().itertuples(index=False)}
    found = set()
    for rule in (
        mine_rules(log, context, 0.001, 0, 2, False).query("response == 'dismiss'").to_dict("records")
    ):
        some = tuple(name for name in context if pd.notna(rule[name]))
        dismissed = round(rule["confidence"] * rule["matches"])
        found.add((some, *(rule[name] for name in ["type", *some, "matches"]), dismissed))
    assert found == expected


def test_a_threshold_met_exactly_is_met():
    log = pd.DataFrame({"type": ["a"] * 7 + ["b"] * 93, "response": ["dismiss"] * 7 + ["accept"] * 93})
    assert 0.07 * 100 > 7 and "a" in mine_rules(log, [], 0.07)["type"].tolist()
    assert "a" not in mine_rules(log, [], 0.0701)["type"].tolist()


def test_the_default_support_is_once_in_two_days_and_a_type_can_lend_its_own():
    days = SLIDES.assign(time=pd.date_range("2025-03-01", periods=11).repeat(3)[1:31])
    assert mine_rules(days)["type"].tolist() == ["N1"]
    assert mine_rules(days, support_of="type")["support"].tolist() == [0.5] * 4
    assert len(mine_rules(days.assign(time=pd.date_range("2025-03-01", periods=10).repeat(3)))) == 4


def test_no_rule_gives_an_empty_table_that_still_works(tmp_path):
    none = mine_rules(SLIDES, min_support=0.9)
    assert none.empty and list(none) == list(mine_rules(SLIDES))
    none.to_csv(tmp_path / "rules.csv")
    assert not apply_rules(none, SLIDES).any() and not apply_rules(tmp_path / "rules.csv", SLIDES).any()


def test_rules_saved_as_csv_predict_the_same(tmp_path):
    log = random_log(np.random.default_rng(0)).assign(
        u=lambda t: t["u"] == "a", v=lambda t: t["v"].map({"a": 1, "b": 2})
    )
    rules = mine_rules(log, list("uvw"), 0.02, 0.6)
    rules.to_csv(tmp_path / "rules.csv")
    hidden = apply_rules(rules, log)
    assert hidden.any() and not hidden.all()
    assert apply_rules(tmp_path / "rules.csv", log).equals(hidden)
    assert apply_rules(pd.read_csv(tmp_path / "rules.csv"), log).equals(hidden)


def test_context_values_that_differ_in_case_are_one():
    messy = SLIDES.assign(
        location=[
            place.upper() + " " if i % 2 and i > 5 else place for i, place in enumerate(SLIDES["location"])
        ]
    )
    pd.testing.assert_frame_equal(mine_rules(messy), mine_rules(SLIDES))


def test_many_features_with_many_values_count_only_what_occurs():
    rng = np.random.default_rng(0)
    log = (
        pd.DataFrame(rng.integers(5000, size=(300, 12))).add_prefix("c").assign(type="a", response="dismiss")
    )
    rules = mine_rules(log, list(log)[:12], min_support=0, prune=False)
    assert rules.iloc[:, 1:13].notna().sum(axis=1).max() == 3
    assert rules["matches"].sum() == 300 * (1 + 12 + 66 + 220)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_confidence": 65}, r"Did you mean 0.65\?"),
        ({"context": ["locaton"]}, "Did you mean 'location'"),
        ({"context": ["sender"]}, "cannot be context"),
        ({"support_of": "both"}, "antecedent"),
    ],
)
def test_bad_options_get_their_cause(options, message):
    with pytest.raises(DataError, match=message):
        mine_rules(SLIDES, **options)
