"""Real trials as the task.

300 simulated learners play 150 trials of each task in a plain loop, and miss one in twenty. Their table, with
no column of odds, is then given to `simulate`. Each cell holds two figures for the same players: on the true
task, and then on the table. Both are means of three studies. Recovery is the rank correlation of `alpha` with
its estimate.
"""

import numpy as np
import pandas as pd
from measure import heading, row

from helpers import bandits

PEOPLE, TRIALS, MODEL = 300, 150, bandits.RescorlaWagner
EACH, TIME = np.arange(PEOPLE), np.arange(TRIALS)


def coins(odds):
    """A task: from a generator, what each option would pay, as people x trials x options."""
    return lambda rng: (rng.random((PEOPLE, TRIALS, odds.shape[-1])) < odds) * 1.0


def reversing(turns):
    return coins(np.where(turns[..., None] % 2, [0.8, 0.2], [0.2, 0.8]))


def drifting(options, rng):
    walk = rng.random((PEOPLE, 1, options)) + rng.normal(0, 0.05, (PEOPLE, TRIALS, options)).cumsum(axis=1)
    return coins(1 - abs(1 - walk % 2))


def iowa(rng):
    losses = coins(np.array([0.5, 0.1, 0.5, 0.1]))(rng) * [250, 1250, 50, 250]
    return 0.5 + ([100, 100, 50, 50] - losses) / 2300


def tasks(rng):
    """Each task, with the two options on offer if it has such pairs. A test with no feedback then follows."""
    pictures = rng.permuted(np.tile(np.arange(6), (PEOPLE, 1)), axis=1)
    pairs = 2 * rng.integers(3, size=(PEOPLE, TRIALS, 1)) + [0, 1]
    pairs[:, 120:] = rng.random((PEOPLE, TRIALS - 120, 6)).argsort()[..., :2]
    odds = np.array([0.8, 0.2, 0.7, 0.3, 0.6, 0.4])[pictures.argsort()][:, None]
    side = EACH[:, None]
    yield "Shared reversals", reversing(TIME // 25), None
    yield "The same, sides counterbalanced", reversing(TIME // 25 + side), None
    yield "Own reversals", reversing((rng.random((PEOPLE, TRIALS)) < 1 / 25).cumsum(axis=1) + side), None
    yield "Own drift, two options", drifting(2, rng), None
    yield "Own drift, four options", drifting(4, rng), None
    yield "Pairs of pictures, counterbalanced", coins(odds), pictures[EACH[:, None, None], pairs]
    yield "Iowa gambling", iowa, None


def play(task, offers, true, rng):
    payoffs, (choice, reward) = task(rng), np.full((2, PEOPLE, TRIALS), np.nan)
    Q, alpha, beta = np.full(payoffs[:, 0].shape, 0.5), true["alpha"].to_numpy(), true[["beta"]].to_numpy()
    for t in TIME:
        pull, who = beta * Q + rng.gumbel(size=Q.shape), EACH[rng.random(PEOPLE) > 0.05]
        if offers is not None:
            pull[EACH[:, None], offers[:, t]] += 1000
        choice[who, t] = picked = pull[who].argmax(axis=1)
        if offers is None or t < 120:
            reward[who, t] = payoffs[who, t, picked]
            Q[who, picked] += alpha[who] * (reward[who, t] - Q[who, picked])
    raw = pd.DataFrame(
        {"participant": EACH.repeat(TRIALS), "choice": choice.ravel(), "reward": reward.ravel()}
    )
    if offers is None:
        return bandits.read_trials(raw)
    raw[["left", "right"]] = offers.reshape(-1, 2)
    return bandits.read_trials(raw, offered=["left", "right"])


def figures(trials, true):
    recovery = bandits.fit(MODEL, trials).parameters["alpha"].corr(true["alpha"], method="spearman")
    return trials["reward"].mean(), *bandits.stay_rates(trials).mean(), recovery


def main(rng):
    heading("Task", "Mean reward", "Stay after a win", "Stay after a loss", "Recovery")
    for name, task, offers in tasks(rng):
        true = pd.DataFrame({"alpha": rng.beta(3, 4, PEOPLE), "beta": rng.gamma(5, 1, PEOPLE)})
        table = bandits.Design(play(task, offers, true, rng))
        exact = np.mean([figures(play(task, offers, true, rng), true) for _ in range(3)], axis=0)
        ours = np.mean(
            [figures(bandits.simulate(MODEL, table, true, rng=rng), true) for _ in range(3)], axis=0
        )
        row(name, *(f"{one:.2f}, {other:.2f}" for one, other in zip(exact, ours, strict=True)))
