"""Mining association rules by direct counting."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate, chain, combinations, repeat, starmap
from operator import and_
from typing import Any

import numpy as np
import pandas as pd

from ...errors import DataError, check_count, check_fraction, check_one_of
from ...tables.files import Source, read_table
from ...tables.times import local_times
from ..log import responses
from .columns import Typed, check_context, coded, joint_codes
from .counting import Counted
from .rule import Context, Rule, as_table, in_order

MAX_RULES = 2_000_000
Row = tuple[Any, ...]  # A rule's fields. Most rules are pruned, and a plain tuple is quicker to make.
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
    days = local_times(table, "time").dt.normalize().nunique() if min_support is None else 0
    log = Typed({role: coded(table[role]) for role in ["type", *context]}, responses(table), days)
    found = supported(log, min_support, min_confidence, max_context, support_of)
    return as_table(in_order(pruned(found) if prune else starmap(Rule, found), context), context)


def supported(log: Typed, support: float | None, confidence: float, most: int, of: str) -> Iterator[Row]:
    """The rules of up to `most` conditions that pass both thresholds. Support is that `of` "type", or not."""
    check_one_of("support_of", of, ["antecedent", "type"])
    total, room = len(log.dismissed), MAX_RULES
    least = min(total, log.days / 2) if support is None else check_fraction("min_support", support) * total
    least, bar = least * EXACT, check_fraction("min_confidence", confidence) * EXACT
    key, example = joint_codes([*log.codes, log.dismissed])
    counted = Counted(log.codes.take(example, 1), log.dismissed[example], np.bincount(key) * 1.0)
    of_type = np.bincount(counted.codes[0].astype(np.intp) + 1, counted.weight)[1:]
    labels, first = np.concatenate(log.labels), np.cumsum([0, *map(len, log.labels)])
    for cells in counted.cells(check_count("max_context", most, 0, 5), 0 if of == "type" else least):
        base = of_type[cells.codes[0]] if of == "type" else cells.matches
        says, cell = np.nonzero((base >= least) & (cells.hits > 0) & (cells.hits >= bar * cells.matches))
        if (room := room - len(cell)) < 0:
            remedy = "Raise `min_support`, or lower `max_context`."
            raise DataError(f"More than {MAX_RULES:,} rules qualify. {remedy}")
        starts = [*first[list(cells.used)], first[cells.last[cell]]]
        kinds, *met = (labels[start + own[cell]] for start, own in zip(starts, cells.codes, strict=True))
        matches = cells.matches[cell].astype(int)
        rest = RESPONSES[says], matches, base[cell] / total, cells.hits[says, cell] / matches
        contexts = zip(*met, strict=True) if met else repeat(())
        yield from zip(kinds, contexts, *(figure.tolist() for figure in rest), strict=False)


def pruned(rules: Iterable[Row]) -> Iterator[Rule]:
    """The rules, less each that repeats a more general one with no opposite rule ranked between them."""
    groups = defaultdict[tuple[Any, bool], dict[Context, Row]](dict)
    for rule in rules:
        groups[rule[0], rule[2] == "dismiss"][rule[1]] = rule
    for (kind, hides), own in groups.items():
        yield from starmap(Rule, _needed(own, groups.get((kind, not hides), ())))


def _needed(rules: dict[Context, Row], opposite: Iterable[Context]) -> Iterator[Row]:
    """Which to keep of a type's rules for one response. Sets of opposite rules are the bits of an integer."""
    having, sized, asking = defaultdict[Any, int](int), [0] * 6, defaultdict[str, int](int)
    for place, context in enumerate(opposite):
        sized[len(context)] |= (bit := 1 << place)
        for condition in context:
            having[condition] |= bit
    for (name, _), bits in having.items():
        asking[name] |= bits
    smaller = list(accumulate(sized, initial=0))  # Those with fewer than so many conditions.
    allowing = {one: smaller[-1] ^ asking[one[0]] | having[one] for one in set(chain(*rules))}.__getitem__
    for context, rule in rules.items():
        general = len(context) - 1
        while general >= 0 and rules.keys().isdisjoint(combinations(context, general)):
            general -= 1
        if general < 0 or reduce(and_, map(allowing, context), smaller[len(context) + 1] ^ smaller[general]):
            yield rule
