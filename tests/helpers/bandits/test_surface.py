import numpy as np
import own_models
import plain_loops
import pytest
from scipy import optimize, stats

from helpers import bandits
from helpers.bandits.engine.games import pack
from helpers.bandits.engine.replay import Engine
from helpers.bandits.fitting.newton import newton_step
from helpers.bandits.fitting.problem import Problem
from helpers.bandits.fitting.surface import measure, survey

KERNEL = bandits.RescorlaWagnerKernel
TRUE = {"alpha": 0.4, "beta": 4, "alpha_c": 0.3, "beta_c": 1}
ONE = np.zeros(1, int)


def played(options):
    return bandits.simulate(KERNEL, bandits.Bandit(np.linspace(0.2, 0.8, options), 203), TRUE, rng=0)


def plain(model, trials, theta):
    values, options = dict(zip(model.parameters, theta, strict=True)), len(trials.attrs["options"])
    return plain_loops.log_likelihood(model.__name__, values, trials["choice"], trials["reward"], options)


@pytest.mark.parametrize("options", [2, 3])
@pytest.mark.parametrize("model", [bandits.WinStayLoseSwitch, bandits.BiasedLearner, KERNEL])
def test_slopes_agree_with_differences_of_a_plain_loop_and_a_prior(model, options):
    trials, prior, first = played(options), stats.beta(3, 2), next(iter(model.parameters))
    problem = Problem(Engine(model, pack(trials)), None, {first: prior})
    at = np.random.default_rng(options).uniform(0.4, 0.9, (3, len(model.parameters)))

    def height(unit):
        theta = problem.from_unit(unit)
        return plain(model, trials, theta) + prior.logpdf(theta[0])

    points = measure(problem, ONE.repeat(3), at)
    np.testing.assert_allclose(points.value, list(map(height, at)), rtol=1e-5)
    for slope, unit in zip(points.slope, at, strict=True):
        np.testing.assert_allclose(slope, optimize.approx_fprime(unit, height), atol=0.01 * abs(slope).max())


@pytest.mark.parametrize("options", [2, 3])
def test_a_survey_finds_the_best_weights_for_other_rates(options):
    trials = played(options)
    problem = Problem(Engine(KERNEL, pack(trials)), None, None)
    best = bandits.fit(KERNEL, trials).parameters.to_numpy().T
    rates = best[::2] * 1.2
    place = problem.to_unit(np.array([rates[0], [15], rates[1], [0.01]]))
    found = survey(problem, measure(problem, ONE, problem.to_unit(best).T), place[:, None])
    exact = optimize.minimize(
        lambda w: -plain(KERNEL, trials, [rates[0, 0], w[0], rates[1, 0], w[1]]), [1, 1], bounds=[(0, 20)] * 2
    )
    assert found.hopes.item() == pytest.approx(-exact.fun, abs=0.1)
    np.testing.assert_allclose(problem.from_unit(found.places)[1::2].ravel(), exact.x, atol=0.1)


def test_a_step_stays_in_its_box_and_rises_as_it_promises():
    rng = np.random.default_rng(0)
    root, slope = rng.normal(size=(500, 4, 3)), rng.normal(size=(500, 4))
    curvature = root @ root.swapaxes(1, 2)  # One direction is flat.
    low, high = rng.random((2, 500, 4)) * (rng.random((2, 500, 4)) > 0.2) * [[[-1]], [[1]]]
    step, rise = newton_step(slope, curvature, low, high)
    assert ((low - 1e-12 <= step) & (step <= high + 1e-12)).all()
    actual = (slope * step).sum(axis=1) - np.einsum("ni,nij,nj->n", step, curvature, step) / 2
    np.testing.assert_allclose(rise, actual, atol=1e-4)
    assert (rise >= 0).all()
    free = newton_step(slope, curvature + np.eye(4), low - 99, high + 99)[0]
    np.testing.assert_allclose(
        free, np.linalg.solve(curvature + np.eye(4), slope[..., None])[..., 0], atol=1e-4
    )


@pytest.mark.parametrize("model", [KERNEL, own_models.Lapsing])
@pytest.mark.parametrize("beta", [(0, 1e4), (5, 5), (19.99, 20), (-30, 30)])
def test_odd_bounds_give_the_best_fit_within_them(model, beta):
    trials = played(2)
    fitted = bandits.fit(model, trials, bounds={"beta": beta}).table.iloc[0]
    values = {name: np.linspace(*pair, 12) for name, pair in model.parameters.items()}
    grid = bandits.likelihood_grid(model, trials, values | {"beta": np.arange(-10, 21).clip(*beta)})
    assert beta[0] <= fitted["beta"] <= beta[1]
    assert fitted["log_likelihood"] > grid.best["log_likelihood"] - 1e-3
