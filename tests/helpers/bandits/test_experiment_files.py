"""A file for each person, laid out as PsychoPy and jsPsych write them."""

import ast
import csv
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import plain_loops
import pytest

from helpers import DataError, bandits

TRUE = {"alpha": 0.4, "beta": 4}
PLAYED = bandits.simulate(bandits.RescorlaWagner, bandits.Bandit([0.3, 0.7], 40), TRUE, participants=3, rng=0)
PLAYED["choice"] = PLAYED["choice"].mask(PLAYED["trial"] % 13 == 0)
PEOPLE = [rows[["choice", "reward"]].to_numpy().tolist() for _, rows in PLAYED.groupby("participant")]


def key(choice):
    return None if np.isnan(choice) else "fj"[int(choice)]


def psychopy(trials, practice="practice"):
    """Each loop has its own counters, and an instruction may use the trials' keyboard."""

    def loop(name, rows):
        return [
            {f"{name}.thisRepN": 0, f"{name}.thisTrialN": n, f"{name}.thisN": n, "resp.keys": str(key(c))}
            | ({"won": int(r), "resp.rt": 0.5 + n / 77} if key(c) else {})
            for n, (c, r) in enumerate(rows)
        ]

    rows = [{"resp.keys": "space"}, *loop(practice, [(0, 1), (1, 0), (1, 1)]), {"go.keys": "space"}]
    return [
        row | {"expName": "cards", "": ""} for row in [*rows, *loop("trials", trials), {"bye.started": 9.5}]
    ]


def jspsych(trials, apart=False, tagged=True):
    """A row for each screen. With `apart`, the reward is stored on the feedback screen."""
    keyboard = {"trial_type": "html-keyboard-response", "response": None, "rt": None}
    rows = [
        {"trial_type": "instructions", "rt": 900},
        {"trial_type": "survey-text", "response": {"age": "20"}},
    ]
    rows += [keyboard | {"response": " ", "rt": 700}] * tagged
    for n, (choice, reward) in enumerate([(0, 1), (1, 0), *trials]):
        won = {"won": int(reward) if key(choice) else None}
        screens = {"fixation": {}, "choice": {"response": key(choice), "rt": 400 + n}, "feedback": {}}
        screens["feedback" if apart else "choice"] |= won
        rows += [
            keyboard | cells | {"practice": n < 2} | ({"task": task} if tagged else {})
            for task, cells in screens.items()
        ]
    return [row | {"trial_index": n, "time_elapsed": 800 * n} for n, row in enumerate(rows)]


def save(folder, layout, suffix=".csv", **options):
    for person, trials in enumerate(PEOPLE):
        rows, path = layout(trials, **options), folder / f"P{person}{suffix}"
        with path.open("w", newline="") as file:
            if suffix == ".json":
                json.dump(rows, file)
                continue
            writer = csv.DictWriter(file, sorted({name for row in rows for name in row}, reverse=True))
            writer.writeheader()
            writer.writerows(
                {k: v if isinstance(v, str) else json.dumps(v) for k, v in row.items()} for row in rows
            )
    return folder / f"*{suffix}"


def read_as_advised(source, **columns):
    """Practice is asked about, and the first keyword in the message leaves it out."""
    with pytest.raises(DataError, match="practice") as asked:
        bandits.read_trials(source, **columns)
    keyword, rows = re.search(r"`(only|skip)=(\{.*?\})`", str(asked.value)).groups()
    return bandits.read_trials(source, **columns, **{keyword: ast.literal_eval(rows)})


def assert_like_the_plain_loop(trials):
    expected = [
        plain_loops.log_likelihood("RescorlaWagner", TRUE, *zip(*rows, strict=True), 2) for rows in PEOPLE
    ]
    found = bandits.log_likelihood(bandits.RescorlaWagner, trials, TRUE)
    assert found.to_dict() == pytest.approx(dict(zip(["P0", "P1", "P2"], expected, strict=True)))
    assert trials["choice"].isna().tolist() == PLAYED["choice"].isna().tolist()


@pytest.mark.parametrize("trial", [None, "trials.thisN"])
@pytest.mark.parametrize("practice", ["practice", "trials_2"])
def test_psychopy_files(tmp_path, practice, trial):
    files = save(tmp_path, psychopy, practice=practice)
    assert_like_the_plain_loop(read_as_advised(files, choice="resp.keys", reward="won", trial=trial))


@pytest.mark.parametrize("trial", [None, "trial_index"])
@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize("suffix", [".csv", ".json"])
def test_jspsych_files(tmp_path, suffix, apart, trial):
    files = save(tmp_path, jspsych, suffix, apart=apart)
    assert_like_the_plain_loop(read_as_advised(files, choice="response", reward="won", trial=trial))


def test_a_loop_with_a_keyboard_of_its_own_is_not_dropped_in_silence(tmp_path):
    def with_test(trials):
        return [*psychopy(trials), {"test.thisN": 0, "test_resp.keys": "f"}]

    files, columns = save(tmp_path, with_test), {"choice": "resp.keys", "reward": "won", "skip": {}}
    with pytest.raises(DataError, match=r"only=\{'test_resp.keys': ''\}"):
        bandits.read_trials(files, **columns)
    assert len(bandits.read_trials(files, **columns, only={"test_resp.keys": ""})) == 3 * 43


def selection(person):
    """Practice, learning and a test, each in a loop with its own keyboard."""
    rng, rows, trials = np.random.default_rng(person), [{"welcome.keys": "space"}], []
    for loop, length in {"prac": 4, "learn": 24, "test": 9}.items():
        for n in range(length):
            pair = rng.choice(list(["AB", "CD"][n % 2] if loop == "learn" else "ABCD"), 2, replace=False)
            side, won = None if n == 5 else rng.integers(2), int(rng.integers(2))
            pressed = "None" if side is None else str(["fj"[side]])
            rows += [{f"{loop}.thisN": n, f"{loop}_resp.keys": pressed, "left": pair[0], "right": pair[1]}]
            rows[-1] |= {"won": won} if loop != "test" else {}
            rows[-1] |= {"practice_text.started": 1.5} if (loop, n) == ("learn", 0) else {}
            trials += [
                (-1, -1) if side is None else ("ABCD".index(pair[side]), -1 if loop == "test" else won)
            ]
    return rows, trials[4:]


def test_pairs_and_a_test_with_a_keyboard_of_its_own(tmp_path):
    for person in range(2):
        table = pd.DataFrame(selection(person)[0], dtype=object).assign(participant=f"P{person}", **{"": ""})
        table.to_csv(tmp_path / f"{person}.csv", index=False, encoding="utf-8-sig")
    columns = {"reward": "won", "offered": {"f": "left", "j": "right"}}
    keyboards = ["learn_resp.keys", "test_resp.keys"]
    with pytest.raises(DataError, match=re.escape(f"choice={keyboards}")):
        bandits.read_trials(tmp_path, choice=keyboards[0], **columns)
    trials = bandits.read_trials(tmp_path, choice=keyboards, **columns)
    found = trials[["choice", "reward"]].fillna(-1).itertuples(index=False, name=None)
    assert list(found) == selection(0)[1] + selection(1)[1]
    with pytest.raises(DataError, match="another column has a choice"):
        bandits.read_trials(tmp_path, choice=[keyboards[0], "left"], **columns)


def test_the_recipes_calls_for_a_folder_run_as_they_are_printed(tmp_path, monkeypatch):
    recipe = (Path(__file__).parents[3] / "book/recipes/choices.md").read_text(encoding="utf-8")
    screens, pairs = re.findall(r"```python\n(trials = bandits.read_trials.*?)```", recipe, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    (folder := Path("data")).mkdir()

    def phased(trials):
        return [row | {"phase": "practice" if row.pop("practice", 0) else "main"} for row in jspsych(trials)]

    save(folder, phased)
    exec(screens, names := {"bandits": bandits})
    assert_like_the_plain_loop(names["trials"])
    for person in range(3):
        rows = ["learn,a,b,f,1", "learn,d,c,f,0", f"learn,b,a,j,{person % 2}", "test,a,c,j,"]
        (folder / f"P{person}.csv").write_text(
            "\n".join(["phase,left_picture,right_picture,key,reward", *rows])
        )
    exec(pairs, names)
    assert names["trials"]["choice"].tolist() == [0, 3, 0, 2] * 3
    assert names["trials"]["no_feedback"].tolist() == [False, False, False, True] * 3


def test_a_test_in_a_plugin_of_its_own_is_kept_with_its_misses(tmp_path):
    def with_test(trials):
        ending = [{"trial_type": "cards-test", "response": response} for response in ("f", None, "j")]
        return [*jspsych(trials), *ending, {"trial_type": "goodbye", "response": "f"}]

    picks = {"skip": {"practice": True}, "no_feedback": {"trial_type": "cards-test"}}
    trials = bandits.read_trials(save(tmp_path, with_test), choice="response", reward="won", **picks)
    assert trials.query("no_feedback")["choice"].fillna(-1).tolist() == [0, -1, 1] * 3
    assert len(trials) == 3 * 43


@pytest.mark.parametrize("sign", ["stimulus", "Kind", "no jsPsych"])
def test_screens_that_carry_a_trial_number_are_no_missed_trials(tmp_path, sign):
    def numbered(trials):
        rows = [row | {"trial": n // 3} for n, row in enumerate(jspsych(trials, apart=True)[3:])]
        for row in rows:
            task = row.pop("task")
            row |= {"stimulus": f"<p>{task}</p>"} if sign == "stimulus" else {"Kind": task.title()}
            for name in ("trial_type", "trial_index") * (sign == "no jsPsych"):
                del row[name]
        return rows

    assert_like_the_plain_loop(read_as_advised(save(tmp_path, numbered), choice="response", reward="won"))


def test_only_does_not_lose_a_reward_that_stands_two_screens_on(tmp_path):
    def highlighted(trials):
        pause = {"trial_type": "html-keyboard-response", "task": "highlight"}
        return [
            r for row in jspsych(trials, apart=True) for r in [row, pause][: 1 + ("choice" in row.values())]
        ]

    picks = {"only": {"task": "choice"}, "skip": {"practice": True}}
    files = save(tmp_path, highlighted)
    assert_like_the_plain_loop(bandits.read_trials(files, choice="response", reward="won", **picks))


def test_a_button_that_turns_a_page_is_no_choice(tmp_path):
    def buttons(trials):
        rows = [{"stimulus": "Pick"} | ({"response": c, "won": r} if key(c) else {}) for c, r in trials]
        rows[20:20] = rows[:0] = [{"stimulus": "Read this", "response": 0.0}]
        return [row | {"trial_type": "html-button-response", "trial_index": n} for n, row in enumerate(rows)]

    assert_like_the_plain_loop(bandits.read_trials(save(tmp_path, buttons), choice="response", reward="won"))


def test_a_file_that_ends_in_the_instructions_is_named(tmp_path):
    (tmp_path / "gave_up.json").write_text(json.dumps(jspsych([])[:2] + [{"won": None}]))
    with pytest.raises(DataError, match="gave_up.json has no rows of data"):
        bandits.read_trials(save(tmp_path, jspsych, ".json"), choice="response", reward="won", skip={})


def test_picking_other_rows_does_not_let_a_practice_loop_through(tmp_path):
    files = save(tmp_path, psychopy, practice="trials_2")
    with pytest.raises(DataError, match=re.escape("only={'expName': 'cards', 'trials_2.thisN': ''}")):
        bandits.read_trials(files, choice="resp.keys", reward="won", only={"expName": "cards"})


def test_practice_can_be_fitted_too(tmp_path):
    trials = bandits.read_trials(save(tmp_path, jspsych), choice="response", reward="won", skip={})
    assert len(trials) == 3 * 42


def test_screens_that_look_like_missed_trials_are_asked_about(tmp_path):
    files = save(tmp_path, jspsych, tagged=False)
    with pytest.raises(DataError, match="may be screens.*only="):
        bandits.read_trials(files, choice="response", reward="won", skip={"practice": True})


def test_gains_and_losses_are_added_only_if_losses_are_negative():
    raw = pd.DataFrame({"choice": [1, 2, 1], "gain": [100, 50, 100], "loss": [0, None, -250]})
    options = {"reward": ["gain", "loss"], "reward_range": (-250, 100)}
    assert bandits.read_trials(raw, **options)["raw_reward"].tolist() == [100, 50, -150]
    with pytest.raises(DataError, match="nothing taken away"):
        bandits.read_trials(raw.abs(), **options)
    options["reward"] = ["gain", "-loss"]
    assert bandits.read_trials(raw.abs(), **options)["raw_reward"].tolist() == [100, 50, -150]
    with pytest.raises(DataError, match="nothing taken away"):
        bandits.read_trials(raw, **options)


def test_the_key_that_ends_a_feedback_screen_is_no_choice(tmp_path):
    def layout(trials):
        rows = jspsych(trials, apart=True)
        return [row | {"response": "enter"} if row.get("task") == "feedback" else row for row in rows]

    files = save(tmp_path, layout)
    for only in (None, {"task": "choice"}):
        assert_like_the_plain_loop(
            bandits.read_trials(files, choice="response", reward="won", skip={"practice": True}, only=only)
        )


def test_a_missed_first_trial_gives_its_reward_to_no_instruction(tmp_path):
    def layout(trials):
        rows = jspsych(trials, apart=True)
        rows[4]["response"] = None  # The first choice after the survey
        return rows

    files = save(tmp_path, layout)
    assert_like_the_plain_loop(
        bandits.read_trials(files, choice="response", reward="won", skip={"practice": True})
    )


def test_one_key_throughout_is_still_a_choice(tmp_path):
    files = save(tmp_path, lambda trials: psychopy([(0, 1)] * len(trials)))
    trials = bandits.read_trials(
        files.with_name("P0.csv"), choice="resp.keys", reward="won", only={"practice.thisN": ""}
    )
    assert trials[["choice", "reward"]].to_numpy().tolist() == [[0, 1]] * 40


def test_dropping_practice_does_not_drop_a_test_in_silence(tmp_path):
    test = [{"test.thisN": n, "test.keys": "fj"[n % 2]} for n in range(4)]
    files = save(tmp_path, lambda trials: psychopy(trials) + test)
    columns = {"choice": "resp.keys", "reward": "won"}
    with pytest.raises(DataError, match="also has choices in test.keys") as asked:
        bandits.read_trials(files, **columns, only={"practice.thisN": ""})
    only = ast.literal_eval(re.findall("`only=(.*?)`", str(asked.value))[0])
    assert_like_the_plain_loop(bandits.read_trials(files, **columns, only=only))


def test_json_saved_as_txt(tmp_path):
    save(tmp_path, jspsych, ".json")
    files = [path.rename(path.with_suffix(".txt")) for path in sorted(tmp_path.iterdir())]
    assert_like_the_plain_loop(
        bandits.read_trials(files, choice="response", reward="won", skip={"practice": True})
    )


IOWA = pd.DataFrame({"choice": [1, 2, 1], "gain": [100, 50, 100], "loss": [-250, 0, 0]})


def test_a_model_reads_the_gain_and_the_loss_that_were_added_up():
    class Valence(bandits.SoftmaxModel):
        parameters = {"weight": (0, 1)}
        outcomes = ["gain", "loss"]

        def start(self):
            return {"V": 0}

        def utilities(self, V):
            return V / 100

        def update(self, V, chosen, reward):
            return V + chosen * (self.gain + self.weight * self.loss)

    trials = bandits.read_trials(IOWA, reward=["gain", "loss"], reward_range=(-150, 100))
    expected = -np.log([2, 1 + np.exp(0.75), 1 + np.exp(0.5 - 0.75)]).sum()
    assert bandits.log_likelihood(Valence, trials, {"weight": 0.1}).item() == pytest.approx(expected)
    played = bandits.simulate(Valence, trials, {"weight": 0.1}, participants=9, rng=0)
    assert (played["gain"] + played["loss"] == played["raw_reward"]).all()


def test_messages_about_a_sum_of_rewards_name_the_cause():
    with pytest.raises(DataError, match="These run from -150 to 100"):
        bandits.read_trials(IOWA, reward=["gain", "loss"], reward_range=(-100, 100))
    with pytest.raises(DataError, match=r"`reward=\['gain', 'loss'\]` if they are negative"):
        bandits.read_trials(IOWA, reward=["gain", "-loss"], reward_range=(0, 350))
