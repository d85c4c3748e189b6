import numpy as np
import pandas as pd
import plain_loops
import pytest
from scipy import integrate, optimize, stats

from helpers import DataError, bandits
from helpers.bandits import Bandit, RandomChoice, RescorlaWagner, WinStayLoseSwitch, fit, simulate
from helpers.bandits.fitting import newton

TASK = Bandit([0.25, 0.75], 80, reverse_every=20)
LEARNERS = {"alpha": stats.beta(3, 4), "beta": stats.gamma(6, scale=0.7)}
LEARNING = [RescorlaWagner, bandits.ChoiceKernel, bandits.RescorlaWagnerKernel, bandits.AsymmetricLearner]


def counts(first, second):
    return pd.DataFrame({"choice": [0] * first + [1] * second, "reward": 1})


def cost(x, model, rows):
    p = dict(zip(model.parameters, x, strict=True))
    return -plain_loops.log_likelihood(model.__name__, p, rows["choice"].tolist(), rows["reward"].tolist(), 2)


@pytest.mark.parametrize("model", [*LEARNING, bandits.BiasedLearner])
def test_the_fit_is_as_good_as_many_scipy_starts_on_a_plain_loop(model):
    rng = np.random.default_rng(0)
    trials = simulate(RescorlaWagner, TASK, LEARNERS, participants=3, rng=rng)
    box = np.array(list(model.parameters.values()))
    for person, row in fit(model, trials).table.iterrows():
        rows = trials[trials["participant"] == person]
        starts = rng.uniform(*box.T, (5, len(box))) / 2
        best = min(optimize.minimize(cost, x, (model, rows), bounds=box).fun for x in starts)
        assert row["log_likelihood"] > -best - 1e-3
        assert row["log_likelihood"] == pytest.approx(-cost(row[list(model.parameters)], model, rows))


def test_the_wrong_model_still_reaches_the_top_of_a_dense_grid():
    trials = simulate(WinStayLoseSwitch, TASK, {"epsilon": stats.uniform(0.5, 0.5)}, participants=25, rng=0)
    grid = {"alpha": np.geomspace(1e-3, 1, 60), "beta": np.geomspace(0.01, 20, 60)}
    tops = [
        bandits.likelihood_grid(RescorlaWagner, rows, grid).best.iloc[-1]
        for _, rows in trials.groupby("participant")
    ]
    assert (fit(RescorlaWagner, trials).table["log_likelihood"] > np.array(tops) - 1e-3).all()


def test_unequal_lengths_fit_as_each_does_alone():
    trials = simulate(RescorlaWagner, TASK, LEARNERS, participants=5, rng=0)
    trials = trials[trials["trial"] <= 4 + 19 * trials["participant"]]
    alone = pd.concat(fit(RescorlaWagner, rows).table for _, rows in trials.groupby("participant"))
    np.testing.assert_allclose(
        fit(RescorlaWagner, trials).table["log_likelihood"], alone["log_likelihood"], atol=1e-4
    )


def test_flags_say_what_is_wrong(monkeypatch):
    assert fit(RandomChoice, counts(30, 20)).table["flags"].item() == ""
    assert fit(RandomChoice, counts(50, 0)).table["flags"].item() == "bias at bound"
    stuck = counts(50, 0).assign(reward=[1, 0] * 25)
    for model in LEARNING:
        assert any(word in fit(model, stuck).table["flags"].item() for word in ("at bound", "not identified"))
    assert "alpha not identified" in fit(RescorlaWagner, stuck, bounds={"beta": (0, 0)}).table["flags"].item()
    monkeypatch.setattr(newton, "MAX_STEPS", 1)
    assert "not converged" in fit(RandomChoice, counts(3000, 2000)).table["flags"].item()


def test_someone_who_never_answered_keeps_a_row():
    trials = pd.concat(
        [counts(2, 2).assign(participant="a", choice=np.nan), counts(3, 1).assign(participant="b")]
    )
    result = fit(RandomChoice, trials)
    assert result.table["flags"]["a"] == "no answered trials"
    assert result.intervals()["low"].isna().tolist() == [True, False]
    assert bandits.compare([RandomChoice, RescorlaWagner], trials).summary["wins"].sum() == 1


def test_bounds_limit_and_fix_parameters():
    assert fit(RandomChoice, counts(9, 1), bounds={"bias": (0.2, 0.6)}).table["bias"].item() == 0.6
    trials = simulate(RescorlaWagner, Bandit([0.4, 0.6], 2000), {"alpha": 0.01, "beta": 100}, rng=0)
    row = fit(RescorlaWagner, trials, bounds={"alpha": (0.01, 0.01), "beta": (0, 800)}).table.iloc[0]
    best = optimize.minimize_scalar(lambda b: cost([0.01, b], RescorlaWagner, trials), bounds=(0, 800))
    assert row["beta"] == pytest.approx(best.x, rel=1e-3)
    assert row["aic"] == pytest.approx(2 + 2 * best.fun)


def test_a_beta_prior_gives_the_closed_form_mode():
    row = fit(RandomChoice, counts(7, 1), prior={"bias": stats.beta(3, 5)}).table.iloc[0]
    assert row["bias"] == pytest.approx(9 / 14, abs=1e-5)
    assert row["log_likelihood"] == pytest.approx(7 * np.log(9 / 14) + np.log(5 / 14), abs=1e-4)


def test_complete_pooling_gives_the_overall_share_and_one_penalty():
    trials = pd.concat([counts(9, 1).assign(participant=1), counts(3, 27).assign(participant=2)])
    table = fit(RandomChoice, trials, pooling="complete").table
    np.testing.assert_allclose(table["bias"], 0.3, atol=1e-5)
    assert table["bic"].sum() == pytest.approx(np.log(40) - 2 * (12 * np.log(0.3) + 28 * np.log(0.7)))


def test_partial_pooling_agrees_with_quadrature():
    trials = simulate(RandomChoice, Bandit([0, 1], 20), {"bias": stats.beta(6, 4)}, participants=300, rng=0)
    firsts = (trials["choice"] == 0).groupby(trials["participant"]).sum().to_numpy()
    z = np.linspace(-2.04, 2.04, 801)
    bias = 1.04 * stats.norm.cdf(z) - 0.02

    def joint(x):
        return stats.binom.pmf(firsts[:, None], 20, bias) * stats.norm.pdf(z, *x)

    best = optimize.minimize(
        lambda x: -np.log(integrate.trapezoid(joint(x), z)).sum(), [0, 0.4], method="Nelder-Mead"
    ).x
    result = fit(RandomChoice, trials, pooling="partial")
    np.testing.assert_allclose(result.table["bias"], joint(best) @ bias / joint(best).sum(axis=1), atol=0.012)
    assert result.population.loc["bias", "median"] == pytest.approx(
        1.04 * stats.norm.cdf(best[0]) - 0.02, abs=0.003
    )


@pytest.mark.parametrize("model", [RescorlaWagner, bandits.RescorlaWagnerKernel])
def test_partial_pooling_lowers_the_error_and_its_intervals_cover(model):
    people = LEARNERS | (
        {} if model is RescorlaWagner else {"alpha_c": stats.beta(2, 2), "beta_c": stats.gamma(2, scale=0.5)}
    )
    alone, pooled = (
        bandits.parameter_recovery(model, TASK, people, participants=200, pooling=pooling, rng=0)
        for pooling in ("none", "partial")
    )
    assert (pooled.summary["rmse"] < 0.9 * alone.summary["rmse"]).all()
    ends, true = pooled.fit.intervals(), pooled.true.to_numpy().ravel()
    assert 0.88 < ((ends["low"] <= true) & (true <= ends["high"])).mean() < 0.99


def test_a_profile_interval_matches_its_closed_form():
    def above(p):
        return 14 * np.log(p / 0.7) + 6 * np.log((1 - p) / 0.3) + stats.chi2.ppf(0.9, 1) / 2

    ends = fit(RandomChoice, counts(14, 6)).intervals(0.9).iloc[0]
    assert ends["low"] == pytest.approx(optimize.brentq(above, 0.01, 0.7), abs=1e-6)
    assert ends["high"] == pytest.approx(optimize.brentq(above, 0.7, 0.99), abs=1e-6)
    at_bound = fit(RandomChoice, counts(20, 0)).intervals().iloc[0]
    assert (at_bound["low"], at_bound["high"]) == pytest.approx((np.exp(-stats.chi2.ppf(0.95, 1) / 40), 1))


def test_the_profile_at_an_intervals_end_has_dropped_by_the_right_amount():
    trials = simulate(
        RescorlaWagner, Bandit([0.2, 0.8], 300, reverse_every=30), {"alpha": 0.3, "beta": 4}, rng=0
    )
    result = fit(RescorlaWagner, trials)
    for alpha in result.intervals().loc[0, ["low", "high"]]:
        rest = optimize.minimize_scalar(
            lambda b, a=alpha: cost([a, b], RescorlaWagner, trials), bounds=(0, 20)
        )
        assert result.table["log_likelihood"].item() + rest.fun == pytest.approx(1.9207, abs=0.02)


@pytest.mark.parametrize(
    ("model", "people"), [(WinStayLoseSwitch, {"epsilon": stats.beta(3, 5)}), (RescorlaWagner, LEARNERS)]
)
def test_95_percent_intervals_cover_95_percent(model, people):
    task = Bandit([0.25, 0.75], 200, reverse_every=25)
    recovery = bandits.parameter_recovery(model, task, people, participants=600, rng=0)
    ends, true = recovery.fit.intervals(), recovery.true.to_numpy().ravel()
    covered = ((ends["low"] <= true) & (true <= ends["high"])).groupby(ends["parameter"]).mean()
    assert covered.between(0.92, 0.98).all()  # Three standard errors.


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pooling": "parital"}, "Did you mean 'partial'"),
        ({"pooling": "partial"}, "at least 3"),
        ({"pooling": "partial", "prior": {"bias": stats.beta(2, 2)}}, "not both"),
        ({"bounds": {"bias": (0, 2)}}, "from 0 to 1"),
        ({"bounds": {"beta": (0, 2)}}, "names 'beta'"),
        ({"prior": {"bias": 0.5}}, "SciPy distribution"),
        ({"prior": {"bias": stats.beta(0.5, 0.5)}}, "finite density"),
    ],
)
def test_bad_options_get_their_cause(options, message):
    with pytest.raises(DataError, match=message):
        fit(RandomChoice, counts(3, 3), **options)


def test_a_model_that_rules_out_the_choices_is_flagged():
    class Stubborn(bandits.Model):
        parameters = {"idle": (0, 1)}

        def probabilities(self):
            return (self.option == 0) + 0 * self.idle

    row = fit(Stubborn, counts(3, 1)).table.iloc[0]
    assert (row["log_likelihood"], row["flags"]) == (-np.inf, "idle not identified; not converged")
