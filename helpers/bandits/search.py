"""The global search: screen the box, climb from the best places, look again, and polish."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from .model import Array
from .newton import Objective, Points, climb

APART = 0.22  # Starts must differ by this much in some coordinate.


@cache
def sobol(k: int, n: int) -> Array:
    """`n` evenly spread points strictly inside the unit box, k x n. `n` is a power of 2."""
    from scipy.stats import qmc

    return np.asarray(qmc.Sobol(k, scramble=False).random(n).T + 0.5 / n if k else np.empty((0, n)))


@dataclass(frozen=True)
class Search:
    """How to search a model's unit box."""

    learns: Array  # by coordinate: whether memory depends on it
    logarithmic: Array  # by coordinate: whether its scale is stretched near 0
    dtype: Any  # float32 explores three times as fast, but only a softmax is safe in it

    def explore(self, objective: Objective, n: int, hints: Array, starts: int) -> Points:
        """Climbs from the best screened points, and from the best of `hints` (k x hints x n)."""
        k, each = len(self.learns), np.arange(n)
        # The stretch puts a few points on the upper walls, where optima often lie.
        design = self._spread(np.minimum(1.04 * sobol(k, 2 ** min(2 * k + 1, k + 4 if k > 4 else 7, 10)), 1))
        points = np.broadcast_to(design.astype(self.dtype)[:, :, None], (*design.shape, n))
        values = _finite(objective(each, points))
        problem, at = _best_apart(points, values, starts, values.max(axis=0) - 10)
        if hints.shape[1]:
            best = _finite(objective(each, hints)).argmax(axis=0)
            problem, at = np.append(problem, each), np.concatenate([at, hints[:, best, each].T])
        return climb(objective, problem, at, self.dtype)

    def maximize(self, objective: Objective, n: int, hints: Array) -> Points:
        """The tops of the hills found for `n` problems, with the highest of each polished."""
        k, each = len(self.learns), np.arange(n)
        if not k:
            return climb(objective, each, np.empty((n, 0)))
        found = self.explore(objective, n, hints, starts=min(k + 2, 8))
        if k > 2 and 0 < self.learns.sum() < k:
            found += self._look_again(objective, found.best())
        hills = found
        if self.dtype != np.float64:
            lead = found[found.leaders()]
            rival = (found.value > lead.value - 0.005) & (np.abs(found.at - lead.at).max(axis=1) > 0.1)
            found = found[rival | (found.leaders() == np.arange(len(rival)))]
            found = climb(objective, found.problem, np.where(found.converged[:, None], found.aim, found.at))
        best = found.best()
        # The last small step needs no derivatives. A hint must never be better than the result.
        last = np.concatenate([best.aim.T[:, None], hints], axis=1)
        values = _finite(objective(each, last))
        better = values.max(axis=0) > best.value
        at = np.where(better[:, None], last[:, values.argmax(axis=0), each].T, best.at)
        best = replace(best, at=at, value=np.maximum(best.value, values.max(axis=0)))
        return best + hills[hills.value < best.value[hills.problem]]

    def within(self, objective: Objective, box: Array, held: Array, hints: Array, floor: Array) -> Points:
        """The best point of each problem in its `box`, which narrows the coordinate `held`.

        It starts from `hints` (k x hints x n), and from the first with each other coordinate moved.
        """
        k, each = len(self.learns), np.arange(len(held))
        rungs = self._spread(np.tile(np.linspace(0, 1, 6), (k, 1)))
        lines = np.tile(hints[:, None, :1], (1, k - 1, rungs.shape[1], 1))
        for line in range(k - 1):
            other = (held + 1 + line) % k
            lines[other, line, :, each] = rungs[other]
        points = np.concatenate([hints, lines.reshape(k, -1, len(each))], axis=1)
        points = np.clip(points, *box.swapaxes(1, 2)[:, :, None])
        values = _finite(objective(each, points.astype(self.dtype)))
        problem, at = _best_apart(points, values, min(k, 2), values.max(axis=0) - 10)
        return climb(objective, problem, at, self.dtype, box=box, floor=floor).best()

    def _spread(self, points: Array) -> Array:
        return np.where(self.logarithmic[:, None], points**0.65, points)

    def _look_again(self, objective: Objective, best: Points) -> Points:
        """Scan each pair of a learning and a choice parameter, with the rest held at their best.

        A weight of 0 hides its learning rate from a climb, and a weak effect from the first screen.
        """
        rate, weight = np.mgrid[1:9, 0:5].reshape(2, -1)
        rates = self._spread(np.tile(rate / 8, (len(self.learns), 1)))
        weights = (weight + 0.4 + rate % 2 / 2) / 5
        planes = []
        for i in np.flatnonzero(self.learns):
            for j in np.flatnonzero(~self.learns):
                plane = np.repeat(best.at.T[:, None], len(rate), axis=1).astype(self.dtype)
                plane[i], plane[j] = rates[i, :, None], weights[:, None]
                planes.append(plane)
        points = np.concatenate(planes, axis=1)
        values = np.where(_near(points, best.at.T), -np.inf, _finite(objective(best.problem, points)))
        problem, at = _best_apart(points, values, 4, best.value - 3)
        return climb(objective, problem, at, self.dtype, best) if len(problem) else best


def _finite(values: Array) -> Array:
    return np.where(np.isnan(values), -np.inf, values)


def _near(points: Array, others: Array) -> Array:
    # Squaring undoes most of the stretch near 0, where points that look far apart act alike.
    return np.asarray((np.abs(points**2 - others[:, None] ** 2) < APART).all(axis=0))


def _best_apart(points: Array, values: Array, count: int, floor: Array) -> tuple[Array, Array]:
    """For each problem, up to `count` of the best points that lie apart and reach `floor`."""
    each = np.arange(values.shape[1])
    problems, picks = [], []
    for _ in range(count):
        best = values.argmax(axis=0)
        worth, pick = values[best, each] >= floor, points[:, best, each]
        problems.append(each[worth])
        picks.append(pick.T[worth].astype(float))
        values = np.where(_near(points, pick), -np.inf, values)
    return np.concatenate(problems), np.concatenate(picks)
