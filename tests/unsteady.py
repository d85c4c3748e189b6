"""Simulated people whose habits do not keep still, made without the library's own simulator."""

import numpy as np
import pandas as pd
from scipy.special import expit

WORDS = ["sale", "parcel", "goal", "rain", "loan", "photo", "energy"]
WORDS += ["reward", "meeting", "news", "steps", "video", "payment", "review"]
FEW = {"days": 42, "per_day": 3, "kinds": 4, "apps": 1, "spread": 0.7}
WORLDS = {
    "Habits wander": {"wander": 0.4},
    "Habits are replaced": {"replaced": 0.04},
    "Habits differ by day": {"whims": 2.0},
    "Moods last for days": {"moods": 1.5},
    "Bursts": {"bursts": 0.3},
    "All of these": {"wander": 0.25, "replaced": 0.02, "whims": 1.0, "moods": 0.8, "bursts": 0.15},
    "One quiet app, with moods": FEW | {"moods": 1.5, "whims": 1.0},
    "One quiet app, wandering": FEW | {"wander": 0.25, "moods": 1.0, "lasting": 0.97},
}


def delivered(counts):
    """Pooled precision, and its standard error with people as the sample. NaN if none is hidden."""
    if not (hidden := counts["hidden"].sum()):
        return np.nan, np.nan
    precision = counts["right"].sum() / hidden
    return precision, np.linalg.norm(counts["right"] - precision * counts["hidden"]) / hidden


def people(count, rng, **world):
    return pd.concat([person(rng, **world).assign(user=n) for n in range(count)], ignore_index=True)


def person(
    rng, days=28, per_day=30, kinds=14, apps=6, spread=2.0, lasting=0.8,
    wander=0, replaced=0, whims=0, moods=0, bursts=0,
):  # fmt: skip
    """One log. A habit is the log-odds of dismissing a kind, and a third of habits differ at work.

    Each night a habit takes a step of size `wander`, and is `replaced` with that chance. Each day adds
    a whim for each kind, and a mood for all, which keeps the share `lasting` of the last day's. With
    the chance `bursts`, a notification comes about six times over, and all get one response.
    """

    def draw():
        return np.where(rng.random((kinds, 1)) < 1 / 3, *np.broadcast_arrays(
            rng.normal(0, spread, (kinds, 2)), rng.normal(0, spread, (kinds, 1))))  # fmt: skip

    def step(now, size, kept):
        return kept * now + np.sqrt(1 - kept**2) * size

    habit, mood, odds = draw(), rng.normal(0, moods), np.zeros((days, kinds, 2))
    for day in range(days):
        odds[day] = habit + mood + rng.normal(0, whims, (kinds, 1))
        habit = step(habit, draw(), np.sqrt(1 - (wander / spread) ** 2))
        habit = np.where(rng.random((kinds, 1)) < replaced, draw(), habit)
        mood = step(mood, rng.normal(0, moods), lasting)
    n, share = round(days * per_day / (1 + 5 * bursts)), rng.lognormal(0, 0.8, kinds)
    time, kind = np.sort(rng.uniform(0, days, n)), rng.choice(kinds, n, p=share / share.sum())
    work = (time % 7 < 5) & (rng.random(n) < 0.5)
    dismissed = rng.random(n) < expit(rng.normal(0, 0.8) + odds[time.astype(int), kind, work.astype(int)])
    log = pd.DataFrame(
        {
            "time": pd.Timestamp("2025-03-03") + pd.to_timedelta((time * 86400).astype(int), unit="s"),
            "app": np.array(["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"])[kind % apps],
            "title": np.array(WORDS)[kind],
            "location": np.where(work, "work", "home"),
            "response": np.where(dismissed, "dismiss", "accept"),
        }
    )
    return log.loc[log.index.repeat(1 + (rng.random(n) < bursts) * rng.poisson(5, n))]
