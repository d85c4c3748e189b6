"""Reading a file for each person.

Each reader gets a folder of simulated files, and is timed beside `pandas.read_csv` and one `concat`, which
check nothing. The last two columns compare 300 files with 30.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from measure import extra_megabytes, heading, row, timed

from helpers.bandits import read_trials
from helpers.notifications import read_log
from helpers.preferences import read_gaze


def trials(rng):
    played = {"choice": rng.choice(["f", "j"], 200), "reward": rng.integers(2, size=200)}
    return pd.DataFrame(played).assign(trial=range(200), rt=rng.random(200).round(3))


def psychopy(rng):
    clocks = {f"screen{n}.started": rng.random(200).cumsum() for n in range(20)}
    return trials(rng).assign(**{"trials.thisN": range(200), "expName": "cards"}, **clocks)


def jspsych(rng):
    screens = trials(rng).set_axis(range(1, 600, 3)).reindex(range(600))
    tasks = ["fixation", "choice", "feedback"] * 200
    return screens.assign(trial_type="html-keyboard-response", trial_index=range(600), task=tasks)


def gaze(rng):
    return pd.DataFrame(rng.uniform(0, 1000, (2000, 2)), columns=["x", "y"]).assign(time=np.arange(2000) / 60)


def log(rng):
    time = pd.Timestamp("2025-03-01") + pd.to_timedelta(rng.integers(1, 5000, 500).cumsum(), unit="s")
    return pd.DataFrame({"time": time, "app": rng.choice(["Chat", "News"], 500), "response": "accept"})


KINDS = {
    "200 trials": (trials, read_trials),
    "PsychoPy, 26 columns": (psychopy, read_trials),
    "jsPsych, 600 screens": (jspsych, read_trials),
    "2,000 gaze samples": (gaze, read_gaze),
    "500 notifications": (log, read_log),
}


def plainly(files):
    return pd.concat(map(pd.read_csv, files))


def main(rng):
    heading("Each file", "ms a file", "Times pandas", "Time at 10×", "Memory at 10×")
    for kind, (make, read) in KINDS.items():
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"P{n}.csv") for n in range(300)]
            for file in files:
                make(rng).to_csv(file, index=False)
            few, many = partial(read, files[:30]), partial(read, files)
            short, long, peer = (timed(work, 2)[0] for work in (few, many, partial(plainly, files)))
            memory = extra_megabytes(many) / extra_megabytes(few)
        row(kind, f"{1000 * long / 300:.1f}", *(f"{x:.1f}×" for x in (long / peer, long / short, memory)))
