"""Using rules: the most specific match decides, and with no rule or a tie the notification is shown."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Array
from ...tables.files import Source, read_table
from .columns import RESERVED, Column, coded, joint_codes
from .rule import Rule, from_table

Columns = Callable[[str], Column]  # A log's columns, by name.


def apply_rules(rules: Source, typed_log: pd.DataFrame) -> pd.Series:
    """True for each notification that the rules would hide. `rules` may be a table saved as a file.

    >>> rules = pd.DataFrame({"type": "news", "place": [None, "home"], "response": ["dismiss", "accept"]})
    >>> log = pd.DataFrame({"type": ["news", "news", "chat"], "place": ["work", "home", "work"]})
    >>> apply_rules(rules, log).tolist()
    [True, False, False]
    """
    table = read_table(rules, {"type": "type", "response": "response"}, allow_empty=True)
    codes, values = table.values("response")
    says = np.array(values, object)[codes]
    table.refuse("response", (says != "accept") & (says != "dismiss"), "not accept or dismiss.")
    taken = {*RESERVED, *table.columns.values()}
    context = [name for name in table.frame if name not in taken and not str(name).startswith("Unnamed: ")]
    log = read_table(typed_log, {name: name for name in ["type", *context]})
    listed = from_table(table.frame, context, coded(table["type"]).cells, says)
    columns = {name: coded(log[name]) for name in log.columns}
    key, example = joint_codes(column.codes for column in columns.values())
    distinct = {name: column[example] for name, column in columns.items()}
    found = hiding(listed, distinct["type"], distinct.__getitem__)
    return pd.Series(found[key], log.frame.index, name="hidden")


def within(among: Array, context: Iterable[tuple[str, Any]], columns: Columns) -> Array:
    """Those `among` the notifications that meet every condition."""
    for name, value in context:
        among = among & columns(name).has(value)
    return among


def deciding(rules: Sequence[Rule], types: Column, columns: Columns) -> Array:
    """For each notification, the place of the rule that decides it, or -1.

    The winner has more conditions, or else it accepts, or else it stands earlier in the table. Rules that
    ask about the same columns are looked up together, so many rules take little longer than a few.
    """
    ranked = sorted(range(len(rules)), key=lambda n: (len(rules[n].context), not rules[n].hides, -n))
    alike, best = defaultdict(list), np.full(len(types.codes), -1)
    for rank, n in enumerate(ranked):
        asked = dict(rules[n].context)
        alike[tuple(asked)].append((rank, rules[n].type, *asked.values()))
    for names, listed in alike.items():
        ranks, *wanted = zip(*listed, strict=True)
        pairs = zip([types, *map(columns, names)], wanted, strict=True)
        key, example = joint_codes(np.append([*map(own.code, values)], own.codes) for own, values in pairs)
        found = np.full(len(example), -1)
        np.maximum.at(found, key[: len(ranks)], ranks)
        best = np.maximum(best, found[key[len(ranks) :]])
    return np.array([*ranked, -1])[best]


def hiding(rules: Sequence[Rule], types: Column, columns: Columns) -> Array:
    """For each notification, whether the rule that decides it hides it."""
    return np.array([*(rule.hides for rule in rules), False])[deciding(rules, types, columns)]
