"""Choosing a hint for a wrong answer: a mistake that the author listed, or else what the outcomes show."""

from typing import Any

from helpers.errors import listing

from . import patterns
from .advice import advice
from .outcomes import Key, Trial, agrees
from .relations import EVIDENCE
from .showing import show
from .values import same


def hint(key: Key, tried: list[Trial], shown: Trial) -> str:
    """The most telling thing that is true of a wrong answer. `shown` is the case that goes with it."""
    if key.get("secret"):  # Any more would tell of the secret cases.
        return _edge(tried, shown)
    if listed := known_mistake(key, tried):
        return listed
    ordinary = [trial for trial in tried if not trial.when]
    if "error" in shown.given:
        return " ".join(filter(None, [_edge(tried, shown), advice(shown.given)]))
    if shown.given.get("value", 0) is None:
        return " ".join(filter(None, [_edge(tried, shown), _nothing_returned(ordinary, shown)]))
    if edge := _edge(tried, shown):
        return _unused(shown) or edge
    # A pattern is sought in one group, so that a slip in another does not hide it.
    group = [trial for trial in ordinary if trial.group == shown.group and "error" not in trial.given]
    found = _unused(shown) or _constant(key, group) or _pattern(key, group, shown)
    return " ".join(filter(None, [found, remark(tried)]))


def known_mistake(key: Key, tried: list[Trial]) -> str:
    """The hint of a mistake with the answer's outcomes: on every case, or else on all but the edge cases."""
    for cases in (tried, [trial for trial in tried if not trial.when]):
        # Many slips give one and the same wrong value, so only varied ones point to a mistake.
        wrong = {repr(trial.given) for trial in cases if not trial.passed and "error" not in trial.given}
        for number, text in enumerate(key["hints"] if cases is tried or len(wrong) >= EVIDENCE else []):
            if all(agrees(trial.mistakes[number], trial.given, key["tolerance"]) for trial in cases):
                return str(text)
    return ""


def remark(tried: list[Trial]) -> str:
    """A word on an answer that changes its arguments, where the solution does not."""
    changed = dict.fromkeys(name for trial in tried for name in _named("changed", trial))
    return f"It changes {listing(changed)}, which the caller may still need. Work on a copy." * bool(changed)


def _named(what: str, trial: Trial) -> list[str]:
    names: Any = trial.given.get(what)
    allowed = trial.right.get(what, [])
    return [f"`{str(name)[:40]}`" for name in names if name not in allowed] if isinstance(names, list) else []


def _edge(tried: list[Trial], shown: Trial) -> str:
    """The edge cases that fail, if nothing else does."""
    failed = dict.fromkeys(trial.when for trial in [shown, *tried] if not trial.passed)
    if "" in failed:
        return ""
    cases = ", and when ".join(list(failed)[:3])
    return f"The ordinary cases pass. It goes wrong when {cases}. What does the exercise ask for then?"


def _nothing_returned(ordinary: list[Trial], shown: Trial) -> str:
    if shown.given.get("printed"):
        return "It prints, but returns nothing. Printing only shows a result: hand it back with `return`."
    if any(trial.given.get("value") is not None for trial in ordinary):
        return "On some paths it returns None. Does every branch end with `return` and a value?"
    return "It returns None. Does it end with `return`? Note that `sort` and `append` return None too."


def _unused(shown: Trial) -> str:
    if not (names := _named("unused", shown)):
        return ""
    return f"It never uses the {listing(names)} that it is given. Is a fixed value or a global there instead?"


def _constant(key: Key, group: list[Trial]) -> str:
    values = [trial.given.get("value") for trial in group]
    varied = len({show(trial.right.get("value")) for trial in group}) >= EVIDENCE
    opaque = isinstance(values[0], dict) and "object" in values[0]
    if opaque or not varied or not all(same(values[0], value, key["tolerance"]) for value in values):
        return ""
    return (
        f"It gives {show(values[0])[:60]} whatever the arguments are. "
        "Look for a test that never holds, an early `return`, or a variable from outside the function."
    )


def _pattern(key: Key, group: list[Trial], shown: Trial) -> str:
    if key["random"]:
        return patterns.in_samples(group)
    pairs = [(trial.right["value"], trial.given.get("value")) for trial in group]
    found = patterns.in_values(pairs, patterns.sizes(group), key["tolerance"])
    place = "" if found else patterns.first_wrong(shown, key["tolerance"])
    return " ".join(filter(None, [found, patterns.dividing_line(group), place]))
