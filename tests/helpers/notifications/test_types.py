import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import adjusted_rand_score

from helpers import DataError
from helpers.notifications import PrefMiner, TitleTypes, clean_titles, read_log, reminder_apps, simulate_study

LOG = simulate_study(3, rng=0).log


def log_of(titles, **columns):
    return pd.DataFrame(
        {"time": "2025-03-03", "app": "Shop", "title": titles, "response": "accept"} | columns
    )


def test_a_log_in_the_users_own_words(tmp_path):
    text = "My export\n\nWho;When;Did;Place\nb;31.03.2025 23:30;TAPPED;home\n"
    text += "a;30.03.2025 07:00;swiped;work\nb;30.03.2025 12:00;;home\n"
    (tmp_path / "log.csv").write_text(text)
    names = {"user": "who", "time": "when", "response": "did", "accept": ["tapped"], "dismiss": ["swiped"]}
    with pytest.raises(DataError, match=r"row 6 \(''\).*`ignore=`"):
        read_log(tmp_path / "log.csv", **names)
    log = read_log(tmp_path / "log.csv", **names, ignore=[""])
    assert log[["user", "response", "time_of_day", "Place", "app"]].to_numpy().tolist() == [
        ["b", "accept", "evening", "home", ""],
        ["a", "dismiss", "morning", "work", ""],
    ]
    assert log.attrs["ignored"] == 1
    pd.testing.assert_frame_equal(read_log(log), log)
    with pytest.raises(DataError, match="more than one"):
        read_log(log, accept=["accept", "dismiss"])


@pytest.mark.parametrize(
    ("title", "language", "terms"),
    [
        ("The Shop's 2 parcels have SHIPPED!", "english", "parcel ship"),
        ("Missed call", "english", "miss call"),
        ("Die Angebote für Häuser", "german", "angebot haus"),
        ("Новые сообщения 🎉", "english", "новые сообщения"),
        ("नया संदेश", "english", "नया संदेश"),
        ("❤️ 1️⃣", "english", ""),
        (None, "english", ""),
    ],
)
def test_cleaning(title, language, terms):
    assert clean_titles(log_of([title]), language).item() == terms


def test_titles_with_no_words_are_typed_by_their_app_and_strange_ones_not_at_all():
    types = TitleTypes().fit(log_of(["", "🎉", "新しいメッセージ", "新しいメッセージ", "Скидки!", "скидки"]))
    later = log_of(
        [None, "新しいメッセージ", "СКИДКИ 50%", "Security alert", "скидки"], app=["Shop"] * 4 + ["Bank"]
    )
    assert types.assign(later).tolist() == ["Shop", "Shop: 新しいメッセージ", "Shop: скидки", None, None]


def test_rare_terms_go_at_the_papers_threshold():
    log = log_of(
        ["common"] * 7 + ["exact"] * 5 + ["rare"] * 4,
        time=pd.date_range("2025-03-01", periods=10).repeat(2)[[*range(12), 12, 14, 16, 18]],
    )
    assert TitleTypes().fit(log).terms == ["common", "exact"]
    assert TitleTypes(n_days=3).fit(log).terms == ["common", "exact", "rare"]


@pytest.mark.parametrize("user", ["user01", "user02", "user03"])
def test_clusters_are_scikit_learns_dbscan_and_near_the_true_kinds(user):
    log = LOG[LOG["user"] == user]
    types = TitleTypes().fit(log)
    found, terms = types.assign(log), clean_titles(log)
    assert types.reminders == reminder_apps(log) and found[log["true_kind"] == "reminder"].isna().all()
    for _, rows in log[~log["app"].isin(types.reminders) & (terms != "")].groupby("app"):
        vectors = CountVectorizer(analyzer=str.split, vocabulary=types.terms).transform(terms[rows.index])
        worded = np.flatnonzero(vectors.sum(axis=1))
        least = int(np.ceil(log["time"].dt.date.nunique() / 2))
        if len(worded):
            theirs = DBSCAN(types.radius, min_samples=least, metric="cosine").fit(vectors[worded])
            ours, cores = found[rows.index[worded]], theirs.core_sample_indices_
            assert (ours.isna() == (theirs.labels_ < 0)).all()
            assert adjusted_rand_score(theirs.labels_[cores], ours.iloc[cores]) == 1
    assert adjusted_rand_score((log["app"] + log["true_kind"])[found.notna()], found.dropna()) > 0.8


def test_a_senders_name_reaches_no_rule_and_no_file(tmp_path):
    titles = ["Zoë Quist's photos", "ZOË QUIST photos", "Photos of Zoë", "田中さんの写真"] * 9
    log = log_of(titles, sender=["Zoë Quist", "", "", "田中"] * 9, response=["accept"] + ["dismiss"] * 35)
    miner = PrefMiner([], confidence=0.8).fit(log)
    miner.save(tmp_path / "miner.json")
    saved = (tmp_path / "miner.json").read_bytes().decode("unicode_escape") + miner.rules.to_csv()
    assert miner.rules["type"].tolist() == ["Shop: photos", "Shop: さんの写真"]
    assert not any(name in saved.casefold() for name in ("zoë", "quist", "田中"))


def test_a_type_does_not_depend_on_who_sent_other_notifications():
    types = TitleTypes().fit(log_of(["Sale", "Ann"] * 2, sender=["", "Ann"] * 2))
    later = log_of(["Sale", "Hello", "Bo"], sender=["", "Sale Team", "Bo"])
    assert types.assign(later).tolist() == ["Shop: sale", None, "Shop"]
