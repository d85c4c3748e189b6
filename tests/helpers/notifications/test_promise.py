import itertools

import numpy as np
import pandas as pd
import pytest
import unsteady

from helpers.notifications import PrefMiner, evaluate, simulate_study
from helpers.notifications.rules import lasting
from helpers.notifications.rules.columns import Column, Typed
from helpers.notifications.rules.evidence import RATES

ASKED = {p: PrefMiner(precision=p) for p in (0.8, 0.9)}


def kept(scores, name, asked):
    precision, error = unsteady.delivered(scores.counts[scores.counts["filter"] == name])
    return not precision < asked - 2 * error


@pytest.mark.parametrize("days", [7, 14])
def test_on_steady_people_it_delivers_and_finds_as_much_as_the_paper_and_a_coin_is_left_alone(days):
    log = simulate_study(50, days=21, rng=days).log
    scores = evaluate(log, ASKED | {"paper": PrefMiner(confidence=0.8)}, learn=days)
    table = scores.table
    assert all(table["precision"][p] >= p - 0.02 and table["recall"][p] > 0.15 for p in ASKED)
    assert table["recall"][0.8] >= table["recall"]["paper"]
    coin = log.assign(
        response=np.random.default_rng(days).choice(["dismiss", "accept"], len(log), p=[0.6, 0.4])
    )
    counts = evaluate(coin, ASKED[0.8], learn=days).counts
    assert counts["hidden"].sum() < 0.01 * counts["notifications"].sum()


@pytest.mark.parametrize(("world", "asked"), [("Habits are replaced", [0.8]), ("All of these", [0.8, 0.9])])
def test_it_keeps_its_promise_to_unsteady_people_and_beats_the_papers_precision(world, asked):
    """Where habits end without warning, 0.9 is beyond it: see the measured figures."""
    log = unsteady.people(50, np.random.default_rng(0), **unsteady.WORLDS[world])
    scores = evaluate(log, {p: ASKED[p] for p in asked} | {"paper": PrefMiner(confidence=0.8)})
    assert all(kept(scores, p, p) for p in asked)
    assert scores.table["precision"][0.8] > scores.table["precision"]["paper"]


def diary(sales, parcels=5):
    """For each day, the responses to its sales, as a string of d and a. Parcels are always opened."""
    rows = [
        (
            pd.Timestamp("2025-03-03 12:00") + pd.Timedelta(days=day),
            title,
            "dismiss" if did == "d" else "accept",
        )
        for day, some in enumerate(sales)
        for title, did in [*itertools.product(["Sale"], some), *[("Parcel", "a")] * parcels]
    ]
    return pd.DataFrame(rows, columns=["time", "title", "response"]).assign(app="Shop")


@pytest.mark.parametrize(
    ("sales", "hides"),
    [
        (["d" * 5] * 7, True),
        (["d" * 100], False),
        (["d" * 100] * 2, False),
        (["d" * 100] + [""] * 6, False),
        (["d" * 100, "a", "", "a", "", "a", ""], False),
        (["d" * 5] * 28 + ["a" * 5] * 2, False),
        (["a" * 5] * 200 + ["d" * 5] * 90, True),
    ],
    ids=["a week", "a day", "two days", "never tested", "one burst", "a habit ends", "a habit began"],
)
def test_only_a_habit_that_has_held_on_later_days_hides(sales, hides):
    assert len(PrefMiner([]).fit(diary(sales)).rules) == hides


def test_someone_who_dismisses_nearly_everything_is_served_in_time():
    assert len(PrefMiner([]).fit(diary(["d" * 19] * 28, parcels=1)).rules) == 1


def test_a_burst_counts_about_once_and_independent_rows_in_full():
    rng = np.random.default_rng(0)
    kind, day = np.repeat(np.indices((20, 30)).reshape(2, -1), 5, axis=1)

    def weights(dismissed):
        log = Typed({"type": Column.of(kind, range(20))}, dismissed, 30, day + 1, kind)
        return lasting.weights(lasting.History([log]))[0]

    assert weights(np.repeat(rng.random(600) < 0.5, 5)) == pytest.approx(1 / 5, abs=0.01)
    assert weights(rng.random(3000) < 0.5).min() > 0.85


def test_following_a_habit_matches_a_sum_over_all_its_paths():
    a, b, c = np.meshgrid(RATES, RATES, RATES, indexing="ij")
    paths = np.array([
        ((1 - h) * (a == b) + h / 17) * ((1 - h) * (b == c) + h / 17) * a**2 * b * (1 - b) * (1 - c) ** 2
        for h in lasting.HAZARDS
    ]).reshape(len(lasting.HAZARDS), -1)  # fmt: skip
    fit, today = lasting.drift(np.array([[2], [1], [0]]), np.full((3, 1), 2))
    np.testing.assert_allclose(np.exp(fit[:, 0] - fit[0, 0]), paths.sum(axis=1) / paths[0].sum())
    np.testing.assert_allclose(today[:, 0], paths @ c.ravel() / paths.sum(axis=1))


def test_drift_in_the_simulator_replaces_habits_at_its_rate():
    truth = simulate_study(1, days=101, drift=0.1, rng=0).truth.query("habit != 'reminder'")
    assert (truth["since"] > 1).sum() / (100 * (truth["since"] == 1).sum()) == pytest.approx(0.1, abs=0.03)
