import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_score, recall_score

from helpers import notifications as n
from helpers.notifications import BlackBox, PrefMiner

LOG = n.simulate_study(3, days=8, rng=0).log
FILTERS = {"paper": PrefMiner(confidence=0.8), "ours": PrefMiner(precision=0.8), "forest": BlackBox()}


def test_scores_are_scikit_learns_on_fits_to_earlier_days_alone():
    table, early = n.evaluate(LOG, FILTERS, learn=5).table, LOG["time"] < "2025-03-08"
    for name, model in FILTERS.items():
        blind = LOG[~early].drop(columns="response")
        hidden = pd.concat(
            model.fit(own).predict(blind[blind["user"] == user]) for user, own in LOG[early].groupby("user")
        )
        true = LOG["response"][~early] == "dismiss"
        assert table.loc[name].tolist() == [
            precision_score(true, hidden),
            recall_score(true, hidden),
            hidden.sum(),
        ]


def test_online_learning_never_sees_the_day_it_predicts():
    last = LOG["time"] >= "2025-03-10"
    flipped = LOG.assign(
        response=LOG["response"].mask(last, LOG["response"].map({"accept": "dismiss", "dismiss": "accept"}))
    )
    first, second = (n.online(log, FILTERS["paper"]).table.loc["PrefMiner"] for log in (LOG, flipped))
    assert first["hidden"].equals(second["hidden"])
    assert first["precision"][8] == pytest.approx(1 - second["precision"][8])


@pytest.mark.parametrize(
    ("matters", "winner"), [("location", "AR4"), ("time_of_day", "AR3"), ("activity", "AR2")]
)
def test_the_evaluation_finds_the_context_that_matters(matters, winner):
    table = n.sweep(n.simulate_study(matters=matters, rng=0).log, confidences=[0.8]).table.xs(
        0.8, level="confidence"
    )
    f1 = 2 / (1 / table["precision"] + 1 / table["recall"])
    assert f1.drop("AR5").idxmax() == winner


def test_a_field_study_by_hand():
    day = [("Sale", "dismiss")] * 9 + [("Sale", "accept")] + [("Parcel", "accept")] * 5
    log = pd.DataFrame(
        [(f"2025-03-0{d}", "Shop", *row) for d in (1, 2, 3) for row in day],
        columns=["time", "app", "title", "response"],
    )
    easy, fussy = (n.field_study(log, PrefMiner([], confidence=0.8), demand=demand) for demand in (0.8, 0.95))
    assert easy.table.iloc[0].to_dict() == {
        "proposed": 1,
        "accepted": 1,
        "automatic": 20,
        "manual": 9,
        "wanted": 18,
        "lost": 2,
    }
    assert easy.summary.tolist() == pytest.approx([1, 20 / 29, 2 / 18])
    assert fussy.table.iloc[0].tolist() == [1, 0, 0, 27, 18, 0]


@pytest.mark.parametrize("mode", [{}, {"confidence": 0.8}], ids=["precision", "confidence"])
def test_a_field_study_is_a_plain_loop_over_each_person_alone(mode):
    """People are fitted side by side, though one leaves after a day, and one has only reminders."""
    brief, deaf = LOG[:20].assign(user="brief"), LOG[:150].assign(user="deaf", response="dismiss")
    log = pd.concat([brief, LOG[LOG["user"] == "user01"][:170], deaf, LOG[LOG["user"] == "user02"]])
    table = n.field_study(log, PrefMiner(**mode), demand=0.9).table
    assert table.index.tolist() == ["brief", "user01", "deaf", "user02"] and table["automatic"].sum() > 0
    for user, own in log.groupby("user"):
        miner, answers, date = PrefMiner(**mode), [], own["time"].dt.date
        hidden = pd.Series(False, own.index)
        for today in date.unique()[1:]:
            rules = miner.fit(own[(date < today) & ~hidden]).rules
            typed = own.assign(type=miner.types.assign(own))
            for number in rules.index[rules["decision"] == "proposed"]:
                matched = n.apply_rules(rules.loc[[number]], typed)
                answers.append((own["response"][matched] == "dismiss").mean() >= 0.9)
                (miner.accept if answers[-1] else miner.reject)(number)
            hidden[date == today] = miner.predict(own[date == today], accepted_only=True)
        assert table.loc[user][:3].tolist() == [len(answers), sum(answers), hidden.sum()]


@pytest.mark.parametrize(("title", "sender"), [("Sale", "Sale Team"), ("大特価セール", "セール")])
def test_a_later_senders_name_changes_no_earlier_night(title, sender):
    day = [(title, "dismiss")] * 9 + [("Parcel", "accept")] * 5
    log = pd.DataFrame(
        [(f"2025-03-0{d}", "Shop", "", *row) for d in (1, 2, 3) for row in day],
        columns=["time", "app", "sender", "title", "response"],
    )
    later = log[-1:].assign(time="2025-03-04", app="Chat", title="Hello", sender=sender)
    for some in (log, pd.concat([log, later])):
        table = n.field_study(some, PrefMiner([], confidence=0.8)).table
        assert table.iloc[0][:3].tolist() == [1, 1, 18]


def test_everything_draws():
    results = [n.evaluate(LOG, FILTERS), n.sweep(LOG), n.online(LOG, PrefMiner()), n.field_study(LOG)]
    assert all((ax := result.plot()).has_data() and ax.get_xlabel() for result in results)


@pytest.mark.parametrize("silence", ["dismiss", "ignore"])
def test_the_whole_pipeline_runs_on_heartsteps(real, silence):
    from heartsteps import read_heartsteps

    path = real("heartsteps", "sent.csv")
    log, raw = read_heartsteps(path, silence), pd.read_csv(path)
    assert len(log) == 1460 + 570 + 958 * (silence == "dismiss")
    first = pd.Timestamp(raw["sugg.decision.utime"][0]) + pd.Timedelta(seconds=raw["sugg.gmtoff"][0])
    assert log["time"][0] == first
    table = n.evaluate(
        log, {"paper": FILTERS["paper"]} | {p: PrefMiner(precision=p) for p in (0.8, 0.9)}
    ).table
    hidden, dismissed = [], []
    for _, own in log.groupby("user"):
        dates = sorted(set(own["time"].dt.date))
        early = own["time"].dt.date.isin(dates[: round(0.7 * len(dates))])
        if not early.all():
            hidden += PrefMiner(confidence=0.8).fit(own[early]).predict(own[~early]).tolist()
            dismissed += (own["response"][~early] == "dismiss").tolist()
    assert table.loc["paper", "hidden"] == sum(hidden) > 0
    assert table.loc["paper", "recall"] == recall_score(dismissed, hidden)
    for asked, (precision, _, hidden) in table.drop("paper").iterrows():
        assert not hidden or precision >= asked - np.sqrt(asked * (1 - asked) / hidden)
