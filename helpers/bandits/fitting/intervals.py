"""Profile-likelihood intervals, and the parameters that they leave unidentified."""

from functools import partial
from statistics import NormalDist

import numpy as np

from ..model import Array
from .newton import Points, climb, leaders
from .problem import HAIR, LEVEL, Problem
from .search import Found, best_apart, effort, highest
from .surface import measure

MAX_ROUNDS = 60
OUTWARD = np.array([-1, 1])
HOPELESS = 7  # A guess that falls this much further short is not worth a look.


class Profile:
    """The intervals of some people, worked out only as far as a question needs.

    Each end lies between an `inner` point, which is known to fit well enough, and an `outer` value,
    beyond which a search found nothing that does. These brackets only ever shrink, so what `wide`
    answers from rough ones still holds for the finished `ends`.

    Arrays are people x free parameters x (low, high), on the scale of the unit box.
    """

    def __init__(self, problem: Problem, found: Found, level: float = LEVEL) -> None:
        self.problem, self.survey, self.z = problem, found.survey, NormalDist().inv_cdf((1 + level) / 2)
        self.peak, k = found.best.value, len(problem.names)
        self.tolerance, shape = 3e-3 if k > 1 else 1e-6, (len(self.peak), k, 2)
        near = found.best + found.hills
        near = near[self._misfit(np.searchsorted(found.best.who, near.who), near.value) <= 0]
        rows = [leaders(near.who, side * near.at[:, i]) for i in range(k) for side in OUTWARD]
        self.points = near[np.array(rows, int).T.reshape(shape)]
        self.outer, self.moved = np.full(shape, [0.0, 1.0]), np.full(shape, -1)
        # At the inner and the outer end of each bracket. Nothing is ruled out yet.
        self.misfit = np.array(
            [self._misfit(np.indices(shape)[0], self.points.value), np.full(shape, np.nan)]
        )

    @property
    def inner(self) -> Array:
        """How far each interval is known to reach."""
        return np.asarray(np.einsum("pisi->pis", self.points.at))

    def wide(self) -> Array:
        """People x free parameters: whether the interval covers nearly all of the bounds."""
        for turn in range(MAX_ROUNDS):
            known = self.problem.wide(self._natural(self.inner))
            possible = self.problem.wide(self._natural(self.outer), 2 * HAIR)
            asked = (possible & ~known)[:, :, None] & self._open()
            if not asked.any():
                break
            # One end can settle it, so ask first about the one that has further to go to its margin.
            short = (OUTWARD * (self.problem.margins - self.inner)).clip(0)
            self._narrow(asked if turn else asked & ((short >= short[:, :, ::-1]) | ~asked[:, :, ::-1]))
        return self.problem.wide(self._natural(self.inner))

    def ends(self) -> Array:
        """The outermost values at which the other parameters can still fit well enough."""
        for _ in range(MAX_ROUNDS):
            if not (asked := self._open()).any():
                break
            self._narrow(asked)
        return self._natural(self.inner)

    def _natural(self, unit: Array) -> Array:
        return self.problem.from_unit(unit.swapaxes(0, 1))[self.problem.free].swapaxes(0, 1)

    def _misfit(self, person: Array, value: Array) -> Array:
        """The root of twice the drop from the peak, which is nearly linear in a parameter, less its limit."""
        with np.errstate(invalid="ignore"):
            drop = np.where(value >= self.peak[person], 0, self.peak[person] - value)
        return np.asarray(np.sqrt(2 * drop.clip(0, 200)) - self.z)

    def _open(self) -> Array:
        gap = np.abs(self.outer - self.inner)
        return np.asarray(gap > np.where(np.isnan(self.misfit[1]), 0, self.tolerance / 300))

    def _cuts(self) -> Array:
        """Where to look next: what a wide interval must reach, at the wall, then between."""
        marks, (inside, outside) = self.problem.margins, self.misfit
        share = np.clip((inside + self.tolerance / 2) / (inside - outside), 1e-3, 1 - 1e-3)
        between = np.where(np.isnan(outside), self.outer, self.inner + share * (self.outer - self.inner))
        return np.where((marks - self.inner) * (self.outer - marks) > 0, marks, between)

    def _narrow(self, asked: Array) -> None:
        """Cut each `asked` bracket, by finding the best fit beyond the cut."""
        end = person, i, side = np.nonzero(asked)
        cut, floor, each = self._cuts()[end], self.peak[person] - self.z**2 / 2, np.arange(len(i))
        box = np.zeros((2, len(cut), len(self.problem.names)))
        box[1] = 1
        box[side, each, i], box[1 - side, each, i] = self.outer[end], cut
        # At a mark or a wall, any point that fits well enough answers the question.
        rough = (cut == self.outer[end]) | (cut == self.problem.margins[i, side])
        best = self._best_in(box, person, self.points[end], floor, np.where(rough, floor, np.inf))
        misfit = self._misfit(person, best.value)
        out = (misfit > 0).astype(int)
        # The Illinois rule: an end that stays put twice counts half, which draws the next cut towards it.
        self.misfit[1 - out, *end] /= np.where(self.moved[end] == out, 2, 1)
        self.misfit[out, *end], self.moved[end] = misfit, out
        self.points[tuple(index[misfit <= 0] for index in end)] = best[misfit <= 0]
        found = np.where(~rough & (misfit > -self.tolerance), self.inner[end], self.outer[end])
        self.outer[end] = np.where(out, cut, found)

    def _best_in(self, box: Array, person: Array, best: Points, floor: Array, enough: Array) -> Points:
        """Move each point to the best in its `box`: guess, then try the guesses, then climb from them."""
        problem, k, care = self.problem, box.shape[2], effort(self.problem)
        hopeless = floor - HOPELESS * care
        surveyed, hopes = self.survey.within(problem, person, box)
        ridge = best.follow(best.at.clip(*box)).clip(*box)
        drop = np.einsum("ni,nij,nj->n", ridge - best.at, best.curvature, ridge - best.at) / 2
        best.value = np.maximum(best.value - drop / 2, hopes.max(axis=0))
        if not len(ends := np.flatnonzero((best.value >= hopeless) | (enough > floor))):
            return best
        idle = np.where(problem.learns, box[0], ridge)  # With no learning, a weight can be anything.
        count = k + 1 if (enough > floor).any() else max(k - 1, 1)  # An exact end takes more guesses.
        tops = best_apart(surveyed[..., ends], hopes[:, ends], count * care, -np.inf)[1]
        places = np.vstack([ridge[ends], idle[ends], tops]).reshape(-1, len(ends), k).transpose(2, 0, 1)
        top, height = highest(places, heights := problem.heights(best.who[ends], places))
        best.at[ends], best.value[ends] = top[:, 0].T, height[0]
        worth = np.where(height[0] < enough[ends], np.minimum(height[0], hopeless[ends]), np.inf)
        rows, at = best_apart(places, heights, 2 * care, worth)
        if len(rows := ends[rows]):
            starts, goal = Points.unseen(best.who[rows], at), (box[:, rows], floor[rows], enough[rows])
            found = climb(partial(measure, problem), starts, rows, 3 * k + 3, 5e-3, *goal)
            best[np.unique(rows)] = found[leaders(rows, found.value)]
        return best
