import numpy as np
import pandas as pd
import plain_loops
import pytest
from scipy.special import log_expit

from helpers import DataError, bandits

MODELS = [
    bandits.RandomChoice,
    bandits.WinStayLoseSwitch,
    bandits.RescorlaWagner,
    bandits.ChoiceKernel,
    bandits.RescorlaWagnerKernel,
    bandits.AsymmetricLearner,
    bandits.BiasedLearner,
]


def messy_trials(rng, options):
    """People with unequal lengths, several games, missed trials and graded rewards."""
    games = [
        (person, game, rng.integers(1, 150)) for person in range(6) for game in range(rng.integers(1, 4))
    ]
    frame = pd.DataFrame([(p, g) for p, g, n in games for _ in range(n)], columns=["participant", "game"])
    frame["choice"] = np.where(rng.random(len(frame)) < 0.1, np.nan, rng.integers(options, size=len(frame)))
    frame["reward"] = rng.integers(5, size=len(frame)) / 4
    return bandits.read_trials(frame, reset="game", options=range(options))


@pytest.mark.parametrize("options", [2, 3, 5])
@pytest.mark.parametrize("model", MODELS)
def test_every_model_agrees_with_a_plain_loop(model, options):
    rng = np.random.default_rng(options)
    trials = messy_trials(rng, options)
    true = pd.DataFrame({name: rng.uniform(*pair, 6) for name, pair in model.parameters.items()})
    expected = np.zeros(6)
    for (person, _), game in trials.groupby(["participant", "game"]):
        p = true.loc[person].to_dict()
        expected[person] += plain_loops.log_likelihood(
            model.__name__, p, game["choice"], game["reward"], options
        )
    np.testing.assert_allclose(bandits.log_likelihood(model, trials, true[::-1]), expected, rtol=1e-10)
    each = bandits.trial_likelihood(model, trials, true)
    np.testing.assert_allclose(each.groupby("participant")["log_likelihood"].sum(), expected, rtol=1e-10)
    assert each["probability"].isna().equals(trials["choice"].isna())
    latent = bandits.latent_values(model, trials, true).merge(each, on=["participant", "game", "trial"])
    chosen = latent[latent["option"] == latent["choice"]]
    np.testing.assert_allclose(chosen["probability_x"], each["probability"].dropna(), rtol=1e-9)


@pytest.mark.parametrize("model", MODELS)
def test_a_grid_agrees_with_scoring_each_point(model):
    trials = messy_trials(np.random.default_rng(1), 2)
    values = {name: np.linspace(*pair, 4)[1:3] for name, pair in model.parameters.items()}
    table = bandits.likelihood_grid(model, trials, values).table
    assert len(table) == 2 ** len(values)
    for _, row in table.iterrows():
        assert row["log_likelihood"] == pytest.approx(bandits.log_likelihood(model, trials, row).sum())


@pytest.mark.parametrize("seed", range(3))
def test_the_lectures_numbers(seed):
    trials = pd.DataFrame(plain_loops.rule_breaker(np.random.default_rng(seed)))
    fitted = bandits.fit(bandits.WinStayLoseSwitch, trials).table.iloc[0]
    assert round(fitted["epsilon"], 6) == round(128 / 499, 6) == 0.256513
    assert round(fitted["log_likelihood"], 6) == -191.839548
    grid = bandits.likelihood_grid(bandits.WinStayLoseSwitch, trials, {"epsilon": np.linspace(0, 1, 1000)})
    assert grid.table["log_likelihood"][[0, 1, 256]].round(6).tolist() == [-np.inf, -487.304645, -191.839585]
    assert grid.best["epsilon"] == pytest.approx(256 / 999)


@pytest.mark.parametrize("beta", [300, 900, 5000])
def test_a_huge_beta_is_finite_and_right(beta):
    trials = pd.DataFrame({"choice": [0, 1, 1], "reward": [1, 0, 0]})
    expected = np.log(0.5) + log_expit(-beta / 2) + log_expit(-beta)
    values = {"alpha": 1, "beta": beta}
    assert bandits.log_likelihood(bandits.RescorlaWagner, trials, values).item() == pytest.approx(expected)
    three = bandits.read_trials(trials, options=range(3))
    assert bandits.log_likelihood(bandits.RescorlaWagner, three, values).item() == pytest.approx(
        np.log(1 / 3) - 1.5 * beta
    )


def test_many_tiny_probabilities_do_not_underflow():
    trials = pd.DataFrame({"choice": [0] * 200, "reward": 1})
    assert bandits.log_likelihood(bandits.RandomChoice, trials, {"bias": 1e-30}).item() == pytest.approx(
        200 * np.log(1e-30)
    )


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"alpha": 0.3}, "needs a value for beta"),
        ({"alpah": 0.3, "beta": 1}, "Did you mean 'alpha'"),
        ({"alpha": 30, "beta": 1}, "from 0 to 1, not 30"),
        ({"alpha": 0.3, "beta": np.nan}, "finite"),
        ({"alpha": [0.1, 0.2], "beta": 1}, "2 values for 1 participants"),
        (pd.DataFrame({"alpha": [0.1], "beta": 1}, ["x"]), "no row for participants 0"),
    ],
)
def test_bad_parameters_get_their_cause(values, message):
    with pytest.raises(DataError, match=message):
        bandits.log_likelihood(bandits.RescorlaWagner, pd.DataFrame({"choice": [0, 1], "reward": 1}), values)


def test_an_enormous_grid_is_refused():
    values = dict.fromkeys(bandits.RescorlaWagnerKernel.parameters, np.linspace(0, 1, 1000))
    with pytest.raises(DataError, match="limit"):
        bandits.likelihood_grid(
            bandits.RescorlaWagnerKernel, pd.DataFrame({"choice": [0], "reward": 1}), values
        )


@pytest.mark.parametrize("levels", [2, 5])  # Graded rewards make the asymmetric rule nonlinear.
@pytest.mark.parametrize("model", MODELS)
def test_long_records_which_are_replayed_in_pieces_agree_with_a_plain_loop(model, levels):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"participant": np.repeat([0, 1, 2], [1000, 777, 401])})
    frame["choice"] = rng.integers(3, size=len(frame))
    frame["reward"] = rng.integers(levels, size=len(frame)) / (levels - 1)
    values = pd.DataFrame({name: rng.uniform(0, high, 3) for name, (_, high) in model.parameters.items()})
    values.loc[0] /= 200  # A slow learner carries its memory through every piece.
    expected = [
        plain_loops.log_likelihood(model.__name__, dict(values.loc[who]), rows["choice"], rows["reward"], 3)
        for who, rows in frame.groupby("participant")
    ]
    np.testing.assert_allclose(bandits.log_likelihood(model, frame, values), expected, rtol=1e-10)


class Sticky(bandits.RescorlaWagner):
    """Its first values are a parameter, and two of its memories are just what `update` was given."""

    parameters = {**bandits.RescorlaWagner.parameters, "first": (0, 1), "stick": (-3, 3)}

    def start(self):
        return {"Q": self.first, "last": 0, "paid": 0}

    def utilities(self, Q, last, paid):
        return self.beta * Q + self.stick * last * (1 + paid)

    def update(self, Q, last, paid, chosen, reward):
        return Q + self.alpha * chosen * (reward - Q), chosen, reward


@pytest.mark.parametrize(
    ("people", "length"), [(2, 200), (700, 200), (700, 9)]
)  # Each is replayed its own way.
def test_a_memory_of_the_last_trial_agrees_with_a_plain_loop(people, length):
    choice, reward = np.random.default_rng(0).integers(2, size=(2, people, length))
    trials = pd.DataFrame({"choice": choice.ravel(), "reward": reward.ravel()})
    Q, pull, expected, each = np.full((people, 2), 0.3), np.zeros((people, 2)), 0, np.arange(people)
    for c, r in zip(choice.T, reward.T, strict=True):
        u = 2 * Q + pull
        expected += log_expit(u[each, c] - u[each, 1 - c])
        Q[each, c] += 0.4 * (r - Q[each, c])
        pull = 1.5 * np.eye(2)[c] * (1 + r[:, None])
    values = {"alpha": 0.4, "beta": 2, "first": 0.3, "stick": 1.5}
    found = bandits.log_likelihood(Sticky, trials.assign(participant=each.repeat(length)), values)
    np.testing.assert_allclose(found, expected, rtol=1e-10)
