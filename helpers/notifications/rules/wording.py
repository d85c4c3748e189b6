"""Rules as sentences, in plain text."""

from typing import Any


def sentence(rule: dict[str, Any], conditions: dict[str, Any]) -> str:
    """A rule in words.

    >>> rule = {"type": "Shop: sale", "response": "dismiss", "matches": 24, "confidence": 23 / 24}
    >>> sentence(rule, {"location": "work"})
    'Hide “Shop: sale” at work: you dismissed 23 of 24'
    """
    verb, did = ("Hide", "dismissed") if rule["response"] == "dismiss" else ("Show", "accepted")
    when = "".join(f" {_phrase(name, value)}" for name, value in conditions.items())
    times = round(rule["confidence"] * rule["matches"])
    return f"{verb} “{rule['type']}”{when}: you {did} {times} of {rule['matches']}"


def _phrase(name: str, value: Any) -> str:
    special = {("location", "other"): "at other places", ("time_of_day", "night"): "at night"}
    usual = {"location": "at", "time_of_day": "in the", "activity": "while"}
    return special.get((name, value), f"{usual.get(name, f'when {name} is')} {value}")
