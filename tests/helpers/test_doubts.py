"""Each kind of doubt: what raises the question, what settles it either way, and what raises none."""

import numpy as np
import pandas as pd
import pytest

from helpers import DataError, bandits, notifications, preferences

RNG = np.random.default_rng(0)
SIX = pd.DataFrame({"choice": RNG.integers(2, size=120), "reward": RNG.integers(2, size=120)})
IDS = [["ann", "bo", "cy", "di", "ed", "flo"], range(1, 7), [f"S{n:02}" for n in range(6)], range(101, 107)]


def people(trials):
    return trials["participant"].nunique()


@pytest.mark.parametrize("ids", IDS, ids=str)
@pytest.mark.parametrize("arrange", [np.repeat, np.tile])
def test_people_are_noticed_whatever_the_header_says(ids, arrange):
    raw = SIX.assign(Code=arrange(list(ids), 20))
    for call in (bandits.read_trials, bandits.stay_rates):
        with pytest.raises(DataError, match="participant='Code'.*participant=False"):
            call(raw)
    assert people(bandits.read_trials(raw, participant="Code")) == 6
    assert people(bandits.stay_rates(bandits.read_trials(raw, participant=False)).reset_index()) == 1


def test_people_are_noticed_behind_games_a_running_count_or_a_shuffle():
    games = SIX.assign(Code=np.repeat(IDS[0], 20), block=np.arange(120) // 10 % 2, trial=np.arange(120) % 10)
    counted = SIX.assign(Code=np.repeat(IDS[2], 20), trial=np.arange(120))
    mixed = SIX.assign(Code=RNG.choice(IDS[2], 120))
    for raw, options in [(games, {"reset": "block"}), (counted, {}), (mixed, {})]:
        with pytest.raises(DataError, match="participant='Code'"):
            bandits.read_trials(raw, **options)


@pytest.mark.parametrize("seed", range(10))
def test_one_persons_usual_columns_raise_no_question(seed):
    rng, n = np.random.default_rng(seed), np.arange(120)
    raw = SIX.assign(
        rt=rng.integers(300, 900, 120),
        side=rng.choice(["left", "right"], 120),
        total=SIX["reward"].cumsum(),
        p=np.repeat([0.2, 0.8], 60),
        clock=[f"12:{minute:02}" for minute in n // 12],
        age=31,
    )
    assert people(bandits.read_trials(raw)) == 1
    pictures = rng.choice(["img1.png", "img2.png"], 120)
    assert people(bandits.read_trials(raw.assign(trial=n, block=n // 30, picture=pictures))) == 1


def test_people_are_noticed_in_logs_and_in_gaze():
    time = pd.date_range("2025-03-03 08:00", periods=30, freq="5h")
    one = pd.DataFrame({"time": time, "response": "accept", "place": RNG.choice(["home", "work"], 30)})
    stacked = pd.concat([one.assign(Code=name) for name in ("ann", "bo")], ignore_index=True)
    for raw in (stacked, stacked.replace({"ann": "K1", "bo": "K2"}).sort_values("time")):
        with pytest.raises(DataError, match="user='Code'.*user=False"):
            notifications.read_log(raw)
        assert notifications.read_log(raw, user=False)["user"].nunique() == 1
    assert len(notifications.read_log(one.assign(week=np.arange(30) // 10))) == 30
    gaze = pd.DataFrame(
        {"time": np.tile(np.arange(20) / 10, 3) + np.repeat([0, 0.01, 0.02], 20), "x": 9, "y": 9}
    )
    with pytest.raises(DataError, match="user='Code'"):
        preferences.read_gaze(gaze.assign(Code=np.repeat([1, 2, 3], 20)))
    with pytest.raises(DataError, match="stimulus='Media'"):
        preferences.read_gaze(gaze.assign(user="a", Media=np.repeat(list("xyz"), 20)))


def test_apps_and_titles_are_noticed_by_their_values():
    log = pd.DataFrame(
        {"time": pd.date_range("2025-03-03 08:00", periods=12, freq="5h"), "response": "accept"}
    )
    for role, cells in [
        ("app", ["com.chat", "org.news.app"] * 6),
        ("title", [f"You have {n} mails" for n in range(12)]),
    ]:
        with pytest.raises(DataError, match=f"{role}='Q'.*{role}=False"):
            notifications.read_log(log.assign(Q=cells))
        declined = notifications.read_log(log.assign(Q=cells), **{role: False})
        assert not notifications.PrefMiner([]).fit(declined).predict(declined).any()


def test_a_column_taken_by_its_name_can_be_declined(tmp_path):
    (tmp_path / "g.csv").write_text("time,x,y,USER\n0,5,5,\n0.1,6,6,\n")
    assert preferences.read_gaze(tmp_path / "g.csv")["user"].tolist() == [0, 0]
    for kinds in (["go", "stop"] * 60, [1, 1, 2] * 40):
        raw = SIX.assign(participant="a", trial=kinds, block=np.arange(120) // 60)
        with pytest.raises(DataError, match="trial=False") as error:
            bandits.read_trials(raw, reset="block")
        assert "reset=" not in str(error.value)
        trials = bandits.read_trials(raw, reset="block", trial=False)
        assert trials["trial"].tolist() == list(range(1, 121)) and trials["trial_"].tolist() == kinds
    assert (
        bandits.read_trials(SIX.assign(game=np.arange(120) // 60, participant=1), reset=False)["game"].max()
        == 1
    )


@pytest.mark.parametrize(
    ("share", "points", "limits"), [(0.15, 0, (0, 1)), (0.5, 0, (-1, 1)), (0.15, -5, (-5, 1))]
)
def test_a_choice_that_is_never_rewarded_may_be_a_miss(share, points, limits):
    missed = np.arange(120) % 20 < 20 * share
    paid = SIX["reward"] if limits[0] == 0 else 2 * SIX["reward"] - 1
    raw = pd.DataFrame(
        {"choice": np.where(missed, 0, SIX["choice"] + 1), "reward": np.where(missed, points, paid)}
    )
    with pytest.raises(DataError, match=r"missing=0.*options=\[0, 1, 2\]"):
        bandits.read_trials(raw, reward_range=limits)
    assert bandits.read_trials(raw, reward_range=limits, missing=0)["choice"].isna().sum() == missed.sum()
    assert len(bandits.stay_rates(bandits.read_trials(raw, reward_range=limits, options=[0, 1, 2]))) == 1


def test_rare_clicks_on_many_options_are_no_misses(real):
    shown = pd.read_csv(real("open_bandit", "random.csv"), usecols=["item_id", "click"])
    assert len(bandits.read_trials(shown, choice="item_id", reward="click").attrs["options"]) == 34


def rated(values):
    return pd.DataFrame({"user": range(len(values)), "item": "x", "rating": values})


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        (range(1, 6), [9]),
        (range(1, 6), [8, 9]),
        (range(1, 6), [-1]),
        (range(1, 6), [-7, 77]),
        (range(1, 8), [9] * 5),
        (range(11), [97, 98, 99]),
        (range(11), [-1]),
        (range(101), [555]),
        (range(-3, 4), [-9]),
        (np.arange(1, 11) / 2, [88]),
        ([0, 1], [9]),
        ([1, 2, 2, 3, 3, 3, 4, 4, 4, 5], [0] * 80),
    ],
    ids=str,
)
def test_a_code_far_outside_the_scale_is_asked_about(scale, codes):
    answers = list(scale) * 12
    assert len(preferences.read_ratings(rated(answers))) == len(answers)
    with pytest.raises(
        DataError, match=rf"missing=\[{', '.join(map(str, sorted(set(codes))))}\].*missing=\[\]"
    ):
        preferences.read_ratings(rated(answers + codes))
    assert preferences.read_ratings(rated(answers + codes), missing=codes)["rating"].tolist() == answers
    kept = preferences.read_ratings(rated(answers + codes), missing=[])
    assert preferences.Recommender().fit(kept).predict(kept).mean() == pytest.approx(np.mean(answers + codes))


def test_naming_one_code_does_not_let_another_through():
    with pytest.raises(DataError, match=r"missing=\['refused', 9\]"):
        preferences.read_ratings(rated([1, 2, 3, 4, 5, 9, "refused"]), missing="refused")


def test_small_honest_samples_of_a_scale_raise_hardly_a_question():
    rng, asked = np.random.default_rng(1), 0
    for _ in range(300):
        top = rng.choice([5, 7, 10])
        answers = rng.normal(rng.uniform(0.3, 0.8) * top, 0.25 * top, rng.choice([20, 80, 500]))
        try:
            preferences.read_ratings(rated(answers.round().clip(1, top)))
        except DataError:
            asked += 1
    assert asked <= 3


def test_codes_in_a_watchs_numbers_are_asked_about():
    days = pd.DataFrame({"user": "a", "date": pd.date_range("2025-03-01", periods=30)})
    minutes = [*RNG.integers(330, 520, 28), 999, 999]
    with pytest.raises(DataError, match=r"missing=\[999\]"):
        preferences.read_daily(days.assign(sleep=minutes), sleep_unit="minutes")
    assert (
        preferences.read_daily(days.assign(sleep=minutes), sleep_unit="minutes", missing=999)["sleep"].count()
        == 28
    )
    assert preferences.read_daily(days.assign(distance=[*RNG.uniform(2, 8, 29), 42]))["distance"].max() == 42


@pytest.mark.parametrize(
    "hours", [[7, 8, 9, 21, 22, 23], ["7 am", "8:00", "09.00", "9 PM", "22:00:00", "23"]]
)
def test_dates_with_no_hour_are_asked_about(hours):
    raw = pd.DataFrame({"user": "a", "time": "2025-03-01", "steps": [500, 500, 900, 0, 0, 100], "Klo": hours})
    with pytest.raises(DataError, match="no time of day.*hour="):
        preferences.read_hourly(raw.drop(columns="Klo"))
    for read in (preferences.read_hourly, notifications.read_log):
        with pytest.raises(DataError, match="hour='Klo'.*hour=False"):
            read(raw)
        assert read(raw, hour="Klo")["time"].dt.hour.tolist() == [7, 8, 9, 21, 22, 23]
    midpoint = np.average(np.array([7, 8, 9, 21, 22, 23]) + 0.5, weights=raw["steps"])
    found = preferences.chronotypes(preferences.read_hourly(raw, hour="Klo"), cut=15)
    assert found.iloc[0].tolist() == [pytest.approx(midpoint), "morning"]


def test_an_hour_comes_twice_only_when_the_clocks_go_back():
    raw = pd.DataFrame(
        {"user": "a", "time": ["2025-10-26 03:00"] * 2 + ["2025-10-26 09:00"], "steps": [1, 2, 3]}
    )
    assert len(preferences.read_hourly(raw)) == 3
    with pytest.raises(DataError, match="different rows for this time"):
        preferences.read_hourly(raw.assign(time="2025-10-26 09:00"))


def test_seconds_with_three_decimals_are_no_thousands(tmp_path):
    seconds = [f"{602 + n * 0.017:.3f}" for n in range(1, 6000)] + ["705"]
    table = pd.DataFrame({"time": seconds, "x": 500, "y": 400})
    table.to_csv(tmp_path / "g.csv", index=False)
    (tmp_path / "h.csv").write_text("user,time,steps\na,2025-03-01 08:00,1.250\na,2025-03-01 09:00,980\n")
    with pytest.raises(DataError, match="thousands or decimals"):
        preferences.read_hourly(tmp_path / "h.csv")
    table.tail(50).astype(float).to_excel(tmp_path / "g.xlsx", index=False)
    assert preferences.read_gaze(tmp_path / "g.csv")["time"].tolist() == list(map(float, seconds))
    assert preferences.read_gaze(tmp_path / "g.xlsx")["time"].tolist() == list(map(float, seconds[-50:]))


def test_a_cell_of_several_values_is_named():
    log = pd.DataFrame({"time": "2025-03-03 08:00", "response": "accept", "where": [{"a": 1}, [2]]})
    assert len(notifications.read_log(log)) == 2
    with pytest.raises(DataError, match="'where' has a cell that holds several values"):
        notifications.PrefMiner(["where"]).fit(log)


def test_every_real_set_reads_with_no_question(real):
    choices = real("zorowitz2023", "data.csv")
    assert people(bandits.read_trials(choices, participant="subject", reward="outcome")) == 406
    assert people(bandits.read_trials(pd.read_csv(choices).head(90), reward="outcome")) == 1
    for person, trial in np.ndindex(2, 5):
        names = {"time": "RelTimestamp", "x": "LGazePos2dx", "y": "LGazePos2dy", "time_unit": "ms"}
        file = real("i2mc", f"participant{person + 1}/{trial + 1}.tsv")
        assert (
            preferences.read_gaze(file, **names, position_unit="fraction", screen=(1920, 1080))["x"].count()
            > 400
        )
    names = {"user": "participant-id", "time": "timestamp", "steps": "step-total", "timezone": "UTC"}
    assert len(preferences.read_hourly(real("fitbit2016", "hourlySteps_merged.csv"), **names)) == 22_099
    survey = pd.read_csv(real("young_people", "responses.csv")).iloc[:, :63].rename_axis("user").reset_index()
    assert (
        preferences.read_ratings(survey.melt("user", var_name="item", value_name="rating"))["item"].nunique()
        == 63
    )
    columns = {"names": ["user", "item", "rating"], "usecols": [0, 2, 4], "dtype": {"item": str}}
    films = pd.read_csv(real("movietweetings", "ratings.dat"), sep=":", **columns)
    assert len(preferences.read_ratings(films)) == 100_000
