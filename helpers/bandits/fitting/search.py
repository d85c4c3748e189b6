"""The global search: screen the box, climb, survey the box from the top, and climb again."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..model import Array
from .newton import Points, climb
from .problem import Problem
from .sobol import sobol
from .surface import Survey, measure, survey

RUNGS = 10  # on a line through the best point
APART = 0.17  # Starts must differ by this much in some coordinate.


class Found(NamedTuple):
    """Each person's best point, and what else the search saw."""

    best: Points
    hills: Points
    survey: Survey


def explore(problem: Problem, who: Array, hints: Array) -> Points:
    """A few steps up from the best places of an even screen, and from the `hints` (k x hints x people)."""
    k = len(problem.names)
    size, rungs, count = (8, 4, 1) if k < 3 else (2 ** np.clip(k + 1, 5, 8), 8, max(3, k - 1))
    places = _design(problem, who, size * effort(problem), rungs)
    heights = problem.heights(who, places)
    person, at = best_apart(
        places, heights, count * effort(problem), heights.max(axis=0) - 10 * effort(problem)
    )
    whose = np.append(who[person], np.tile(who, hints.shape[1]))
    starts = Points.unseen(whose, np.vstack([at, *hints.transpose(1, 2, 0)]))
    return climb(partial(measure, problem), starts, starts.who, steps=k + 1, tolerance=3e-3)


def maximize(problem: Problem, who: Array, hints: Array) -> Found:
    """Each person's highest point. It is never below any of the `hints` (k x hints x people)."""
    hints = hints if hints.shape[1] < 2 else highest(hints, problem.heights(who, hints))[0]
    if not problem.softmax and problem.learns.any():
        # A lapse rate of 1 hides everything. Just below it, the highest weights make many thin hills.
        corner = np.tile(np.where(problem.logarithmic, 1, 0.997), (len(who), 1))
        sharp = _lines(problem, corner, problem.learns, 48)
        hints = np.hstack([hints, highest(sharp, problem.heights(who, sharp))[0]])
    hills = explore(problem, who, hints)
    starts, seen = _look_around(problem, hills.best())
    hills += starts
    best = climb(partial(measure, problem), hills, hills.who).best()
    # The last small step needs no derivatives, and the result needs full precision.
    last = np.hstack([best.at.T[:, None], best.aim.T[:, None], hints])
    at, value = highest(last, problem.heights(who, last, float))
    best.at, best.value = at[:, 0].T, value[0]
    return Found(best, hills, seen)


def _look_around(problem: Problem, best: Points) -> tuple[Points, Survey]:
    """Starts on other hills, from a survey of lines through each `best` point, and of a coarse grid."""
    hilly, n = problem.hilly, len(best.who)
    places = _lines(problem, best.at, hilly, RUNGS)
    if (count := hilly.sum()) != 1:
        grid = _design(problem, best.who, 128, rungs=max(4, 12 // max(count, 1)))
        places = np.hstack([places, grid[:, np.unique(grid[hilly, :, 0], axis=1, return_index=True)[1]]])
    places, hopes, _ = seen = survey(problem, best, places)
    known = _near(places, best.at.T) & (hopes < best.value + 1e-3)
    # Only the peaks of a line are worth a climb.
    lines = np.pad(hopes[: count * RUNGS].reshape(count, RUNGS, n), [(0, 0), (1, 1), (0, 0)], "edge")
    known[: count * RUNGS] |= (lines[:, 1:-1] < np.maximum(lines[:, :-2], lines[:, 2:])).reshape(-1, n)
    person, at = best_apart(places, np.where(known, -np.inf, hopes), 3 * effort(problem), best.value - 2)
    return Points.unseen(best.who[person], at), seen


def effort(problem: Problem) -> int:
    """A survey covers a softmax with moderate weights and up to two rates. All else takes more starts."""
    plain = problem.single and problem.learns.sum() <= 2 and (problem.hilly == problem.learns).all()
    return 1 if plain or len(problem.names) < 2 else 4


def highest(places: Array, heights: Array) -> tuple[Array, Array]:
    """Each person's best place and its height, with the axis of places kept."""
    best, each = heights.argmax(axis=0)[None], np.arange(heights.shape[1])
    return places[:, best, each], heights[best, each]


def best_apart(places: Array, heights: Array, count: int, floor: Array | float) -> tuple[Array, Array]:
    """Up to `count` of each person's highest places that lie apart and reach `floor`: whose, and where."""
    people, picks = [], []
    for _ in range(count):
        pick, height = highest(places, heights)
        people.append(np.flatnonzero(height[0] >= floor))
        picks.append(pick[:, 0, people[-1]].T)
        heights = np.where(_near(places, pick[:, 0]), -np.inf, heights)
    return np.concatenate(people), np.concatenate(picks)


def _near(places: Array, others: Array) -> Array:
    # Squaring undoes most of the stretch near 0, where points that look far apart act alike.
    return np.asarray((np.abs(places**2 - others[:, None] ** 2) < APART).all(axis=0))


def _rungs(problem: Problem, count: int) -> Array:
    """`count` values for each coordinate. A rate's run from next to 0 up to 1, where best fits often lie."""
    even = np.linspace(0.01, 1, count)
    depth = np.minimum(1, 9 / problem.span)[:, None]  # A rate below 1/10,000 does next to nothing.
    ladder = 1 - depth * (1 - np.sqrt(even))
    return np.select([problem.weights[:, None], problem.logarithmic[:, None]], [even, ladder], 0.97 * even)


def _design(problem: Problem, who: Array, size: int, rungs: int) -> Array:
    """Places spread over the box. Hilly parameters keep to a few `rungs`, so that places share memories."""
    points = sobol(len(problem.names), size)
    snapped = np.take_along_axis(_rungs(problem, rungs), (points * rungs).astype(int), axis=1)
    return np.where(problem.hilly[:, None], snapped, points**0.65)[:, :, None].repeat(len(who), axis=2)


def _lines(problem: Problem, at: Array, along: Array, rungs: int) -> Array:
    """Copies of each point (n x k), in which one of the coordinates `along` is on a rung."""
    lines = np.flatnonzero(along)
    places = np.tile(at.T[:, None, None], (1, len(lines), rungs, 1))
    places[lines, np.arange(len(lines))] = _rungs(problem, rungs)[lines, :, None]
    return places.reshape(len(places), len(lines) * rungs, len(at))
