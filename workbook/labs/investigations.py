"""An investigation's key, which holds several planted worlds, and what it took the place of."""

from typing import Any

import numpy as np

from helpers import DataError

from ..checking.arguments import encode
from ..checking.outcomes import Key, agrees
from .exercise import Investigation
from .master import Lab
from .personal import People, findings

WORLDS = 12
MISSES, FRESH_MISSES = 1, 2  # A sound method can be unlucky, and must not lose in grading what `check` gave.


def key(lab: Lab, one: Investigation, solution: Any, rng: np.random.Generator, secret: bool) -> Key:
    """Worlds whose truth the solution finds, since luck can hide it, and of which no finding fits most."""
    worlds: list[tuple[People, dict[str, Any]]] = []
    for _ in range(4 * WORLDS):
        people = People.drawn(lab, rng)
        right = findings(one.acceptable(people.tables, people.truth))
        if agrees(right, people.concluded(solution), 0) and _varied([right, *(r for _, r in worlds)]):
            worlds.append((people, right))
        if len(worlds) == WORLDS:
            break
    else:
        raise DataError(
            f"{lab.name}, {one.name}: in {4 * WORLDS} worlds, the solution too seldom found the truth, "
            "or one finding was too often right."
        )
    mistakes = [] if secret else lab.mistakes(one)
    group = {
        "name": "simulated",
        "points": one.points,
        "when": [""] * WORLDS,
        "cases": [[[name, encode(table)] for name, table in p.as_read.items()] for p, _ in worlds],
        "right": [right for _, right in worlds],
        "mistakes": [[people.concluded(mistake) for people, _ in worlds] for mistake in mistakes],
    }
    return {name: getattr(one, name) for name in ("name", "points", "tolerance", "random", "looks_at")} | {
        "probe": None,
        "secret": secret,
        "form": findings(one.form),
        "misses": FRESH_MISSES if secret else MISSES,
        "hints": [] if secret else [hint for hint, _ in one.mistakes],
        "groups": [group],
    }


def _varied(rights: list[dict[str, Any]]) -> bool:
    """Whether every constant is right in half of the worlds at most."""
    constants = [{"value": value} for right in rights for values in right.values() for value in values]
    return all(2 * sum(agrees(right, one, 0) for right in rights) <= WORLDS for one in constants)


def replaced(lab: Lab) -> list[Key]:
    """Each warm-up that once had an investigation's points, with its heading then and its groups' shares."""
    found = []
    for one in lab.exercises:
        if isinstance(one, Investigation) and one.earlier:
            warm_up, heading = one.earlier
            names = {"name": warm_up.name, "by": one.name, "heading": heading}
            found.append(names | {"points": one.points, "shares": warm_up.shares(one.points)})
    return found
