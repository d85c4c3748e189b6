import numpy as np
import own_models
import pandas as pd
import pytest
from scipy import stats

from helpers import bandits
from helpers.bandits import Bandit, RescorlaWagner, fit, simulate

PEOPLE = {"alpha": stats.uniform(), "beta": stats.expon(scale=4)}


def learners(trials, participants):
    return simulate(RescorlaWagner, Bandit([0.25, 0.75], trials), PEOPLE, participants=participants, rng=0)


def wide_and_flagged(result, bounds=None):
    """Which intervals are wide, after checking that exactly those are flagged."""
    ends = result.intervals()
    box = {**result.model.parameters, **(bounds or {})}
    wide = ends["high"] - ends["low"] > 0.9 * ends["parameter"].map(lambda name: np.ptp(box[name]))
    flags = result.table["flags"].str.split("; ")
    flagged = [f"{row.parameter} not identified" in flags[row.participant] for row in ends.itertuples()]
    assert wide.tolist() == flagged
    assert ends["estimate"].between(ends["low"], ends["high"]).all()
    return wide


def test_a_record_that_says_nothing_is_flagged():
    choices, rewards = (list(map(int, row)) for row in ("00111011101111111110", "00000001111100111110"))
    result = fit(RescorlaWagner, pd.DataFrame({"choice": choices, "reward": rewards}))
    assert result.table["flags"].item() == "alpha not identified; beta not identified"
    assert result.intervals()[["low", "high"]].to_numpy().tolist() == [[0, 1], [0, 20]]


@pytest.mark.parametrize(
    ("model", "trials", "options"),
    [
        (bandits.RandomChoice, 4, {"bounds": {"bias": (0.2, 0.8)}}),
        (bandits.WinStayLoseSwitch, 6, {}),
        (RescorlaWagner, 60, {}),
        (bandits.ChoiceKernel, 60, {}),
        (bandits.RescorlaWagnerKernel, 60, {}),
        (bandits.AsymmetricLearner, 60, {}),
        (bandits.BiasedLearner, 60, {}),
        (own_models.Lapsing, 60, {}),
        (RescorlaWagner, 60, {"bounds": {"alpha": (0.1, 0.7), "beta": (-3, 50)}}),
        (RescorlaWagner, 60, {"bounds": {"beta": (2, 2)}}),
        (RescorlaWagner, 60, {"prior": {"beta": stats.gamma(2, scale=3)}}),
        (RescorlaWagner, 40, {"pooling": "partial"}),
        (bandits.ChoiceKernel, 10, {"pooling": "complete"}),
    ],
)
def test_not_identified_means_an_interval_over_nine_tenths_of_the_bounds(model, trials, options):
    wide = wide_and_flagged(fit(model, learners(trials, 40), **options), options.get("bounds"))
    assert wide.any()
    assert not wide.all()


def test_comparison_and_recovery_flag_in_the_same_way():
    fits = bandits.compare([RescorlaWagner, bandits.BiasedLearner], learners(60, 30)).fits
    recovery = bandits.parameter_recovery(RescorlaWagner, Bandit([0.25, 0.75], 60), participants=30, rng=0)
    for result in [*fits.values(), recovery.fit]:
        assert wide_and_flagged(result).any()


@pytest.mark.parametrize("level", [0.5, 0.95, 0.99])
def test_intervals_match_the_profile_of_a_dense_grid(level):
    trials = learners(60, 12)
    grid = np.union1d(np.linspace(0, 1, 201), np.geomspace(1e-3, 0.1, 60))
    alpha, beta = grid[:, None], 20 * grid
    ends = fit(RescorlaWagner, trials).intervals(level).set_index(["participant", "parameter"])
    for person, rows in trials.groupby("participant"):
        Q, surface = np.full((2, *alpha.shape), 0.5), 0
        for c, r in zip(rows["choice"].astype(int), rows["reward"], strict=True):
            surface -= np.logaddexp(0, beta * (Q[1 - c] - Q[c]))
            Q[c] += alpha * (r - Q[c])
        near = surface > surface.max() - stats.chi2.ppf(level, 1) / 2
        for name, axis, width in [("alpha", 1, 1), ("beta", 0, 20)]:
            found = ends.loc[(person, name), ["low", "high"]] / width
            np.testing.assert_allclose(found, grid[near.any(axis=axis)][[0, -1]], atol=0.01)


def test_no_other_hill_lies_beyond_an_intervals_end():
    trials, model = learners(60, 30), own_models.Lapsing
    result = fit(model, trials)
    ends = result.intervals().set_index(["participant", "parameter"])
    grid = {name: np.linspace(*pair, 21) for name, pair in model.parameters.items()}
    beyond = []
    for person, rows in trials.groupby("participant"):
        table = bandits.likelihood_grid(model, rows, grid).table
        near = table[table["log_likelihood"] > result.table["log_likelihood"][person] - 1.9]
        beyond += [not near[name].between(*ends.loc[(person, name), ["low", "high"]]).all() for name in grid]
    assert np.mean(beyond) < 0.02
