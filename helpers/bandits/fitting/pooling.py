"""Partial pooling by empirical Bayes.

Each parameter is placed in its bounds by the normal CDF of a score z, and people's scores
follow one multivariate normal. Expectation-maximisation learns that normal. Each person's
posterior is held as weighted Sobol points, so that one pass over the trials serves many steps.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betaln, ndtr, ndtri, stdtrit

from ...errors import DataError
from ...progress import progress
from ..model import Array
from .problem import Problem
from .search import explore
from .sobol import sobol

MAX_ROUNDS, MAX_STEPS = 12, 200
TAILS = 5  # Points follow Student's t, whose tails cover a posterior that is not quite normal.
# The CDF is stretched to meet the bounds at a finite score. Otherwise people who pile up
# at a bound would draw the population's mean and spread off to infinity.
OVERHANG = 0.02
WIDEST = 2  # A spread of 1 is even within the bounds; wider ones pile up at both.


@dataclass(frozen=True)
class Pooled:
    """Each person's posterior, as `points` (people x points x free parameters) with `weights`.

    `marginal` is the log-likelihood of each person's choices, averaged over the population. `unshrunk` gives
    people x free parameters: values that average to the population's median, and scatter as it is uncertain.
    """

    means: Array
    points: Array
    weights: Array
    population: pd.DataFrame
    converged: Array
    marginal: Array
    unshrunk: Callable[[], Array]

    def interval(self, level: float) -> Array:
        """People x free parameters x (low, high): the middle of each posterior, stretched to its mean."""
        weights = np.broadcast_to(self.weights[:, :, None], self.points.shape)
        shares = [(1 - level) / 2, (1 + level) / 2]
        low, high = np.quantile(self.points, shares, axis=1, weights=weights, method="inverted_cdf")
        return np.stack([np.minimum(low, self.means), np.maximum(high, self.means)], axis=-1)


def pool(problem: Problem, who: Array) -> Pooled:
    """Learn the population and everyone's place in it."""
    if len(who) < 3:
        raise DataError(f"Partial pooling needs at least 3 participants, not {len(who)}. Use a `prior`.")
    k = len(problem.names)
    mean, covariance = np.zeros(k), np.eye(k)
    centres, spreads = _first_guess(problem, who)
    draws = _draws(len(who), k)
    for turn in progress(range(MAX_ROUNDS), "Pooling"):
        z, log_density = _points(draws, centres, spreads, mean, covariance)
        evidence = np.nan_to_num(_log_likelihood(problem, who, z.T).T, nan=-1e12, neginf=-1e12) - log_density
        mean, covariance, weights, marginal, gain = _learn_population(z, evidence, mean, covariance)
        centres = np.einsum("ps,psk->pk", weights, z)
        off = z - centres[:, None]
        posterior = (off * weights[:, :, None]).swapaxes(1, 2) @ off
        # Where few points carry the weight, their spread is too small to trust alone.
        trust = 1 - (weights**2).sum(axis=1)[:, None, None] ** 0.5
        spreads = trust * posterior + (1 - trust) * spreads + 1e-12 * np.eye(k)
        if converged := bool(turn > 0 and gain < 0.25 + len(who) / 1000):
            break
    points = _natural(problem, z)
    sd = np.sqrt(np.diag(covariance))
    population = _natural(problem, mean + np.outer(ndtri([0.5, 0.025, 0.975]), sd)).T
    return Pooled(
        means=np.einsum("ps,psk->pk", weights, points).clip(problem.low, problem.high),
        points=points,
        weights=weights,
        population=pd.DataFrame(
            population, pd.Index(problem.names, name="parameter"), ["median", "low", "high"]
        ),
        converged=converged & (trust.ravel() > 0.5),
        marginal=marginal,
        unshrunk=lambda: population[:, 0] + _unshrunk(problem, mean, covariance, z, weights),
    )


def _unshrunk(problem: Problem, mean: Array, covariance: Array, z: Array, weights: Array) -> Array:
    """Each person's influence on the population's median, in the parameters' own units.

    Pooling shrinks a score by the share of the population's variance that its posterior still has. The
    scores' products are shrunk too, and a person who moves the covariance through them also moves the mean.
    """
    root, (i, j) = np.linalg.cholesky(covariance), np.triu_indices(len(mean))
    centres, left = [], np.zeros(())
    for white, weight in zip((z - mean) @ np.linalg.inv(root).T, weights, strict=True):
        terms = np.hstack([white, white[:, i] * white[:, j] / np.sqrt(1 + (i == j))])
        centres.append(weight @ terms)
        left = left + np.cov(terms.T, aweights=weight, bias=True) / len(z)
    shares, axes = np.linalg.eigh(left)
    undo = root @ ((axes / np.maximum(1 - shares, min(0.05, 1 / len(z)))) @ axes.T)[: len(mean)]
    return np.asarray((centres - np.mean(centres, axis=0)) @ undo.T * _pace(problem, mean))


def _natural(problem: Problem, z: Array) -> Array:
    """The free parameters, from scores whose last axis is the parameter."""
    share = np.clip(ndtr(z) * (1 + 2 * OVERHANG) - OVERHANG, 0, 1)
    return np.asarray(problem.low + (problem.high - problem.low) * share)


def _score(share: Array) -> Array:
    """The score of a parameter that lies at this `share` of its bounds."""
    return np.asarray(ndtri((share + OVERHANG) / (1 + 2 * OVERHANG)))


def _pace(problem: Problem, z: Array) -> Array:
    """How fast each parameter grows with its score."""
    return np.asarray(
        (problem.high - problem.low) * (1 + 2 * OVERHANG) * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    )


def _log_likelihood(problem: Problem, who: Array, z: Array) -> Array:
    theta = problem.with_fixed(_natural(problem, z.T).T)
    return problem.engine.score(who, theta.astype(problem.rough))


def _first_guess(problem: Problem, who: Array) -> tuple[Array, Array]:
    """Each posterior's peak and covariance under a standard normal, which is flat within the bounds."""
    drawn, width = copy(problem), problem.high - problem.low
    drawn.penalties = {
        place: lambda value, i=i: -(_score((value - problem.low[i]) / width[i]) ** 2) / 2
        for i, place in enumerate(problem.free.tolist())
    }
    best = explore(drawn, who, np.empty((len(width), 0, len(who)))).best()
    z = _score((problem.from_unit(best.at.T)[problem.free].T - problem.low) / width)
    stretch = _pace(problem, z) / problem.pace(best.at)
    bend, axes = np.linalg.eigh(best.curvature * stretch[:, None] * stretch[:, :, None])
    return z, (1.5 * axes / np.maximum(bend, 1)[:, None]) @ axes.swapaxes(1, 2)


def _draws(people: int, k: int) -> Array:
    """People x points x k draws of Student's t.

    Each person takes the Sobol points in another order on each axis, by a fixed exclusive-or.
    If all had the same points, the population could shrink onto them.
    """
    n = 2 ** min(5 + k, 8)
    cells = (sobol(k, n).T * n).astype(int) ^ np.random.default_rng(0).integers(n, size=(people, 1, k))
    return stdtrit(TAILS, (np.arange(n) + 0.5) / n)[cells]


def _points(
    draws: Array, centres: Array, spreads: Array, mean: Array, covariance: Array
) -> tuple[Array, Array]:
    """People x points x scores, and the log density they were drawn from.

    Half lie around the person. Half cover the population, in case the person has a second peak.
    """
    middles = [centres[:, None], np.broadcast_to(mean, centres.shape)[:, None]]
    roots = [np.linalg.cholesky(spreads).swapaxes(1, 2), np.linalg.cholesky(covariance).T]
    z = np.concatenate([middle + draws @ root for middle, root in zip(middles, roots, strict=True)], axis=1)
    logs = [
        -(TAILS + 1) / 2 * np.log1p(((z - middle) @ np.linalg.inv(root)) ** 2 / TAILS).sum(axis=2)
        - np.linalg.slogdet(root)[1][..., None]
        for middle, root in zip(middles, roots, strict=True)
    ]
    constant = z.shape[2] * (np.log(TAILS) / 2 + betaln(0.5, TAILS / 2)) + np.log(2)
    return z, np.logaddexp(*logs) - constant


def _learn_population(
    z: Array, evidence: Array, mean: Array, covariance: Array
) -> tuple[Array, Array, Array, Array, float]:
    """Expectation-maximisation on fixed points.

    Returns the population, the points' weights, each person's log marginal likelihood and their gain.
    """
    n, points, k = z.shape
    scores = np.ascontiguousarray(z.reshape(-1, k).T)
    marginal: list[float] = []
    useful: list[float] = []
    while True:
        off = scores - mean[:, None]
        logs = evidence - np.einsum("ki,ki->i", np.linalg.inv(covariance) @ off, off).reshape(n, -1) / 2
        top = logs.max(axis=1, keepdims=True)
        weights = np.exp(logs - top)
        total = weights.sum(axis=1, keepdims=True)
        weights /= total
        each = (np.log(total / points) + top).ravel() - np.linalg.slogdet(2 * np.pi * covariance)[1] / 2
        marginal.append(each.sum())
        # Once the population has moved away from the points, few of them count: draw new ones.
        useful.append(np.median(1 / np.einsum("ps,ps->p", weights, weights)))
        if (
            len(marginal) > MAX_STEPS
            or useful[-1] < 0.7 * max(useful)
            or (len(marginal) > 2 and marginal[-1] - marginal[-2] < n * 2e-5)
        ):
            return mean, covariance, weights, each, marginal[-1] - marginal[0]
        shift = off @ weights.ravel() / n
        scatter = (off * weights.ravel()) @ off.T - n * np.outer(shift, shift)
        # One imagined person's worth of spread keeps a small group from collapsing to a point.
        mean, covariance = mean + shift, (scatter + 0.25 * np.eye(k)) / (n + 1)
        narrow = np.minimum(1, WIDEST / np.sqrt(np.diag(covariance)))
        covariance *= np.outer(narrow, narrow)
