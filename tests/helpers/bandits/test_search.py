import numpy as np
import own_models
import pandas as pd
import pytest
from scipy import optimize, stats
from scipy.special import expit

from helpers import bandits

LEARNERS = [
    bandits.RescorlaWagner,
    bandits.ChoiceKernel,
    bandits.RescorlaWagnerKernel,
    bandits.AsymmetricLearner,
    bandits.BiasedLearner,
]
TRIALS, PLAYERS = 50, 30


@pytest.fixture(scope="module")
def trials():
    """Players of all seven models."""
    rng, studies = np.random.default_rng(0), []
    draws = {"beta": stats.expon(1, 2), "beta_c": stats.expon(1, 2), "side_bias": stats.uniform(-0.3, 0.6)}
    for model in [bandits.RandomChoice, bandits.WinStayLoseSwitch, *LEARNERS]:
        values = {name: draws.get(name, stats.uniform()) for name in model.parameters}
        task = bandits.Bandit([0.2, 0.8], TRIALS)
        studies.append(bandits.simulate(model, task, values, participants=PLAYERS, rng=rng))
    frame = pd.concat(studies, ignore_index=True)[["choice", "reward"]]
    return frame.assign(participant=frame.index // TRIALS)


def log_likelihood(p, choices, rewards):
    """Every learner at once, from the equations: a parameter that a model lacks is 0."""
    q, habit, chance = [0.5, 0.5], 0, 1
    gain, loss = (p.get(name, p.get("alpha", 0)) for name in ("alpha_gain", "alpha_loss"))
    for c, r in zip(choices, rewards, strict=True):
        pull = p.get("beta", 0) * (q[1] - q[0] - p.get("side_bias", 0)) + p.get("beta_c", 0) * habit
        chance *= (1 - p.get("lapse", 0)) * expit((2 * c - 1) * pull) + p.get("lapse", 0) / 2
        rate = r * gain + (1 - r) * loss
        q = [v + np.where(c == k, rate * (r - v), p.get("forget", 0) * (0.5 - v)) for k, v in enumerate(q)]
        habit += p.get("alpha_c", 0) * (2 * c - 1 - habit)
    return np.log(chance + 1e-300)


def random_search(model, trials, rng, walkers=16):
    """Each player's best log-likelihood, from walkers that keep every random step that rises."""
    data = [trials[name].to_numpy(float).reshape(-1, TRIALS).T for name in ("choice", "reward")]
    low, high = np.array(list(model.parameters.values()), float).T[:, :, None, None]
    at = rng.random((len(low), walkers, data[0].shape[1]))
    value = np.full(at.shape[1:], -np.inf)
    for size in np.geomspace(0.6, 0.005, 120):
        new = np.clip(at + rng.normal(0, size, at.shape), 0, 1)
        theta = low + (high - low) * new ** np.where(low < 0, 1, 2)
        height = log_likelihood(dict(zip(model.parameters, theta, strict=True)), *data)
        at, value = np.where(height > value, new, at), np.maximum(height, value)
    return value.max(axis=0)


@pytest.mark.parametrize("model", [*LEARNERS, own_models.Forgetful, own_models.Lapsing])
def test_the_best_fit_is_missed_for_under_one_player_in_a_hundred(model, trials):
    short = random_search(model, trials, np.random.default_rng(0))
    short -= bandits.fit(model, trials).table["log_likelihood"].to_numpy()
    assert (short > 1e-3).mean() < 0.01
    assert np.median(short) > -0.01  # The rival is a serious one.


def test_a_lapse_rate_of_one_does_not_hide_a_faint_learner():
    task = bandits.Bandit([0.2, 0.8], TRIALS)
    trials = bandits.simulate(bandits.RandomChoice, task, {"bias": 0.5}, participants=300, rng=0)
    data = [trials[name].to_numpy(float).reshape(-1, TRIALS).T for name in ("choice", "reward")]
    alpha, lapse = (axis.reshape(-1, 1) for axis in np.meshgrid(np.geomspace(0.01, 1, 20), [0.9, 0.95, 0.98]))
    grid = log_likelihood({"alpha": alpha, "beta": 20, "lapse": lapse}, *data).max(axis=0)
    short = grid - bandits.fit(own_models.Lapsing, trials).table["log_likelihood"]
    assert (short > 1e-3).mean() < 0.01


class Tempered(bandits.RescorlaWagner):
    parameters = {"alpha": (0, 1), "tau": (0.05, 5)}

    def utilities(self, Q):
        return Q / self.tau


def test_a_temperature_fits_as_well_as_its_inverse(trials):
    inverse = bandits.fit(bandits.RescorlaWagner, trials, bounds={"beta": (0.2, 20)}).table["log_likelihood"]
    assert (abs(bandits.fit(Tempered, trials).table["log_likelihood"] - inverse) > 1e-3).mean() < 0.01


class Discounting(bandits.SoftmaxModel):
    """Its rate matters in the thousandths, though its bounds are 0 and 1."""

    parameters = {"k": (0, 1), "beta": (0, 5)}
    reads = ["amount", "delay"]

    def utilities(self):
        return self.beta * np.where(self.option == 0, 20, self.amount / (1 + self.k * self.delay))


def test_a_parameter_on_a_fine_scale_is_fitted_as_well_as_scipy_does():
    rng = np.random.default_rng(0)
    amount, delay = rng.uniform([21, 1], [80, 180], (12, 100, 2)).transpose(2, 0, 1)
    k = np.geomspace(5e-4, 0.05, 12)
    later = rng.random(amount.shape) < expit(0.4 * (amount / (1 + k[:, None] * delay) - 20))
    columns = {
        "choice": later * 1,
        "amount": amount,
        "delay": delay,
        "participant": np.indices(later.shape)[0],
    }
    trials = pd.DataFrame({name: values.ravel() for name, values in columns.items()}).assign(reward=0)
    for who, found in bandits.fit(Discounting, trials).table["log_likelihood"].items():

        def cost(x, who=who):
            lead = x[1] * (amount[who] / (1 + x[0] * delay[who]) - 20)
            return np.logaddexp(0, np.where(later[who], -lead, lead)).sum()

        best = optimize.minimize(cost, [k[who], 0.4], method="Nelder-Mead", bounds=[(0, 1), (0, 5)])
        assert found > -best.fun - 1e-3


@pytest.mark.parametrize("beta", [(0, 50), (0, 10_000), (-30, 30)])
def test_wider_bounds_fit_no_worse(trials, beta):
    usual, wider = (bandits.fit(bandits.RescorlaWagner, trials, bounds=b) for b in (None, {"beta": beta}))
    assert (usual.table["log_likelihood"] > wider.table["log_likelihood"] + 1e-3).mean() < 0.01
