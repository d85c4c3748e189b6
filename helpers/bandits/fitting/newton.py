"""Newton's ascent in the unit box, for many people at once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..model import Array

MAX_STEPS = 100
FINE = 1e-5  # The promised rise at which a climb is done
FIRST_REACH = 0.15
JOINED = 0.05  # Two climbs this near each other are on the same hill.


@dataclass
class Points:
    """Points in the unit box, each with its person, value and derivatives."""

    who: Array
    at: Array  # n x k
    value: Array
    slope: Array  # n x k
    curvature: Array  # n x k x k: minus the Hessian, but never bent upward
    aim: Array  # n x k: where the next step would land
    rise: Array  # what that step promises

    @classmethod
    def unseen(cls, who: Array, at: Array) -> "Points":
        """Starts for a climb."""
        n, k = at.shape
        return cls(who, at, np.full(n, -np.inf), 0 * at, np.zeros((n, k, k)), at.copy(), np.zeros(n))

    def __getitem__(self, rows: Any) -> "Points":
        return Points(*(array[rows] for array in vars(self).values()))

    def __setitem__(self, rows: Any, other: "Points") -> None:
        for name, array in vars(self).items():
            array[rows] = getattr(other, name)

    def __add__(self, other: "Points") -> "Points":
        return Points(*(np.concatenate([array, getattr(other, name)]) for name, array in vars(self).items()))

    def best(self) -> "Points":
        """Each person's best point."""
        return self[leaders(self.who, self.value)]

    def follow(self, to: Array) -> Array:
        """Where each top would lie, by its curvature, if some of its coordinates were moved `to` there."""
        free, damped = (to == self.at) & (to > 0), self.curvature + 0.1 * np.eye(to.shape[1])
        return to + newton_step(_times(self.curvature, self.at - to), damped, -to * free, (1 - to) * free)[0]


def leaders(group: Array, value: Array) -> Array:
    """The row of each group's highest value, in the order of the groups."""
    rows = np.lexsort((-value, group))
    return rows[np.append(True, group[rows[1:]] != group[rows[:-1]])]


def newton_step(slope: Array, curvature: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """The best step from `low` to `high`, and the rise that it promises.

    It follows Newton's direction to the first wall, and goes on along that wall.
    """
    free = ((slope > 0) & (high > 0)) | ((slope < 0) & (low < 0))
    step, pull, unit = np.zeros_like(slope), slope.copy(), np.eye(slope.shape[1])
    bend = curvature * (1 + 1e-6 * unit)  # A flat ridge must not make it singular.
    rows: Any = slice(None)
    for _ in unit:
        able = free[rows]
        system = bend[rows] * (able[:, :, None] & able[:, None]) + 1e-5 * unit
        move = np.linalg.solve(system, (able * pull[rows])[:, :, None])[:, :, 0]
        room = np.where(move > 0, high[rows], low[rows]) - step[rows]
        share = np.divide(room, move, out=np.ones_like(move), where=np.abs(move) > np.abs(room))
        move *= (first := share.min(axis=1, keepdims=True))
        step[rows] += move
        pull[rows] -= _times(bend[rows], move)
        free[rows] &= share > first
        if not len(rows := np.flatnonzero(free.any(axis=1))):
            break
    return step, _dot(step, slope + pull) / 2


def climb(
    measure: Callable[[Array, Array], Points],
    points: Points,
    group: Array,
    steps: int = MAX_STEPS,
    tolerance: float = FINE,
    box: Any = ((0,), (1,)),
    floor: Any = -np.inf,
    enough: Any = np.inf,
) -> Points:
    """Climb from all the `points` in step, each in its `box` (low, high), until within `tolerance` of a top.

    A climb also ends when it joins the leader of its `group`, when it can reach neither that nor its `floor`,
    or when the leader is high `enough`.
    """
    low, high = (np.broadcast_to(wall, points.at.shape) for wall in box)
    reach, group = np.full(len(group), FIRST_REACH), np.unique(group, return_inverse=True)[1]
    for turn in range(min(steps, MAX_STEPS)):
        leader = leaders(group, points.value)[group]
        top, rise = points.value[leader], points.rise
        go = (top == points.value) | (np.abs(points.aim - points.aim[leader]) >= JOINED).any(axis=1)
        go &= points.value + 4 * rise + np.minimum(0.5, 50 * rise) >= np.maximum(top, floor)
        go &= (rise > tolerance) & (top < enough)
        if not len(rows := np.flatnonzero(go if turn else go | (points.value == -np.inf))):
            break
        old, new = points[rows], measure(points.who[rows], points.aim[rows])
        step, up = new.at - old.at, new.value > old.value
        length = np.abs(step).max(axis=1, initial=0)
        longer = np.maximum(reach[rows], 2 * length * (new.value > old.value + 0.6 * old.rise))
        reach[rows] = np.where(up, longer, length / 3)
        fall, new[~up] = old.slope - new.slope, old[~up]
        # A short step, or one that fell, shows the curvature better than one point can.
        if (shown := (length > 0) & ((length < 0.03) | ~up)).any():
            new.curvature[shown] += _correction(new.curvature[shown], step[shown], fall[shown])
        lowest = np.maximum(low[rows], new.at - reach[rows, None])
        highest = np.minimum(high[rows], new.at + reach[rows, None])
        step, new.rise = newton_step(new.slope, new.curvature, lowest - new.at, highest - new.at)
        new.aim = (new.at + step).round(14).clip(lowest, highest)
        points[rows] = new
    return points


def _correction(curvature: Array, step: Array, fall: Array) -> Array:
    """What a curvature lacks to explain how the slope fell over a step: BFGS, kept within reason."""
    expected = _times(curvature, step)
    was = np.abs(_dot(step, expected)) + 1e-12
    trust = 1 / np.maximum(1, ((_dot(step, fall) / was - 1)[:, None] / [-0.8, 10]).max(axis=1, keepdims=True))
    fall = trust * fall + (1 - trust) * expected
    return _square(fall, np.abs(_dot(step, fall)) + 1e-12) - _square(expected, was)


def _dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("ni,ni->n", a, b))


def _times(matrix: Array, vector: Array) -> Array:
    return np.asarray(np.einsum("nij,nj->ni", matrix, vector))


def _square(vector: Array, size: Array) -> Array:
    return np.asarray(vector[:, :, None] * (vector / size[:, None])[:, None])
