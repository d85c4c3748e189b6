"""Profile-likelihood intervals, and the parameters that they leave unidentified."""

import numpy as np
from scipy.special import ndtri

from .model import Array
from .newton import Points
from .problem import LEVEL, WIDE, Problem

OUTWARD = np.array([-1, 1])
MAX_ROUNDS = 60


class Profile:
    """The intervals of some people, worked out only as far as a question needs.

    Each end lies between an `inner` point, which is known to fit well enough, and an `outer` value,
    beyond which a search found nothing that does. These brackets only ever shrink, so what `wide`
    answers from rough ones still holds for the finished `ends`.

    Arrays are people x free parameters x (low, high), on the scale of the unit box.
    """

    def __init__(self, problem: Problem, who: Array, found: Points, level: float = LEVEL) -> None:
        self.problem, self.who, self.z = problem, who, float(ndtri((1 + level) / 2))
        self.peak = found.best().value
        k = len(problem.names)
        shape = (len(who), k, 2)
        self.points, self.misfit = np.empty((*shape, k)), np.empty((2, *shape))
        self.outer = np.broadcast_to([0.0, 1.0], shape).copy()
        self.misfit[1] = np.nan  # Nothing is ruled out yet.
        self.moved = np.full(shape, -1)
        misfit = self._misfit(found.problem, found.value)
        near = found[misfit <= 0]
        for i, side in np.ndindex(k, 2):
            rows = np.lexsort((-near.value, -OUTWARD[side] * near.at[:, i], near.problem))
            rows = rows[np.unique(near.problem[rows], return_index=True)[1]]
            self.points[:, i, side], self.misfit[0, :, i, side] = near.at[rows], misfit[misfit <= 0][rows]

    @property
    def inner(self) -> Array:
        """How far each interval is known to reach."""
        return np.einsum("pisi->pis", self.points)

    def wide(self) -> Array:
        """People x free parameters: whether the interval covers nearly all of the bounds."""
        for turn in range(MAX_ROUNDS):
            known, possible = (self.problem.wide(self._natural(at)) for at in (self.inner, self.outer))
            asked = (possible & ~known)[:, :, None] & self._open()
            if not turn:  # The end with further to go nearly always settles it.
                gap = np.abs(self._natural(self.outer) - self._natural(self.inner))
                asked &= gap == gap.max(axis=2, keepdims=True)
            if not asked.any():
                break
            self._narrow(asked)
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

    @property
    def _tolerance(self) -> float:
        return 3e-3 if len(self.problem.names) > 1 else 1e-6

    def _open(self) -> Array:
        gap = np.abs(self.outer - self.inner)
        return np.asarray(gap > np.where(np.isnan(self.misfit[1]), 0, self._tolerance / 300))

    def _cuts(self) -> Array:
        """Where to look next: just short of what a wide interval must reach, at the wall, then between."""
        problem, (inside, outside) = self.problem, self.misfit
        margin = (1.0001 - WIDE) * (problem.high - problem.low)
        marks = problem.to_unit(problem.with_fixed(np.array([problem.low + margin, problem.high - margin]).T))
        first = np.where(OUTWARD * (marks - self.inner) > 0, marks, self.outer)
        share = np.clip((inside + self._tolerance / 2) / (inside - outside), 1e-3, 1 - 1e-3)
        return np.where(np.isnan(outside), first, self.inner + share * (self.outer - self.inner))

    def _narrow(self, asked: Array) -> None:
        """Cut each `asked` bracket, by finding the best fit beyond the cut."""
        end = person, i, side = np.nonzero(asked)
        cut, each, k = self._cuts()[end], np.arange(len(i)), len(self.problem.names)
        box = np.zeros((2, len(i), k))
        box[1] = 1
        box[side, each, i] = self.outer[end]
        box[1 - side, each, i] = cut
        hints = np.concatenate(
            [self.points[end][:, None], self.points[person].reshape(len(i), -1, k)], axis=1
        )
        floor = self.peak[person] - self.z**2 / 2
        best = self.problem.search.within(self.problem.objective(self.who[person]), box, i, hints.T, floor)
        misfit = self._misfit(person, best.value)
        out = (misfit > 0).astype(int)
        # The Illinois rule: an end that stays put twice counts half, which draws the next cut towards it.
        self.misfit[1 - out, *end] /= np.where(self.moved[end] == out, 2, 1)
        self.misfit[out, *end], self.moved[end] = misfit, out
        self.points[end] = np.where(out[:, None], self.points[end], best.at)
        found = np.where(misfit > -self._tolerance, self.inner[end], self.outer[end])
        self.outer[end] = np.where(out, cut, found)
