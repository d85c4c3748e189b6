"""Real trials as the task."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import softmax

from helpers import DataError, bandits
from helpers.bandits import Design, RandomChoice, reversals, simulate

RW, TRUE = bandits.RescorlaWagner, {"alpha": 0.4, "beta": 5}


def play(odds, rng):
    """A plain loop over people x trials x options of chances."""
    rows = []
    for person, own in enumerate(odds):
        Q = np.full(2, 0.5)
        for chances in own:
            choice = int(rng.random() < softmax(5 * Q)[1])
            reward = float(rng.random() < chances[choice])
            Q[choice] += 0.4 * (reward - Q[choice])
            rows.append((f"P{person}", choice, reward, *chances, chances.argmax()))
    raw = pd.DataFrame(rows, columns=["participant", "choice", "reward", "p0", "p1", "best"])
    return bandits.read_trials(raw, cue=False)


def chances(kind, rng, people=60, trials=80):
    flips = {
        "steady": np.zeros((people, trials)),
        "reversing": np.tile(np.arange(trials) // 20, (people, 1)),
        "counterbalanced": np.tile(np.arange(people)[:, None], trials),
        "personal": (np.arange(trials) + rng.integers(40, size=(people, 1))) // 20,
        "both": np.arange(people)[:, None] + np.arange(trials) // 20,
    }[kind]
    return np.where(flips[..., None] % 2, [0.8, 0.2], [0.2, 0.8])


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("steady", {}),
        ("reversing", {}),
        ("counterbalanced", {}),
        ("personal", {"columns": ["best"]}),
        ("personal", {"pays": ["p0", "p1"]}),
    ],
)
def test_players_of_a_table_fare_as_in_a_plain_loop_of_the_true_task(kind, options):
    rng = np.random.default_rng(0)
    real = play(chances(kind, rng), rng)
    made = simulate(RW, Design(real, **options), TRUE, participants=600, rng=1)
    best = made["choice"] == np.tile(real["best"], 10)
    np.testing.assert_allclose(made["reward"].groupby(best).mean(), [0.2, 0.8], atol=0.05)
    theirs = (real["choice"] == real["best"]).groupby(real["participant"]).mean()
    assert stats.ttest_ind(best.groupby(made["participant"]).mean(), theirs).pvalue > 0.001


@pytest.mark.parametrize("kind", ["personal", "both"])
def test_reversals_that_differ_between_people_are_found_with_no_column_for_them(kind):
    rng = np.random.default_rng(0)
    real = play(chances(kind, rng, people=300), rng)
    made = simulate(RW, real, TRUE, participants=1500, rng=1)
    assert made["reward"].mean() == pytest.approx(real["reward"].mean(), abs=0.01)
    np.testing.assert_allclose(bandits.stay_rates(made).mean(), bandits.stay_rates(real).mean(), atol=0.015)


def test_beliefs_about_the_best_option_are_those_of_a_sum_over_every_course():
    evidence, switch = np.random.default_rng(0).random((3, 5)), 0.3
    move, expected = (1 - switch) * np.eye(3) + switch / 3, np.zeros(3)
    for course in map(list, product(range(3), repeat=5)):
        expected[course[-1]] += move[course[:-1], course[1:]].prod() * evidence[course[:-1], range(4)].prod()
    belief = reversals._carried(evidence, [([t], [t + 1]) for t in range(4)], switch)
    np.testing.assert_allclose(belief[:, -1], expected / expected.sum())


@pytest.mark.parametrize("reward", [1.0, np.nan])
def test_rewards_that_say_nothing_are_played_as_they_are(reward):
    real = pd.DataFrame({"choice": [0, 1, 1, 0], "reward": reward, "no_feedback": np.isnan(reward)})
    np.testing.assert_array_equal(simulate(RW, real, TRUE, rng=0)["reward"], real["reward"])


def test_a_check_of_a_few_people_learns_the_payoffs_from_everyone():
    real = pd.DataFrame({"participant": ["a"] * 4 + ["b"] * 4, "choice": [0] * 4 + [1] * 4})
    real["reward"] = real["choice"]
    fit = bandits.fit(RandomChoice, real[:4], bounds={"bias": (0, 0)})
    check = bandits.predictive_check(fit, real, lambda t: t["reward"].mean(), simulations=2)
    assert (check.simulated == 1).all(axis=None)


def test_the_default_statistic_is_the_mean_of_the_stay_rates():
    fit = bandits.fit(RW, uneven())
    one, other = (
        bandits.predictive_check(fit, None, statistic, simulations=4, rng=0)
        for statistic in (None, lambda t: bandits.stay_rates(t).mean())
    )
    pd.testing.assert_frame_equal(one.table, other.table)


def uneven():
    rng = np.random.default_rng(0)
    raw = pd.DataFrame({"participant": np.repeat(["Ann", "Bo", "Cy"], [40, 7, 90])})
    raw["block"], raw["pair"] = raw.index // 30, rng.choice(["x", "y"], len(raw))
    raw["left"], raw["right"] = rng.integers(2, size=len(raw)), rng.integers(2, 4, len(raw))
    raw["choice"] = raw["left"].where(rng.random(len(raw)) < 0.5, raw["right"]).mask(raw.index % 11 == 3)
    raw["gain"], raw["loss"], raw["blind"] = 10 * raw["choice"], -5 * (raw["pair"] == "x"), raw.index % 7 == 0
    return bandits.read_trials(
        raw,
        reward=["gain", "loss"],
        reward_range=(-5, 30),
        reset="block",
        cue="pair",
        offered=["left", "right"],
        no_feedback={"blind": True},
    )


def test_players_meet_their_own_persons_games_cues_offers_and_gaps():
    real = uneven()
    made = simulate(RW, real, TRUE, rng=0)
    same = ["participant", "trial", "game", "cue", "offered_1", "offered_2", "no_feedback"]
    pd.testing.assert_frame_equal(made[same], real[same])
    pd.testing.assert_frame_equal(made[["choice", "reward"]].isna(), real[["choice", "reward"]].isna())
    paid = made.dropna(subset="reward")
    assert (paid["raw_reward"] == 10 * paid["choice"] - 5 * (paid["cue"] == "x")).all()
    assert made.equals(simulate(RW, real, TRUE, rng=0)) and not made["choice"].equals(real["choice"])
    assert np.isfinite(bandits.log_likelihood(RW, made, TRUE)).all()
    two = simulate(RW, real, pd.DataFrame(TRUE, ["Cy", "Bo"]), rng=0)
    assert two.groupby("participant", sort=False).size().to_dict() == {"Cy": 90, "Bo": 7}
    many = simulate(RW, real, TRUE, participants=4, rng=0)
    assert many.groupby("participant").size().tolist() == [40, 7, 90, 40]


def test_choices_on_a_table_are_calibrated_against_the_likelihood():
    made = simulate(RW, uneven(), {"alpha": 0.5, "beta": 10}, participants=450, rng=0)
    latent = bandits.latent_values(RW, made, {"alpha": 0.5, "beta": 10})
    latent["picked"] = latent["option"] == made["choice"].dropna().repeat(4).to_numpy()
    means = latent.groupby(pd.cut(latent["probability"], 5), observed=True)[["probability", "picked"]].mean()
    np.testing.assert_allclose(means["picked"], means["probability"], atol=0.025)


def test_recovery_and_checks_take_a_table():
    real = uneven()
    assert len(bandits.parameter_recovery(RW, real, participants=6, rng=0).errors) == 6
    assert bandits.model_recovery([RandomChoice, RW], real, participants=3, rng=0).confusion.shape == (2, 2)
    fit = bandits.fit(RW, real[real["participant"] != "Ann"])
    sizes = bandits.predictive_check(fit, real, lambda t: t.groupby("participant").size(), simulations=3)
    assert (sizes.simulated == sizes.observed).all(axis=None)
    with pytest.raises(DataError, match="Design\\(trials, columns="):
        bandits.predictive_check(fit, real, lambda t: t["blind"].mean(), simulations=2)
    kept = bandits.predictive_check(
        fit, Design(real, columns="blind"), lambda t: t["blind"].mean(), simulations=2
    )
    assert (kept.simulated == kept.observed).all(axis=None)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda t: Design(t, columns=["phase"]), "no column phase"),
        (lambda t: Design(t, pays=["p0"]), "must list 2"),
        (lambda t: Design(t, pays=["p1", "p0"]), "Are they in order"),
        (lambda t: t.assign(choice=1), "No trial shows what 0 pays"),
    ],
)
def test_a_design_that_cannot_be_played_gets_its_cause(make, message):
    rng = np.random.default_rng(0)
    with pytest.raises(DataError, match=message):
        simulate(RandomChoice, make(play(chances("steady", rng, 2), rng)), {"bias": 0.5}, rng=0)
