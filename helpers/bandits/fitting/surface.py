"""The shape of a likelihood around a point, and a survey of the box from there."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..engine.expansion import slopes, surroundings
from ..model import Array
from .newton import Points, newton_step
from .problem import Problem


class Survey(NamedTuple):
    """Places (k x places x people) with their best weights, and the height that each promises."""

    places: Array
    hopes: Array
    stiffness: Array  # like `places`: the curvature in each weight's own units

    def within(self, problem: Problem, person: Array, box: Array) -> tuple[Array, Array]:
        """Each `person`'s places, moved into a `box` (low, high), and a generous guess at their heights."""
        places, hopes, stiffness = (each[..., person] for each in self)
        inside = places.clip(*box.swapaxes(1, 2)[:, :, None])
        shift = (problem.from_unit(inside) - problem.from_unit(places))[problem.free]
        far = np.abs(inside**2 - places**2)
        # A weight may also get there along a ridge, at a cost that grows only with its logarithm.
        along = np.minimum(stiffness * shift**2 / 4, 50 * far**2)
        return inside, hopes - np.where(problem.hilly[:, None, None], 60 * far, along).sum(axis=0)


def measure(problem: Problem, who: Array, at: Array) -> Points:
    """The value and derivatives at points that are n x k.

    The curvature is Fisher's information, which a nudge to each parameter gives. A model that fits badly
    bends more than that, so a longer nudge measures the rest, where there may be any.
    """
    (n, k), (short, long) = at.shape, (0.002, 0.1) if problem.single else (1e-6, 0.01)
    bent, width = np.flatnonzero(problem.hilly | bool(problem.penalties)), problem.high - problem.low
    moved, nudges = np.append(np.arange(k), bent), np.repeat([short, long], [k, len(bent)])[:, None]
    theta = problem.from_unit(at.T)[:, None].repeat(1 + len(moved), axis=1)
    own = theta[problem.free, 0].T
    # A nudge is a share of the parameter's own size, and points away from the nearer bound.
    size = np.minimum(np.hypot(own, problem.scale + 0.01), width)
    size = np.copysign(size, problem.low + width / 2 - own)
    theta[problem.free[moved], 1 + np.arange(len(moved))] += nudges * size.T[moved]
    sums = problem.engine.totals(who, theta.astype(problem.rough), partial(slopes, k=k))
    prior = problem.log_prior(theta) + np.zeros(theta.shape[1:])
    with np.errstate(invalid="ignore"):
        slope = (sums[1 : len(prior)] + prior[1:] - prior[0]) / nudges
        second = 2 * (slope[k:] - slope[bent]) / (long - short)
        slope[bent] -= second * short / 2
        curvature = sums[len(prior) :].reshape(k, k, n) / short**2
        curvature[bent, bent] -= np.minimum(second, 0)
    pace = problem.pace(at) / size
    slope, curvature = _finite(slope[:k].T) * pace, _finite(curvature.T) * pace[:, None] * pace[:, :, None]
    value = np.fmax(sums[0] + prior[0], -np.inf)
    return Points(who, at.copy(), value, slope, curvature, at.copy(), np.zeros(n))


def survey(problem: Problem, base: Points, places: Array) -> Survey:
    """Move the weights at each place to their best, as judged from each person's `base`.

    The judgement is close where it matters: for places that predict much the same choices as the base.
    """
    weights, (_, count, n) = problem.weights, places.shape
    rows, m = problem.free[weights], int(weights.sum()) + 1
    theta, low, high = problem.from_unit(places), problem.low[weights], problem.high[weights]
    own = theta[rows].T.reshape(n * count, m - 1)
    nudge = np.where(own < (low + high) / 2, 0.01, -0.01) * (high - low)
    groups = theta[:, None].repeat(m, axis=1)
    groups[rows, np.arange(1, m)] += nudge.reshape(n, count, m - 1).T
    candidates = np.hstack([problem.from_unit(base.at.T)[:, None], groups.reshape(len(theta), count * m, n)])
    sums = problem.engine.totals(base.who, candidates.astype(problem.rough), partial(surroundings, k=m))
    terms = _finite(sums[1:].T).reshape(n * count, 1 + m, m)
    rise, bend = terms[:, 0], terms[:, 1:]
    curvature = bend[:, 1:, 1:] / nudge[:, None] / nudge[:, :, None]
    step, gain = newton_step((rise - bend[:, 0])[:, 1:] / nudge, curvature, low - own, high - own)
    theta[rows] = (own + step).clip(low, high).reshape(n, count, m - 1).T
    hopes = sums[0] + (rise[:, 0] - bend[:, 0, 0] / 2 + gain).reshape(n, count).T + problem.log_prior(theta)
    stiffness = np.zeros(places.shape)
    stiffness[weights] = np.einsum("nii->ni", curvature).reshape(n, count, m - 1).T
    return Survey(problem.to_unit(theta), np.fmax(hopes, -np.inf), stiffness)


def _finite(values: Array) -> Array:
    return np.where(np.isfinite(values), values, 0)
