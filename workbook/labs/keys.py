"""A lab's key: cases drawn from a seed, with the outcomes of each solution and known mistake."""

import hashlib
import json
from functools import cache
from typing import Any

import numpy as np

from helpers import DataError

from ..checking.arguments import encode
from ..checking.calling import Outcome, call_group
from ..checking.hints import known_mistake
from ..checking.outcomes import Key, agrees, trials
from . import investigations, personal
from .exercise import Conclusion, Exercise, Finding, Investigation, MakeCase
from .master import Lab
from .personal import People

DRAWS = 30


def generator(*words: str) -> np.random.Generator:
    """A generator that depends on these words alone. Its output tells nothing about them."""
    return np.random.default_rng(list(hashlib.sha256(json.dumps(words).encode()).digest()))


@cache
def public(lab: Lab) -> Key:
    """The key that students get. It holds outputs, and no code but the probes and the given cells."""
    with lab.among_its_files():
        solutions = lab.solutions()
        exercises = [_draw(lab, exercise, solutions, "public") for exercise in lab.exercises]
    return {
        "lab": lab.name,
        "title": lab.title,
        "version": lab.version,
        "replaced": investigations.replaced(lab),
        "prelude": lab.prelude,
        "prose": [text for kind, text in lab.framed(lab.cells) if kind != "code"],
        "shipped": list(lab.files),
        "exercises": exercises,
    }


@cache
def secret(lab: Lab, seed: str) -> Key:
    """The key that grades: fresh cases from the instructor's seed."""
    pairs = zip(lab.exercises, public(lab)["exercises"], strict=True)
    with lab.among_its_files():
        solutions = lab.solutions()
        return {"exercises": [_draw(lab, one, solutions, f"secret {seed}", key) for one, key in pairs]}


@cache
def practice(lab: Lab) -> People:
    """The people that everyone gets who was issued none of their own."""
    return People.drawn(lab, generator("practice", lab.name))


def files(lab: Lab, people: People | None = None) -> dict[str, bytes]:
    """What lies beside a notebook: the lab's files, and these people's, or else the practice set's."""
    has_people = any(isinstance(exercise, Finding) for exercise in lab.exercises)
    tables = (people or practice(lab)).files if has_people else {}
    return lab.files | {name: text.encode() for name, text in tables.items()}


def own_people(lab: Lab, seed: str, student: str) -> People:
    """One student's people, from the instructor's seed."""
    return People.drawn(lab, generator(f"people {seed}", lab.name, student))


def with_conclusions(lab: Lab, key: Key, people: People | None) -> Key:
    """A key whose conclusions are about other `people`; with None, sealed."""
    pairs = zip(lab.exercises, key["exercises"], strict=True)
    return key | {
        "exercises": [personal.key(e, people) if isinstance(e, Conclusion) else old for e, old in pairs]
    }


def outcomes(key: Key, answer: Any) -> list[list[Outcome]]:
    """An answer's outcomes on a key's cases, as they would come back from a student's process."""
    found = [call_group(answer, key["probe"], key["random"], group["cases"], 120) for group in key["groups"]]
    return json.loads(json.dumps(found))


def _draw(
    lab: Lab, exercise: Exercise, solutions: dict[str, Any], seed: str, known: Key | None = None
) -> Key:
    """Draw cases until they can tell the solution from each mistake and from a remembered answer.

    An answer that passes `check` should earn the marks. So beside the `known`, public key, a secret one
    has half as many cases, and a wider tolerance: it is there to catch answers that were remembered.
    """
    where = f"{lab.name}, exercise {exercise.name}"
    if isinstance(exercise, Conclusion):
        return personal.key(exercise, practice(lab))
    rng = generator(seed, lab.name, exercise.name)
    if isinstance(exercise, Investigation) and exercise.name in lab.answers:
        return investigations.key(lab, exercise, solutions[exercise.name], rng, secret=bool(known))
    if exercise.name not in lab.answers or not exercise.groups:
        raise DataError(
            f"{where}: it needs a marked solution of that name in master.md, and a group of cases."
        )
    key: Key = {name: getattr(exercise, name) for name in ("name", "points", "random", "looks_at")}
    key |= {
        "probe": exercise.probe_source,
        "secret": bool(known),
        "hints": [] if known else [hint for hint, _ in exercise.mistakes],
    }
    mistakes, times = ([], 1) if known else (lab.mistakes(exercise), 1 if exercise.random else 2)
    groups = list(zip(exercise.groups, exercise.shares(exercise.points), strict=True))
    for draw in range(DRAWS):
        # The wider tolerance narrows again for answers that lie too close together for it.
        key["tolerance"] = exercise.tolerance ** (min(1, 0.5 + draw / 20) if known else 1)
        key["groups"] = [
            {"name": name, "points": share} | _cases(make, count * times, rng)
            for (name, _, count, make), share in groups
        ]
        right = outcomes(key, solutions[exercise.name])
        if failed := [outcome for group in right for outcome in group if "error" in outcome]:
            raise DataError(f"{where}: the solution raised {failed[0]['error']}: {failed[0]['message']}")
        wrong = [outcomes(key, mistake) for mistake in mistakes]
        for number, group in enumerate(key["groups"]):
            group["right"] = right[number]
            group["mistakes"] = [[_result_alone(outcome) for outcome in found[number]] for found in wrong]
        if not (fault := _weakness(key, wrong, known)):
            return json.loads(json.dumps(key))
    raise DataError(f"{where}: in {DRAWS} draws of its cases, {fault}.")


def _cases(make: MakeCase, count: int, rng: np.random.Generator) -> Key:
    when, cases = [], []
    for made in (make(rng) for _ in range(count)):
        for name, case in [("", made)] if isinstance(made, dict) else made:
            when.append(name)
            cases.append([[argument, encode(value)] for argument, value in case.items()])
    return {"when": when, "cases": cases}


def _result_alone(outcome: Outcome) -> Outcome:
    """A mistake's error is known by its kind. Its message might quote the mistake's code."""
    return {kind: outcome[kind] for kind in ("value", "samples", "error") if kind in outcome}


def _weakness(key: Key, wrong: list[list[list[Outcome]]], known: Key | None) -> str:
    for number, group in enumerate(key["groups"]):
        right, name = group["right"], group["name"]
        remembered = known["groups"][number]["right"] if known else []
        public = [outcome for other in known["groups"] for outcome in other["right"]] if known else []
        if any(all(agrees(one, constant, key["tolerance"]) for one in right) for constant in right + public):
            return f"every case of the group {name!r} had the same answer, so a constant would pass"
        if known and all(
            agrees(new, old, key["tolerance"]) for new, old in zip(right, remembered, strict=False)
        ):
            return f"the group {name!r} had the public answers, so remembering them would pass"
    for hint, found in zip(key["hints"], wrong, strict=True):
        tried = trials(key, found)
        if all(trial.passed for trial in tried) or known_mistake(key, tried) != hint:
            return f"the mistake with the hint {hint!r} looked like the solution or like an earlier mistake"
    return ""
