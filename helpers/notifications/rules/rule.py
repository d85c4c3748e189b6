"""A rule, in words and as a row of a table."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .columns import coded

Context = tuple[tuple[str, Any], ...]  # Conditions: each is a column's name and a value.
FIGURES = {"response": str, "matches": int, "support": float, "confidence": float}


class Rule(NamedTuple):
    """A type in some context, the `response` that it gets, and the figures behind that."""

    type: Any
    context: Context
    response: str
    matches: int = 0
    support: float = np.nan
    confidence: float = np.nan
    expected: float = np.nan

    @property
    def hides(self) -> bool:
        """Whether it hides what it decides."""
        return self.response == "dismiss"

    @property
    def sentence(self) -> str:
        """The rule in plain text.

        >>> Rule("Shop: sale", (("location", "work"),), "dismiss", 24, confidence=23 / 24).sentence
        'Hide “Shop: sale” at work: you dismissed 23 of 24'
        """
        verb, did = ("Hide", "dismissed") if self.hides else ("Show", "accepted")
        when = "".join(f" {_phrase(name, value)}" for name, value in self.context)
        times = round(self.confidence * self.matches)
        return f"{verb} “{self.type}”{when}: you {did} {times} of {self.matches}"


def _phrase(name: str, value: Any) -> str:
    special = {("location", "other"): "at other places", ("time_of_day", "night"): "at night"}
    usual = {"location": "at", "time_of_day": "in the", "activity": "while"}
    return special.get((name, value), f"{usual.get(name, f'when {name} is')} {value}")


def in_order(rules: Iterable[Rule], context: Sequence[str]) -> list[Rule]:
    """The rules by type, the general ones first."""

    def place(rule: Rule) -> tuple[Any, ...]:
        conditions = [(-context.index(name), str(value)) for name, value in rule.context]
        return str(rule.type), len(conditions), conditions, rule.response

    return sorted(rules, key=place)


def as_table(rules: Sequence[Rule], context: Sequence[str], expected: bool = False) -> pd.DataFrame:
    """A row for each rule. A missing condition means any value."""
    conditions = {name: np.full(len(rules), np.nan, object) for name in ["type", *context]}
    for row, rule in enumerate(rules):
        for name, value in [("type", rule.type), *rule.context]:
            conditions[name][row] = value
    kinds = FIGURES | ({"expected": float} if expected else {})
    rest = {name: np.array([getattr(rule, name) for rule in rules], kind) for name, kind in kinds.items()}
    return pd.DataFrame(conditions | rest)


def from_table(table: pd.DataFrame, context: Sequence[str], types: Iterable[Any], *rest: Any) -> list[Rule]:
    """Rules with the conditions in a table's rows, for these types and with the `rest` of their fields."""
    cells = {name: coded(table[name]).cells for name in context}
    rows = (((name, own[n]) for name, own in cells.items() if own[n] is not None) for n in range(len(table)))
    return list(map(Rule, types, map(tuple, rows), *rest))
