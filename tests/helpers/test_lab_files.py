"""Invented files, laid out as labs and trackers save them: some hide a doubt, and some are clean."""

import numpy as np
import pandas as pd
import pytest

from helpers import DataError, bandits, notifications, preferences

RNG, ROW = np.random.default_rng(0), np.arange(240)
PLAY = pd.DataFrame({"choice": RNG.integers(1, 3, 240), "reward": RNG.integers(2, size=240)})
NAMES = np.array(["ann", "bo", "cy", "di"])
GAZE = pd.DataFrame({"time": ROW / 60, "x": RNG.uniform(0, 1900, 240), "y": RNG.uniform(0, 1000, 240)}).round(
    3
)
BLINK = ROW % 80 > 64
HELD = GAZE.assign(x=GAZE["x"].mask(BLINK).ffill(), y=GAZE["y"].mask(BLINK).ffill())


def settles(read, raw, yes, no, **given):
    """The reading after the answer `yes`, once the question has named both answers and `no` has worked."""
    with pytest.raises(DataError) as error:
        read(raw, **given)
    for answer in (yes, no):
        assert "{}={!r}".format(*next(iter(answer.items()))) in str(error.value)
    assert len(read(raw, **given | no)) == len(raw)
    return read(raw, **given | yes)


@pytest.mark.parametrize(
    "columns",
    [
        {"Who": NAMES[ROW // 60], "trial": ROW},
        {"Who": NAMES[ROW // 20 % 4]},
        {"Who": np.r_[np.tile(NAMES, 30), np.tile(NAMES[[0, 2, 3]], 40)]},
    ],
    ids=["one count for all", "sorted by block", "in turns, and one leaves"],
)
def test_people_are_noticed_however_the_rows_are_sorted(columns):
    read = settles(
        bandits.read_trials, PLAY.assign(**columns), {"participant": "Who"}, {"participant": False}
    )
    assert read["participant"].unique().tolist() == list(NAMES)


def test_the_parts_of_one_persons_session_are_no_people():
    raw = PLAY.assign(block=[f"block{n}" for n in ROW // 80], condition=np.repeat(["gain", "loss"], 120))
    raw["extra_presses"] = (ROW % 9 == 8) * 1 + (ROW == 98)
    for table in (raw, raw.assign(trial=ROW, phase=np.repeat(["practice", "learn", "test"], 80))):
        assert bandits.read_trials(table, skip={})["participant"].nunique() == 1


def test_a_trackers_clock_that_runs_on_between_people():
    raw = GAZE.assign(stimulus="ad", Rec=7 + ROW // 120, time=1.7e9 + GAZE["time"] + ROW // 120 * 1800)
    read = settles(preferences.read_gaze, raw, {"user": "Rec"}, {"user": False, "device": False})
    assert read["user"].nunique() == 2


def test_a_column_that_decides_the_better_choice_may_be_a_cue():
    pair = RNG.integers(1, 3, 240)
    paid = RNG.random(240) < np.where(pair == PLAY["choice"], 0.8, 0.2)
    raw = PLAY.assign(pair=pair, reward=paid)
    assert settles(bandits.read_trials, raw, {"cue": "pair"}, {"cue": False})["cue"].tolist() == list(pair)
    outcomes = PLAY.assign(winner=pair, reward=pair == PLAY["choice"], side=RNG.choice(["L", "R"], 240))
    assert "cue" not in bandits.read_trials(outcomes)


def test_a_miss_is_noticed_where_one_option_never_pays():
    choice = PLAY["choice"].mask(ROW % 13 == 0, 0)
    raw = PLAY.assign(choice=choice, reward=choice == 1)
    with pytest.raises(DataError, match=r"missing=0`.*options=\[0, 1, 2\]"):
        bandits.read_trials(raw)


@pytest.mark.parametrize("options", [[1, 3, 2], ["deck a", "deck b", "deck c"]])
def test_a_rare_unpaid_option_within_a_series_is_no_miss(options):
    raw = PLAY.assign(choice=np.array(options)[PLAY["choice"] - 1])
    raw.loc[7] = options[2], 0
    assert bandits.read_trials(raw).attrs["options"] == sorted(options)


def test_key_codes_are_options():
    assert bandits.read_trials(PLAY.assign(choice=[32, 70, 74] * 80)).attrs["options"] == [32, 70, 74]


def test_near_names_are_judged_by_the_rows_that_they_fill():
    raw = PLAY.assign(participant=np.repeat(["Maria", "Mario", "Eva", "Ola"], 60), trial=ROW % 60)
    assert bandits.read_trials(raw.drop(range(65, 120)))["participant"].nunique() == 4
    raw.loc[30:59, "participant"] = "Marria"
    read = settles(bandits.read_trials, raw, {"aliases": {"Maria": "Marria"}}, {"aliases": {}})
    assert read["participant"].value_counts().tolist() == [60] * 4
    items = ["art", "cars", "cats", "sport"] * 30 + ["art", "cars", "cats", "sports"] * 30
    waves = pd.DataFrame({"user": ROW // 4, "item": items, "rating": ROW % 5})
    read = settles(preferences.read_ratings, waves, {"aliases": {"sport": "sports"}}, {"aliases": {}})
    assert read["item"].nunique() == 4
    with pytest.raises(DataError, match="'A3f' and 'a3f'"):
        bandits.read_trials(PLAY.assign(participant=np.repeat(["a3f", "A3f"], 120)))


@pytest.mark.parametrize(
    ("gaze", "good", "bad", "answer"),
    [
        (HELD, 1, 0, {"validity": "Q"}),
        (HELD, "ja", "nein", {"validity": "Q", "valid": "ja"}),
        (GAZE, "OK", "LOST", {"validity": "Q", "valid": "OK"}),
        (GAZE, 95 + ROW % 6, ROW % 30, {"confidence": "Q", "min_confidence": 60}),
    ],
)
def test_a_column_of_trust_is_noticed_in_any_words(gaze, good, bad, answer):
    raw = gaze.assign(M=ROW // 15 % 2 * 1.0, Q=np.where(BLINK, bad, good))
    raw.loc[3, ["x", "y", "M"]] = np.nan
    with pytest.raises(DataError, match="'Q' may say which samples to trust"):
        preferences.read_gaze(raw)
    assert preferences.read_gaze(raw, validity=False)["x"].count() == 239
    assert preferences.read_gaze(raw, **answer)["x"].isna().tolist() == list(BLINK | (ROW == 3))


def test_marks_and_a_steady_look_are_no_lost_samples():
    raw = GAZE.assign(in_aoi=1 * (GAZE["x"] > 900), trigger=1 * (ROW % 90 == 0))
    raw.loc[:99, ["x", "y"]] = RNG.normal([960, 540], 0.8, (100, 2)).round()
    assert preferences.read_gaze(raw)["x"].count() == 240


def test_every_lost_code_is_asked_about_even_a_rare_one():
    raw = GAZE.copy()
    raw.loc[10:14, ["x", "y"]], raw.loc[100:119, ["x", "y"]] = 999, 0
    read = settles(preferences.read_gaze, raw, {"lost": [0, 999]}, {"lost": []}, lost=0)
    assert read["x"].count() == 215


def test_viewings_a_second_short_of_the_default_are_asked_about():
    samples = pd.DataFrame({"user": "a", "stimulus": "ad", "time": np.arange(140) / 10, "x": 5, "y": 5})
    areas = pd.DataFrame([{"stimulus": "ad", "left": 0, "top": 0, "right": 9, "bottom": 9}])
    with pytest.raises(DataError, match="end after 14.0 s"):
        preferences.gaze_concentration(samples, areas)


@pytest.mark.parametrize("answers", [[-3, -2, -1, 1, 2, 3] * 40, [*(ROW[2:] % 45), 100, 100]])
def test_a_scale_with_no_zero_or_a_far_end_is_clean(answers):
    raw = pd.DataFrame({"user": ROW, "item": "x", "rating": answers})
    assert preferences.read_ratings(raw)["rating"].tolist() == answers


def test_one_great_hour_is_real_unless_it_is_all_nines():
    raw = pd.DataFrame(
        {"user": "a", "time": pd.date_range("2025-03-01", periods=240, freq="h"), "steps": ROW}
    )
    assert preferences.read_hourly(raw.replace({"steps": {9: 5800}}))["steps"].max() == 5800
    coded = raw.replace({"steps": {9: 9999}})
    assert settles(preferences.read_hourly, coded, {"missing": [9999]}, {"missing": []})["steps"].max() == 239


def test_dates_that_are_all_stamped_noon_have_no_hour():
    raw = pd.DataFrame(
        {"time": [f"2025-03-0{day} 12:00" for day in (1, 2, 3)], "Klo": ["7:10", "15:00", "22:30"]}
    )
    read = settles(notifications.read_log, raw, {"hour": "Klo"}, {"hour": False})
    assert read["time_of_day"].tolist() == ["morning", "afternoon", "evening"]
