"""Mining association rules by direct counting."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, repeat
from typing import Any

import numpy as np
import pandas as pd

from ...errors import DataError, check_count, check_fraction, check_one_of
from ...tables.files import Source, read_table
from ...tables.times import local_times
from ..log import responses
from .columns import check_context, coded, joint_codes
from .counting import Counted
from .rule import Context, Rule, Typed, as_table, in_order

MAX_RULES = 2_000_000
RESPONSES = np.array(["accept", "dismiss"], object)
EXACT = 1 - 1e-12  # A threshold that is met exactly is met, whatever the rounding.


def mine_rules(
    typed_log: Source,
    context: Sequence[str] = ("location",),
    min_support: float | None = None,
    min_confidence: float = 0.8,
    max_context: int = 3,
    prune: bool = True,
    *,
    support_of: str = "antecedent",
) -> pd.DataFrame:
    """Find the rules "a type, in some context → accept or dismiss" that the log supports.

    Parameters
    ----------
    typed_log
        `type`, `response` ("accept" or "dismiss"), the context columns, and `time` if `min_support` is
        left out. A row with no type matches no rule, but counts among all notifications.
    context
        The columns that rules may use as conditions.
    min_support, min_confidence
        Fractions. The default support is days / (2 × notifications): once in two days.
    max_context
        The most conditions in a rule, up to 5.
    prune
        Drop a rule that only repeats a more general one, where that changes no prediction.
    support_of
        "antecedent" counts what matches the type and the context; "type" counts the whole type.

    Returns
    -------
    DataFrame
        `type`, the context columns (missing means any), `response`, `matches`, `support` and `confidence`.

    Examples
    --------
    >>> log = pd.DataFrame({"type": "news", "location": ["home", "work"], "response": ["accept", "dismiss"]})
    >>> mine_rules(log, min_support=0.1)
       type location response  matches  support  confidence
    0  news     home   accept        1      0.5         1.0
    1  news     work  dismiss        1      0.5         1.0
    """
    context = check_context(context)
    roles = ["type", *context, "response", *(["time"] if min_support is None else [])]
    table = read_table(typed_log, {role: role for role in roles})
    if min_support is None:
        min_support = local_times(table, "time").dt.normalize().nunique() / (2 * len(table.frame))
    log = Typed.of(coded(table["type"]), {name: coded(table[name]) for name in context}, responses(table))
    found = supported(log, min_support, min_confidence, max_context, support_of)
    return as_table(in_order(pruned(found) if prune else found, context), context)


def supported(log: Typed, support: float, confidence: float, most: int, support_of: str) -> Iterator[Rule]:
    """The rules of up to `most` conditions that pass both thresholds."""
    check_one_of("support_of", support_of, ["antecedent", "type"])
    least = check_fraction("min_support", support) * len(log.dismissed) * EXACT
    bar = check_fraction("min_confidence", confidence) * EXACT
    key, example = joint_codes([*log.codes, log.dismissed])
    counted, room = Counted(log.codes[:, example], log.dismissed[example], np.bincount(key) * 1.0), MAX_RULES
    of_type = np.bincount(counted.codes[0].astype(np.intp) + 1, counted.weight)[1:]
    for cells in counted.cells(check_count("max_context", most, 0, 5), least * (support_of == "antecedent")):
        base = cells.matches if support_of == "antecedent" else of_type[cells.codes[0]]
        hits = np.array([cells.matches - cells.dismissed, cells.dismissed])
        says, cell = np.nonzero((base >= least) & (hits > 0) & (hits >= bar * cells.matches))
        if (room := room - len(cell)) < 0:
            raise DataError(
                f"More than {MAX_RULES:,} rules qualify. Raise `min_support`, or lower `max_context`."
            )
        kinds, *conditions = (
            log.labels[n][own[cell]] for n, own in zip(cells.columns, cells.codes, strict=True)
        )
        matches = cells.matches[cell]
        rest = [
            RESPONSES[says],
            matches.astype(int),
            base[cell] / len(log.dismissed),
            hits[says, cell] / matches,
        ]
        met = zip(*conditions, strict=True) if conditions else repeat(())
        yield from map(Rule, kinds, met, *(part.tolist() for part in rest))


def pruned(rules: Iterable[Rule]) -> Iterator[Rule]:
    """The rules, less each that repeats a more general one with no opposite rule ranked between them."""
    by_type = defaultdict[Any, tuple[dict[Context, Rule], ...]](lambda: ({}, {}))
    for rule in rules:
        by_type[rule.type][rule.hides][rule.context] = rule
    for showing, hiding in by_type.values():
        yield from _needed(showing, hiding)
        yield from _needed(hiding, showing)


def _needed(rules: dict[Context, Rule], opposite: Iterable[Context]) -> Iterator[Rule]:
    """Which to keep of a type's rules for one response. Sets of opposite rules are the bits of an integer."""
    rivals_by = defaultdict[Any, int](int)  # By number of conditions, by column and by condition.
    for place, context in enumerate(opposite):
        for key in (len(context), *dict(context), *context):
            rivals_by[key] |= 1 << place
    for context, rule in rules.items():
        fewer = (
            n for n in reversed(range(len(context))) if not rules.keys().isdisjoint(combinations(context, n))
        )
        if (general := next(fewer, None)) is None:
            yield rule
            continue
        rivals = sum(map(rivals_by.__getitem__, range(general, len(context) + 1)))
        for name, value in context:
            rivals &= ~rivals_by[name] | rivals_by[name, value]
        if rivals:
            yield rule
